// The tables of an HTML page, as grids of text. htmlparser2 reads the page, and loads on first use.
import { createRequire } from 'node:module';
import { ParserError } from '../../errors.js';

const DEEPEST = 512;
/** HTML's own limit. */
const WIDEST_SPAN = 1000;

export interface HtmlTable {
  readonly attributes: Readonly<Record<string, string>>;
  /** A cell that spans several places is in each. */
  readonly rows: string[][];
  /** How many of the first rows are in `<thead>`, or have only `<th>`. */
  readonly headRows: number;
}

class TableBuilder implements HtmlTable {
  readonly attributes: HtmlTable['attributes'];
  readonly rows: string[][] = [];
  headRows = 0;

  readonly #spend: (amount: number) => void;
  /** By column: the cell that comes down from an earlier row, and the row that it ends before. */
  readonly #above: { text: string; end: number }[] = [];
  #cell: { text: string; across: number; down: number } | undefined;
  #next = 0;
  #inHead = false;
  #hasHead = false;

  constructor(attributes: HtmlTable['attributes'], spend: (amount: number) => void) {
    this.attributes = attributes;
    this.#spend = spend;
  }

  open(name: string, { colspan, rowspan }: HtmlTable['attributes']): void {
    const isCell = name === 'td' || name === 'th';
    if (name === 'br') this.write(' ');
    if (name === 'thead' || name === 'tbody') this.#inHead = name === 'thead';
    this.#hasHead ||= this.#inHead;
    if (isCell || name === 'tr') this.endCell();
    if (name === 'tr' || (isCell && this.rows.length === 0)) this.#startRow();
    if (!isCell) return;
    if (name === 'td' && !this.#inHead && this.headRows === this.rows.length) this.headRows--;
    const count = (text = ''): number => Math.max(Number.parseInt(text, 10) || 1, 1);
    this.#cell = { text: '', across: Math.min(count(colspan), WIDEST_SPAN), down: count(rowspan) };
  }

  close(name: string): void {
    if (name === 'thead') this.#inHead = false;
    if (name === 'td' || name === 'th' || name === 'table') this.endCell();
  }

  write(text: string): void {
    if (this.#cell) this.#cell.text += text;
  }

  #startRow(): void {
    const at = this.rows.length;
    if (this.headRows === at && (this.#inHead || !this.#hasHead)) this.headRows++;
    const row: string[] = [];
    this.#spend(this.#above.length);
    this.#above.forEach(({ text, end }, j) => {
      if (end <= at) return;
      this.#spend(text.length);
      row[j] = text;
    });
    this.rows.push(row);
    this.#next = 0;
  }

  endCell(): void {
    if (!this.#cell) return;
    const { across, down } = this.#cell;
    const text = this.#cell.text.replace(/\s+/g, ' ').trim();
    const row = this.rows[this.rows.length - 1];
    this.#cell = undefined;
    this.#spend(across * (1 + text.length));
    for (let k = 0; k < across; k++) {
      while (row[this.#next] !== undefined) this.#next++;
      if (down > 1) this.#above[this.#next] = { text, end: this.rows.length - 1 + down };
      row[this.#next] = text;
    }
  }
}

function isHidden(name: string, { style = '', hidden }: HtmlTable['attributes']): boolean {
  return (
    name === 'script' || name === 'style' || hidden !== undefined || /display:\s*none/i.test(style)
  );
}

/** In the order that they start. What a browser would hide is left out. */
export function tablesIn(page: string): HtmlTable[] {
  const { Parser }: typeof import('htmlparser2') = createRequire(import.meta.url)('htmlparser2');
  let allowance = 2 ** 20 + 16 * page.length;
  const spend = (amount: number): void => {
    allowance -= amount;
    if (allowance < 0)
      throw new ParserError('its rowspan and colspan repeat far more than the page holds');
  };
  const [tables, open]: TableBuilder[][] = [[], []];
  let depth = 0;
  let hiddenAt = Number.POSITIVE_INFINITY;
  new Parser({
    onopentag(name, attributes) {
      if (++depth > DEEPEST) throw new ParserError(`its elements nest more than ${DEEPEST} deep`);
      if (isHidden(name, attributes)) hiddenAt = Math.min(hiddenAt, depth);
      if (depth >= hiddenAt) return;
      if (name === 'table') open.push(tables[tables.push(new TableBuilder(attributes, spend)) - 1]);
      else open.at(-1)?.open(name, attributes);
    },
    ontext(text) {
      if (depth < hiddenAt) open.at(-1)?.write(text);
    },
    onclosetag(name) {
      if (depth < hiddenAt) (name === 'table' ? open.pop() : open.at(-1))?.close(name);
      if (depth-- === hiddenAt) hiddenAt = Number.POSITIVE_INFINITY;
    },
  }).end(page);
  return tables;
}
