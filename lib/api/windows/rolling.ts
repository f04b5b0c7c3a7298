// `rolling` and `expanding`, on frames and on groups.

import { seriesOver } from '../../algebra/frame.js';
import { ValueError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import { parseDuration } from '../../values/duration-text.js';
import { BaseOffset } from '../../values/frequencies/offset.js';
import { Timedelta } from '../../values/timedelta.js';
import type { Label } from '../../values/value.js';
import { keyNamed } from '../../verbs/columns.js';
import { CLOSED, type Closed } from '../../verbs/windows/extents.js';
import { GroupBy } from '../groupby/classes.js';
import type { GroupShape } from '../groupby/typing.js';
import { NDFrame } from '../labelled.js';
import { mixin } from '../mixin.js';
import {
  aCount,
  aFlag,
  anything,
  aPositiveCount,
  type Check,
  isCount,
  oneOf,
  orAbsent,
  parseOptions,
  withFirst,
} from '../options.js';
import { Series } from '../series.js';
import type { Key } from '../typing.js';
import { Rolling, type WindowSource } from './classes.js';
import type { Windowed, WindowedAs } from './typing.js';

/** A number of rows, or a duration such as `'90min'`. */
export type WindowSize = number | string | Timedelta;

export interface RollingOptions<On = never> {
  /** With fewer cells present, the result is missing. By default the size, or by time 1. */
  minPeriods?: number | null;
  /** Puts each row in the middle of its window, and not at the end. */
  center?: boolean;
  /** Which ends of the window are in it. By default `'right'`. */
  closed?: Closed | null;
  /** Gives only every so many rows. Not for windows by time, or in groups. */
  step?: number | null;
  /** The column of times to go by, instead of the labels. */
  on?: On;
}

type Sized<On> = RollingOptions<On> & { window: WindowSize };
type ExpandingOptions = number | { minPeriods?: number };

declare module '../series.js' {
  interface Series<T> {
    /**
     * A window of the last rows, for each row. Its cost does not depend on its size.
     * @example new sb.Series([1, 2, 6]).rolling(2).mean().toArray() // [null, 1.5, 4]
     */
    rolling(window: WindowSize | Sized<never>, options?: RollingOptions): Rolling<Series<number>>;
    /**
     * A window of all the rows so far, for each row.
     * @example new sb.Series([1, 2, 6]).expanding().mean().toArray() // [1, 1.5, 3]
     */
    expanding(minPeriods?: ExpandingOptions): Rolling<Series<number>>;
  }
}

declare module '../dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * A window of the last rows, for each row. Its cost does not depend on its size.
     * @example new sb.DataFrame({ a: [1, 2, 6] }).rolling(2).sum().values // [[null], [3], [8]]
     */
    rolling<On extends Key<Row> = never>(
      window: WindowSize | Sized<On>,
      options?: RollingOptions<On>,
    ): Rolling<Windowed<Row, On>>;
    /**
     * A window of all the rows so far, for each row.
     * @example new sb.DataFrame({ a: [1, 3, 2] }).expanding().max().values // [[1], [3], [3]]
     */
    expanding(minPeriods?: ExpandingOptions): Rolling<Windowed<Row>>;
  }
}

declare module '../groupby/classes.js' {
  interface GroupBy<S extends GroupShape> {
    /**
     * Windows that stay within their group. The results come group by group, with the keys as the
     * first levels of their labels.
     * @example new sb.Series([1, 2, 4]).groupby([0, 1, 0]).rolling(2).sum().toArray() // [null, 5, null]
     */
    rolling<const On extends Label = never>(
      window: WindowSize | Sized<On>,
      options?: Omit<RollingOptions<On>, 'step'>,
    ): Rolling<WindowedAs<S['ndim'], S['values'], On>>;
    /**
     * Windows of all their group's rows so far, labelled as `rolling`'s are.
     * @example new sb.Series([1, 2, 4]).groupby([0, 1, 0]).expanding().sum().toArray() // [1, 5, 2]
     */
    expanding(minPeriods?: ExpandingOptions): Rolling<WindowedAs<S['ndim'], S['values']>>;
  }
}

/** A Timedelta, or text for one, in which a lone unit means one of it. */
export function durationIn(value: unknown): Timedelta | undefined {
  if (value instanceof BaseOffset)
    return value.length === undefined ? undefined : new Timedelta(value.length);
  if (typeof value !== 'string') return value instanceof Timedelta ? value : undefined;
  const nanoseconds = /[a-z:]/i.test(value)
    ? parseDuration(value.replace(/^(?=[a-z]+$)/i, '1'))
    : undefined;
  return nanoseconds === undefined ? undefined : new Timedelta(nanoseconds);
}

const aSize: Check<number | Timedelta> = (value, reject) => {
  if (isCount(value)) return value;
  // As a frequency, a week is not a length: it ends on a Sunday.
  const duration =
    typeof value === 'string' && /^\d*W$/.test(value) ? undefined : durationIn(value);
  if (duration && duration.value >= 0n) return duration;
  return reject("a number of rows, or a fixed duration such as '90min' or '7D'");
};

export function sourceOf(owner: NDFrame | GroupBy): WindowSource {
  return owner instanceof GroupBy ? { values: owner.values, grouped: owner } : { values: owner };
}

function clockOn({ values, grouped }: WindowSource, on: Label): Partial<WindowSource> {
  const all = grouped?.spec.source ?? values;
  const clock = all.deriveAs(Series, (frame) => seriesOver(frame, keyNamed(frame, on), on));
  return { clock, on: all.outline.indexNames.includes(on) ? undefined : on };
}

function rolling(this: NDFrame | GroupBy, first: unknown, options?: unknown): Rolling {
  const given = parseOptions('rolling', withFirst('window', first, options), {
    window: aSize,
    minPeriods: orAbsent(aCount()),
    center: aFlag(false),
    closed: orAbsent(oneOf(CLOSED)),
    step: orAbsent(aPositiveCount()),
    on: orAbsent(anything<Label>()),
  });
  const { window: size, center, closed, step, on } = given;
  const byCount = typeof size === 'number';
  const minPeriods = given.minPeriods ?? (byCount ? size : 1);
  if (byCount && minPeriods > size) {
    throw new ValueError(
      `rolling: expected minPeriods to be at most the window, ${size}, found ${minPeriods}`,
    );
  }
  const source = { ...sourceOf(this), step };
  if (step !== undefined && (!byCount || source.grouped))
    throw new ValueError(`rolling: step ${quote(step)} needs a window of rows, with no groups`);
  const timed = on === undefined ? source : { ...source, ...clockOn(source, on) };
  return new Rolling(timed, { size, minPeriods, center, closed });
}

function expanding(this: NDFrame | GroupBy, first?: unknown): Rolling {
  const shape = parseOptions('expanding', withFirst('minPeriods', first), {
    minPeriods: aCount(1),
  });
  return new Rolling(sourceOf(this), shape);
}

for (const owner of [NDFrame, GroupBy]) mixin<object>(owner, { rolling, expanding });
