// Checking the options of the readers of tables, and opening a CSV with them.

import { ValueError } from '../errors.js';
import type { ByColumn, ColumnKey } from '../io/column-options.js';
import { parseSeparator, type Separator } from '../io/csv/dialect.js';
import { type CsvReader, openCsv, type ReadOptions } from '../io/csv/read.js';
import { contentsOf } from '../io/dataset/contents.js';
import { isEncoding } from '../io/encoding.js';
import { entriesOf } from './construct.js';
import { targetOf } from './dtypes.js';
import {
  aCount,
  aFlag,
  anything,
  aString,
  type Check,
  checked,
  isCount,
  oneOf,
  orNull,
  parseOptions,
  satisfying,
} from './options.js';

export const aCharacter = <Fallback extends string | undefined = undefined>(fallback?: Fallback) =>
  satisfying<string, Fallback>(
    'one ASCII character, other than a quote or a line end',
    (value) => typeof value === 'string' && /^[^"\r\n\0\x80-\uffff]$/.test(value),
    fallback,
  );

export const anEncoding = () =>
  satisfying<string>("an encoding such as 'utf-8' or 'windows-1252'", isEncoding);

const aSeparator: Check<Separator | undefined> = (value, reject) => {
  if (value === undefined || value === null) return undefined;
  const pattern = value instanceof RegExp ? value.source : value;
  return (
    (typeof pattern === 'string' && parseSeparator(pattern)) ||
    reject("text with no quote or line end in it, or '\\s+', or such as '\\s*,\\s*'")
  );
};

/** A list comes back in order, with no repeats. */
const someCounts: Check<number | number[] | undefined> = (value, reject) => {
  if (value === undefined || isCount(value)) return value;
  return Array.isArray(value) && [...value].every(isCount)
    ? [...new Set(value)].sort((a, b) => a - b)
    : reject('an integer that is not negative, or a list of them');
};

const someWords: Check<string[]> = (value = [], reject) =>
  Array.isArray(value) && [...value].every((word) => typeof word === 'string')
    ? [...value]
    : reject('a list of text');

const isKey = (value: unknown): value is ColumnKey =>
  typeof value === 'string' || typeof value === 'number';

export const someKeys: Check<ColumnKey[] | undefined> = (value, reject) => {
  if (value === undefined) return undefined;
  return Array.isArray(value) && [...value].every(isKey)
    ? [...value]
    : reject('a list of names or positions');
};

export const someNames: Check<ColumnKey[] | undefined> = (value, reject) => {
  const names = someKeys(value, () => reject('a list of labels'));
  const isSound = !names || (names.length > 0 && new Set(names).size === names.length);
  return isSound ? names : reject('one label or more, with none repeated');
};

const keysOrTest: Check<ReadOptions['usecols']> = (value, reject) =>
  typeof value === 'function' ? (value as () => unknown) : someKeys(value, reject);

export const indexKeys: Check<ColumnKey[]> = (value, reject) =>
  value === false || value === null ? [] : (someKeys(isKey(value) ? [value] : value, reject) ?? []);

const flagOrKeys: Check<boolean | ColumnKey[] | undefined> = (value, reject) =>
  typeof value === 'boolean' ? value : someKeys(value, reject);

export function byColumn<T>(given: unknown, parse: (value: unknown) => T): ByColumn<T> {
  const each = entriesOf(given)?.map(
    ([key, value]) => [isKey(key) ? key : String(key), parse(value)] as const,
  );
  return each ? { each } : { all: given === undefined ? undefined : parse(given), each: [] };
}

export const spellings: Check<string[]> = (given, reject) => {
  const values = Array.isArray(given) ? [...given] : [given];
  if (!values.every(isKey)) return reject('text, a number or a list of them');
  // As in pandas, -999 also stands for -999.0 and -999.00.
  return values.flatMap((value) => {
    const [, whole, decimals = ''] = /^(-?\d+)(?:\.(\d*[1-9])?0*)?$/.exec(`${value}`) ?? [];
    if (whole === undefined) return `${value}`;
    const padded = Array.from(
      { length: 9 },
      (_, zeros) => `${whole}.${decimals}${'0'.repeat(zeros)}`,
    );
    return [`${value}`, ...padded.map((text) => text.replace(/\.$/, ''))];
  });
};

/** Those that do not depend on how fields are parted. */
export const TABLE_OPTIONS = {
  header: orNull(someCounts),
  names: someNames,
  usecols: keysOrTest,
  indexCol: indexKeys,
  dtype: anything(),
  nrows: aCount(),
  skiprows: someCounts,
  skipfooter: aCount(0),
  comment: aCharacter(),
  naValues: anything(),
  keepDefaultNa: aFlag(true),
  trueValues: someWords,
  falseValues: someWords,
  decimal: oneOf(['.', ',']),
  thousands: satisfying<string>(
    'one character that is not a digit',
    (value) => typeof value === 'string' && /^\D$/.test(value),
  ),
  dayfirst: aFlag(),
  parseDates: flagOrKeys,
  dateFormat: aString(),
  encoding: anEncoding(),
};

const FIELD_OPTIONS = {
  sep: aSeparator,
  delimiter: aSeparator,
  quotechar: orNull<string>((value = '"', reject) =>
    value === '"' ? value : aCharacter('"')(value, () => reject('one ASCII character, or null')),
  ),
  escapechar: aCharacter(),
  skipinitialspace: aFlag(),
  onBadLines: oneOf(['error', 'warn', 'skip'], 'error'),
};

type Parting = Pick<
  ReadOptions,
  'sep' | 'spans' | 'quotechar' | 'escapechar' | 'skipinitialspace' | 'onBadLines'
>;

export function readerWith(
  method: string,
  source: unknown,
  given: ReturnType<typeof parseOptions<typeof TABLE_OPTIONS>> & Parting,
): CsvReader {
  const { thousands, decimal, header, skiprows = 0, trueValues, falseValues, ...options } = given;
  const { sep, quotechar, escapechar, comment, names, indexCol } = options;
  if (thousands !== undefined && thousands === decimal) {
    throw new ValueError(`${method}: decimal and thousands are both '${decimal}'`);
  }
  const marks = [sep?.mark, quotechar, escapechar, comment].filter(Boolean);
  if (new Set(marks).size < marks.length) {
    throw new ValueError(`${method}: sep, quotechar, escapechar and comment must all differ`);
  }
  if (options.dateFormat !== undefined && !Array.isArray(options.parseDates)) {
    throw new ValueError(`${method}: dateFormat needs parseDates to list its columns`);
  }
  const [first, ...levels] = Array.isArray(header) ? header : [header];
  if (levels.length > 0 && (names || options.usecols)) {
    throw new ValueError(`${method}: a header of several rows cannot go with names or usecols`);
  }
  const settled = {
    ...options,
    header: first === undefined && names ? null : first,
    levels: levels.map((place) => (place as number) - (first as number)),
    indexWidth: indexCol.length,
    skiprows: Array.isArray(skiprows) ? 0 : skiprows,
    skipped: Array.isArray(skiprows) ? skiprows : [],
    decimal: decimal ?? (thousands === undefined ? undefined : thousands === '.' ? ',' : '.'),
    // A point parts only groups of three, or addresses such as 10.10.100.100 would be numbers.
    spellings: { trueValues, falseValues, thousands: thousands === '.' ? undefined : thousands },
    dtype: byColumn(options.dtype, targetOf),
    naValues: byColumn(options.naValues, (value) => checked(method, 'naValues', value, spellings)),
  };
  return openCsv(contentsOf(method, source), settled);
}

/** @param usual The separator if none is given. By default it is found from the file. */
export function readerOf(
  method: string,
  source: unknown,
  given: unknown,
  usual?: string,
): CsvReader {
  const { sep, delimiter, ...options } = parseOptions(method, given, {
    ...TABLE_OPTIONS,
    ...FIELD_OPTIONS,
  });
  if (sep && delimiter) throw new ValueError(`${method}: sep and delimiter are both given`);
  const separator = sep ?? delimiter ?? (usual === undefined ? undefined : parseSeparator(usual));
  return readerWith(method, source, { ...options, sep: separator });
}
