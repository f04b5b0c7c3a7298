// What the results of a function on groups stand for; and how a udf's worker joins those of its
// own groups, so that they need not come back one by one.
import { commonTypeOf } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import { concatenation } from '../../algebra/operators/concat.js';
import { fromValues, literal, rowNumbers, zip } from '../../algebra/primitives.js';
import { isAbsent, singleColumns } from '../../algebra/runs.js';
import type { Task } from '../../engine/task.js';
import { collect, read } from '../../planner/look.js';
import { INT32, isInteger, sameType } from '../../types/dtype.js';
import { labelKey } from '../../values/label-key.js';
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

/** Other steps may yet change the column's type, so stacking these must keep each digit, sign and zone. */
function* stackExactly(columns: readonly Expr[]): Task<boolean> {
  if (columns.some((it) => it.op === 'literal' && Object.is(it.value, -0))) return false;
  const typed = columns.filter((column) => !isAbsent(column));
  if (typed.every(({ type }) => sameType(type, typed[0].type))) return true;
  const common = commonTypeOf(typed);
  if (common.kind !== 'float') return common.kind !== 'datetime';
  for (const column of typed.filter(({ type }) => isInteger(type)))
    if ((yield* read([column]))[0].some((value) => typeof value === 'bigint')) return false;
  return true;
}

/** The columns that are stacked into each one. */
function columnsByLabel(frames: readonly Frame[], ndim: 1 | 2): Iterable<Expr[]> {
  const found = new Map<unknown, Expr[]>();
  for (const { columns, labels } of frames)
    for (const [j, column] of singleColumns(columns).entries()) {
      const key = ndim === 1 ? null : labelKey(labels.at(j));
      if (!found.get(key)?.push(column)) found.set(key, [column]);
    }
  return found.values();
}

type Join = (groups: Slices, results: readonly unknown[]) => Task<Joined | undefined>;

/** By the method that was called. Each gives nothing for results that must be seen apart. */
export const JOINS: Readonly<Record<'transform' | 'apply', Join>> = {
  *transform(groups, results) {
    const operands = partsToJoin(results);
    if (!operands) return undefined;
    const columns = (operands as Operand[]).flatMap((it) => ('columns' in it ? it.columns : it));
    if (!(yield* stackExactly(columns))) return undefined;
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
    for (const columns of columnsByLabel(frames, ndim))
      if (!(yield* stackExactly(columns))) return undefined;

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
