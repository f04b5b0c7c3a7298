// Reading Excel workbooks.

import { runSync } from '../engine/task.js';
import { ValueError } from '../errors.js';
import type { ColumnKey } from '../io/column-options.js';
import { contentOf } from '../io/content.js';
import { type Dict, dictMaker } from '../io/dicts.js';
import { readSheets, type SheetKey } from '../io/excel/read.js';
import { columnOf, isInSheet } from '../io/excel/spelling.js';
import type { TableOptions } from '../io/excel/table.js';
import { Recipe } from '../planner/recipe.js';
import { listOf } from '../values/value.js';
import { byColumn, indexKeys, someKeys, someNames, spellings } from './csv-options.js';
import { DataFrame } from './dataframe.js';
import { targetOf } from './dtypes.js';
import { wrap } from './labelled.js';
import {
  aCount,
  aFlag,
  anything,
  type Check,
  checked,
  isCount,
  oneOf,
  orNull,
  parseOptions,
  satisfying,
  withFirst,
} from './options.js';
import type { FileSource, ReadCsvOptions } from './read-csv.js';
import type { AnyRow, OneOrMore } from './typing.js';

type AsInCsv = 'indexCol' | 'dtype' | 'nrows' | 'naValues' | 'keepDefaultNa';

/** A column is given by its label, or by its position. */
export interface ReadExcelOptions extends Pick<ReadCsvOptions, AsInCsv> {
  /** The header's row, from 0; several, for labels of several levels; or `null`. By default it is found. */
  header?: OneOrMore<number> | null;
  /** Labels to use instead of the header's. If there is no header, pass `header: null` too. */
  names?: readonly ColumnKey[];
  /** The columns to keep: a list, or letters such as `'A:C,F'`. They come in the sheet's order. */
  usecols?: string | readonly ColumnKey[];
  /** How many rows to pass over before anything is read, or which. */
  skiprows?: OneOrMore<number>;
  /** How many rows at the end to leave out. */
  skipfooter?: number;
  /** For numbers that were typed as text: the decimal mark, and the one that parts thousands. */
  decimal?: '.' | ',';
  thousands?: ',' | '.' | ' ';
  /** Columns whose text is to be read as dates. */
  parseDates?: readonly ColumnKey[];
}

export const headerRows: Check<number[] | undefined> = (value, reject) => {
  if (value === undefined) return undefined;
  const rows = value === null ? [] : listOf(value);
  const ascends = rows.every(
    (row, k) => isCount(row) && (k === 0 || row > (rows[k - 1] as number)),
  );
  return ascends ? (rows as number[]) : reject('a row, a list of rows in order, or null');
};

const someColumns: Check<TableOptions['usecols']> = (value, reject) => {
  if (typeof value !== 'string') {
    const keys = someKeys(value, reject);
    return keys && { keys, lettered: false };
  }
  const keys = value.split(',').flatMap((range) => {
    const [, from = '', to = from] = /^\s*([A-Z]{1,3})(?::([A-Z]{1,3}))?\s*$/i.exec(range) ?? [];
    const [first, last] = [columnOf(from), columnOf(to)];
    if (first < 0 || last < first || !isInSheet(0, last))
      reject("letters such as 'A:C,F', or a list");
    return Array.from({ length: last - first + 1 }, (_, j) => first + j);
  });
  return { keys, lettered: true };
};

const OPTIONS = {
  sheetName: orNull(
    satisfying<OneOrMore<SheetKey>, 0>(
      'a name, a position, a list of them or null',
      (value) => listOf(value).every((key) => typeof key === 'string' || isCount(key)),
      0,
    ),
  ),
  header: headerRows,
  names: someNames,
  usecols: someColumns,
  indexCol: indexKeys,
  dtype: anything(),
  skiprows: satisfying<number | number[], 0>(
    'a count, or a list of rows',
    (value) => listOf(value).every(isCount),
    0,
  ),
  nrows: aCount(),
  skipfooter: aCount(0),
  naValues: anything(),
  keepDefaultNa: aFlag(true),
  decimal: oneOf(['.', ',']),
  thousands: oneOf([',', '.', ' ']),
  parseDates: someKeys,
};

/**
 * Reads a sheet of an `.xlsx` workbook; by default the first. It is read now, and is in memory.
 * @example sb.readExcel(new sb.DataFrame({ a: [1, 2] }).toExcel({ index: false })).values // [[1], [2]]
 */
export function readExcel<Row = AnyRow>(
  source: FileSource,
  options?: ReadExcelOptions & { sheetName?: SheetKey },
): DataFrame<Row>;
export function readExcel<Row = AnyRow>(
  source: FileSource,
  sheetName: SheetKey,
  options?: ReadExcelOptions,
): DataFrame<Row>;
/**
 * Reads some sheets, or with `null` all, into a dict.
 * @example Object.keys(sb.readExcel(new sb.Series([1]).toExcel(), { sheetName: null })) // ['Sheet1']
 */
export function readExcel<Row = AnyRow>(
  source: FileSource,
  options: ReadExcelOptions & { sheetName: readonly SheetKey[] | null },
): Dict<DataFrame<Row>>;
export function readExcel<Row = AnyRow>(
  source: FileSource,
  sheetName: readonly SheetKey[] | null,
  options?: ReadExcelOptions,
): Dict<DataFrame<Row>>;
export function readExcel(source: FileSource, first?: unknown, given?: unknown): unknown {
  const {
    sheetName,
    dtype,
    naValues,
    parseDates = [],
    ...options
  } = parseOptions('readExcel', withFirst('sheetName', first, given), OPTIONS);
  const { thousands, decimal = thousands === '.' ? ',' : '.' } = options;
  if (thousands === decimal)
    throw new ValueError(`readExcel: decimal and thousands are both '${decimal}'`);
  const settled = {
    ...options,
    decimal,
    parseDates,
    dtype: byColumn(dtype, targetOf),
    naValues: byColumn(naValues, (value) => checked('readExcel', 'naValues', value, spellings)),
  };
  const keys = sheetName === null ? null : listOf(sheetName);
  const sheets = runSync(readSheets(contentOf('readExcel', source), keys, settled));
  const frames = [...sheets.values()].map((frame) => wrap(DataFrame, Recipe.of(frame)));
  return sheetName === null || Array.isArray(sheetName)
    ? dictMaker([...sheets.keys()])(frames)
    : frames[0];
}
