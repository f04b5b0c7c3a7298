import type { Expr } from '../../algebra/expr.js';
import type { Rows } from '../../algebra/rows.js';
import { StaleGuess } from '../../algebra/scan.js';
import type { Handle } from '../../engine/addon.js';
import type { JsonField, JsonReport, NewKey } from '../../engine/json.js';
import type { Json, Source } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { type Belief, believe, GuessedScan, type Reading, setOf } from '../guessed-scan.js';
import type { JsonDocument, Region } from './document.js';
import { READINGS } from './readings.js';

/** The readings for the column of a key, or for the keys of members if that is `null`. */
export type Preferences = (key: string | null) => readonly Reading[];

/**
 * The rows of a region. A key may first appear on the last of them, so even the columns are a guess.
 * The fields are the members' keys, if the rows are members, and then a column for each of `keys`.
 */
export class JsonScan extends GuessedScan<Belief & Pick<JsonField, 'column'>> {
  readonly bytes: number;
  readonly roughLength: number;
  readonly keys: string[];
  growing: Rows<'scan'> | undefined;

  readonly #document: JsonDocument;
  readonly #region: Region;
  readonly #preferences: Preferences;
  readonly #rowBytes: number;

  constructor(document: JsonDocument, region: Region, preferences: Preferences) {
    super();
    this.#document = document;
    this.#region = region;
    this.#preferences = preferences;
    const { framing, shape, start, end = document.content.size, limit } = region;
    this.keys = shape === 'cell' ? ['0'] : [];

    const columns = [...(framing === 'members' ? [null] : []), ...this.keys.keys()];
    const trials = columns.map((column) => ({
      column,
      reading: null,
      candidates: setOf(READINGS),
    }));
    const seen = document.survey(region, this.keys, trials);
    const complete = !seen.partial || seen.rows === limit;
    this.addColumns(
      columns.map((column, j) => ({
        column,
        ...believe(preferences(column === null ? null : '0'), seen.candidates[j], complete),
      })),
    );
    this.#addKeys(seen.newKeys, complete);
    if (!complete && shape !== 'cell') this.growing = this.rows as Rows<'scan'>;

    this.#rowBytes = Math.ceil(seen.bytes / Math.max(seen.rows, 1)) || 1;
    this.roughLength = complete
      ? seen.rows
      : Math.min((end - start) / this.#rowBytes, limit ?? Infinity);
    this.bytes = this.roughLength * Math.max(8 * this.fields.length, this.#rowBytes / 2);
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

  describe(fields: readonly Expr[]): string {
    const { name } = this.#document.content;
    return `json ${name}, parsing ${fields.length} of ${this.fields.length} columns`;
  }

  open(fields: readonly Expr[], slot: (input: Handle) => number): Task<Source> {
    const wanted = fields.map((field) => {
      const { column, reading, candidates } = this.beliefAbout(field);
      return { column, reading: reading.name, candidates };
    });
    const request = { keys: [...this.keys], fields: wanted, rowBytes: this.#rowBytes };
    return this.#document.open(this.#region, request, slot);
  }

  settle(fields: readonly Expr[], report: Json): void {
    const { candidates, newKeys } = report as JsonReport;
    this.#document.verify();
    // Another query may have found them first.
    if (this.growing && newKeys.length > 0) {
      this.#addKeys(newKeys, true);
      this.revision++;
    }
    this.growing = undefined;
    this.narrow(fields, candidates);
    if (newKeys.length > 0) throw new StaleGuess();
  }
}
