import { isAscii } from 'node:buffer';
import { type Expr, newExpr } from '../../algebra/expr.js';
import { newRows, type Rows } from '../../algebra/rows.js';
import { type Scan, StaleGuess } from '../../algebra/scan.js';
import type { Column, Handle } from '../../engine/addon.js';
import type { CsvBytes, CsvReport } from '../../engine/csv.js';
import type { Json, Source } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { type Content, contentInMemory } from '../content.js';
import { decoded, encodingOf } from '../encoding.js';
import {
  type Aim,
  type Conventions,
  preferences,
  provenMark,
  type Reading,
  TEXT,
} from './readings.js';
import { importBytes, SAMPLE_BYTES, sourceFor, survey, type Table, type Wanted } from './table.js';

/** What is believed about a column. */
interface Belief extends Wanted {
  readonly preferences: readonly Reading[];
  /** The readings that no value has ruled out. */
  candidates: number;
  reading: Reading;
  /** Whether the reading is known to take every row. */
  confirmed: boolean;
}

const placeOf = (field: Expr): number => (field as Expr<'field'>).field;

function bestOf(order: readonly Reading[], candidates: number): Reading {
  return order.find(({ bit }) => (candidates & bit) !== 0) as Reading;
}

export class CsvScan implements Scan {
  readonly rows: Rows;
  readonly bytes: number;
  readonly conventions: Conventions;
  fields: readonly Expr[];
  revision = 0;

  readonly #table: Table;
  readonly #beliefs: readonly Belief[];
  readonly #rowBytes: number;
  /** The content, if native code cannot read it from a file. */
  #unpacked: Column | undefined;
  /** Whether the file may yet prove not to be UTF-8; and where it has. */
  #undecided: boolean;
  #foreignAt: number | undefined;
  #readThrough = false;

  constructor(
    table: Table,
    columns: readonly (Wanted & { aim: Aim })[],
    given: Omit<Conventions, 'likely'>,
  ) {
    const { sample, layout, limit, content } = table;
    const { rows, candidates } = survey(table, columns);
    const complete = sample.whole || rows === limit;
    this.conventions = { ...given, likely: provenMark(candidates) };
    const orders = new Map<Aim, Reading[]>();
    this.#beliefs = columns.map(({ aim, ...wanted }, j) => {
      const order = orders.get(aim) ?? preferences(aim, this.conventions);
      orders.set(aim, order);
      const reading = bestOf(order, candidates[j]);
      const confirmed = complete || reading === TEXT;
      return { ...wanted, preferences: order, candidates: candidates[j], reading, confirmed };
    });

    this.#table = table;
    this.#undecided = table.undecided;
    this.#readThrough = sample.whole;
    this.#rowBytes = Math.ceil((sample.bytes.length - layout.start + 1) / Math.max(rows, 1));
    const length = complete ? rows : Math.min(content.size / this.#rowBytes, limit ?? Infinity);
    this.bytes = length * columns.length * Math.max(8, this.#rowBytes / table.width);
    this.rows = newRows({ op: 'scan', scan: this });
    this.fields = this.#beliefs.map((_, j) => this.#newField(j));
  }

  #newField(field: number): Expr {
    return newExpr({ op: 'field', field }, this.#beliefs[field].reading.type, this.rows);
  }

  /** Throws `StaleGuess` if the field has been replaced, as another query may have done. */
  #beliefAbout(field: Expr): Belief {
    const place = placeOf(field);
    if (this.fields[place] !== field) throw new StaleGuess();
    return this.#beliefs[place];
  }

  get tentative(): boolean {
    return this.#undecided && !this.#readThrough;
  }

  readingOf(place: number): Reading {
    return this.#beliefs[place].reading;
  }

  isGuess(field: Expr): boolean {
    const place = placeOf(field);
    return this.fields[place] !== field || !this.#beliefs[place].confirmed;
  }

  describe(fields: readonly Expr[]): string {
    const { content, width } = this.#table;
    return `csv ${content.name}, parsing ${fields.length} of ${width} columns`;
  }

  *open(fields: readonly Expr[], slot: (input: Handle) => number): Task<Source> {
    const bytes = yield* this.#locate(slot);
    const requests = fields.map((field) => this.#beliefAbout(field));
    const source = sourceFor(this.#table, bytes, requests, this.#rowBytes);
    return { ...source, reportForeign: this.#undecided };
  }

  *#locate(slot: (input: Handle) => number): Task<CsvBytes> {
    let { content } = this.#table;
    if (this.#undecided && this.#foreignAt !== undefined) {
      content = yield* this.#redecoded(this.#foreignAt);
      this.#unpacked = importBytes(yield* content.read());
      this.#undecided = false;
    }
    if (content.path !== undefined && !this.#unpacked) {
      content.verify();
      return { path: content.path, size: content.size };
    }
    this.#unpacked ??= importBytes(yield* content.read());
    return { input: slot(this.#unpacked) };
  }

  /** The content of a file whose first byte beyond ASCII comes late. One that has UTF-8 before is broken. */
  *#redecoded(offset: number): Task<Content> {
    const { content } = this.#table;
    const bytes = yield* content.read();
    const whole = contentInMemory(content.name, bytes);
    if (!isAscii(bytes.subarray(0, offset))) return whole;
    const around = bytes.subarray(Math.max(0, offset - 1024), offset + SAMPLE_BYTES);
    return decoded(whole, encodingOf(around, content.name));
  }

  settle(fields: readonly Expr[], report: Json): void {
    const { foreign, candidates } = report as CsvReport;
    if (!this.#unpacked) this.#table.content.verify();
    if (foreign !== null) {
      this.#foreignAt = foreign;
      throw new StaleGuess();
    }
    this.#readThrough = true;

    const replaced = new Set<number>();
    const beliefs = fields.map((field) => this.#beliefAbout(field));
    beliefs.forEach((belief, i) => {
      belief.candidates &= candidates[i];
      const best = bestOf(belief.preferences, belief.candidates);
      // Rows that the old reading took have not been tried with the new one.
      belief.confirmed = best === belief.reading || best === TEXT;
      if (best === belief.reading) return;
      belief.reading = best;
      replaced.add(placeOf(fields[i]));
    });
    if (replaced.size === 0) return;
    this.fields = this.fields.map((field, j) => (replaced.has(j) ? this.#newField(j) : field));
    this.revision++;
    throw new StaleGuess();
  }
}
