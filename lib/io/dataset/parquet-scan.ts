// Many Parquet files as one source of rows. A file that a query rules out is never touched by it.
import { type Field, mayPass, type Summary } from '../../algebra/conditions.js';
import { type Expr, newExpr } from '../../algebra/expr.js';
import { newRows, type Rows } from '../../algebra/rows.js';
import type { Pushdown, Scan } from '../../algebra/scan.js';
import type { Handle } from '../../engine/addon.js';
import { inSlices } from '../../engine/in-slices.js';
import type { Source } from '../../engine/stage.js';
import { perform, type Task } from '../../engine/task.js';
import type { DType } from '../../types/dtype.js';
import { ParquetScan, type Part } from '../parquet/scan.js';

/** What is known of a file without opening it. */
export interface Listed {
  /** Unknown only if it cannot be opened. */
  readonly length: number | undefined;
  readonly bytes: number;
  summaryOf(field: Field): Summary | undefined;
  open(): Part;
}

function* opening(wanted: readonly [Listed, number][]): Generator<number, Part[], undefined> {
  const parts: Part[] = [];
  for (const [file, firstRow] of wanted)
    yield parts.push({ ...file.open(), firstRow }) / wanted.length;
  return parts;
}

export class ParquetSetScan implements Scan {
  readonly rows: Rows;
  readonly fields: readonly Expr[];
  readonly bytes: number;
  readonly roughLength: number;
  readonly revision = 0;
  readonly seeks: boolean;

  readonly #name: string;
  readonly #files: readonly Listed[];
  /** The scan of just those files that a stage reads, by that stage's list of fields. */
  readonly #running = new WeakMap<readonly Expr[], ParquetScan>();

  /** @param name What `explain()` calls the files. */
  constructor(name: string, files: readonly Listed[], types: readonly DType[]) {
    this.#name = name;
    this.#files = files;
    this.bytes = files.reduce((sum, { bytes }) => sum + bytes, 0);
    const length = files.reduce((sum, file) => sum + (file.length ?? Number.NaN), 0);
    this.roughLength = this.bytes / (8 * Math.max(types.length, 1));
    this.seeks = !Number.isNaN(length);
    this.rows = newRows({ op: 'scan', scan: this }, this.seeks ? length : undefined);
    this.fields = types.map((type, field) => newExpr({ op: 'field', field }, type, this.rows));
  }

  isGuess(): boolean {
    return false;
  }

  /** The files that may have rows which are wanted, with the numbers of their first rows. */
  #wanted({ conditions, range }: Pushdown): [Listed, number][] {
    let end = 0;
    return this.#files.flatMap((file): [Listed, number][] => {
      const first = end;
      end += file.length ?? 0;
      const inRange = !range || (first < range.start + range.count && end > range.start);
      return inRange && mayPass(conditions, file.summaryOf) ? [[file, first]] : [];
    });
  }

  describe(fields: readonly Expr[], pushdown: Pushdown): string {
    return (
      `${this.#name}, reading ${fields.length} of ${this.fields.length} columns ` +
      `in ${this.#wanted(pushdown).length} of ${this.#files.length} files`
    );
  }

  *open(
    fields: readonly Expr[],
    slot: (input: Handle) => number,
    pushdown: Pushdown,
  ): Task<Source> {
    const parts = yield* perform(inSlices(() => opening(this.#wanted(pushdown))));
    const types = this.fields.map(({ type }) => type);
    const scan = new ParquetScan(this.#name, parts, types);
    this.#running.set(fields, scan);
    return yield* scan.open(fields, slot, pushdown);
  }

  settle(fields: readonly Expr[]): void {
    this.#running.get(fields)?.settle();
    this.#running.delete(fields);
  }
}
