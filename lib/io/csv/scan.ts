// One CSV, or several one after another, as a source of rows. Types are judged on all of them.
import { isDeepStrictEqual } from 'node:util';
import { type Field, mayPass, summaryOfConstant } from '../../algebra/conditions.js';
import type { Expr } from '../../algebra/expr.js';
import { type Pushdown, StaleGuess } from '../../algebra/scan.js';
import { encodeColumn } from '../../columns/encode.js';
import type { Handle } from '../../engine/addon.js';
import type { CsvReport, CsvSource } from '../../engine/csv.js';
import type { FilePart } from '../../engine/files.js';
import type { Json, Source } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { ParserError } from '../../errors.js';
import type { DType } from '../../types/dtype.js';
import { type Belief, believe, GuessedScan, setOf } from '../guessed-scan.js';
import type { CsvFile } from './file.js';
import {
  type Aim,
  type Conventions,
  preferences,
  provenMark,
  READINGS,
  type Reading,
} from './readings.js';
import type { Wanted } from './table.js';

export interface ScanColumn extends Wanted {
  readonly aim: Aim;
  /** Whether its dtype was given, and no value of another file can change it. Text's `NA` can. */
  readonly typed: boolean;
  /** For the key of a partition, which no file has as a column: its value in each. */
  readonly key?: { readonly type: DType; readonly values: readonly unknown[] };
}

interface Believed extends Belief<Reading>, ScanColumn {
  /** The files all of whose rows the reading is known to take, besides those that were sampled whole. */
  readonly checked: Map<CsvFile, Reading>;
}

/** What one stage parses of one file. */
interface Visit {
  readonly file: number;
  readonly columns: readonly Believed[];
}

/** What a source has that another lacks, or has otherwise. */
function beyond(source: CsvSource, common: Readonly<Record<string, unknown>>): object {
  const names = Object.keys({ ...common, ...source }) as (keyof CsvSource)[];
  const own = names.filter((name) => !isDeepStrictEqual(source[name], common[name]));
  return Object.fromEntries(own.map((name) => [name, source[name] ?? null]));
}

/** For each column, the readings that take every value of the samples. */
function surveyed(files: readonly CsvFile[], columns: readonly ScanColumn[]): number[] {
  const requests = columns.map((column) => ({
    ...column,
    reading: undefined,
    candidates: setOf(READINGS),
  }));
  for (const file of files) {
    const own = requests.filter((request) => file.has(request));
    try {
      for (const [k, candidates] of file.survey(own).entries()) own[k].candidates = candidates;
    } catch (error) {
      // Among partitions it is an error only for the queries that need the file, which meet it again.
      if (!(error instanceof ParserError && columns.some(({ key }) => key))) throw error;
      Object.assign(file, { complete: true, length: 0 });
    }
  }
  return requests.map(({ candidates }) => candidates);
}

export class CsvScan extends GuessedScan<Believed> {
  readonly bytes: number = 0;
  readonly roughLength: number = 0;
  readonly conventions: Conventions;

  readonly #name: string;
  readonly #files: readonly CsvFile[];
  /** Whether there is nothing to add to one file's source. */
  readonly #isLone: boolean;
  /** By a stage's list of fields. */
  readonly #running = new WeakMap<readonly Expr[], Visit[]>();

  constructor(
    name: string,
    files: readonly CsvFile[],
    columns: readonly ScanColumn[],
    given: Omit<Conventions, 'likely'>,
  ) {
    super();
    this.#name = name;
    this.#files = files;
    this.#isLone = files.length === 1 && !columns.some(({ key }) => key);
    const candidates = surveyed(files, columns);
    const complete = files.every((file) => file.complete);
    this.conventions = { ...given, likely: provenMark(candidates) };
    const orders = new Map<Aim, Reading[]>();
    const beliefs = columns.map((column, j): Believed => {
      const { aim, key } = column;
      if (!orders.has(aim)) orders.set(aim, preferences(aim, this.conventions));
      const order = key ? [{ name: 'key', type: key.type, bit: 1, words: [] }] : orders.get(aim);
      return {
        ...column,
        ...believe(order as Reading[], candidates[j], complete),
        checked: new Map(),
      };
    });
    this.addColumns(beliefs);
    for (const { length, rowBytes, table } of files) {
      const rows = length ?? Math.min(table.content.size / rowBytes, table.limit ?? Infinity);
      this.roughLength += rows;
      this.bytes += rows * columns.length * Math.max(8, rowBytes / table.width);
    }
  }

  get tentative(): boolean {
    return this.#files.some((file) => file.tentative);
  }

  /**
   * A file that the conditions rule out is still read if its rows could change a column's type, or
   * must be counted for the labels of later ones; but only that much of it is parsed.
   */
  #visits(fields: readonly Expr[], { conditions, numbered }: Pushdown): Visit[] {
    const beliefs = fields.map((field) => this.beliefAbout(field));
    return this.#files.flatMap((file, p) => {
      const columns = beliefs.filter((belief) => file.has(belief));
      const summaryOf = (field: Field) => {
        const { key } = this.beliefAbout(field);
        return key && summaryOfConstant(key.values[p], key.type);
      };
      if (this.#isLone || mayPass(conditions, summaryOf)) return { file: p, columns };
      const unsure = columns.filter((belief) => !belief.typed && !isSure(belief, file));
      const isNeeded = unsure.length > 0 || (numbered && file.length === undefined);
      return isNeeded ? { file: p, columns: unsure } : [];
    });
  }

  describe(fields: readonly Expr[], pushdown: Pushdown): string {
    const files = this.#files;
    if (this.#isLone)
      return `csv ${this.#name}, parsing ${fields.length} of ${files[0].table.width} columns`;
    return (
      `csv ${this.#name}, parsing ${fields.length} of ${this.fields.length} columns ` +
      `in ${this.#visits(fields, pushdown).length} of ${files.length} files`
    );
  }

  *open(
    fields: readonly Expr[],
    slot: (input: Handle) => number,
    pushdown: Pushdown,
  ): Task<Source> {
    const files = this.#files;
    const visits = this.#visits(fields, pushdown);
    this.#running.set(fields, visits);
    // Another query may replace a reading while a file is being unpacked.
    const requestsOf = (columns: readonly Believed[]) => columns.map((belief) => ({ ...belief }));
    const requests = visits.map(({ columns }) => requestsOf(columns));
    if (this.#isLone) return yield* files[0].open(requests[0], slot);

    const beliefs = fields.map((field) => this.beliefAbout(field));
    const parts: FilePart[] = [];
    let common: CsvSource | undefined;
    for (const [v, { file, columns }] of visits.entries()) {
      const source = yield* files[file].open(requests[v], slot);
      common ??= source;
      const places = new Map(columns.map((belief, k) => [belief, k]));
      const between = files.slice((visits[v - 1]?.file ?? -1) + 1, file);
      parts.push({
        source: beyond(source, common),
        file,
        places: beliefs.map((belief) => places.get(belief) ?? null),
        skipped: between.reduce((sum, { length = 0 }) => sum + length, 0),
      });
    }
    const described = fields.map(({ type }, k) => {
      const { key } = beliefs[k];
      return { type: type.storage, input: key && slot(encodeColumn(key.values, type)) };
    });
    return { kind: 'files', fields: described, common: common ?? {}, parts, counts: true };
  }

  settle(fields: readonly Expr[], report: Json): void {
    const visits = this.#running.get(fields) as Visit[];
    const reports = (this.#isLone ? [report] : report) as CsvReport[];
    const decoded = visits.map(({ file }, v) => this.#files[file].settle(reports[v]));
    if (decoded.includes(false)) throw new StaleGuess();

    const beliefs = fields.map((field) => this.beliefAbout(field));
    const left = new Map(beliefs.map((belief) => [belief, belief.candidates]));
    visits.forEach(({ file, columns }, v) => {
      columns.forEach((belief, k) => {
        left.set(belief, (left.get(belief) as number) & reports[v].candidates[k]);
        belief.checked.set(this.#files[file], belief.reading);
      });
    });
    const isWhole = beliefs.map((belief) => this.#files.every((file) => isSure(belief, file)));
    this.narrow(fields, [...left.values()], isWhole);
  }
}

/** Whether a column's reading is known to take all of a file's rows. */
function isSure(belief: Believed, file: CsvFile): boolean {
  return (
    belief.confirmed ||
    file.complete ||
    !file.has(belief) ||
    belief.checked.get(file) === belief.reading
  );
}
