// What the scans of text formats share. Each column has an order of readings. Native code says which
// of them take every value, and the first that does is the column's. That choice can only move down
// the order as more rows are seen: so a guess from a sample is right if it takes the other rows too.
import { type Expr, newExpr } from '../algebra/expr.js';
import { newRows, type Rows } from '../algebra/rows.js';
import { type Pushdown, type Scan, StaleGuess } from '../algebra/scan.js';
import type { Handle } from '../engine/addon.js';
import type { Json, Source } from '../engine/stage.js';
import type { Task } from '../engine/task.js';
import { type DType, datetime } from '../types/dtype.js';

/** One way to read a column's values. */
export interface Reading {
  /** As native code knows it. */
  readonly name: string;
  readonly type: DType;
  /** Its bit in a set of readings. */
  readonly bit: number;
}

/** The names and types of the readings of times whose fields come in one order, best first. */
export function timeReadings(order: 'ymd' | 'dmy' | 'mdy'): [name: string, type: DType][] {
  return (['us', 'ns'] as const).flatMap((unit) => [
    [`${order} ${unit}`, datetime(unit)],
    [`${order} ${unit} zoned`, datetime(unit, 'UTC')],
  ]);
}

/** What is believed about a column. */
export interface Belief<R extends Reading = Reading> {
  /** Best first. The last takes anything. */
  readonly preferences: readonly R[];
  /** The readings that no value has ruled out. */
  candidates: number;
  reading: R;
  /** Whether the reading is known to take every row. */
  confirmed: boolean;
}

/** @param complete Whether `candidates` were tried on every row. */
export function believe<R extends Reading>(
  preferences: readonly R[],
  candidates: number,
  complete: boolean,
): Belief<R> {
  const reading = preferences.find(({ bit }) => (candidates & bit) !== 0) as R;
  return {
    preferences,
    candidates,
    reading,
    confirmed: complete || reading === preferences.at(-1),
  };
}

export function setOf(readings: readonly Reading[]): number {
  return readings.reduce((set, { bit }) => set | bit, 0);
}

const placeOf = (field: Expr): number => (field as Expr<'field'>).field;

export abstract class GuessedScan<B extends Belief> implements Scan {
  readonly rows: Rows = newRows({ op: 'scan', scan: this });
  fields: readonly Expr[] = [];
  revision = 0;
  abstract readonly bytes: number;
  #beliefs: readonly B[] = [];

  abstract describe(fields: readonly Expr[], pushdown: Pushdown): string;
  abstract open(
    fields: readonly Expr[],
    slot: (input: Handle) => number,
    pushdown: Pushdown,
  ): Task<Source>;
  abstract settle(fields: readonly Expr[], report: Json): void;

  readingOf(place: number): B['reading'] {
    return this.#beliefs[place].reading;
  }

  isGuess(field: Expr): boolean {
    const place = placeOf(field);
    return this.fields[place] !== field || !this.#beliefs[place].confirmed;
  }

  protected addColumns(beliefs: readonly B[]): void {
    const first = this.#beliefs.length;
    this.#beliefs = this.#beliefs.concat(beliefs);
    this.fields = this.fields.concat(beliefs.map((_, j) => this.#newField(first + j)));
  }

  #newField(field: number): Expr {
    return newExpr({ op: 'field', field }, this.#beliefs[field].reading.type, this.rows);
  }

  /** Throws `StaleGuess` if the field has been replaced, as another query may have done. */
  protected beliefAbout(field: Expr): B {
    const place = placeOf(field);
    if (this.fields[place] !== field) throw new StaleGuess();
    return this.#beliefs[place];
  }

  /**
   * Takes what a scan left of each field's candidates. Throws `StaleGuess` if a type changes.
   * @param whole For each field, whether its reading has now been tried on all rows. By default it has.
   */
  protected narrow(
    fields: readonly Expr[],
    candidates: readonly number[],
    whole?: readonly boolean[],
  ): void {
    const replaced = new Set<number>();
    const beliefs = fields.map((field) => this.beliefAbout(field));
    beliefs.forEach((belief, i) => {
      // Rows that the old reading took have not been tried with a new one.
      const next = believe(belief.preferences, belief.candidates & candidates[i], false);
      if (next.reading === belief.reading) next.confirmed ||= whole?.[i] ?? true;
      else replaced.add(placeOf(fields[i]));
      Object.assign(belief, next);
    });
    if (replaced.size === 0) return;
    this.fields = this.fields.map((field, j) => (replaced.has(j) ? this.#newField(j) : field));
    this.revision++;
    throw new StaleGuess();
  }
}
