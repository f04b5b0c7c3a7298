import { isAscii } from 'node:buffer';
import type { Expr } from '../../algebra/expr.js';
import { StaleGuess } from '../../algebra/scan.js';
import type { Column, Handle } from '../../engine/addon.js';
import type { CsvBytes, CsvReport } from '../../engine/csv.js';
import type { Json, Source } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { type Content, contentInMemory } from '../content.js';
import { decoded, encodingOf } from '../encoding.js';
import { type Belief, believe, GuessedScan } from '../guessed-scan.js';
import { importBytes, SAMPLE_BYTES } from '../text-content.js';
import { type Aim, type Conventions, preferences, provenMark, type Reading } from './readings.js';
import { sourceFor, survey, type Table, type Wanted } from './table.js';

export class CsvScan extends GuessedScan<Belief<Reading> & Wanted> {
  readonly bytes: number;
  readonly conventions: Conventions;

  readonly #table: Table;
  readonly #rowBytes: number;
  /** The content, if native code cannot read it from a file. */
  #unpacked: Column | undefined;
  /** Whether the file may yet prove not to be UTF-8; and where it has. */
  #undecided: boolean;
  #foreignAt: number | undefined;
  #readThrough = false;
  #warned = false;

  constructor(
    table: Table,
    columns: readonly (Wanted & { aim: Aim })[],
    given: Omit<Conventions, 'likely'>,
  ) {
    super();
    const { sample, layout, limit, content } = table;
    const { rows, candidates } = survey(table, columns);
    const complete = sample.whole || rows === limit;
    this.conventions = { ...given, likely: provenMark(candidates) };
    const orders = new Map<Aim, Reading[]>();
    const beliefs = columns.map(({ aim, ...wanted }, j) => {
      const order = orders.get(aim) ?? preferences(aim, this.conventions);
      orders.set(aim, order);
      return { ...wanted, ...believe(order, candidates[j], complete) };
    });
    this.addColumns(beliefs);

    this.#table = table;
    this.#undecided = table.undecided;
    this.#readThrough = sample.whole;
    this.#rowBytes = Math.ceil((sample.bytes.length - layout.start + 1) / Math.max(rows, 1));
    const length = complete ? rows : Math.min(content.size / this.#rowBytes, limit ?? Infinity);
    this.bytes = length * columns.length * Math.max(8, this.#rowBytes / table.width);
  }

  get tentative(): boolean {
    return this.#undecided && !this.#readThrough;
  }

  describe(fields: readonly Expr[]): string {
    const { content, width } = this.#table;
    return `csv ${content.name}, parsing ${fields.length} of ${width} columns`;
  }

  *open(fields: readonly Expr[], slot: (input: Handle) => number): Task<Source> {
    const bytes = yield* this.#locate(slot);
    const requests = fields.map((field) => this.beliefAbout(field));
    const source = sourceFor(this.#table, bytes, requests, this.#rowBytes);
    const reportSkipped = this.#table.onBadLines === 'warn' && !this.#warned;
    return { ...source, reportForeign: this.#undecided, reportSkipped };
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
    const { foreign, candidates, skipped, firstSkipped } = report as CsvReport;
    if (!this.#unpacked) this.#table.content.verify();
    if (foreign !== null) {
      this.#foreignAt = foreign;
      throw new StaleGuess();
    }
    this.#readThrough = true;
    if (firstSkipped > 0 && !this.#warned) {
      this.#warned = true;
      const lines = skipped === 1 ? 'line' : `${skipped} lines, from line`;
      const warning = `${this.#table.content.name}: skipped ${lines} ${firstSkipped}, for too many fields`;
      process.emitWarning(warning, 'ParserWarning');
    }
    this.narrow(fields, candidates);
  }
}
