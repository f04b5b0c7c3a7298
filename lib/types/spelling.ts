// From what users write for a dtype to the type.

import { ValueError } from '../errors.js';
import { quote, suggestion } from '../values/describe.js';
import { periodUnit } from '../values/frequencies/period-unit.js';
import type { TimeUnit } from '../values/time-unit.js';
import { zoneNamed } from '../values/zone.js';
import {
  BOOL,
  type DType,
  datetime,
  decimal,
  FLOAT64,
  INT64,
  MOST_DIGITS,
  OBJECT,
  PLAIN,
  period,
  STR,
  timedelta,
} from './dtype.js';

/** pandas' nullable types are the plain ones here, where every type may have missing cells. */
const NULLABLE = Object.values(PLAIN)
  .filter((type) => 'bits' in type)
  .map((type) => [type.name.replace(/^u?./, (start) => start.toUpperCase()), type] as const);

const NAMED = new Map<string, DType>([
  ...Object.entries(PLAIN),
  ...NULLABLE,
  ...Object.entries({ int: INT64, float: FLOAT64, boolean: BOOL, string: STR, object: OBJECT }),
]);

/** Any type but `'category'`, whose categories are part of the type. */
export function typeNamed(name: unknown): DType {
  const text = typeof name === 'string' ? name : '';
  const named = NAMED.get(text);
  if (named) return named;
  const [, instant, tz] = /^datetime64\[(s|ms|us|ns)(?:, ?(.+))?\]$/.exec(text) ?? [];
  if (instant) return datetime(instant as TimeUnit, tz ? zoneNamed(tz) : null);
  const [, duration] = /^timedelta64\[(s|ms|us|ns)\]$/.exec(text) ?? [];
  if (duration) return timedelta(duration as TimeUnit);
  const [, freq] = /^period\[(.+)\]$/i.exec(text) ?? [];
  if (freq) return period(periodUnit(freq));
  const [, precision, scale] = /^decimal\((\d+), ?(\d+)\)$/.exec(text)?.map(Number) ?? [];
  if (precision >= 1 && precision <= MOST_DIGITS && scale <= precision)
    return decimal(precision, scale);
  const hint = suggestion(name, [...NAMED.keys(), 'category', 'datetime64[us]', 'timedelta64[us]']);
  throw new ValueError(
    `expected a dtype such as 'int64', 'float64', 'bool', 'str', 'category' or 'datetime64[us]', found ${quote(name)}.${hint}`,
  );
}
