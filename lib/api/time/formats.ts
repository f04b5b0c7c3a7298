// Times as text, in a format of `strftime`.
import { formattedTimes } from '../../algebra/text.js';
import { datetimeTypeOf } from '../../algebra/time-fields.js';
import { formatSteps } from '../../values/time-format.js';
import { Timestamp } from '../../values/timestamp.js';
import { Index } from '../index-class.js';
import { mixin } from '../mixin.js';
import { aString, checked } from '../options.js';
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

declare module '../../values/timestamp.js' {
  interface Timestamp {
    /**
     * As text, on its zone's clocks and in English.
     * @example new sb.Timestamp('2024-03-01').strftime('%d/%m/%Y') // '01/03/2024'
     */
    strftime(format: string): string;
  }
}

mixinTimes({
  strftime(format: unknown) {
    const steps = formatSteps(
      checked('strftime', 'the format', format ?? null, aString('')),
      'write',
    );
    return mapTimes(this, (times) => formattedTimes(times, datetimeTypeOf(times), steps));
  },
});

mixin(Timestamp, {
  strftime(format: string) {
    return new Index([this]).strftime(format).toArray()[0];
  },
});
