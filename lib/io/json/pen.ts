// Writes the pieces that every orient is made of: rows of cells, within arrays and objects.
import { rowsOf } from '../../algebra/expr.js';
import { NO_LABELS, newFrame } from '../../algebra/frame.js';
import type { Labels } from '../../algebra/labels.js';
import type { Rows } from '../../algebra/rows.js';
import type { JsonStyle } from '../../engine/json.js';
import type { Task } from '../../engine/task.js';
import { type Outlet, textOf } from '../outlet.js';
import { asKey, type Output } from './cells.js';

export type Style = Omit<JsonStyle, 'depth'>;

/** Some rows, each written as a cell, an array of cells or an object of them. */
export interface Table {
  readonly rows: Rows;
  readonly cells: readonly Output[];
  /** `'cell'` for one cell alone, `'list'` for an array, or the keys of an object, as JSON. */
  readonly shape: 'cell' | 'list' | readonly string[];
  /** With one, the rows are the members of an object, and otherwise the items of an array. */
  readonly key?: Output;
}

const unitOf = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export class Pen {
  readonly #outlet: Outlet;
  readonly #style: Style;
  readonly #depth: number;

  constructor(outlet: Outlet, style: Style, depth = 0) {
    this.#outlet = outlet;
    this.#style = style;
    this.#depth = depth;
  }

  /** What starts a line `levels` further in. */
  #line(levels: number): string {
    const { indent } = this.#style;
    return indent > 0 ? `\n${' '.repeat(indent * (this.#depth + levels))}` : '';
  }

  /** As native/json/printer.cc writes it. */
  quoted(text: string): string {
    const json = JSON.stringify(text).replaceAll('/', '\\/');
    return this.#style.ascii ? json.replace(/[\x80-\uffff]/g, unitOf) : json;
  }

  /** Column labels as the keys of an object. */
  *keys(labels: Labels): Task<string[]> {
    const { values } = labels;
    if (values.every((label) => typeof label === 'string')) {
      return values.map((label) => this.quoted(label));
    }
    const key = yield* asKey(labels.levels);
    const rows = rowsOf(key.cells);
    const text = yield* textOf('toJson', newFrame(rows, [], NO_LABELS), (_, outlet) =>
      new Pen(outlet, this.#style).lines({ rows, cells: [key], shape: 'cell' }),
    );
    return text.split('\n').slice(0, -1);
  }

  /** The texts before each cell of a row, and after the last. */
  #texts({ cells, shape }: Table): string[] {
    if (shape === 'cell') return ['', ''];
    const width = cells.reduce((sum, output) => sum + output.cells.width, 0);
    const [open, close] = shape === 'list' ? '[]' : '{}';
    if (width === 0) return [open + close];
    const before = (_: unknown, j: number): string =>
      (j === 0 ? open : ',') + this.#line(2) + (shape === 'list' ? '' : `${shape[j]}:`);
    return [...Array.from({ length: width }, before), this.#line(1) + close];
  }

  *#drain(rows: Rows, outputs: readonly Output[], texts: string[], layout: Layout): Task<number> {
    const style = { ...this.#style, depth: this.#depth + layout.levels };
    const forms = outputs.map(({ form }) => form);
    const sink = { kind: 'json', style, forms, texts, separator: layout.separator } as const;
    const exprs = outputs.map(({ cells }) => cells);
    return (yield* this.#outlet.drain(rows, exprs, sink)).rows;
  }

  *lines(table: Table): Task<void> {
    const texts = this.#texts(table);
    texts[texts.length - 1] += '\n';
    yield* this.#drain(table.rows, table.cells, texts, { levels: 0, separator: 0 });
  }

  *table(table: Table): Task<void> {
    const { rows, cells, key, shape } = table;
    const [open, close] = key ? '{}' : '[]';
    const [first, ...others] = this.#texts(table);
    const start = `,${this.#line(1)}`;
    const texts = key ? [start, `:${first}`, ...others] : [start + first, ...others];
    yield* this.#outlet.write(open);
    const layout = { levels: shape === 'cell' ? 1 : 2, separator: 1 };
    const count = yield* this.#drain(rows, key ? [key, ...cells] : cells, texts, layout);
    yield* this.#outlet.write((count > 0 ? this.#line(0) : '') + close);
  }

  /** The only cell of a column. */
  *value(output: Output): Task<void> {
    yield* this.#drain(rowsOf(output.cells), [output], ['', ''], { levels: 0, separator: 0 });
  }

  /** Each member has its key as JSON, and writes its value with the pen that it is given. */
  *object(members: readonly (readonly [string, (pen: Pen) => Task<void>])[]): Task<void> {
    const inner = new Pen(this.#outlet, this.#style, this.#depth + 1);
    for (const [j, [key, write]] of members.entries()) {
      yield* this.#outlet.write(`${j === 0 ? '{' : ','}${this.#line(1)}${key}:`);
      yield* write(inner);
    }
    yield* this.#outlet.write(members.length > 0 ? `${this.#line(0)}}` : '{}');
  }
}

interface Layout {
  /** How much further in the cells are. */
  readonly levels: number;
  readonly separator: number;
}
