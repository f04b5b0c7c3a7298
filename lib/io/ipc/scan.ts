import { type Expr, newExpr } from '../../algebra/expr.js';
import { newRows, type Rows } from '../../algebra/rows.js';
import type { Pushdown, Scan } from '../../algebra/scan.js';
import type { Handle } from '../../engine/addon.js';
import type { Source } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import type { Input } from '../input.js';
import type { Column } from './layouts.js';
import type { Block } from './messages.js';

/** Some batches of one schema. Its types are declared, so nothing is a guess. */
export class IpcScan implements Scan {
  readonly rows: Rows;
  readonly fields: readonly Expr[];
  readonly bytes: number;
  readonly revision = 0;
  readonly seeks = true;

  readonly #input: Input;
  readonly #blocks: readonly Block[];
  readonly #columns: readonly Column[];
  /** The first row of each block, and then the number of all. */
  readonly #starts = [0];

  constructor(input: Input, blocks: readonly Block[], columns: readonly Column[]) {
    this.#input = input;
    this.#blocks = blocks.filter(({ rows }) => rows > 0);
    this.#columns = columns;
    this.#blocks.forEach(({ rows }, b) => void this.#starts.push(this.#starts[b] + rows));
    const length = this.#starts[this.#blocks.length];
    this.bytes = Math.max(input.content.size, 8 * length * columns.length);
    this.rows = newRows({ op: 'scan', scan: this }, length);
    this.fields = columns.map(({ type }, field) =>
      newExpr({ op: 'field', field }, type, this.rows),
    );
  }

  isGuess(): boolean {
    return false;
  }

  describe(fields: readonly Expr[]): string {
    return `arrow ${this.#input.content.name}, reading ${fields.length} of ${this.fields.length} columns`;
  }

  *open(
    fields: readonly Expr[],
    slot: (input: Handle) => number,
    { range }: Pushdown,
  ): Task<Source> {
    const { start, count } = range ?? { start: 0, count: this.rows.length as number };
    const first = this.#starts.findLastIndex((row) => row <= start);
    const end = count === 0 ? first : this.#starts.findIndex((row) => row >= start + count);
    return {
      ...(yield* this.#input.locate(slot)),
      kind: 'ipc',
      name: this.#input.content.name,
      blocks: this.#blocks.slice(first, end).flatMap(({ numbers }) => numbers),
      skipped: start - this.#starts[first],
      firstRow: start,
      rows: count,
      fields: fields.flatMap((field) => this.#columns[(field as Expr<'field'>).field].specs),
    };
  }

  settle(): void {
    this.#input.content.verify();
  }
}
