// Times as text, in a format of `strftime`.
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
    const steps = formatSteps(format, 'write');
    return mapTimes(this, (times) => formattedTimes(times, datetimeTypeOf(times), steps));
  },
});
