// Where the extremes are, quantiles, and summaries.
import { type Frame, seriesOver } from '../algebra/frame.js';
import { resultOf } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { readScalar } from '../planner/look.js';
import { quote } from '../values/describe.js';
import { isList, type Label, listOf, type TypedArray } from '../values/value.js';
import { describe } from '../verbs/describe.js';
import { extremeLabels, extremePositions } from '../verbs/extremes.js';
import { allCells, reduceAxis } from '../verbs/reduce.js';
import { INTERPOLATIONS, type Interpolation, reducerNamed } from '../verbs/reducers.js';
import { type Summary, summarizeColumns, summarizeRows } from '../verbs/summaries.js';
import { transposed } from '../verbs/transpose.js';
import { DataFrame } from './dataframe.js';
import { mixin } from './mixin.js';
import {
  type AxisName,
  aFlag,
  anAxis,
  anything,
  oneOf,
  orNull,
  parseOptions,
  satisfying,
  withFirst,
} from './options.js';
import { type Numeric, operands, type ReduceOptions } from './reductions.js';
import { Series } from './series.js';
import type { OneOrMore } from './typing.js';

type Fractions = readonly number[] | TypedArray;

interface QuantileOptions {
  /** What to give between two cells. By default `'linear'`. */
  interpolation?: Interpolation;
}

interface FrameQuantileOptions extends QuantileOptions {
  axis?: AxisName;
  numericOnly?: boolean;
}

declare module './series.js' {
  interface Series<T> {
    /**
     * The label of the first least cell. It is an error if there is none.
     * @example new sb.Series({ a: 2, b: 1 }).idxmin() // 'b'
     */
    idxmin(options?: { skipna?: boolean; axis?: 0 | 'index' }): Label;
    /**
     * The label of the first greatest cell. It is an error if there is none.
     * @example new sb.Series({ a: 2, b: 1 }).idxmax() // 'a'
     */
    idxmax(options?: { skipna?: boolean; axis?: 0 | 'index' }): Label;
    /**
     * The position of the first least cell.
     * @example new sb.Series({ a: 2, b: 1 }).argmin() // 1
     */
    argmin(options?: { skipna?: boolean; axis?: 0 | 'index' }): number;
    /**
     * The position of the first greatest cell.
     * @example new sb.Series({ a: 2, b: 1 }).argmax() // 0
     */
    argmax(options?: { skipna?: boolean; axis?: 0 | 'index' }): number;
    /** Several quantiles, labelled by their fractions. */
    quantile(
      q: Fractions | (QuantileOptions & { q: Fractions }),
      options?: QuantileOptions,
    ): Series<Numeric<T>>;
    /**
     * The value that a fraction `q` of the cells is below. By default the median.
     * @example new sb.Series([0, 10]).quantile(0.25) // 2.5
     */
    quantile(
      q?: number | (QuantileOptions & { q?: number }),
      options?: QuantileOptions,
    ): Numeric<T> | null;
    /**
     * The count, mean, spread and quartiles of numbers or times. Of anything else: the count, how many
     * values there are, the most frequent, and its frequency.
     * @example new sb.Series(['a', 'b', 'a']).describe().toArray() // [3, 2, 'a', 2]
     */
    describe(options?: Fractions | { percentiles?: Fractions | null }): Series;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * The label of the first least cell of each column, or with `axis: 1` of each row.
     * @example new sb.DataFrame({ a: [2], b: [1] }).idxmin({ axis: 1 }).toArray() // ['b']
     */
    idxmin(options?: ReduceOptions & { axis?: AxisName }): Series<NonNullable<Label>>;
    /**
     * The label of the first greatest cell of each column, or with `axis: 1` of each row.
     * @example new sb.DataFrame({ a: [2, 5] }).idxmax().toArray() // [1]
     */
    idxmax(options?: ReduceOptions & { axis?: AxisName }): Series<NonNullable<Label>>;
    /** A row for each fraction. */
    quantile(
      q: Fractions | (FrameQuantileOptions & { q: Fractions }),
      options?: FrameQuantileOptions,
    ): DataFrame;
    /**
     * The value that a fraction `q` of each column is below. By default the median.
     * @example new sb.DataFrame({ a: [0, 10] }).quantile(0.25).toArray() // [2.5]
     */
    quantile(
      q?: number | (FrameQuantileOptions & { q?: number }),
      options?: FrameQuantileOptions,
    ): Series<number>;
    /**
     * A summary of each column of numbers or times, or of the types in `include`, which may be `'all'`.
     * @example new sb.DataFrame({ a: [1, 3] }).describe({ percentiles: [0.5] }).index.toArray() // ['count', 'mean', 'std', 'min', '50%', 'max']
     */
    describe(
      options?:
        | Fractions
        | {
            percentiles?: Fractions | null;
            include?: OneOrMore<string> | null;
            exclude?: OneOrMore<string> | null;
          },
    ): DataFrame;
  }
}

for (const end of ['min', 'max'] as const) {
  const fn = `arg${end}` as const;
  const scalar = (method: string, verb: typeof extremeLabels | typeof extremePositions) => ({
    [method](this: Series, options?: unknown) {
      const { skipna } = parseOptions(method, options, {
        skipna: aFlag(true),
        axis: orNull(anAxis(1)),
      });
      return this.look(function* (cells) {
        const frame = yield* operands(cells, method, {});
        return yield* readScalar((yield* resultOf(verb(frame, fn, 0, skipna))).columns[0]);
      });
    },
  });
  mixin(Series, { ...scalar(fn, extremePositions), ...scalar(`idx${end}`, extremeLabels) });
  mixin(DataFrame, {
    [`idx${end}`](given?: unknown) {
      const options = parseOptions(`idx${end}`, given, {
        axis: anAxis<0>(),
        skipna: aFlag(true),
        numericOnly: aFlag(false),
      });
      return this.deriveAs(Series, function* (frame) {
        return yield* extremeLabels(
          yield* operands(frame, fn, options),
          fn,
          options.axis,
          options.skipna,
        );
      });
    },
  });
}

const areFractions = (value: unknown): boolean =>
  listOf(value).every((q) => typeof q === 'number' && q >= 0 && q <= 1);

/** The options that every `quantile` has. */
export const QUANTILE = {
  q: satisfying<OneOrMore<number>, number>('from 0 to 1, or a list of such', areFractions, 0.5),
  interpolation: oneOf(INTERPOLATIONS, 'linear'),
};

export function quantilesOf({
  q,
  interpolation,
}: {
  q: OneOrMore<number>;
  interpolation: Interpolation;
}): Summary[] {
  return listOf(q).map((one) => [one, reducerNamed('quantile', { q: one, interpolation })]);
}

export const PERCENTILES = {
  percentiles: orNull(
    satisfying<Fractions>(
      'a list of fractions from 0 to 1',
      (value) => isList(value) && areFractions(value),
    ),
  ),
};

export function percentilesOf(given: Fractions | null | undefined): number[] {
  const sorted = Array.from((given ?? [0.25, 0.5, 0.75]) as number[]).sort((a, b) => a - b);
  if (new Set(sorted).size === sorted.length) return sorted;
  throw new ValueError(`describe: expected percentiles that all differ, found ${quote(given)}`);
}

mixin(Series, {
  quantile(q?: unknown, given?: unknown) {
    const options = parseOptions('quantile', withFirst('q', q, given), QUANTILE);
    const summaries = quantilesOf(options);
    if (isList(options.q)) return this.derive((frame) => summarizeColumns(frame, summaries));
    return this.look((frame) => readScalar(summaries[0][1](allCells(frame))));
  },

  describe(first?: unknown) {
    const { percentiles } = parseOptions('describe', withFirst('percentiles', first), PERCENTILES);
    const fractions = percentilesOf(percentiles);
    return this.derive((frame) => describe(frame, fractions));
  },
});

mixin(DataFrame, {
  quantile(q?: unknown, given?: unknown) {
    const options = parseOptions('quantile', withFirst('q', q, given), {
      ...QUANTILE,
      axis: anAxis<0>(),
      numericOnly: aFlag(false),
    });
    const summaries = quantilesOf(options);
    const several = isList(options.q);
    return this.deriveAs<DataFrame | Series>(several ? DataFrame : Series, function* (all: Frame) {
      const frame = yield* operands(all, 'quantile', options);
      if (several && options.axis === 0) return summarizeColumns(frame, summaries);
      if (several) return yield* transposed(summarizeRows(frame, summaries));
      const [[name, reducer]] = summaries;
      const result = reduceAxis(frame, options.axis, reducer);
      return seriesOver(result, result.columns[0], name);
    });
  },

  describe(first?: unknown, given?: unknown) {
    const { percentiles, include, exclude } = parseOptions(
      'describe',
      withFirst('percentiles', first, given),
      {
        ...PERCENTILES,
        include: anything<OneOrMore<string> | null>(),
        exclude: anything<OneOrMore<string> | null>(),
      },
    );
    const fractions = percentilesOf(percentiles);
    if (!include && !exclude) return this.derive((frame) => describe(frame, fractions));
    if (include === 'all' && exclude)
      throw new ValueError("describe: exclude cannot be given with include: 'all'");
    const chosen =
      include === 'all' ? this : this.selectDtypes(include ?? [], { exclude: exclude ?? [] });
    return chosen.derive((frame) => describe(frame, fractions, () => true));
  },
});
