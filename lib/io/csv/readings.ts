// The ways to read a column of CSV, and the order in which each column prefers them.

import { BOOL, type DType, FLOAT64, INT64, STR, UINT64 } from '../../types/dtype.js';
import { type Reading as AnyReading, setOf, timeReadings } from '../guessed-scan.js';

/** As in native/csv/readings.cc. */
export interface Reading extends AnyReading {
  /** Spellings of a missing value that it takes as text instead. */
  readonly words: readonly string[];
}

export const READINGS: Reading[] = [];

function reading(name: string, type: DType, words: readonly string[] = []): Reading {
  READINGS.push({ name, type, words, bit: 1 << READINGS.length });
  return READINGS[READINGS.length - 1];
}

const numbers = (style: string): Reading[] =>
  [INT64, UINT64, FLOAT64].map((type) => reading(type.name + style, type));

/** Takes only missing values. */
export const EMPTY = reading('empty', FLOAT64);
const BOOLEAN = reading('bool', BOOL);
const PLAIN = numbers('');
const POINT = numbers(' 1,000.0');
const COMMA = numbers(' 1.000,0');
const [YEAR_FIRST, DAY_FIRST, MONTH_FIRST] = (['ymd', 'dmy', 'mdy'] as const).map((order) =>
  timeReadings(order).map((it) => reading(...it)),
);
export const AMBIGUOUS_DATES = reading('ambiguous dates', STR);
/** Two capitals, among which `NA` is Namibia. */
const CODES = reading('codes', STR, ['None', 'NA']);
/** Takes anything. */
const TEXT = reading('text', STR, ['None']);

/** pandas' spellings. */
export const MISSING = [
  ...['', '#N/A', '#N/A N/A', '#NA', '-1.#IND', '-1.#QNAN', '-NaN', '-nan', '1.#IND', '1.#QNAN'],
  ...['<NA>', 'N/A', 'NA', 'NULL', 'NaN', 'None', 'n/a', 'nan', 'null'],
];

export type DecimalMark = '.' | ',';

export interface Conventions {
  /** The mark that the user gave. */
  readonly decimal: DecimalMark | undefined;
  /** The mark that wins where `1,234` or `1.234` could be either. */
  readonly likely: DecimalMark | undefined;
  readonly separator: string;
  readonly dayfirst: boolean | undefined;
}

/** The one decimal mark that some columns prove, given the readings that take all of each. */
export function provenMark(evidence: readonly number[]): DecimalMark | undefined {
  const [point, comma] = [setOf([...PLAIN, ...POINT]), setOf(COMMA)];
  const proves = (mark: number, other: number): boolean =>
    evidence.some((set) => (set & mark) !== 0 && (set & other) === 0);
  if (proves(point, comma)) return '.';
  return proves(comma, point) ? ',' : undefined;
}

function numberOrder({ decimal, likely, separator }: Conventions): Reading[] {
  if (decimal) return decimal === ',' ? COMMA : [...PLAIN, ...POINT];
  if (likely === ',' && separator !== ',') return [...COMMA, ...PLAIN, ...POINT];
  const commaFirst = likely ? likely === ',' : separator === ';';
  return [...PLAIN, ...(commaFirst ? [...COMMA, ...POINT] : [...POINT, ...COMMA])];
}

function timeOrder({ dayfirst }: Conventions): Reading[] {
  if (dayfirst === undefined) return [...YEAR_FIRST, AMBIGUOUS_DATES, ...DAY_FIRST, ...MONTH_FIRST];
  return [...YEAR_FIRST, ...(dayfirst ? DAY_FIRST : MONTH_FIRST)];
}

/** What a column is to become: a kind of dtype, or whatever it looks like. */
export type Aim = DType['kind'] | 'zoned' | 'any' | 'any but dates';

/** The readings for a column, best first. The last takes anything. */
export function preferences(aim: Aim, conventions: Conventions): Reading[] {
  const figures = numberOrder(conventions);
  const dates = timeOrder(conventions);
  const integers = figures.filter(({ type }) => type !== FLOAT64);
  const typed: Partial<Record<Aim, Reading[]>> = {
    any: [EMPTY, ...figures, BOOLEAN, ...dates],
    'any but dates': [EMPTY, ...figures, BOOLEAN],
    bool: [BOOLEAN, PLAIN[0]],
    int: [...integers, ...figures],
    uint: [...integers, ...figures],
    float: figures.filter(({ type }) => type === FLOAT64),
    // Other times are converted from their text, which puts them on the zone's clocks.
    zoned: dates.filter(({ type }) => type.kind === 'datetime' && type.tz !== null),
    datetime: dates,
  };
  return [...(typed[aim] ?? []), CODES, TEXT];
}
