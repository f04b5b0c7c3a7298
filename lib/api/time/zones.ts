// Zones, on `dt`, on an Index, and on the labels of a Series or a DataFrame.

import { decategorize } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { datetimeTypeOf } from '../../algebra/time-fields.js';
import type { Task } from '../../engine/task.js';
import type { Timestamp } from '../../values/timestamp.js';
import { zoneNamed } from '../../values/zone.js';
import { byPosition, isFrame } from '../../verbs/conform.js';
import { onAxis, timeLevel } from '../../verbs/levels.js';
import type { Axis } from '../../verbs/reduce.js';
import { tzConvert, tzLocalize } from '../../verbs/time-zones.js';
import { NDFrame } from '../labelled.js';
import { mixin } from '../mixin.js';
import { operandsOf } from '../operands.js';
import { type AxisName, anAxis, anything, orAbsent, parseOptions } from '../options.js';
import type { Level } from '../set-index.js';
import { lookAtType, mapTimes, mixinTimes } from './accessor.js';
import { CLOCK_CHANGES, type ClockChangeOptions, clockChangesIn } from './clock-changes.js';

interface LevelOptions {
  axis?: AxisName;
  /** The level that holds the times, if there are several. */
  level?: Level;
}

declare module './accessor.js' {
  interface TimeMembers<Of extends Holder> {
    /** The zone's name, or `null`. */
    readonly tz: string | null;
    /**
     * The same times on the clock, in a zone; or with `null`, in none.
     * @example sb.toDatetime(['2024-07-01']).tzLocalize('Europe/Paris').toArray().map(String) // ['2024-07-01 00:00:00+02:00']
     */
    tzLocalize(tz: string | null, options?: ClockChangeOptions): Column<Of, Timestamp>;
    /**
     * The same instants, in another zone; or with `null`, in UTC with no zone.
     * @example sb.toDatetime(['2024-07-01T12:00Z']).tzConvert('Asia/Tokyo').hour.toArray() // [21]
     */
    tzConvert(tz: string | null): Column<Of, Timestamp>;
  }
}

declare module '../labelled.js' {
  interface NDFrame {
    /**
     * Puts the labels, as the clock shows them, in a zone. For the cells, use `dt.tzLocalize`.
     * @example new sb.Series([1], { index: sb.toDatetime(['2024-07-01']) }).tzLocalize('UTC').index.tz // 'UTC'
     */
    tzLocalize(tz: string | null, options?: ClockChangeOptions & LevelOptions): this;
    /**
     * Shows the labels' instants in another zone. For the cells, use `dt.tzConvert`.
     * @example new sb.Series([1], { index: sb.toDatetime(['2024-07-01T12:00Z']) }).tzConvert('Asia/Tokyo').index.hour.toArray() // [21]
     */
    tzConvert(tz: string | null, options?: LevelOptions): this;
  }
}

function zoneIn(tz: unknown): string | null {
  return tz === null ? null : zoneNamed(tz);
}

mixinTimes({
  get tz() {
    return lookAtType(this, datetimeTypeOf).tz;
  },

  tzLocalize(tz: unknown, options?: unknown) {
    const zone = zoneIn(tz);
    const { columns, changes } = clockChangesIn(parseOptions('tzLocalize', options, CLOCK_CHANGES));
    return mapTimes(this, (times, flags) => tzLocalize(times, zone, changes(flags)), ...columns);
  },

  tzConvert(tz: unknown, options?: unknown) {
    parseOptions('tzConvert', options, {});
    const zone = zoneIn(tz);
    return mapTimes(this, (times) => tzConvert(times, zone));
  },
});

function levelChecks({ ndim }: NDFrame) {
  return { axis: anAxis(ndim), level: orAbsent(anything()) };
}

/** `verb` of the times in one level of an axis, and of any list that goes with them. */
function mapLevel(
  self: NDFrame,
  { axis, level }: { axis: Axis; level: unknown },
  verb: (times: Expr, beside?: Expr) => Expr,
  ...others: readonly unknown[]
): NDFrame {
  const operands = operandsOf(...others);
  const mapped = operands.verb((frame, other) =>
    onAxis(frame, axis, function* (labels): Task<Frame> {
      const { index, indexNames } = labels;
      const at = timeLevel(indexNames, level);
      const beside =
        other && (yield* byPosition(isFrame(other) ? other.columns[0] : other, labels));
      return { ...labels, index: index.with(at, verb(decategorize(index[at]), beside)) };
    }),
  );
  return self.derive(mapped, ...operands.inputs);
}

mixin(NDFrame, {
  tzLocalize(tz: unknown, options?: unknown) {
    const zone = zoneIn(tz);
    const given = parseOptions('tzLocalize', options, { ...CLOCK_CHANGES, ...levelChecks(this) });
    const { columns, changes } = clockChangesIn(given);
    return mapLevel(
      this,
      given,
      (times, flags) => tzLocalize(times, zone, changes(flags)),
      ...columns,
    );
  },

  tzConvert(tz: unknown, options?: unknown) {
    const zone = zoneIn(tz);
    return mapLevel(this, parseOptions('tzConvert', options, levelChecks(this)), (times) =>
      tzConvert(times, zone),
    );
  },
});
