// The frequency that labels have.
import type { Expr } from '../../algebra/expr.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { type Frequency, offsetOf } from '../../values/frequencies/frequency-text.js';
import type { BaseOffset } from '../../values/frequencies/offset.js';
import { frequencyOf, inferredFrequency } from '../../verbs/frequencies/regularity.js';
import { shiftLabels, snapLabels } from '../../verbs/frequencies/shift-labels.js';
import type { IndexLike } from '../construct.js';
import { Index } from '../index-class.js';
import { mixin } from '../mixin.js';
import { anInteger, anything, orAbsent, parseOptions, withFirst } from '../options.js';
import { lookAtTimes, mixinTimes } from '../time/accessor.js';
import { toDatetime } from '../time/conversions.js';

declare module '../time/accessor.js' {
  interface TimeMembers<Of extends Holder> {
    /**
     * The frequency of periods, or the one that an Index was made with and still has. As in pandas,
     * `dt.freq` of times is the string that `inferFreq` gives.
     * @example sb.dateRange('2024-01-01', { periods: 2, freq: '2h' }).freq.n // 2
     */
    readonly freq: Of extends 'index' ? BaseOffset | null : BaseOffset | string | null;
  }
}

declare module '../index-class.js' {
  interface Index {
    /** @example sb.dateRange('2024-01-01', { periods: 2, freq: 'W' }).freqstr // 'W-SUN' */
    readonly freqstr: string | null;
    /** @example sb.toDatetime(['2024-01-01', '2024-02-01', '2024-03-01']).inferredFreq // 'MS' */
    readonly inferredFreq: string | null;
    /**
     * Times, durations or periods, later by `periods` times `freq`: by default, their own frequency.
     * @example sb.bdateRange('2024-03-01', { periods: 1 }).shift(1).day.toArray() // [4]
     */
    shift(
      periods?: number | { periods?: number; freq?: Frequency | null },
      options?: { freq?: Frequency | null },
    ): Index;
    /**
     * Each time, moved to the nearest day that a frequency falls on. A tie goes to the later.
     * @example sb.toDatetime(['2024-03-02', '2024-03-03']).snap('B').day.toArray() // [1, 4]
     */
    snap(freq: Frequency): Index;
  }
}

function* inferredText(times: Expr): Task<string | null> {
  return (yield* inferredFrequency(times))?.freqstr ?? null;
}

mixinTimes({
  get freq() {
    return lookAtTimes<unknown>(this, (times) =>
      this instanceof Index || times.type.kind === 'period'
        ? frequencyOf(times)
        : inferredText(times),
    );
  },
});

mixin(Index, {
  get freqstr() {
    return lookAtTimes(this, function* (times) {
      return times.type.kind === 'period'
        ? times.type.unit.name
        : ((yield* frequencyOf(times))?.freqstr ?? null);
    });
  },

  get inferredFreq() {
    return lookAtTimes(this, inferredText);
  },

  snap(freq: unknown) {
    const offset = offsetOf(freq);
    return this.deriveAs(Index, (axis) => snapLabels(axis, offset));
  },

  shift(first?: unknown, options?: unknown) {
    const { periods, freq = 'infer' } = parseOptions(
      'shift',
      withFirst('periods', first, options),
      {
        periods: anInteger(1),
        freq: orAbsent(anything()),
      },
    );
    return this.deriveAs(Index, (axis) => shiftLabels(axis, periods, freq));
  },
});

/**
 * The frequency of three or more times or durations, or null if they have none.
 * @example sb.inferFreq(['2024-03-01', '2024-03-04', '2024-03-05']) // 'B'
 */
export function inferFreq(times: IndexLike): string | null {
  const given = new Index(times);
  const labels = /^(str|object)$/.test(given.dtype)
    ? toDatetime(given, { format: 'mixed' })
    : given;
  const freq = lookAtTimes(labels, inferredFrequency);
  if (freq === undefined) throw new ValueError('inferFreq: expected at least three times');
  return freq?.freqstr ?? null;
}
