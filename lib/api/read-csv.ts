// Reading CSV.
import type { ColumnKey } from '../io/column-options.js';
import type { Label } from '../values/value.js';
import { readerOf } from './csv-options.js';
import { DataFrame } from './dataframe.js';
import { wrap } from './labelled.js';
import type { AnyRow, OneOrMore } from './typing.js';

/** A path, a file URL, or the bytes themselves. */
export type FileSource = string | URL | Uint8Array;

/** Several files as one table. Each item is a file, a folder or a glob. */
export type DataSetSource = readonly (string | URL)[];

export type PerColumn<T> = T | Readonly<Record<string, T>> | ReadonlyMap<ColumnKey, T>;

/** Each of these overrides a guess. A column is given by its name, or by its position. */
export interface ReadCsvOptions {
  /** Some text, or `'\\s+'` for any run of blanks. By default a comma, tab, semicolon or pipe. */
  sep?: string;
  /** Another name for `sep`. */
  delimiter?: string;
  /** The header's place among the lines that are not blank, a list of places, or `null` for none. */
  header?: number | readonly number[] | null;
  /** The column labels. The first line is then a row, unless `header` says where one is to replace. */
  names?: readonly ColumnKey[];
  /** The columns to keep, or a test of each name. They come in the file's order. */
  usecols?: readonly ColumnKey[] | ((name: string) => unknown);
  /** The columns that become the index. */
  indexCol?: OneOrMore<ColumnKey> | false | null;
  /** The type of every column, or of some. */
  dtype?: PerColumn<string>;
  /** The most rows to read. */
  nrows?: number;
  /** Lines to skip before anything is read; or a list of those to skip, counted from 0. */
  skiprows?: number | readonly number[];
  /** Lines to skip at the end. */
  skipfooter?: number;
  /** A character that, outside quotes, ends what is read of its line. */
  comment?: string;
  /** The character that quotes a field, or `null` if none does. By default `"`. */
  quotechar?: string | null;
  /** A character that makes the next one ordinary. */
  escapechar?: string;
  /** More spellings of true. */
  trueValues?: readonly string[];
  falseValues?: readonly string[];
  /** More spellings of a missing value, for every column or for some. */
  naValues?: PerColumn<OneOrMore<string | number>>;
  /** If false, only `naValues` are missing: not `NA` or `null`, nor even an empty field. */
  keepDefaultNa?: boolean;
  /** The decimal mark. The other of the two may then part thousands. */
  decimal?: '.' | ',';
  /** The character that parts thousands. If it is `'.'`, the decimal mark is a comma. */
  thousands?: string;
  /** Whether `01/02/2024` is in February. By default the column must settle it, or else is text. */
  dayfirst?: boolean;
  /** `false` keeps dates as text. Columns in a list must be dates; `true` tries the index's. */
  parseDates?: boolean | readonly ColumnKey[];
  /** The `strptime` format of the columns that `parseDates` lists. */
  dateFormat?: string;
  /** Whether a space after a separator is dropped. By default, if the header has one after each. */
  skipinitialspace?: boolean;
  /** What becomes of a row with too many fields. */
  onBadLines?: 'error' | 'warn' | 'skip';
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
  columns: Label[];
  /** For each column. A later value may widen it. */
  dtypes: string[];
}

/**
 * Reads a CSV, which may be compressed with gzip; or a folder, a glob or a list of them as one table.
 * Only its start is read now; the rest is parsed on every core when the frame is looked at or
 * collected, and only the columns that are needed. The separator, header, encoding and decimal mark
 * are found by themselves, and types are judged on all rows.
 * @example sb.readCsv(Buffer.from('city;n\nOslo;3\nLima;7\n')).get('n').sum() // 10
 */
export function readCsv<Row = AnyRow>(
  source: FileSource | DataSetSource,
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
