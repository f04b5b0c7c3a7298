import { Period } from './frequencies/period.js';
import { Interval } from './interval.js';
import { Timedelta } from './timedelta.js';
import { nanosecondsOf } from './timestamp.js';
import { fromBigInt, isMissing } from './value.js';

/** A key for a `Map` that is the same for equal labels. Composite ones become tagged text. */
export function labelKey(label: unknown): unknown {
  if (typeof label === 'string') return label.startsWith('\0') ? `\0${label}` : label;
  if (isMissing(label)) return null;
  if (typeof label === 'bigint') return fromBigInt(label);
  if (label instanceof Date) return `\0t${nanosecondsOf(label)}`;
  if (label instanceof Timedelta) return `\0d${label.value}`;
  if (label instanceof Period) return `\0p${label.value} ${label.freqstr}`;
  if (label instanceof Interval) return `\0i${label}`;
  if (!Array.isArray(label)) return label;
  return `\0${JSON.stringify(label.map(labelKey).map((key) => `${typeof key} ${String(key)}`))}`;
}

export function sameLabel(a: unknown, b: unknown): boolean {
  return labelKey(a) === labelKey(b);
}
