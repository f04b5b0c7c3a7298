// Reading the tables of an HTML page.
import { isUtf8 } from 'node:buffer';
import type { Frame } from '../algebra/frame.js';
import { toLabels } from '../algebra/operators/labels.js';
import { columnAt } from '../algebra/runs.js';
import { runSync } from '../engine/task.js';
import { ParserError, ValueError } from '../errors.js';
import { type ColumnKey, finder } from '../io/column-options.js';
import { type Content, contentOf } from '../io/content.js';
import { decoded, encodingOf, isEncoding } from '../io/encoding.js';
import { checkExtent, filledIn, headerLabels, widthOf } from '../io/grid.js';
import { type HtmlTable, tablesIn } from '../io/markup/html-tables.js';
import { isPlainObject } from '../values/value.js';
import { dropColumnsAt } from '../verbs/columns.js';
import { indexKeys } from './csv-options.js';
import type { DataFrame } from './dataframe.js';
import { aCount, aList, anything, aPattern, parseOptions, satisfying } from './options.js';
import { type FileSource, type ReadCsvOptions, readCsv } from './read-csv.js';
import { headerRows } from './read-excel.js';
import type { OneOrMore } from './typing.js';

type AsInCsv =
  'indexCol' | 'skiprows' | 'keepDefaultNa' | 'decimal' | 'thousands' | 'dayfirst' | 'encoding';

export interface ReadHtmlOptions extends Pick<ReadCsvOptions, AsInCsv> {
  /** Only the tables that have a cell with this in it. */
  match?: string | RegExp;
  /** Only the tables with these attributes, such as `{ id: 'prices' }`. */
  attrs?: Readonly<Record<string, string>>;
  /** The header's row or rows, or `null`. By default, those in `<thead>` or the first that are all `<th>`. */
  header?: OneOrMore<number> | null;
  /** More spellings of a missing value. */
  naValues?: OneOrMore<string | number>;
  /** `false` keeps dates as text. */
  parseDates?: boolean;
}

const OPTIONS = {
  match: aPattern(),
  attrs: satisfying<Record<string, string>>('an object', isPlainObject),
  header: headerRows,
  indexCol: indexKeys,
  skiprows: aCount(0),
  encoding: satisfying<string>("an encoding such as 'utf-8' or 'windows-1252'", isEncoding),
  naValues: aList<string>(),
  // readCsv checks these.
  ...Object.fromEntries(
    ['keepDefaultNa', 'decimal', 'thousands', 'dayfirst', 'parseDates'].map((name) => [
      name,
      anything(),
    ]),
  ),
};

function pageOf(content: Content, given: string | undefined): string {
  const bytes = runSync(content.read());
  const encoding = given ?? (isUtf8(bytes) ? undefined : encodingOf(bytes, content.name));
  return (encoding ? runSync(decoded(content, encoding).read()) : bytes).toString();
}

function indexed(frame: Frame, keys: readonly ColumnKey[], header: readonly string[][]): Frame {
  const positions = keys.map(finder('readHtml', 'indexCol', frame.labels.values));
  const names = positions.map((j) =>
    header.length === 0 ? j : (header.findLast((row) => row[j])?.[j] ?? null),
  );
  const levels = positions.map((j) => columnAt(frame.columns, j));
  return dropColumnsAt(toLabels(frame, levels, names), positions);
}

/**
 * The tables of an HTML page, from a file or bytes. Their text is typed as that of a CSV is.
 * @example sb.readHtml(Buffer.from('<table><tr><th>n<tr><td>1,200</table>'))[0].toRecords() // [{ n: 1200 }]
 */
export function readHtml(source: FileSource, options?: ReadHtmlOptions): DataFrame[] {
  const { match, attrs, header, indexCol, skiprows, encoding, naValues, ...typing } = parseOptions(
    'readHtml',
    options,
    OPTIONS,
  );
  const isWanted = ({ rows, attributes }: HtmlTable): boolean =>
    rows.some((row) => row.some((text) => text !== '' && (!match || text.search(match) >= 0))) &&
    Object.entries(attrs ?? {}).every(([name, value]) => attributes[name] === value);

  function frameOf(table: HtmlTable): DataFrame {
    const rows = table.rows.slice(skiprows);
    const places = header ?? [...table.rows.slice(skiprows, table.headRows).keys()];
    const head = places.map((at) => rows[at] ?? []).filter((row) => header || row.some(Boolean));
    const body = rows.slice((places.at(-1) ?? -1) + 1).filter((row) => row.length > 0);
    const width = widthOf(table.rows);
    checkExtent(
      rows.length,
      width,
      rows.reduce((sum, row) => sum + filledIn(row).length, 0),
    );
    // As toHtml writes it, the last line of the header may only name the index.
    const namesIndex =
      head.length > 1 &&
      indexCol.length > 0 &&
      !head[head.length - 1].slice(indexCol.length).some(Boolean);
    const labels = headerLabels(
      head.slice(0, namesIndex ? -1 : undefined).map((row) => row.map((text) => text || null)),
      width,
    );
    const names = Array.from({ length: width }, (_, j) => j);
    const line = (row: readonly string[]) =>
      `${names.map((j) => `"${(row[j] ?? '').replaceAll('"', '""')}"`)}\n`;
    const csv = Buffer.from([[], ...body].map(line).join(''));
    const marks = (options?.decimal ?? options?.thousands) ? {} : { decimal: '.' as const };
    const cells = readCsv(csv, {
      ...typing,
      ...marks,
      naValues: [...(naValues ?? []), ...(options?.keepDefaultNa === false ? [] : ['NaT'])],
      names,
      header: 0,
      sep: ',',
      encoding: 'utf-8',
    });
    return cells.derive((frame) => indexed({ ...frame, labels }, indexCol, head)).collectSync();
  }

  const content = contentOf('readHtml', source);
  try {
    const tables = tablesIn(pageOf(content, encoding)).filter(isWanted);
    if (tables.length > 0) return tables.map(frameOf);
  } catch (cause) {
    throw cause instanceof ParserError
      ? new ParserError(`${content.name}: ${cause.message}`, { cause })
      : cause;
  }
  throw new ValueError(
    `readHtml: ${content.name} has no table${match || attrs ? ' that matches' : ''}`,
  );
}
