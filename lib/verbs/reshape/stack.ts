// Moving levels of labels between the axes.
import { cast, commonTypeOf } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { type Frame, indexFrame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { explode } from '../../algebra/operators/explode.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { lookup } from '../../algebra/operators/join.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { gather, groupIds, literal, over, rowNumbers } from '../../algebra/primitives.js';
import { pack, pickRuns } from '../../algebra/runs.js';
import { runSync, type Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { isUnique, read, rowLabelsOf } from '../../planner/look.js';
import { quote } from '../../values/describe.js';
import type { Label } from '../../values/value.js';
import { columnPositions, dropColumnsAt, keyNamed, selectColumns } from '../columns.js';
import { levelPositions } from '../levels.js';
import { transposed } from '../transpose.js';
import { type Arrange, asTheyAppear, sorted, spread } from './spread.js';

function distinctLevels(method: string, names: readonly Label[], level: unknown): number[] {
  const levels = levelPositions(names, level);
  if (levels.length > 0 && new Set(levels).size === levels.length) return levels;
  throw new ValueError(`${method}: expected one or more different levels, found ${quote(level)}`);
}

/** From a level's different values, in order of appearance, to a key that puts them in order. */
type LevelOrder = (values: Expr) => Expr;

/**
 * pandas remembers the order of the levels that `stack` makes, so that `unstack` undoes it. It is kept
 * here by the list of the levels' names, which lasts through filters, sorts and `collect`.
 */
const levelOrders = new WeakMap<readonly Label[], readonly (LevelOrder | undefined)[]>();

function byLevelOrders({ indexNames }: Frame, levels: readonly number[]): Arrange {
  const orders = levelOrders.get(indexNames);
  return (labels) =>
    sorted(
      labels,
      labels.index.map((key, k) => orders?.[levels[k]]?.(key) ?? key),
    );
}

function stackedNames(frame: Frame, inner: Labels): readonly Label[] {
  const names = [...frame.indexNames, ...inner.names];
  const byAppearance: LevelOrder = (values) => groupIds([values]);
  const outer =
    frame.index.length === 1
      ? [byAppearance]
      : frame.index.map((_, k) => levelOrders.get(frame.indexNames)?.[k]);
  const asInner: LevelOrder = (values) => lookup([values], inner.levels).positions;
  levelOrders.set(names, frame.labels.nlevels === 1 ? [...outer, asInner] : outer);
  return names;
}

function packed(runs: readonly Expr[]): Expr {
  const type = commonTypeOf(runs);
  return pack(runs.map((run) => cast(run, type)));
}

/** A row for each cell of some blocks, which all have a column for each of `inner`. */
function lengthened(frame: Frame, inner: Labels, blocks: readonly Expr[], labels: Labels): Frame {
  const { frame: long, copy } = explode({ ...frame, labels }, literal(inner.length));
  const positions = rowNumbers(long.rows);
  return {
    rows: long.rows,
    columns: blocks.map((block) => gather(block, positions, 1)),
    labels,
    index: [...long.index, ...inner.levels.map((level) => gather(level, copy))],
    indexNames: stackedNames(frame, inner),
  };
}

/** Every cell, row by row, as a Series. */
function stackAll(frame: Frame, inner: Labels): Frame {
  const block = frame.columns.length > 0 ? packed(frame.columns) : over(frame.rows, literal(null));
  return lengthened(frame, inner, [block], Labels.of([null]));
}

function levelsOf({ levels, names }: Labels, chosen: readonly number[]): Labels {
  return Labels.fromLevels(
    chosen.map((k) => levels[k]),
    chosen.map((k) => names[k]),
  );
}

/** The different labels, in order of appearance, and each label's place among them. */
function factorized({ levels, names }: Labels): [Labels, number[]] {
  const distinct = runSync(rowLabelsOf(indexFrame(groupby(levels).keys, names)));
  return [distinct, runSync(read([groupIds(levels)]))[0] as number[]];
}

/** Levels of the column labels become the innermost of the rows. With none left, it is a Series. */
export function stack(frame: Frame, level: unknown): Frame {
  const { labels, rows } = frame;
  const moved = distinctLevels('stack', labels.names, level);
  if (!runSync(isUnique(lookup(labels.levels, labels.levels).table)))
    throw new ValueError(
      'stack: expected column labels that all differ, found duplicates. Rename them first',
    );
  const kept = [...labels.names.keys()].filter((k) => !moved.includes(k));
  if (kept.length === 0) return stackAll(frame, levelsOf(labels, moved));

  const [inner, innerOf] = factorized(levelsOf(labels, moved));
  const [outer, outerOf] = factorized(levelsOf(labels, kept));
  const members = Array.from({ length: outer.length }, (): number[] => []);
  outerOf.forEach((group, position) => void members[group].push(position));
  const blocks = members.map((positions) => {
    const block = packed(pickRuns(frame.columns, positions));
    const places = new Array<number>(inner.length).fill(block.width);
    positions.forEach((position, j) => {
      places[innerOf[position]] = j;
    });
    const padded =
      block.width < inner.length ? pack([block, over(rows, literal(null, block.type))]) : block;
    return pack(pickRuns([padded], places));
  });
  return lengthened(frame, inner, blocks, outer);
}

export interface Unstack {
  readonly level: unknown;
  readonly fillValue?: unknown;
  readonly sort?: boolean;
}

/** Levels of the row labels become the innermost of the columns. Some must stay. */
export function unstack(
  frame: Frame,
  { level, fillValue, sort = true }: Unstack,
  series: boolean,
): Task<Frame> {
  const levels = distinctLevels('unstack', frame.indexNames, level);
  if (levels.length === frame.index.length) {
    throw new ValueError(
      `unstack: expected row labels with a level to keep, found only ${frame.index.length}. Use setIndex first`,
    );
  }
  const kept = [...frame.index.keys()].filter((k) => !levels.includes(k));
  const rows = sort ? byLevelOrders(frame, kept) : asTheyAppear;
  // pandas leaves combinations of several levels as they come.
  const columns = sort && levels.length === 1 ? byLevelOrders(frame, levels) : asTheyAppear;
  return spread(frame, { levels, rows, columns, fillValue }, series);
}

/** Every cell, column by column, as a Series. */
export function* unstackAll(frame: Frame, level: unknown): Task<Frame> {
  const levels = distinctLevels('unstack', frame.indexNames, level);
  const wide = yield* transposed(frame);
  return stackAll(wide, levelsOf(wide.labels, levels));
}

export interface Pivot {
  /** By default, the row labels. */
  readonly index: readonly Label[] | undefined;
  readonly columns: readonly Label[];
  /** By default, all the other columns. */
  readonly values: readonly Label[] | undefined;
  /** Whether `values` was one label, which is then no level of the result. */
  readonly single: boolean;
}

export function pivot(frame: Frame, { index, columns, values, single }: Pivot): Task<Frame> {
  const keys = [...(index ?? []), ...columns];
  const cells = values
    ? selectColumns(frame, values)
    : dropColumnsAt(
        frame,
        keys.flatMap((key) => columnPositions(frame, key)),
      );
  const long = toLabels(
    cells,
    [...(index ? [] : frame.index), ...keys.map((key) => keyNamed(frame, key))],
    [...(index ? [] : frame.indexNames), ...keys],
  );
  const level = columns.map((_, k) => k - columns.length);
  return unstack(long, { level }, single && cells.labels.length === 1);
}
