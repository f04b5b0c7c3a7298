// A column of text as several columns, and several as one.
import { cast, decategorize } from '../../algebra/cast.js';
import { categoriesIn } from '../../algebra/categories.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import { arithmetic, coalesce } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import { listLength, textColumns } from '../../algebra/lists.js';
import { unbox } from '../../algebra/objects.js';
import { reductionOf } from '../../algebra/operators/reduce.js';
import { literal } from '../../algebra/primitives.js';
import { refuseLost } from '../../algebra/refuse.js';
import { singleColumns } from '../../algebra/runs.js';
import { hasAny, split } from '../../algebra/strings.js';
import type { Task } from '../../engine/task.js';
import { DTypeError } from '../../errors.js';
import { lengthOf, read, readScalar } from '../../planner/look.js';
import { type DType, INT64, isNumber, OBJECT, STR } from '../../types/dtype.js';
import { groupNames } from '../../values/pattern.js';
import { alignMany, alignRows } from '../align.js';
import type { Join } from '../pair.js';
import { checkRoom } from '../room.js';
import { eachValue } from './each-value.js';
import { flattened } from './items.js';
import { candidates, matcherOf, type Pattern } from './patterns.js';

/** A column for each item of the longest of some lists of text. */
export function* expanded(frame: Frame, lists: Expr): Task<Frame> {
  const longest = reductionOf(frame.rows).aggregate('max', [listLength(lists)]);
  const most = (yield* readScalar(longest)) as number | null;
  const width = most ?? Math.min(yield* lengthOf(frame.rows), 1);
  yield* checkRoom(frame.rows, { width, cellBytes: 8 });
  return withColumns(frame, textColumns(lists, width), Labels.range(width));
}

/** Each group's name, or its position. */
export function groupLabels({ regexp }: Pattern): Labels {
  return Labels.of(groupNames(regexp).map((name, k) => name ?? k));
}

/** A row for each match, numbered in a new level of labels, and a column for each group. */
export function extractAll(frame: Frame, text: Expr, pattern: Pattern): Frame {
  const all = matcherOf(pattern.regexp);
  const groupsOf = (match: RegExpExecArray) => match.slice(1).map((group) => group || null);
  const found = eachValue(candidates(text, pattern.regexp), OBJECT, (cell) =>
    all(cell).map(groupsOf),
  );
  const { items, place } = flattened(frame, found);
  const labels = groupLabels(pattern);
  return {
    ...withColumns(items, textColumns(items.columns[0], labels.length), labels),
    index: [...items.index, cast(place, INT64)],
    indexNames: [...items.indexNames, 'match'],
  };
}

const added = (a: Expr, b: Expr): Expr => arithmetic('add', a, b);

/** A column for each distinct part, in sorted order, that tells which cells have it. */
export function* partIndicators(frame: Frame, text: Expr, sep: string, type: DType): Task<Frame> {
  const { items } = flattened(frame, split(text, { separator: sep }));
  const { categories } = categoriesIn(unbox(items.columns[0], STR));
  const [parts] = (yield* read([categories.values])) as string[][];
  const cellBytes = isNumber(type) ? type.bits / 8 : 1 / 8;
  yield* checkRoom(frame.rows, { width: parts.length, cellBytes });
  const fenced = [literal(sep), text, literal(sep)].reduce(added);
  const columns = parts.map((part) => {
    const has = hasAny(fenced, [{ text: sep + part + sep, atStart: false, atEnd: false }]);
    return cast(coalesce(has, literal(false)), type);
  });
  return withColumns(frame, columns, Labels.of(parts));
}

export interface Joining {
  readonly sep: string;
  /** Stands for a missing cell. */
  readonly naRep?: string;
}

function textToJoin(column: Expr, { naRep }: Joining): Expr {
  const cells = decategorize(column);
  if (cells.type.kind !== 'str' && cells.type.kind !== 'object')
    throw new DTypeError(`str.cat: expected text, found ${cells.type.name}. Use astype('str').`);
  const refusal = { message: 'str.cat: expected text, found {}', dtype: true };
  const text = cells.type === STR ? cells : refuseLost(cells, unbox(cells, STR), refusal);
  return naRep === undefined ? text : coalesce(text, literal(naRep));
}

/** All of a column as one text. */
export function* joinedDown(column: Expr, how: Joining): Task<string> {
  const led = added(literal(how.sep), textToJoin(column, how));
  const all = yield* readScalar(reductionOf(rowsOf(column)).aggregate('sum', [led]));
  return ((all as string | null) ?? '').slice(how.sep.length);
}

/** A Series, and then all the columns of others, as one text on each row. */
export function* joinedAcross(own: Frame, others: Frame[], join: Join, how: Joining): Task<Frame> {
  const beside = yield* alignMany(others, { join: join === 'inner' ? join : 'outer', sort: false });
  const columns = beside.flatMap((frame) => singleColumns(frame.columns));
  const wide = withColumns(beside[0], columns, Labels.range(columns.length));
  const { left, right } = yield* alignRows(own, wide, { join });
  const texts = [...left.columns, ...right.columns].map((it) => textToJoin(it, how));
  const between = (a: Expr, b: Expr): Expr => added(a, how.sep ? added(literal(how.sep), b) : b);
  return withColumns(left, [texts.reduce(between)]);
}
