// A column of values as indicator columns, and back.
import { aggregateAcross } from '../../algebra/aggregates.js';
import { cast } from '../../algebra/cast.js';
import { categorize } from '../../algebra/categories.js';
import { convert } from '../../algebra/convert.js';
import type { Expr } from '../../algebra/expr.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import { coalesce, compare, ifElse, logical, unsupported } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import { concatColumns } from '../../algebra/operators/concat.js';
import { maskColumns } from '../../algebra/operators/mask.js';
import { fromValues, gather, literal, over, retype } from '../../algebra/primitives.js';
import { refuseWhere } from '../../algebra/refuse.js';
import { columnAt } from '../../algebra/runs.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { materialize, read } from '../../planner/look.js';
import {
  type CategoryType,
  type DType,
  FLOAT64,
  isNumber,
  isNumeric,
  STR,
} from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { pythonText } from '../../values/python-text.js';
import { isMissing, type Label } from '../../values/value.js';
import { dropColumnsAt } from '../columns.js';
import { checkRoom } from '../room.js';

export interface Dummies {
  readonly dummyNa: boolean;
  readonly dropFirst: boolean;
  readonly type: DType;
}

/** Beyond this many, indicators are one block: slower for each cell, but one object. */
const MOST_SINGLE = 256;

/** Whether `codes` is each of `first` up to `stop`. */
export function indicatorsOf(frame: Frame, codes: Expr, first: number, stop: number): Expr[] {
  const wanted = Int32Array.from({ length: Math.max(stop - first, 0) }, (_, j) => first + j);
  if (wanted.length <= MOST_SINGLE)
    return Array.from(wanted, (code) => compare('eq', codes, literal(code)));
  return [
    compare('eq', codes, gather(fromValues(wanted), over(frame.rows, literal(0)), wanted.length)),
  ];
}

/** @param prefix Goes before each value's text. Without it, the labels are the values. */
export function* indicators(
  frame: Frame,
  position: number,
  prefix: string | undefined,
  options: Dummies,
): Task<Frame> {
  const column = categorize(columnAt(frame.columns, position));
  const [categories] = yield* materialize([(column.type as CategoryType).categories.values]);
  // Beside NaN, pandas' integers are floats.
  const shown =
    options.dummyNa && categories.type.kind === 'int' ? cast(categories, FLOAT64) : categories;
  const asIs = prefix === undefined || categories.type.kind === 'object';
  const [values] = (yield* read([asIs ? categories : convert(shown, STR)])) as Label[][];
  const codes = options.dummyNa ? coalesce(retype(column), literal(values.length)) : retype(column);
  const all = options.dummyNa ? [...values, null] : values;
  const cellBytes = isNumber(options.type) ? options.type.bits / 8 : 1 / 8;
  yield* checkRoom(frame.rows, { width: all.length, cellBytes });
  const first = Number(options.dropFirst);
  const labels = all
    .slice(first)
    .map((value) => (prefix === undefined ? value : prefix + pythonText(value ?? Number.NaN)));
  const columns = indicatorsOf(frame, codes, first, all.length).map((run) =>
    cast(run, options.type),
  );
  return withColumns(frame, columns, Labels.of(labels));
}

/** The other columns, and then the indicators of those at `positions`. */
export function* getDummies(
  frame: Frame,
  positions: readonly number[],
  prefixes: readonly string[],
  options: Dummies,
): Task<Frame> {
  const parts = [dropColumnsAt(frame, positions)];
  for (const [i, at] of positions.entries())
    parts.push(yield* indicators(frame, at, prefixes[i], options));
  return concatColumns(parts);
}

/** The category whose indicator is set, on each row. */
function chosen(group: Frame, categories: readonly Label[], fallback: unknown): Expr {
  const flags = group.columns.map((run) => {
    if (!isNumeric(run.type)) throw unsupported('fromDummies', run);
    const flag = compare('eq', run, literal(1));
    const odd = logical('and', compare('ne', run, literal(0)), compare('ne', run, literal(1)));
    return refuseWhere(odd, flag, {
      message: 'fromDummies: expected 0 or 1, found {}',
      culprit: run,
    });
  });
  const count = aggregateAcross('sum', flags);
  const value = gather(fromValues(categories), aggregateAcross('argmax', flags));
  const required = isMissing(fallback);
  const result = required
    ? value
    : ifElse(compare('eq', count, literal(0)), literal(fallback), value);
  return refuseWhere(compare(required ? 'ne' : 'gt', count, literal(1)), result, {
    message:
      'fromDummies: expected one indicator to be set in a row, found {}. For none, pass defaultCategory',
    culprit: count,
  });
}

/** A column for each prefix: what comes before `sep` in the labels. Without `sep`, one column. */
export function fromDummies(
  frame: Frame,
  sep: string | null,
  defaultOf: (prefix: string) => unknown,
): Frame {
  const groups = new Map<string, { positions: number[]; categories: Label[] }>();
  frame.labels.values.forEach((label, position) => {
    const cut = sep === null ? 0 : String(label).indexOf(sep);
    if (cut < 0)
      throw new ValueError(
        `fromDummies: expected ${quote(sep)} in each label, found ${quote(label)}`,
      );
    const prefix = String(label).slice(0, cut);
    const group = groups.get(prefix) ?? { positions: [], categories: [] };
    group.positions.push(position);
    group.categories.push(sep === null ? label : String(label).slice(cut + sep.length));
    groups.set(prefix, group);
  });
  const columns = [...groups].map(([prefix, { positions, categories }]) =>
    chosen(maskColumns(frame, positions), categories, defaultOf(prefix)),
  );
  return withColumns(frame, columns, Labels.of([...groups.keys()]));
}
