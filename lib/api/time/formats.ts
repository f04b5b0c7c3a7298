// Times as text, in a format of `strftime`.
import { formattedPeriods } from '../../algebra/periods.js';
import { formattedTimes } from '../../algebra/text.js';
import { datetimeTypeOf } from '../../algebra/time-fields.js';
import { formatSteps } from '../../values/time-format.js';
import { mapTimes, mixinTimes } from './accessor.js';

declare module './accessor.js' {
  interface TimeMembers<Of extends Holder> {
    /**
     * As text, on the zone's clocks and in English.
     * @example sb.toDatetime(['2024-03-01 09:30']).strftime('%a %-d %b, %H:%M').toArray() // ['Fri 1 Mar, 09:30']
     */
    strftime(format: string): Column<Of, string>;
  }
}

mixinTimes({
  strftime(format: string) {
    return mapTimes(this, (times) =>
      times.type.kind === 'period' && typeof format === 'string'
        ? formattedPeriods(times, format)
        : formattedTimes(times, datetimeTypeOf(times), formatSteps(format, 'write')),
    );
  },
});
