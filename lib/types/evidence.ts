// From what a column's cells are to its type. native/kernels/functions/evidence.cc sets these bits.
import {
  BOOL,
  type DType,
  datetime,
  FLOAT64,
  INT64,
  OBJECT,
  STR,
  timedelta,
  UINT64,
} from './dtype.js';

export const SEEN = {
  boolean: 1 << 0,
  /** An integer from 0 that fits int64. */
  natural: 1 << 1,
  negative: 1 << 2,
  /** An integer that only uint64 holds. */
  huge: 1 << 3,
  /** Any other number. */
  fraction: 1 << 4,
  /** Text; where text is being parsed, text that cannot be. */
  text: 1 << 5,
  naive: 1 << 6,
  zoned: 1 << 7,
  duration: 1 << 8,
  /** A time that microseconds cannot hold. */
  nanoseconds: 1 << 9,
  other: 1 << 10,
  /** Text that stands for a missing value. */
  blank: 1 << 11,
  /** A date that exists only if its day is first, only if its month is, or either way as two dates. */
  dayFirst: 1 << 12,
  monthFirst: 1 << 13,
  eitherFirst: 1 << 14,
} as const;

export const NUMBERS = SEEN.natural | SEEN.negative | SEEN.huge | SEEN.fraction;

/** The narrowest types first, each with all that it can hold. */
const HOLDERS: readonly (readonly [number, (unit: 'us' | 'ns') => DType])[] = [
  [SEEN.boolean, () => BOOL],
  [SEEN.natural | SEEN.negative, () => INT64],
  [SEEN.natural | SEEN.huge, () => UINT64],
  [NUMBERS, () => FLOAT64],
  [SEEN.text, () => STR],
  [SEEN.naive, (unit) => datetime(unit)],
  [SEEN.zoned, (unit) => datetime(unit, 'UTC')],
  [SEEN.duration, (unit) => timedelta(unit)],
];

/** The type that holds all that was seen. Times with a zone are in UTC. */
export function typeOfEvidence(evidence: number): DType {
  const seen = evidence & ~SEEN.nanoseconds;
  const holder = seen === 0 ? undefined : HOLDERS.find(([held]) => (seen & ~held) === 0);
  return holder?.[1](evidence & SEEN.nanoseconds ? 'ns' : 'us') ?? OBJECT;
}

/** The same evidence, with booleans counted as 0 and 1 if there are numbers beside them. */
export function countingBooleans(evidence: number): number {
  return evidence & NUMBERS ? evidence & ~SEEN.boolean : evidence;
}

const KINDS = {
  booleans: SEEN.boolean,
  numbers: NUMBERS,
  text: SEEN.text,
  'times with no zone': SEEN.naive,
  'times with a zone': SEEN.zoned,
  durations: SEEN.duration,
  'lists or objects': SEEN.other,
};

/** For an error: `numbers and text`. */
export function describeEvidence(evidence: number): string {
  const kinds = Object.entries(KINDS).filter(([, bits]) => evidence & bits);
  return kinds.map(([name]) => name).join(' and ');
}
