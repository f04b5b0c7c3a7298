// `ewm`, on frames and on groups.
import { type Frame, seriesOver } from '../../algebra/frame.js';
import { ValueError } from '../../errors.js';
import type { Timedelta } from '../../values/timedelta.js';
import { byPosition, isFrame, type Operand } from '../../verbs/conform.js';
import { GroupBy } from '../groupby/classes.js';
import type { GroupShape } from '../groupby/typing.js';
import type { Index } from '../index-class.js';
import { NDFrame } from '../labelled.js';
import { mixin } from '../mixin.js';
import { operandsOf } from '../operands.js';
import {
  aCount,
  aFlag,
  anything,
  type Check,
  parseOptions,
  satisfying,
  withFirst,
} from '../options.js';
import { Series } from '../series.js';
import { ExponentialMovingWindow } from './classes.js';
import { durationIn, sourceOf } from './rolling.js';
import type { Windowed, WindowedAs } from './typing.js';

/** One of `com`, `span`, `halflife` and `alpha` says how fast the weights fade. */
export interface EwmOptions {
  /** The centre of mass: `alpha` is `1 / (1 + com)`. */
  com?: number;
  /** `alpha` is `2 / (span + 1)`. */
  span?: number;
  /** After how many rows a weight has halved; with `times`, after how long. */
  halflife?: number | string | Timedelta;
  /** The share of their weight that earlier rows lose at each row: above 0, and at most 1. */
  alpha?: number;
  /** With fewer cells present, the result is missing. */
  minPeriods?: number;
  /** By default a weighted average of the rows so far. If false, the recursive form. */
  adjust?: boolean;
  /** If true, weights do not fade over missing cells. */
  ignoreNa?: boolean;
  /** Each row's time, by position. Only `mean` takes it. */
  times?: Series | Index | readonly Date[];
}

declare module '../series.js' {
  interface Series<T> {
    /**
     * Exponentially weighted windows. A lone number is `com`.
     * @example new sb.Series([2, 5]).ewm({ alpha: 0.5 }).mean().toArray() // [2, 4]
     */
    ewm(decay: number | EwmOptions, options?: EwmOptions): ExponentialMovingWindow<Series<number>>;
  }
}

declare module '../dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Exponentially weighted windows. A lone number is `com`.
     * @example new sb.DataFrame({ a: [2, 5] }).ewm({ span: 3 }).mean().values // [[2], [4]]
     */
    ewm(decay: number | EwmOptions, options?: EwmOptions): ExponentialMovingWindow<Windowed<Row>>;
  }
}

declare module '../groupby/classes.js' {
  interface GroupBy<S extends GroupShape> {
    /**
     * Exponentially weighted windows within each group, labelled as `rolling`'s are.
     * @example new sb.Series([2, 9, 5]).groupby([0, 1, 0]).ewm(1).mean().toArray() // [2, 4, 9]
     */
    ewm(
      decay: number | EwmOptions,
      options?: EwmOptions,
    ): ExponentialMovingWindow<WindowedAs<S['ndim'], S['values']>>;
  }
}

function aNumberThat(expected: string, test: (value: number) => boolean) {
  return satisfying<number>(expected, (value) => typeof value === 'number' && test(value));
}

const aHalflife: Check<number | Timedelta | undefined> = (value, reject) => {
  if (value === undefined || (typeof value === 'number' && value > 0)) return value;
  const duration = durationIn(value);
  return duration && duration.value > 0n ? duration : reject('a positive number or duration');
};

const OPTIONS = {
  com: aNumberThat('at least 0', (com) => com >= 0),
  span: aNumberThat('at least 1', (span) => span >= 1),
  alpha: aNumberThat('above 0 and at most 1', (alpha) => alpha > 0 && alpha <= 1),
  halflife: aHalflife,
  minPeriods: aCount(0),
  adjust: aFlag(true),
  ignoreNa: aFlag(false),
  times: anything(),
};

function* timesOver(frame: Frame, times: Operand) {
  return seriesOver(frame, yield* byPosition(isFrame(times) ? times.columns[0] : times, frame));
}

function ewm(this: NDFrame | GroupBy, first: unknown, options?: unknown): ExponentialMovingWindow {
  const given = parseOptions('ewm', withFirst('com', first, options), OPTIONS);
  const { com, span, halflife, times, adjust, ignoreNa, minPeriods } = given;
  const stepTime = typeof halflife === 'object' ? halflife : undefined;
  if ((times === undefined) !== (stepTime === undefined))
    throw new ValueError(
      "ewm: times need a halflife such as '12h', and such a halflife needs times",
    );

  const alphas = [
    given.alpha,
    com === undefined ? undefined : 1 / (1 + com),
    span === undefined ? undefined : 2 / (span + 1),
    typeof halflife === 'number' ? -Math.expm1(-Math.LN2 / halflife) : undefined,
  ].filter((alpha) => alpha !== undefined);
  if (stepTime && alphas.length === 0) alphas.push(0.5);
  if (alphas.length !== 1)
    throw new ValueError(
      `ewm: expected one of com, span, halflife and alpha, found ${alphas.length}`,
    );

  const source = sourceOf(this);
  const { inputs, verb } = operandsOf(times);
  const clock = stepTime && source.values.deriveAs(Series, verb(timesOver), ...inputs);
  const decay = { alpha: alphas[0], stepTime, adjust, ignoreNa, minPeriods };
  return new ExponentialMovingWindow({ ...source, clock }, decay);
}

for (const owner of [NDFrame, GroupBy]) mixin<object>(owner, { ewm });
