import { digitCount, digitsAt } from '../values/decimal.js';
import { Period } from '../values/frequencies/period.js';
import { NANOSECONDS } from '../values/time-unit.js';
import { Timedelta } from '../values/timedelta.js';
import { nanosecondsOf, Timestamp } from '../values/timestamp.js';
import { isMissing, isTypedArray, type TypedArray } from '../values/value.js';
import {
  BOOL,
  type DType,
  datetime,
  FLOAT64,
  INT64,
  isInteger,
  OBJECT,
  PLAIN,
  period,
  STR,
  timedelta,
  UINT64,
} from './dtype.js';
import { commonType } from './promote.js';

const TYPED_ARRAYS: Readonly<Record<TypedArray[typeof Symbol.toStringTag], DType>> = {
  Int8Array: PLAIN.int8,
  Int16Array: PLAIN.int16,
  Int32Array: PLAIN.int32,
  BigInt64Array: PLAIN.int64,
  Uint8Array: PLAIN.uint8,
  Uint8ClampedArray: PLAIN.uint8,
  Uint16Array: PLAIN.uint16,
  Uint32Array: PLAIN.uint32,
  BigUint64Array: PLAIN.uint64,
  Float32Array: PLAIN.float32,
  Float64Array: PLAIN.float64,
};

const NAIVE = { us: datetime('us'), ns: datetime('ns') };
const DURATIONS = { us: timedelta('us'), ns: timedelta('ns') };

function unitOf({ value }: Timestamp | Timedelta): 'us' | 'ns' {
  return value % 1000n === 0n ? 'us' : 'ns';
}

/** The type of one value that is not null. */
export function typeOfValue(value: unknown): DType {
  switch (typeof value) {
    case 'number':
      return Number.isSafeInteger(value) ? INT64 : FLOAT64;
    case 'string':
      return STR;
    case 'boolean':
      return BOOL;
    case 'bigint':
      return [INT64, UINT64].find((type) => holds(type, value)) ?? OBJECT;
  }
  if (value instanceof Period) return period(value.unit);
  if (value instanceof Timedelta) return DURATIONS[unitOf(value)];
  if (!(value instanceof Timestamp)) return value instanceof Date ? NAIVE.us : OBJECT;
  return value.tz === null ? NAIVE[unitOf(value)] : datetime(unitOf(value), value.tz);
}

/** The type of a column of these values. With none to go by, it is `object`. */
export function typeOfValues(values: ArrayLike<unknown>): DType {
  if (isTypedArray(values)) return TYPED_ARRAYS[values[Symbol.toStringTag]];
  let type: DType | undefined;
  let sawNaN = false;
  let sawHuge = false;
  for (let i = 0; i < values.length && type !== OBJECT; i++) {
    const value = values[i];
    if (value === null || value === undefined || (type === STR && typeof value === 'string'))
      continue;
    // NaN is a float among numbers, and only a gap among anything else.
    if (Number.isNaN(value)) {
      sawNaN = true;
      continue;
    }
    let own = typeOfValue(value);
    if (own === UINT64) [own, sawHuge] = [INT64, true];
    if (own !== type) type = type ? commonType(type, own) : own;
  }
  if (sawNaN && (type === undefined || type === INT64)) return FLOAT64;
  if (!sawHuge || type !== INT64) return type ?? OBJECT;
  return Array.from(values).every((value) => holds(UINT64, value)) ? UINT64 : OBJECT;
}

/** Whether a column of `type` can take this value as it is. Not for categories. */
export function holds(type: DType, value: unknown): boolean {
  if (isMissing(value) || type.kind === 'object') return true;
  if (isInteger(type)) {
    if (typeof value !== 'bigint' && !Number.isSafeInteger(value)) return false;
    const wrap = type.kind === 'int' ? BigInt.asIntN : BigInt.asUintN;
    return wrap(type.bits, BigInt(value as number)) === BigInt(value as number);
  }
  const fits = (nanoseconds: bigint, unit: bigint): boolean =>
    nanoseconds % unit === 0n && holds(INT64, nanoseconds / unit);
  switch (type.kind) {
    case 'float':
      return typeof value === 'number' || typeof value === 'bigint';
    case 'bool':
      return typeof value === 'boolean';
    case 'str':
      return typeof value === 'string';
    case 'decimal': {
      const digits = digitsAt(type.scale, value);
      return digits !== undefined && digitCount(digits) <= type.precision;
    }
    case 'period':
      return value instanceof Period && value.freqstr === type.unit.name;
    case 'timedelta':
      return value instanceof Timedelta && fits(value.value, NANOSECONDS[type.unit]);
    case 'datetime': {
      if (!(value instanceof Date)) return false;
      // A plain Date is an instant, and suits a column with a zone as well as one without.
      const zoned = value instanceof Timestamp ? value.tz !== null : type.tz !== null;
      return zoned === (type.tz !== null) && fits(nanosecondsOf(value), NANOSECONDS[type.unit]);
    }
    default:
      return false;
  }
}
