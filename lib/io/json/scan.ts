import type { Expr } from '../../algebra/expr.js';
import type { Rows } from '../../algebra/rows.js';
import { StaleGuess } from '../../algebra/scan.js';
import { encodeColumn } from '../../columns/encode.js';
import type { Handle } from '../../engine/addon.js';
import type { FilePart } from '../../engine/files.js';
import type { JsonField, JsonReport, NewKey } from '../../engine/json.js';
import type { Json, Source } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import type { DType } from '../../types/dtype.js';
import { type Belief, believe, GuessedScan, type Reading, setOf } from '../guessed-scan.js';
import type { JsonDocument, Region } from './document.js';
import { READINGS } from './readings.js';

/** The readings for the column of a key, or for the keys of members if that is `null`. */
export type Preferences = (key: string | null) => readonly Reading[];

export interface Part {
  readonly document: JsonDocument;
  readonly region: Region;
}

/** The key of a partition, and its value in each part. */
export interface Partition {
  readonly name: string;
  readonly type: DType;
  readonly values: readonly unknown[];
}

/** The rows of some regions of one shape. There is at least one. */
export interface Table {
  /** What `explain()` calls it. */
  readonly name: string;
  readonly parts: readonly Part[];
  readonly partitions: readonly Partition[];
}

type Believed = Belief & Pick<JsonField, 'column'> & { readonly partition?: Partition };

/** The readings that every part has left to each field, and to each key that any of them met. */
function merged(reports: readonly JsonReport[]): Pick<JsonReport, 'candidates' | 'newKeys'> {
  const keys = new Map<string, NewKey>();
  for (const found of reports.flatMap(({ newKeys }) => newKeys)) {
    const candidates = found.candidates & (keys.get(found.key) ?? found).candidates;
    keys.set(found.key, { ...found, candidates });
  }
  const left = (j: number): number => reports.reduce((set, it) => set & it.candidates[j], -1);
  return { candidates: reports[0].candidates.map((_, j) => left(j)), newKeys: [...keys.values()] };
}

/**
 * A key may first appear on the last row, so even the columns are a guess. The fields are those of the
 * partitions; the members' keys, if the rows are members; and then a column for each of `keys`.
 */
export class JsonScan extends GuessedScan<Believed> {
  readonly bytes: number;
  readonly roughLength: number;
  readonly keys: string[];
  growing: Rows<'scan'> | undefined;

  readonly #table: Table;
  /** Whether there is nothing to add to one region's source. */
  readonly #isLone: boolean;
  readonly #preferences: Preferences;
  readonly #rowBytes: readonly number[];

  constructor(table: Table, preferences: Preferences) {
    super();
    const { parts, partitions } = table;
    this.#table = table;
    this.#isLone = parts.length === 1 && partitions.length === 0;
    this.#preferences = preferences;
    const { framing, shape, limit } = parts[0].region;
    this.keys = shape === 'cell' ? ['0'] : [];

    const columns = [...(framing === 'members' ? [null] : []), ...this.keys.keys()];
    const trials = columns.map((column) => ({
      column,
      reading: null,
      candidates: setOf(READINGS),
    }));
    const samples = parts.map(({ document, region }) => document.survey(region, this.keys, trials));
    const isWhole = samples.map(({ partial, rows }) => !partial || rows === limit);
    const complete = !isWhole.includes(false);
    const seen = merged(samples);
    this.addColumns([
      ...partitions.map((partition) => ({
        column: null,
        partition,
        ...believe([{ name: 'key', type: partition.type, bit: 1 }], 1, true),
      })),
      ...columns.map((column, j) => ({
        column,
        ...believe(preferences(column === null ? null : '0'), seen.candidates[j], complete),
      })),
    ]);
    this.#addKeys(seen.newKeys, complete);
    if (!complete && shape !== 'cell') this.growing = this.rows as Rows<'scan'>;

    this.#rowBytes = samples.map(({ bytes, rows }) => Math.ceil(bytes / Math.max(rows, 1)) || 1);
    const lengths = parts.map(({ document, region: { start, end = document.content.size } }, p) =>
      isWhole[p] ? samples[p].rows : Math.min((end - start) / this.#rowBytes[p], limit ?? Infinity),
    );
    this.roughLength = lengths.reduce((sum, length) => sum + length);
    this.bytes = lengths.reduce(
      (sum, length, p) => sum + length * Math.max(8 * this.fields.length, this.#rowBytes[p] / 2),
      0,
    );
  }

  get tentative(): boolean {
    return this.growing !== undefined;
  }

  #addKeys(found: readonly NewKey[], complete: boolean): void {
    this.addColumns(
      found.map(({ key, candidates }) => ({
        column: this.keys.push(key) - 1,
        ...believe(this.#preferences(key), candidates, complete),
      })),
    );
  }

  #parsed(fields: readonly Expr[]): Expr[] {
    return fields.filter((field) => !this.beliefAbout(field).partition);
  }

  describe(fields: readonly Expr[]): string {
    const { name, parts } = this.#table;
    const files = this.#isLone ? '' : ` in ${parts.length} files`;
    return `json ${name}, parsing ${fields.length} of ${this.fields.length} columns${files}`;
  }

  *open(fields: readonly Expr[], slot: (input: Handle) => number): Task<Source> {
    const beliefs = fields.map((field) => this.beliefAbout(field));
    const wanted = this.#parsed(fields).map((field) => {
      const { column, reading, candidates } = this.beliefAbout(field);
      return { column, reading: reading.name, candidates };
    });
    const common = { keys: [...this.keys], fields: wanted };
    let next = 0;
    const places = beliefs.map(({ partition }) => (partition ? null : next++));
    const parts: FilePart[] = [];
    for (const [file, { document, region }] of this.#table.parts.entries()) {
      const whole = yield* document.open(
        region,
        { ...common, rowBytes: this.#rowBytes[file] },
        slot,
      );
      if (this.#isLone) return whole;
      const { keys: _, fields: __, ...source } = whole;
      parts.push({ source, file, places, skipped: 0 });
    }
    const described = fields.map(({ type }, k) => {
      const { partition } = beliefs[k];
      return { type: type.storage, input: partition && slot(encodeColumn(partition.values, type)) };
    });
    return { kind: 'files', fields: described, common, parts, counts: true };
  }

  settle(fields: readonly Expr[], report: Json): void {
    const { candidates, newKeys } = merged([report].flat() as JsonReport[]);
    for (const { document } of this.#table.parts) document.verify();
    // Another query may have found them first.
    if (this.growing && newKeys.length > 0) {
      this.#addKeys(newKeys, true);
      this.revision++;
    }
    this.growing = undefined;
    this.narrow(this.#parsed(fields), candidates);
    if (newKeys.length > 0) throw new StaleGuess();
  }
}
