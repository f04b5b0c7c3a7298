// Rows with the sizes, keys and distributions that TPC-H specifies. They are not dbgen's rows, so the
// published answers do not apply.

import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Draws } from './draws.js';
import { SEPARATOR, TABLES, type Table } from './schema.js';
import * as names from './vocabulary.js';

/** With this seed, every query and each arm of Q19 finds rows at `TEST_SCALE`. */
const SEED = 28;
export const TEST_SCALE = 0.03;

const SUPPLIERS_OF_PART = 4;
const BUFFERED_ROWS = 2048;

/** Days count from the first of 1992 to the last of 1998. */
const DAYS = Array.from({ length: 2557 }, (_, day) =>
  new Date(Date.UTC(1992, 0, 1 + day)).toISOString().slice(0, 10),
);
const TODAY = DAYS.indexOf('1995-06-17');
const LAST_ORDER_DAY = DAYS.length - 1 - 151;

type Emit = (table: Table, row: (string | number)[]) => void;

function money(cents: number): string {
  const size = Math.abs(cents);
  return `${cents < 0 ? '-' : ''}${Math.floor(size / 100)}.${size % 100 < 10 ? 0 : ''}${size % 100}`;
}

const numbered = (title: string, key: number) => `${title}#${String(key).padStart(9, '0')}`;

const retailCents = (part: number) =>
  90_000 + (Math.floor(part / 10) % 20_001) + 100 * (part % 1000);

class Warehouse {
  readonly #draw = new Draws(SEED);
  readonly #emit: Emit;
  readonly #suppliers: number;
  readonly #customers: number;
  readonly #parts: number;

  constructor(scale: number, emit: Emit) {
    this.#emit = emit;
    this.#suppliers = Math.round(10_000 * scale);
    this.#customers = 15 * this.#suppliers;
    this.#parts = 20 * this.#suppliers;
  }

  fill(): void {
    this.#places();
    for (let key = 1; key <= this.#suppliers; key++) this.#supplier(key);
    for (let key = 1; key <= this.#customers; key++) this.#customer(key);
    for (let key = 1; key <= this.#parts; key++) this.#part(key);
    // Of every 32 order keys, the first 8 are used.
    for (let n = 1; n <= 10 * this.#customers; n++) this.#order(32 * (n >> 3) + (n & 7));
  }

  #places(): void {
    const comment = () => this.#draw.comment(31, 114);
    names.REGIONS.forEach((name, key) => this.#emit('region', [key, name, comment()]));
    names.NATIONS.forEach((name, key) =>
      this.#emit('nation', [key, name, names.REGION_OF_NATION[key], comment()]),
    );
  }

  /** The first six columns of suppliers and of customers. */
  #account(title: string, key: number): (string | number)[] {
    const draw = this.#draw;
    const nation = draw.integer(0, names.NATIONS.length - 1);
    const local = [draw.integer(100, 999), draw.integer(100, 999), draw.integer(1000, 9999)];
    const phone = [nation + 10, ...local].join('-');
    const balance = money(draw.integer(-99_999, 999_999));
    return [key, numbered(title, key), draw.address(), nation, phone, balance];
  }

  /** One in 2000 is complained of, and one recommended, even where there are fewer. */
  #supplier(key: number): void {
    const draw = this.#draw;
    const verdict = [null, 'Complaints', 'Recommends'][key % 2000];
    const comment = verdict
      ? `${draw.comment(5, 25)} Customer ${draw.comment(5, 25)} ${verdict} ${draw.comment(5, 25)}`
      : draw.comment(25, 100);
    this.#emit('supplier', [...this.#account('Supplier', key), comment]);
  }

  #customer(key: number): void {
    const draw = this.#draw;
    const account = this.#account('Customer', key);
    this.#emit('customer', [...account, draw.pick(names.SEGMENTS), draw.comment(29, 116)]);
  }

  #part(key: number): void {
    const draw = this.#draw;
    const maker = draw.integer(1, 5);
    this.#emit('part', [
      key,
      draw.distinct(5, names.COLOURS).join(' '),
      `Manufacturer#${maker}`,
      `Brand#${maker}${draw.integer(1, 5)}`,
      draw.pick(names.PART_TYPES),
      draw.integer(1, 50),
      draw.pick(names.CONTAINERS),
      money(retailCents(key)),
      draw.comment(5, 22),
    ]);
    for (let i = 0; i < SUPPLIERS_OF_PART; i++) {
      const stock = [draw.integer(1, 9999), money(draw.integer(100, 100_000))];
      this.#emit('partsupp', [key, this.#supplierOf(key, i), ...stock, draw.comment(49, 198)]);
    }
  }

  #supplierOf(part: number, i: number): number {
    const count = this.#suppliers;
    const stride = Math.floor(count / SUPPLIERS_OF_PART) + Math.floor((part - 1) / count);
    return ((part + i * stride) % count) + 1;
  }

  #order(key: number): void {
    const draw = this.#draw;
    const day = draw.integer(0, LAST_ORDER_DAY);
    const count = draw.integer(1, 7);
    let [total, open] = [0, 0];
    for (let number = 1; number <= count; number++) {
      const line = this.#line(key, number, day);
      total += line.charge;
      if (line.isOpen) open++;
    }
    this.#emit('orders', [
      key,
      // Every third customer never orders.
      3 * draw.integer(0, this.#customers / 3 - 1) + draw.integer(1, 2),
      open === count ? 'O' : open === 0 ? 'F' : 'P',
      money(total),
      DAYS[day],
      draw.pick(names.PRIORITIES),
      numbered('Clerk', draw.integer(1, 1000)),
      0,
      draw.comment(19, 78),
    ]);
  }

  #line(order: number, number: number, ordered: number): { charge: number; isOpen: boolean } {
    const draw = this.#draw;
    const part = draw.integer(1, this.#parts);
    const [quantity, discount, tax] = [
      draw.integer(1, 50),
      draw.integer(0, 10),
      draw.integer(0, 8),
    ];
    const price = quantity * retailCents(part);
    const shipped = ordered + draw.integer(1, 121);
    const received = shipped + draw.integer(1, 30);
    const isOpen = shipped > TODAY;
    this.#emit('lineitem', [
      order,
      part,
      this.#supplierOf(part, draw.integer(0, SUPPLIERS_OF_PART - 1)),
      number,
      quantity,
      money(price),
      money(discount),
      money(tax),
      received > TODAY ? 'N' : 'RA'[draw.integer(0, 1)],
      isOpen ? 'O' : 'F',
      DAYS[shipped],
      DAYS[ordered + draw.integer(30, 90)],
      DAYS[received],
      draw.pick(names.INSTRUCTIONS),
      draw.pick(names.MODES),
      draw.comment(10, 43),
    ]);
    return { charge: Math.round((price * (100 - discount) * (100 + tax)) / 10_000), isOpen };
  }
}

class TableFile {
  readonly #descriptor: number;
  #lines: string[] = [];

  constructor(path: string) {
    this.#descriptor = openSync(path, 'w');
  }

  add(row: (string | number)[]): void {
    if (this.#lines.length === BUFFERED_ROWS) this.#flush();
    this.#lines.push(row.join(SEPARATOR));
  }

  close(): void {
    this.#flush();
    closeSync(this.#descriptor);
  }

  #flush(): void {
    writeFileSync(this.#descriptor, `${this.#lines.join('\n')}\n`, 'latin1');
    this.#lines = [];
  }
}

export function fileOf(folder: string, table: Table): string {
  return join(folder, `${table}.tbl`);
}

/** Writes a file for each table. At scale factor 1 they take a gigabyte. */
export function generate(folder: string, scale: number): void {
  mkdirSync(folder, { recursive: true });
  const files = new Map(TABLES.map((table) => [table, new TableFile(fileOf(folder, table))]));
  new Warehouse(scale, (table, row) => files.get(table)?.add(row)).fill();
  for (const file of files.values()) file.close();
}
