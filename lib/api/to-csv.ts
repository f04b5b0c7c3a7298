// Writing CSV.
import { ValueError } from '../errors.js';
import { type WriteOptions, writeCsv } from '../io/csv/write.js';
import { selectColumns } from '../verbs/columns.js';
import { aCharacter } from './csv-options.js';
import { DataFrame } from './dataframe.js';
import type { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { aFlag, aString, type Check, oneOf } from './options.js';
import { Series } from './series.js';
import type { AnyRow, Key, OneOrMore } from './typing.js';
import {
  type DeliveryOptions,
  type Destination,
  type PartitionOptions,
  writerMethod,
} from './writer.js';

export interface ToCsvOptions<Row = AnyRow> {
  /** One character; a comma by default. */
  sep?: string;
  /** Whether the row labels are written, as they are by default. */
  index?: boolean;
  /** Whether the column labels are written; or the names to write instead. */
  header?: boolean | readonly string[];
  /** The columns to write. */
  columns?: readonly Key<Row>[];
  /** The names to write for the levels of the index. */
  indexLabel?: OneOrMore<string>;
  /** What a missing value is written as; nothing by default. */
  naRep?: string;
  /** Such as `'%.2f'`, `'%.3e'` or `'%.6g'`. By default, the shortest text that reads back exactly. */
  floatFormat?: string;
  decimal?: '.' | ',';
  lineterminator?: '\n' | '\r\n' | '\r';
  /** Whether text that a spreadsheet would run, such as `=A1`, gets a `'` before it. */
  escapeFormulas?: boolean;
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Writes CSV to a file or a stream, on other threads. A file is replaced at one stroke once all is written, so it may be
     * the one that this frame reads. A name that ends in `.gz` is compressed.
     */
    toCsv(
      destination: Destination,
      options?: ToCsvOptions<Row> & DeliveryOptions & PartitionOptions<Row>,
    ): Promise<void>;
    /**
     * The frame as CSV text.
     * @example new sb.DataFrame({ a: [1, 2], b: ['x', 'y,z'] }).toCsv({ index: false }) // 'a,b\n1,x\n2,"y,z"\n'
     */
    toCsv(options?: ToCsvOptions<Row>): string;
  }
}

declare module './series.js' {
  interface Series<T> {
    /** Writes CSV on other threads, as a DataFrame of one column would. */
    toCsv(
      destination: Destination,
      options?: Omit<ToCsvOptions, 'columns'> & DeliveryOptions,
    ): Promise<void>;
    /**
     * The Series as CSV text.
     * @example new sb.Series([1.5, null], { name: 'x' }).toCsv() // ',x\n0,1.5\n1,\n'
     */
    toCsv(options?: Omit<ToCsvOptions, 'columns'>): string;
  }
}

const isText = (value: unknown): value is string => typeof value === 'string';

export const someText: Check<string[] | undefined> = (value, reject) => {
  if (value === undefined) return undefined;
  const names = Array.isArray(value) ? [...value] : [value];
  return names.every(isText) ? names : reject('text, or a list of it');
};

export const aHeader: Check<boolean | string[]> = (value = true, reject) => {
  if (typeof value === 'boolean') return value;
  return Array.isArray(value) && [...value].every(isText)
    ? [...value]
    : reject('true, false or a list of names');
};

export const aFloatFormat: Check<WriteOptions['floatFormat']> = (value, reject) => {
  if (value === undefined) return undefined;
  const [, precision = '6', notation] =
    /^%(?:\.(\d\d?))?([efg])$/.exec(isText(value) ? value : '') ?? [];
  return notation
    ? { notation, precision: Number(precision) }
    : reject("a format such as '%.2f', '%.3e' or '%.6g'");
};

export const someLabels: Check<unknown[] | undefined> = (value, reject) => {
  if (value === undefined) return undefined;
  return Array.isArray(value) ? [...value] : reject('a list of labels');
};

const OPTIONS = {
  sep: aCharacter(','),
  index: aFlag(true),
  header: aHeader,
  columns: someLabels,
  indexLabel: someText,
  naRep: aString(''),
  floatFormat: aFloatFormat,
  decimal: oneOf(['.', ','], '.'),
  lineterminator: oneOf(['\n', '\r\n', '\r'], '\n'),
  escapeFormulas: aFlag(false),
};

/** The frame that is written. */
export function chosen(
  method: string,
  object: NDFrame,
  columns: readonly unknown[] | undefined,
): NDFrame {
  if (object.ndim === 2)
    return columns ? object.derive((frame) => selectColumns(frame, columns)) : object;
  if (columns) throw new ValueError(`${method}: a Series has no columns to choose from`);
  return (object as Series).toFrame();
}

const toCsv = writerMethod({
  method: 'toCsv',
  options: OPTIONS,
  gives: 'text',
  partitioned: () => ({ extension: '.csv', keepsRange: true }),
  prepare: (object, options) => [
    chosen('toCsv', object, options.columns),
    (frame, outlet) => writeCsv(frame, outlet, options),
  ],
});

mixin(DataFrame, { toCsv });
mixin(Series, { toCsv });
