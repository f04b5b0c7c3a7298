// Rows by chance. The seed is drawn at the call, so a result is the same each time that it is read.
import type { Frame } from '../algebra/frame.js';
import { toLabels } from '../algebra/operators/labels.js';
import { ValueError } from '../errors.js';
import { isList, type Label, type TypedArray } from '../values/value.js';
import { columnFor, type Operand } from '../verbs/conform.js';
import { drawnBetween, type Sampling, sample } from '../verbs/sample.js';
import { onColumnLabels } from '../verbs/transpose.js';
import { DataFrame } from './dataframe.js';
import { Labelled, NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { operandsOf } from './operands.js';
import {
  type AxisName,
  aCount,
  aFlag,
  anAxis,
  anything,
  checked,
  orNull,
  parseOptions,
  satisfying,
  withFirst,
} from './options.js';
import type { Series } from './series.js';

export interface SeedOption {
  /** The same seed gives the same rows, with any number of threads; but not those that pandas gives. */
  randomState?: number | null;
}

export interface SampleOptions extends SeedOption {
  /** How many rows to draw. By default 1. */
  n?: number | null;
  /** The fraction of the rows to draw, in place of `n`. */
  frac?: number | null;
  /** Whether a row can be drawn again. */
  replace?: boolean;
  /** A column's label, a Series that is aligned, or a list. A missing weight is 0. */
  weights?: Label | Series | TypedArray;
  /** 1 draws columns. */
  axis?: AxisName;
  /** Labels the rows 0, 1, 2... */
  ignoreIndex?: boolean;
}

declare module './labelled.js' {
  interface NDFrame {
    /**
     * Rows drawn at random, in the order drawn. `{ frac: 1 }` shuffles.
     * @example new sb.Series([1, 2, 3]).sample(2).length // 2
     */
    sample(n?: number | SampleOptions, options?: Omit<SampleOptions, 'n'>): this;
    /**
     * Puts each row in one of several parts, with chances in proportion to `weights`. Rows keep
     * their order.
     * @example new sb.Series([1, 2, 3]).randomSplit([1, 0]).map((part) => part.length) // [3, 0]
     */
    randomSplit<const Weights extends readonly number[]>(
      weights: Weights,
      options?: SeedOption,
    ): { -readonly [I in keyof Weights]: this };
  }
}

const isShare = (value: unknown): boolean => Number.isFinite(value) && (value as number) >= 0;

const SEED = { randomState: orNull(aCount()) };

/** The options that a groupby's `sample` has too. */
export const SAMPLING = {
  ...SEED,
  n: orNull(aCount()),
  frac: orNull(satisfying<number>('a number that is not negative', isShare)),
  replace: aFlag(false),
};

export function seedFrom(randomState: number | null | undefined): number {
  return randomState ?? Math.floor(Math.random() * 2 ** 52);
}

export function samplingOf({ n, frac, replace = false, randomState }: SampleOptions): Sampling {
  const seed = seedFrom(randomState);
  if (frac === undefined || frac === null) return { size: { n: n ?? 1 }, replace, seed };
  if (n !== undefined && n !== null) throw new ValueError('sample: expected n or frac, found both');
  if (frac > 1 && !replace)
    throw new ValueError(`sample: a frac above 1, such as ${frac}, needs { replace: true }`);
  return { size: { frac }, replace, seed };
}

function weightsIn(object: NDFrame, weights: unknown, axis: 0 | 1): unknown[] {
  if (weights === undefined || weights === null) return [];
  if (weights instanceof Labelled || isList(weights)) return [weights];
  if (object instanceof DataFrame && axis === 0) return [object.get(weights as Label)];
  throw new ValueError("sample: a label can name the weights only of a DataFrame's rows");
}

mixin(NDFrame, {
  sample(first?: unknown, given?: unknown) {
    const { weights, axis, ignoreIndex, ...options } = parseOptions(
      'sample',
      withFirst('n', first, given),
      { ...SAMPLING, weights: anything(), axis: anAxis(this.ndim, 0), ignoreIndex: aFlag(false) },
    );
    const sampling = samplingOf(options);
    const { inputs, verb } = operandsOf(...weightsIn(this, weights, axis));
    const drawn = verb(function* (frame, operand?: Operand) {
      function* draw(from: Frame) {
        return yield* sample(from, sampling, operand && (yield* columnFor(operand, from)));
      }
      const result = axis === 0 ? yield* draw(frame) : onColumnLabels(frame, draw);
      return ignoreIndex ? toLabels(result, [], []) : result;
    });
    const result = this.derive(drawn, ...inputs);
    if (axis === 1) return result;
    return result.resembling(this, 'exact', (it) => (ignoreIndex ? toLabels(it, [], []) : it));
  },

  randomSplit(given: unknown, options?: unknown) {
    const usable = satisfying<ArrayLike<number>>(
      'a list of numbers that are not negative, and not all 0',
      (list) => isList(list) && [...list].every(isShare) && [...list].some(Boolean),
    );
    const weights = checked('randomSplit', 'weights', given ?? null, usable) ?? [];
    const seed = seedFrom(parseOptions('randomSplit', options, SEED).randomState);
    const edges = [0];
    for (const weight of Array.from(weights)) edges.push(edges[edges.length - 1] + weight);
    const total = edges[weights.length];
    return edges
      .slice(1)
      .map((high, i) =>
        this.derive((frame) => drawnBetween(frame, seed, edges[i] / total, high / total)),
      );
  },
});
