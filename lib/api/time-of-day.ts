import { onAxis } from '../verbs/levels.js';
import { betweenTime, type Inclusive, timeOfDay } from '../verbs/time-of-day.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { type AxisName, anAxis, oneOf, parseOptions } from './options.js';

declare module './labelled.js' {
  interface NDFrame {
    /**
     * The rows whose labels are from one time of day to another, which may be past midnight.
     * @example new sb.Series([1], { index: [new sb.Timestamp('2024-01-01 23:00')] }).betweenTime('22:00', '06:00').toArray() // [1]
     */
    betweenTime(
      start: string,
      end: string,
      options?: { inclusive?: Inclusive; axis?: AxisName },
    ): this;
    /**
     * The rows whose labels are at a time of day.
     * @example new sb.Series([1], { index: [new sb.Timestamp('2024-01-01 09:30')] }).atTime('9:30').toArray() // [1]
     */
    atTime(time: string, options?: { axis?: AxisName }): this;
  }
}

mixin(NDFrame, {
  betweenTime(start: unknown, end: unknown, options?: unknown) {
    const { inclusive, axis } = parseOptions('betweenTime', options, {
      inclusive: oneOf(['both', 'neither', 'left', 'right'], 'both'),
      axis: anAxis<0>(this.ndim),
    });
    const [from, to] = [timeOfDay(start), timeOfDay(end)];
    return this.derive((frame) =>
      onAxis(frame, axis, (labels) => betweenTime(labels, from, to, inclusive)),
    );
  },

  atTime(time: string, options?: unknown) {
    return this.betweenTime(
      time,
      time,
      parseOptions('atTime', options, { axis: anAxis(this.ndim) }),
    );
  },
});
