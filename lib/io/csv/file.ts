// One of a scan's files: where its bytes are, and what has been learnt from reading it.
import { isAscii } from 'node:buffer';
import type { Handle } from '../../engine/addon.js';
import type { CsvBytes, CsvReport, CsvSource } from '../../engine/csv.js';
import type { Task } from '../../engine/task.js';
import { type Content, contentInMemory } from '../content.js';
import { decoded, encodingOf } from '../encoding.js';
import { Input } from '../input.js';
import { SAMPLE_BYTES } from '../text-content.js';
import { type Request, sourceFor, survey, type Table, type Wanted } from './table.js';

export class CsvFile {
  readonly table: Table;
  /** Its rows, once they have been counted. */
  length: number | undefined;
  /** Roughly. */
  rowBytes = 1;
  /** Whether the sample had all the rows. */
  complete = false;

  readonly #places: readonly (number | undefined)[];
  #input: Input;
  /** Whether the file may yet prove not to be UTF-8; and where it has. */
  #undecided: boolean;
  #foreignAt: number | undefined;
  #warned = false;

  /** @param places For each column of all the files, its place in this one. */
  constructor(table: Table, places: readonly (number | undefined)[]) {
    this.table = table;
    this.#places = places;
    this.#input = new Input(table.content);
    this.#undecided = table.undecided;
  }

  /** Whether a read may have to start again, in another encoding. */
  get tentative(): boolean {
    return this.#undecided && this.length === undefined;
  }

  has({ column }: Wanted): boolean {
    return this.#places[column] !== undefined;
  }

  #own<T extends Wanted>(columns: readonly T[]): T[] {
    return columns.map((wanted) => ({ ...wanted, column: this.#places[wanted.column] as number }));
  }

  /** For some of its columns, which of their candidates take every value of the sample. */
  survey(requests: readonly Request[]): number[] {
    const { content, sampleBytes, layout, limit } = this.table;
    const sample = content.head(sampleBytes);
    const { rows, candidates } = survey(this.table, sample, this.#own(requests));
    this.rowBytes = Math.ceil((sample.bytes.length - layout.start + 1) / Math.max(rows, 1));
    this.complete = sample.whole || rows === limit;
    if (this.complete) this.length = rows;
    return candidates;
  }

  *open(requests: readonly Request[], slot: (input: Handle) => number): Task<CsvSource> {
    const bytes = yield* this.#locate(slot);
    const source = sourceFor(this.table, bytes, this.#own(requests), this.rowBytes);
    const reportSkipped = this.table.onBadLines === 'warn' && !this.#warned;
    return { ...source, reportForeign: this.#undecided, reportSkipped };
  }

  *#locate(slot: (input: Handle) => number): Task<CsvBytes> {
    if (this.#undecided && this.#foreignAt !== undefined) {
      const input = new Input(yield* this.#redecoded(this.#foreignAt));
      [this.#input, this.#undecided] = [input, false];
    }
    return yield* this.#input.locate(slot);
  }

  /** The content of a file whose first byte beyond ASCII comes late. One that has UTF-8 before is broken. */
  *#redecoded(offset: number): Task<Content> {
    const { content } = this.table;
    const bytes = yield* content.read();
    const whole = contentInMemory(content.name, bytes);
    if (!isAscii(bytes.subarray(0, offset))) return whole;
    const around = bytes.subarray(Math.max(0, offset - 1024), offset + SAMPLE_BYTES);
    return decoded(whole, encodingOf(around, content.name));
  }

  /** Takes its source's report. False if the file must be read again, in another encoding. */
  settle({ rows, foreign, skipped, firstSkipped }: CsvReport): boolean {
    this.#input.verify();
    if (foreign !== null) {
      this.#foreignAt = foreign;
      return false;
    }
    this.length = rows;
    if (firstSkipped > 0 && !this.#warned) {
      this.#warned = true;
      const lines = skipped === 1 ? 'line' : `${skipped} lines, from line`;
      const warning = `${this.table.content.name}: skipped ${lines} ${firstSkipped}, for too many fields`;
      process.emitWarning(warning, 'ParserWarning');
    }
    return true;
  }
}
