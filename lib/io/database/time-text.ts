import { nanosecondsOf, Timestamp } from '../../values/timestamp.js';

/** A time as the clocks of UTC show it, with no offset: `2024-03-01 09:30:00.250000`. */
export function utcText(time: Date): string {
  return String(new Timestamp(nanosecondsOf(time)));
}
