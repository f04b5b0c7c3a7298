// Writing Excel workbooks.
import { ValueError } from '../errors.js';
import { isInSheet } from '../io/excel/spelling.js';
import { noSheets } from '../io/excel/write.js';
import { bytesOf, type Writer, writeTo } from '../io/outlet.js';
import { DataFrame } from './dataframe.js';
import type { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { aCount, aFlag, aString, parseOptions, satisfying } from './options.js';
import { Series } from './series.js';
import { aFloatWriter } from './text-options.js';
import { aHeader, chosen, someLabels, someText, type ToCsvOptions } from './to-csv.js';
import type { AnyRow } from './typing.js';
import { DELIVERY, type DeliveryOptions, type Destination, writerMethod } from './writer.js';

type AsInCsv = 'index' | 'header' | 'columns' | 'indexLabel' | 'naRep';

export interface ToExcelOptions<Row = AnyRow> extends Pick<ToCsvOptions<Row>, AsInCsv> {
  /** `'Sheet1'` by default. */
  sheetName?: string;
  /** The text for infinity, which Excel lacks; `'inf'` by default. */
  infRep?: string;
  /** Rounds floats, as `'%.2f'` does to two decimals. */
  floatFormat?: string;
  /** Where the table's corner goes, from 0. */
  startrow?: number;
  startcol?: number;
  /** How many of the first rows and columns stay in view. */
  freezePanes?: readonly [rows: number, columns: number];
}

interface ExcelMethods<Options> {
  /** Writes an `.xlsx` workbook of one sheet to a file or a stream. Text never becomes a formula. */
  toExcel(destination: Destination, options?: Options & DeliveryOptions): Promise<void>;
  /** Adds a sheet to a workbook, which is written when it is closed. */
  toExcel(workbook: ExcelWriter, options?: Options): void;
  /**
   * The bytes of an `.xlsx` workbook of one sheet.
   * @example sb.readExcel(new sb.DataFrame({ a: ['=1+1'] }).toExcel(), { indexCol: 0 }).values // [['=1+1']]
   */
  toExcel(options?: Options): Buffer;
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> extends ExcelMethods<ToExcelOptions<Row>> {}
}

declare module './series.js' {
  interface Series<T> extends ExcelMethods<Omit<ToExcelOptions, 'columns'>> {}
}

const OPTIONS = {
  sheetName: aString('Sheet1'),
  index: aFlag(true),
  header: aHeader,
  columns: someLabels,
  indexLabel: someText,
  naRep: aString(''),
  infRep: aString('inf'),
  floatFormat: aFloatWriter,
  startrow: aCount(0),
  startcol: aCount(0),
  freezePanes: satisfying<number[]>(
    'a count of rows and one of columns',
    (value) => Array.isArray(value) && value.length === 2 && isInSheet(value[0], value[1]),
  ),
};

/**
 * A workbook of several sheets. Pass it to `toExcel` for each, and then close it.
 * @example const book = new sb.ExcelWriter(); new sb.Series([1]).toExcel(book, { sheetName: 'a' }); Object.keys(sb.readExcel(book.toBuffer(), null)) // ['a']
 */
export class ExcelWriter {
  readonly #destination: Destination | undefined;
  readonly #sheets = noSheets();
  readonly #writer: Writer = (_, outlet) => this.#sheets.write(outlet);
  #closed = false;

  constructor(destination?: Destination) {
    this.#destination = destination;
  }

  /** @internal */
  add(object: NDFrame, given: unknown): void {
    if (this.#closed) throw new ValueError('toExcel: this ExcelWriter has been closed');
    const options = parseOptions('toExcel', given, OPTIONS);
    this.#sheets.add(options.sheetName, chosen('toExcel', object, options.columns).recipe, options);
  }

  /** The bytes of a workbook of the sheets so far. */
  toBuffer(): Buffer {
    return new DataFrame().look((none) => bytesOf(none, this.#writer));
  }

  /** Computes the sheets, and writes them to the destination. A file is replaced at one stroke. */
  async close(options?: DeliveryOptions): Promise<void> {
    const delivery = parseOptions('close', options, DELIVERY);
    this.#closed = true;
    await writeTo('ExcelWriter', new DataFrame().recipe, this.#destination, this.#writer, delivery);
  }
}

const toOneSheet = writerMethod({
  method: 'toExcel',
  options: OPTIONS,
  gives: 'bytes',
  prepare(object, options) {
    const table = chosen('toExcel', object, options.columns);
    const sheets = noSheets().add(options.sheetName, table.recipe, options);
    return [table, (_, outlet) => sheets.write(outlet)];
  },
});

function toExcel(this: NDFrame, first?: unknown, options?: unknown) {
  return first instanceof ExcelWriter
    ? first.add(this, options)
    : toOneSheet.call(this, first, options);
}

mixin(DataFrame, { toExcel });
mixin(Series, { toExcel });
