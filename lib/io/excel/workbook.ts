// The sheets of a workbook, as grids of values. A formula reads as the value that was saved with it.
import { posix } from 'node:path';
import { checkHeapRoom } from '../../columns/heap-room.js';
import { ParserError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import { parseTime } from '../../values/time-text.js';
import { Timestamp } from '../../values/timestamp.js';
import { fromBigInt } from '../../values/value.js';
import type { Grid } from '../grid.js';
import { Archive, type Attributes, type Visitor } from './archive.js';
import {
  columnLetters,
  columnOf,
  EPOCHS,
  type Meaning,
  MOST_COLUMNS,
  MOST_ROWS,
  meaningOfBuiltIn,
  meaningOfCode,
  timeOf,
  unescaped,
} from './spelling.js';

/** Roughly what a cell takes of the JavaScript heap, until its column is built. */
const CELL_BYTES = 64;

/** Cells can share one long string, so a few bytes could stand for a vast amount of text. */
const mostText = (xmlBytes: number): number => 2 ** 26 + 16 * xmlBytes;

/** What a part refers to, by id: the last word of each one's type, and its path. */
function relationsOf(archive: Archive, part: string): Map<unknown, { type: string; path: string }> {
  const relations = new Map();
  const { dir, base } = posix.parse(part);
  archive.walk(posix.join(dir, '_rels', `${base}.rels`), {
    open(_, { Id, Type = '', Target = '' }) {
      relations.set(Id, {
        type: posix.basename(Type),
        path: posix.resolve('/', dir, Target).slice(1),
      });
    },
  });
  return relations;
}

/** Whether an element is a piece of a string. Those under `rPh` only say how to pronounce it. */
const isText = (name: string, parent?: string): boolean => name === 't' && parent !== 'rPh';

/** What the cells of every sheet go by. */
interface Tables {
  readonly archive: Archive;
  readonly strings: readonly string[];
  /** By a cell's style. */
  readonly meanings: readonly Meaning[];
  readonly epoch: number;
}

class SheetReader implements Visitor {
  readonly rows: unknown[][] = [];
  done = false;

  readonly #tables: Tables;
  readonly #mostRows: number;
  #row = -1;
  #column = -1;
  #cell: Attributes = {};
  #value = '';
  #cells = 0;
  #text = 0;

  constructor(tables: Tables, mostRows: number) {
    this.#tables = tables;
    this.#mostRows = mostRows;
  }

  open(name: string, attributes: Attributes, parent?: string): void {
    const { r } = attributes;
    if (name === 'c' && parent === 'row') {
      this.#column = r === undefined ? this.#column + 1 : columnOf(r);
      this.#cell = attributes;
      this.#value = '';
    } else if (name === 'row' && parent === 'sheetData') {
      this.#row = r === undefined ? this.#row + 1 : Number(r) - 1;
      this.#column = -1;
      this.done ||= this.#row >= this.#mostRows;
    }
  }

  close(name: string, text: string, parent?: string): void {
    if (name === 'v' || isText(name, parent)) this.#value += text;
    else if (name === 'c' && parent === 'row' && this.#value !== '' && !this.done) this.#place();
  }

  #place(): void {
    const [row, column] = [this.#row, this.#column];
    if (
      !(
        Number.isInteger(row) &&
        row >= 0 &&
        row < MOST_ROWS &&
        column >= 0 &&
        column < MOST_COLUMNS
      )
    )
      throw new ParserError(
        `expected cells from A1 to XFD1048576, found one in row ${row + 1}, column ${column + 1}`,
      );
    const value = this.#read();
    if (value === undefined || Number.isNaN(value))
      throw new ParserError(
        `cell ${columnLetters(column)}${row + 1} is corrupt: it has ${quote(this.#value)}`,
      );
    if (value === '') return;
    this.rows[row] ??= [];
    this.rows[row][column] = value;
    if (typeof value === 'string') this.#text += value.length;
    if (this.#text > mostText(this.#tables.archive.unpacked))
      throw new ParserError('its cells repeat far more text than the workbook holds');
    if (++this.#cells % 2 ** 16 === 0) checkHeapRoom(this.#cells, CELL_BYTES, 'cells');
  }

  #read(): unknown {
    const { strings, meanings, epoch } = this.#tables;
    const text = this.#value;
    switch (this.#cell.t) {
      case 's':
        return strings[Number(text)];
      case 'str':
      case 'inlineStr':
        return unescaped(text);
      case 'b':
        return text === '1' || text === 'true';
      case 'e':
        return null;
      case 'd':
        return parseTime(text) ? new Timestamp(text.replace(/Z$/, '')) : text;
      default:
        if (text.length > 15 && /^-?\d{16,19}$/.test(text)) return fromBigInt(BigInt(text));
        return timeOf(Number(text), meanings[Number(this.#cell.s ?? 0)] ?? 'number', epoch);
    }
  }
}

function stringsIn(archive: Archive, path: string): string[] {
  const strings: string[] = [];
  let pieces = '';
  archive.walk(path, {
    close(name, text, parent) {
      if (isText(name, parent)) pieces += text;
      if (name !== 'si') return;
      if (strings.push(unescaped(pieces)) % 2 ** 16 === 0)
        checkHeapRoom(strings.length, CELL_BYTES, 'strings');
      pieces = '';
    },
  });
  return strings;
}

function meaningsIn(archive: Archive, path: string): Meaning[] {
  const coded = new Map<number, Meaning>();
  const formats: number[] = [];
  archive.walk(path, {
    open(name, { numFmtId = '0', formatCode = '' }, parent) {
      if (name === 'numFmt' && parent === 'numFmts')
        coded.set(Number(numFmtId), meaningOfCode(formatCode));
      if (name === 'xf' && parent === 'cellXfs') formats.push(Number(numFmtId));
    },
  });
  return formats.map((id) => coded.get(id) ?? meaningOfBuiltIn(id));
}

export class Workbook {
  /** The path of each worksheet, by its name and in order. Charts are left out. */
  readonly sheets = new Map<string, string>();
  readonly #tables: Tables;

  constructor(bytes: Buffer) {
    const archive = new Archive(bytes);
    const pathOf = (relations: ReturnType<typeof relationsOf>, wanted: string) =>
      [...relations.values()].find(({ type }) => type === wanted)?.path;
    const main = archive.has('_rels/.rels') && pathOf(relationsOf(archive, ''), 'officeDocument');
    if (!main || !/workbook[^/]*\.xml$/i.test(main))
      throw new ParserError(
        'this zip is not an .xlsx workbook. If it is .ods or .xlsb, save it as .xlsx',
      );

    const relations = relationsOf(archive, main);
    let epoch: number = EPOCHS[1900];
    archive.walk(main, {
      open: (name, attributes) => {
        if (name === 'workbookPr' && /^(1|true)$/.test(attributes.date1904 ?? ''))
          epoch = EPOCHS[1904];
        if (name !== 'sheet') return;
        const [, id] = Object.entries(attributes).find(([key]) => key.endsWith(':id')) ?? [];
        const sheet = relations.get(id);
        if (sheet?.type === 'worksheet')
          this.sheets.set(unescaped(attributes.name ?? ''), sheet.path);
      },
    });
    const [strings, styles] = [pathOf(relations, 'sharedStrings'), pathOf(relations, 'styles')];
    this.#tables = {
      archive,
      strings: strings && archive.has(strings) ? stringsIn(archive, strings) : [],
      meanings: styles ? meaningsIn(archive, styles) : [],
      epoch,
    };
  }

  /** The first `mostRows` of a sheet. What it declares of its own size is not asked. */
  grid(name: string, mostRows: number): Grid {
    const reader = new SheetReader(this.#tables, mostRows);
    this.#tables.archive.walk(this.sheets.get(name) as string, reader);
    return reader.rows;
  }
}
