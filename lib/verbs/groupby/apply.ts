// Putting together what a user's function gave for each group.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { arithmetic } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import { concatenation } from '../../algebra/operators/concat.js';
import { lookup } from '../../algebra/operators/join.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { maskRows } from '../../algebra/operators/mask.js';
import { sortOrder } from '../../algebra/operators/sort-by.js';
import { fromValues, gather, literal, rowNumbers, zip } from '../../algebra/primitives.js';
import type { Rows } from '../../algebra/rows.js';
import type { Task } from '../../engine/task.js';
import { lengthOf } from '../../planner/look.js';
import { INT32 } from '../../types/dtype.js';
import { concatFrames, concatSeries } from '../concat.js';
import { columnFor, type Operand, rowLabelsEqual } from '../conform.js';
import { withSharedCategories } from '../shared-categories.js';
import { groupAt, type Runs, type Slices, type Split, slicesOf } from './split.js';

/** For each of the frame's rows, its place among the sorted ones; missing if it is in no group. */
function placesIn({ origins }: Split, { rows }: Frame): Expr {
  return lookup([rowNumbers(rows)], [origins]).positions;
}

/** The results of some consecutive groups, one below another. */
export class Joined {
  /** For `apply`, it has one more level of labels: each row's place among those groups. */
  readonly frame: Frame;
  readonly ndim: 1 | 2;
  readonly groups: number;
  /** Whether each result has its group's row labels. */
  readonly aligned: boolean;

  constructor(frame: Frame, ndim: 1 | 2, groups: number, aligned: boolean) {
    this.frame = frame;
    this.ndim = ndim;
    this.groups = groups;
    this.aligned = aligned;
  }
}

/** One column for all the groups, from one for each: a Series, which is aligned, a list or a constant. */
export function* aligned(groups: Runs, parts: readonly (Operand | Joined)[]): Task<Expr> {
  const [inputs, columns]: [Rows[], Expr[]] = [[], []];
  let slices: Slices | undefined;
  let g = 0;
  for (const part of parts) {
    if (part instanceof Joined) {
      inputs.push(part.frame.rows);
      columns.push(part.frame.columns[0]);
      g += part.groups;
    } else {
      slices ??= yield* slicesOf(groups);
      const slice = groupAt(slices, g++);
      inputs.push(slice.rows);
      columns.push(yield* columnFor(part, slice));
    }
  }
  return concatenation(inputs).stack(yield* withSharedCategories(columns));
}

/** The same, over the rows of the frame that was split. */
export function* unsplit(
  frame: Frame,
  groups: Split,
  parts: readonly (Operand | Joined)[],
): Task<Expr> {
  return gather(yield* aligned(groups, parts), placesIn(groups, frame));
}

export interface Applied {
  /** The groups that gave a frame, and those frames. Of groups that are `Joined`, only the first. */
  readonly numbers: readonly number[];
  readonly frames: readonly (Frame | Joined)[];
  readonly ndim: 1 | 2;
}

function frameOf(result: Frame | Joined): Frame {
  if (!(result instanceof Joined)) return result;
  return { ...result.frame, index: result.frame.index.slice(0, -1) };
}

export function concatenate(
  { frames, ndim }: Omit<Applied, 'numbers'>,
  keys?: Labels,
): Task<Frame> {
  return (ndim === 1 ? concatSeries : concatFrames)(frames.map(frameOf), { keys });
}

/** For each row of the results, how far its group is after the first of its result's. */
function placesOf({ frames }: Applied): Expr {
  return concatenation(frames.map((it) => frameOf(it).rows)).stack(
    frames.map((it) =>
      it instanceof Joined ? (it.frame.index.at(-1) as Expr) : literal(0, INT32),
    ),
  );
}

/** One below another, with each group's row labels in `axis` as their outer levels. */
export function* underKeys(applied: Applied, axis: Frame): Task<Frame> {
  const numbers = fromValues(applied.numbers, INT32);
  const result = yield* concatenate(applied, Labels.fromLevels([numbers], [null]));
  const [first, ...inner] = result.index;
  const group = applied.frames.some((it) => it instanceof Joined)
    ? arithmetic('add', first, zip(result.rows, placesOf(applied)))
    : first;
  return toLabels(
    result,
    [...axis.index.map((key) => gather(key, group)), ...inner],
    [...axis.indexNames, ...result.indexNames.slice(1)],
  );
}

/** One below another; but if each has its group's labels, in the order that the rows had. */
export function* inRowOrder(applied: Applied, groups: Split): Task<Frame> {
  const result = yield* concatenate(applied);
  const counts = applied.frames.map((it) => (it instanceof Joined ? it.groups : 1));
  if (counts.reduce((a, b) => a + b) < (yield* lengthOf(groups.axis.rows))) return result;
  let slices: Slices | undefined;
  for (const [f, it] of applied.frames.entries()) {
    if (it instanceof Joined) {
      if (!it.aligned) return result;
    } else {
      slices ??= yield* slicesOf(groups);
      if (!(yield* rowLabelsEqual(it, groupAt(slices, applied.numbers[f])))) return result;
    }
  }
  return maskRows(result, sortOrder(rowsOf(groups.origins), [{ key: groups.origins }]));
}
