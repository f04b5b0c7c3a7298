// Reading CSV.
import { ValueError } from '../errors.js';
import type { ByColumn, ColumnKey } from '../io/column-options.js';
import { contentOf } from '../io/content.js';
import { CsvReader } from '../io/csv/read.js';
import { isEncoding } from '../io/encoding.js';
import { entriesOf } from './construct.js';
import { DataFrame } from './dataframe.js';
import { targetOf } from './dtypes.js';
import { wrap } from './labelled.js';
import {
  aCount,
  aFlag,
  anything,
  type Check,
  checked,
  oneOf,
  orNull,
  parseOptions,
  satisfying,
} from './options.js';
import type { AnyRow, OneOrMore } from './typing.js';

/** A path, a file URL, or the bytes themselves. */
export type FileSource = string | URL | Uint8Array;

/** Several files as one table. Each item is a file, a folder or a glob. */
export type DataSetSource = readonly (string | URL)[];

export type PerColumn<T> = T | Readonly<Record<string, T>> | ReadonlyMap<ColumnKey, T>;

/** Each of these overrides a guess. A column is given by its name, or by its position. */
export interface ReadCsvOptions {
  /** One character. By default a comma, tab, semicolon or pipe, whichever the file has. */
  sep?: string;
  /** The header's place among the lines that are not blank, or `null` if there is none. */
  header?: number | null;
  /** The column labels. The first line is then a row, unless `header` says where one is to replace. */
  names?: readonly ColumnKey[];
  /** The columns to keep. They come in the file's order. */
  usecols?: readonly ColumnKey[];
  /** The columns that become the index. */
  indexCol?: OneOrMore<ColumnKey> | false | null;
  /** The type of every column, or of some. */
  dtype?: PerColumn<string>;
  /** The most rows to read. */
  nrows?: number;
  /** Lines to skip before anything is read. */
  skiprows?: number;
  /** More spellings of a missing value, for every column or for some. */
  naValues?: PerColumn<OneOrMore<string | number>>;
  /** If false, only `naValues` are missing: not `NA` or `null`, nor even an empty field. */
  keepDefaultNa?: boolean;
  /** The decimal mark. The other of the two may then part thousands. */
  decimal?: '.' | ',';
  /** The mark that parts thousands. The other of the two is then the decimal mark. */
  thousands?: ',' | '.';
  /** Whether `01/02/2024` is in February. By default the column must settle it, or else is text. */
  dayfirst?: boolean;
  /** `false` keeps dates as text. Columns in a list must be dates. */
  parseDates?: boolean | readonly ColumnKey[];
  /** Whether a space after a separator is dropped. By default, if the header has one after each. */
  skipinitialspace?: boolean;
  /** What becomes of a row with too many fields. */
  onBadLines?: 'error' | 'skip';
  /** Such as `'windows-1252'`. By default it is found from the bytes. */
  encoding?: string;
}

/** What `readCsv` makes of a file, judged on its first 64 KB. */
export interface CsvGuesses {
  encoding: string;
  sep: string;
  skipinitialspace: boolean;
  /** The lines above the table. */
  skiprows: number;
  header: 0 | null;
  decimal: '.' | ',';
  columns: ColumnKey[];
  /** For each column. A later value may widen it. */
  dtypes: string[];
}

export const aSeparator = <Fallback extends string | undefined = undefined>(fallback?: Fallback) =>
  satisfying<string, Fallback>(
    'one ASCII character, other than a quote or a line end',
    (value) => typeof value === 'string' && /^[^"\r\n\0\x80-\uffff]$/.test(value),
    fallback,
  );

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

export const indexKeys: Check<ColumnKey[]> = (value, reject) =>
  value === false || value === null ? [] : (someKeys(isKey(value) ? [value] : value, reject) ?? []);

const flagOrKeys: Check<boolean | ColumnKey[]> = (value, reject) =>
  typeof value === 'boolean' ? value : (someKeys(value, reject) ?? true);

export function byColumn<T>(given: unknown, parse: (value: unknown) => T): ByColumn<T> {
  const each = entriesOf(given)?.map(
    ([key, value]) => [isKey(key) ? key : String(key), parse(value)] as const,
  );
  return each ? { each } : { all: given === undefined ? undefined : parse(given), each: [] };
}

export const spellings: Check<string[]> = (given, reject) => {
  const values = Array.isArray(given) ? [...given] : [given];
  if (!values.every(isKey)) return reject('text, a number or a list of them');
  // As in pandas, -999 also stands for -999.0.
  return values.flatMap((value) =>
    /^-?\d+$/.test(`${value}`) ? [`${value}`, `${value}.0`] : `${value}`,
  );
};

const OPTIONS = {
  sep: aSeparator(),
  header: orNull(aCount()),
  names: someNames,
  usecols: someKeys,
  indexCol: indexKeys,
  dtype: anything(),
  nrows: aCount(),
  skiprows: aCount(0),
  naValues: anything(),
  keepDefaultNa: aFlag(true),
  decimal: oneOf(['.', ',']),
  thousands: oneOf([',', '.']),
  dayfirst: aFlag(),
  parseDates: flagOrKeys,
  skipinitialspace: aFlag(),
  onBadLines: oneOf(['error', 'skip'], 'error'),
  encoding: satisfying<string>("an encoding such as 'utf-8' or 'windows-1252'", isEncoding),
};

function readerOf(method: string, source: unknown, given: unknown): CsvReader {
  const { thousands, decimal, header, dtype, naValues, ...options } = parseOptions(
    method,
    given,
    OPTIONS,
  );
  if (thousands !== undefined && thousands === decimal) {
    throw new ValueError(`${method}: decimal and thousands are both '${decimal}'`);
  }
  const settled = {
    ...options,
    header: header === undefined && options.names ? null : header,
    decimal: decimal ?? (thousands && (thousands === ',' ? '.' : ',')),
    dtype: byColumn(dtype, targetOf),
    naValues: byColumn(naValues, (value) => checked(method, 'naValues', value, spellings)),
  };
  return new CsvReader(contentOf(method, source), settled);
}

/**
 * Reads a CSV, which may be compressed with gzip. Only its start is read now; the rest is parsed on
 * every core when the frame is looked at or collected, and only the columns that are needed. The
 * separator, header, encoding and decimal mark are found by themselves, and types are judged on all rows.
 * @example sb.readCsv(Buffer.from('city;n\nOslo;3\nLima;7\n')).get('n').sum() // 10
 */
export function readCsv<Row = AnyRow>(
  source: FileSource,
  options?: ReadCsvOptions,
): DataFrame<Row> {
  return wrap<DataFrame<Row>>(DataFrame, readerOf('readCsv', source, options).recipe());
}

/**
 * The guesses that `readCsv` would make.
 * @example sb.sniffCsv(Buffer.from('item;price\nfig;1,25\n')).decimal // ','
 */
export function sniffCsv(source: FileSource, options?: ReadCsvOptions): CsvGuesses {
  const { table, scan, labels } = readerOf('sniffCsv', source, options);
  const { separator, spaced, skipped, header } = table.layout;
  return {
    encoding: table.encoding,
    sep: separator,
    skipinitialspace: spaced,
    skiprows: skipped,
    header: header ? 0 : null,
    decimal: scan.conventions.decimal ?? scan.conventions.likely ?? '.',
    columns: [...labels],
    dtypes: scan.fields.map(({ type }) => type.name),
  };
}
