// Rows at a frequency, whether or not there are any at those times.
import { decategorize } from '../../algebra/cast.js';
import { type Frame, indexFrame } from '../../algebra/frame.js';
import { periodsIn } from '../../algebra/periods.js';
import { resultOf, type Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { type Frequency, offsetOf } from '../../values/frequencies/frequency-text.js';
import { edgeNamed, periodUnit } from '../../values/frequencies/period-unit.js';
import {
  interpolatedOnGrid,
  type Regridding,
  rangeOver,
  regridding,
  upsampled,
} from '../../verbs/frequencies/upsample.js';
import { reindexRows } from '../../verbs/reindex.js';
import { normalize } from '../../verbs/time-zones.js';
import { type InterpolateOptions, interpolatingIn } from '../fill.js';
import { NDFrame } from '../labelled.js';
import { mixin } from '../mixin.js';
import {
  aFlag,
  anything,
  aPositiveCount,
  oneOf,
  orAbsent,
  parseOptions,
  withFirst,
} from '../options.js';
import { FILL_METHODS } from '../reindex.js';
import { clockIn } from './grouper.js';
import { Resampler } from './resampler.js';

/** How many new rows in a row one old row may fill. */
type Limit = number | { limit?: number | null };

declare module './resampler.js' {
  interface Resampler<G, Self> {
    /**
     * The row at the closed edge of each bin; missing, or `fillValue`, where there is none.
     * @example new sb.Series([1, 2], { index: sb.dateRange('2024-01-01', { periods: 2 }) }).resample('12h').asfreq().toArray() // [1, null, 2]
     */
    asfreq(fillValue?: unknown): Self;
    /**
     * At each such edge, the last row that is not after it.
     * @example new sb.Series([1, 2], { index: sb.dateRange('2024-01-01', { periods: 2 }) }).resample('12h').ffill().toArray() // [1, 1, 2]
     */
    ffill(limit?: Limit): Self;
    /** @example new sb.Series([1, 2], { index: sb.dateRange('2024-01-01', { periods: 2 }) }).resample('12h').bfill().toArray() // [1, 2, 2] */
    bfill(limit?: Limit): Self;
    /** @example new sb.Series([1, 2], { index: sb.dateRange('2024-01-01', { periods: 2 }) }).resample('8h').nearest().toArray() // [1, 1, 2, 2] */
    nearest(limit?: Limit): Self;
    /**
     * At each such edge, a value between those of its neighbours.
     * @example new sb.Series([1, 2], { index: sb.dateRange('2024-01-01', { periods: 2 }) }).resample('12h').interpolate().toArray() // [1, 1.5, 2]
     */
    interpolate(
      method?: InterpolateOptions['method'] | Omit<InterpolateOptions, 'axis'>,
      options?: Omit<InterpolateOptions, 'method' | 'axis'>,
    ): Self;
  }
}

export interface AsfreqOptions {
  /** Where a new time gets its cells: from the row before it, or the row after. */
  method?: keyof typeof FILL_METHODS | null;
  fillValue?: unknown;
  /** Moves the result's times to midnight. */
  normalize?: boolean;
  /** For periods: whether their `'start'` is kept, or by default their `'end'`. */
  how?: string | null;
}

declare module '../labelled.js' {
  interface NDFrame {
    /**
     * The rows at a frequency, from the first time to the last. Periods are converted instead.
     * @example new sb.Series([1, 2], { index: sb.toDatetime(['2024-01-01', '2024-01-03']) }).asfreq('D').toArray() // [1, null, 2]
     */
    asfreq(freq: Frequency, options?: AsfreqOptions): this;
  }
}

function onGrid(bins: Resampler, verb: (regrid: Regridding) => Frame | Task<Frame>): NDFrame {
  const grouped = bins.grouped(() => false).with({ binning: undefined });
  return grouped.summarize(grouped.values.constructor, grouped.values, function* (frame, grouping) {
    return yield* resultOf(verb(yield* regridding(frame, grouping, bins.spec.binning)));
  });
}

for (const method of ['ffill', 'bfill', 'nearest'] as const) {
  mixin(Resampler, {
    [method](first?: unknown) {
      const { limit } = parseOptions(method, withFirst('limit', first), {
        limit: orAbsent(aPositiveCount()),
      });
      return onGrid(this, (regrid) => upsampled(regrid, { method, limit }));
    },
  });
}

mixin(Resampler, {
  asfreq(first?: unknown) {
    const options = parseOptions('asfreq', withFirst('fillValue', first), {
      fillValue: anything(),
    });
    return onGrid(this, (regrid) => upsampled(regrid, options));
  },

  interpolate(first?: unknown, more?: unknown) {
    const options = interpolatingIn(first, more, 1);
    return onGrid(this, (regrid) => interpolatedOnGrid(regrid, options));
  },
});

mixin(NDFrame, {
  asfreq(freq: unknown, options?: unknown) {
    const given = parseOptions('asfreq', options, {
      method: orAbsent(oneOf(Object.keys(FILL_METHODS) as (keyof typeof FILL_METHODS)[])),
      fillValue: orAbsent(anything()),
      normalize: aFlag(false),
      how: orAbsent(anything()),
    });
    const { method, fillValue, how } = given;
    return this.derive(function* (frame) {
      const times = decategorize(clockIn(frame, {}).index[0]);
      if (times.type.kind === 'period') {
        if (method || fillValue !== undefined || given.normalize)
          throw new ValueError('asfreq: periods are only converted. To add rows, use resample.');
        return { ...frame, index: [periodsIn(times, periodUnit(freq), edgeNamed(how ?? 'end'))] };
      }
      if (how !== undefined) throw new ValueError('asfreq: how needs labels that are periods');
      const grid = indexFrame([yield* rangeOver(times, offsetOf(freq))], frame.indexNames);
      const result = yield* reindexRows(frame, grid, {
        method: method && FILL_METHODS[method],
        fillValue,
      });
      return given.normalize ? { ...result, index: [normalize(result.index[0])] } : result;
    });
  },
});
