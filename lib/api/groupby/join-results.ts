// What the results of a function on groups stand for; and how a udf's worker joins those of its
// own groups, so that they need not come back one by one.
import { type Frame, withColumns } from '../../algebra/frame.js';
import { concatenation } from '../../algebra/operators/concat.js';
import { fromValues, literal, rowNumbers, zip } from '../../algebra/primitives.js';
import type { Task } from '../../engine/task.js';
import { collect } from '../../planner/look.js';
import { INT32 } from '../../types/dtype.js';
import { isList, isMissing } from '../../values/value.js';
import { type Operand, rowLabelsEqual } from '../../verbs/conform.js';
import { aligned, concatenate, Joined } from '../../verbs/groupby/apply.js';
import type { Slices } from '../../verbs/groupby/split.js';
import { haveEqualLabels, settledFrame } from '../callbacks.js';
import { NDFrame } from '../labelled.js';
import { Series } from '../series.js';

/** For `transform`. Nothing, if each is one value. */
export function partsToJoin(results: readonly unknown[]): (Operand | Joined)[] | undefined {
  const isMany = (it: unknown): boolean =>
    it instanceof NDFrame || it instanceof Joined || isList(it);
  if (!results.some(isMany)) return undefined;
  return results.map((result) => {
    if (result instanceof Joined) return result;
    if (result instanceof NDFrame) return settledFrame(result);
    return isList(result) ? fromValues(result) : literal(result);
  });
}

/** For `apply` on groups of `ndim` dimensions: whether the results that are present are a table's rows. */
export function areRows(present: readonly unknown[], ndim: 1 | 2): boolean {
  if (ndim === 1 || present.some((it) => it instanceof Joined)) return false;
  return present[0] instanceof Series && haveEqualLabels(present);
}

type Join = (groups: Slices, results: readonly unknown[]) => Task<Joined | undefined>;

/** By the method that was called. Each gives nothing for results that must be seen apart. */
export const JOINS: Readonly<Record<'transform' | 'apply', Join>> = {
  *transform(groups, results) {
    const operands = partsToJoin(results);
    if (!operands) return undefined;
    const { sorted } = groups;
    const frame = withColumns(sorted, [zip(sorted.rows, yield* aligned(groups, operands))]);
    return new Joined({ ...frame, index: [rowNumbers(frame.rows)] }, 1, results.length, true);
  },

  *apply({ sorted, starts }, results) {
    const numbers = [...results.keys()].filter((g) => !isMissing(results[g]));
    const objects = numbers.map((g) => results[g]);
    if (objects.length === 0 || !objects.every((it) => it instanceof NDFrame)) return undefined;
    const [{ ndim }] = objects;
    if (objects.some((object) => object.ndim !== ndim)) return undefined;
    const frames = yield* collect(objects.map(settledFrame));
    if (frames.some(({ index }) => index.length !== frames[0].index.length)) return undefined;

    const all = yield* concatenate({ frames, ndim });
    const places = concatenation(frames.map(({ rows }) => rows)).stack(
      numbers.map((g) => literal(g, INT32)),
    );
    const isAligned =
      frames.length === results.length &&
      frames.every(({ rows }, g) => rows.length === starts[g + 1] - starts[g]) &&
      (yield* rowLabelsEqual(all, sorted));
    const frame: Frame = { ...all, index: [...all.index, zip(all.rows, places)] };
    return new Joined(frame, ndim, results.length, isAligned);
  },
};
