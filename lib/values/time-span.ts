import { parseTime, type Resolution } from './time-text.js';
import { Timestamp } from './timestamp.js';
import { onClocksOf } from './timestamp-arguments.js';

/** The times that a partial date covers: `'2024-03'` is all of March. */
export interface TimeSpan {
  readonly first: Timestamp;
  /** The first that is past it. */
  readonly next: Timestamp;
  readonly resolution: Resolution;
}

/** What `text` means among times of the zone `tz`. Undefined if it is not a date. */
export function timeSpanOf(text: string, tz: string | null): TimeSpan | undefined {
  const written = parseTime(text);
  if (!written) return undefined;
  const [first, next] = [written.wall, written.next].map((wall) => {
    const [nanoseconds, zone] = onClocksOf(tz, wall, written.offset);
    return new Timestamp(nanoseconds, { tz: zone });
  });
  return { first, next, resolution: written.resolution };
}
