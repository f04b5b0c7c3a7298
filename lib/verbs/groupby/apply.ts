// Putting together what a user's function gave for each group.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { concatenation } from '../../algebra/operators/concat.js';
import { lookup } from '../../algebra/operators/join.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { maskRows } from '../../algebra/operators/mask.js';
import { sortOrder } from '../../algebra/operators/sort-by.js';
import { fromValues, gather, rowNumbers } from '../../algebra/primitives.js';
import type { Task } from '../../engine/task.js';
import { INT32 } from '../../types/dtype.js';
import { concatFrames, concatSeries } from '../concat.js';
import { columnFor, type Operand, rowLabelsEqual } from '../conform.js';
import { withSharedCategories } from '../shared-categories.js';
import { groupAt, type Split } from './split.js';

/** For each of the frame's rows, its place among the sorted ones; missing if it is in no group. */
function placesIn({ origins }: Split, { rows }: Frame): Expr {
  return lookup([rowNumbers(rows)], [origins]).positions;
}

/** A column for `frame` from one for each group: a Series, which is aligned, a list or a constant. */
export function* unsplit(frame: Frame, groups: Split, parts: readonly Operand[]): Task<Expr> {
  const slices = parts.map((_, g) => groupAt(groups, g));
  const columns: Expr[] = [];
  for (const [g, part] of parts.entries()) columns.push(yield* columnFor(part, slices[g]));
  const stacked = concatenation(slices.map(({ rows }) => rows)).stack(
    yield* withSharedCategories(columns),
  );
  return gather(stacked, placesIn(groups, frame));
}

export interface Applied {
  /** The groups that gave a frame, and those frames. */
  readonly numbers: readonly number[];
  readonly frames: readonly Frame[];
  readonly ndim: 1 | 2;
}

export function concatenate({ frames, ndim }: Applied, keys?: Labels): Task<Frame> {
  return (ndim === 1 ? concatSeries : concatFrames)(frames, { keys });
}

/** One below another, with each group's row labels in `axis` as their outer levels. */
export function* underKeys(applied: Applied, axis: Frame): Task<Frame> {
  const numbers = fromValues(applied.numbers, INT32);
  const result = yield* concatenate(applied, Labels.fromLevels([numbers], [null]));
  const [group, ...inner] = result.index;
  return toLabels(
    result,
    [...axis.index.map((key) => gather(key, group)), ...inner],
    [...axis.indexNames, ...result.indexNames.slice(1)],
  );
}

/** One below another; but if each has its group's labels, in the order that the rows had. */
export function* inRowOrder(applied: Applied, groups: Split): Task<Frame> {
  const result = yield* concatenate(applied);
  if (applied.frames.length < groups.names.length) return result;
  for (const [g, frame] of applied.frames.entries())
    if (!(yield* rowLabelsEqual(frame, groupAt(groups, g)))) return result;
  return maskRows(result, sortOrder(rowsOf(groups.origins), [{ key: groups.origins }]));
}
