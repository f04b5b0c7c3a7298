import type { Handle } from '../engine/addon.js';
import type { Json, Source } from '../engine/stage.js';
import type { Task } from '../engine/task.js';
import type { Condition } from './conditions.js';
import type { Expr } from './expr.js';
import type { Rows } from './rows.js';

export interface RowRange {
  readonly start: number;
  readonly count: number;
}

/** Which of a scan's rows one stage needs. A row keeps its number, whichever others are left out. */
export interface Pushdown {
  /** Rows that fail these may be left out, or not: see `mayPass`. The stage still filters. */
  readonly conditions: readonly Condition[];
  /** Exactly these rows, which are in range. Only a scan that `seeks` is given one. */
  readonly range?: RowRange;
  /** Whether the stage uses the rows' numbers. If not, rows that are left out need not be counted. */
  readonly numbered?: boolean;
}

/**
 * A file, as a source of rows. Its types may be guesses from a sample, so that the first query can
 * run fused with the parse. A guess that fails is replaced, and the query is planned again.
 */
export interface Scan {
  /** One `field` expression for each column, of the type that is believed now. */
  readonly fields: readonly Expr[];
  /** Counts the times that guesses were replaced. */
  readonly revision: number;
  /** Roughly the memory that all of its columns would take. */
  readonly bytes: number;
  /** An estimate of its rows, if their number is not known from the start. */
  readonly roughLength?: number;
  /**
   * Whether it knows its length, and reads some rows or columns at no cost for the others. Such a
   * file is never read whole just to be kept.
   */
  readonly seeks?: boolean;

  /** Whether a read may yet have to start again, even of fields whose types are sure. */
  readonly tentative?: boolean;

  /** Its rows, for as long as those that have not been read may add to `fields`. */
  readonly growing?: Rows<'scan'>;

  /** Whether the type of this field has yet to be checked on every row. */
  isGuess(field: Expr): boolean;

  /** For `explain()`: the file, and what is read of it. */
  describe(fields: readonly Expr[], pushdown: Pushdown): string;

  /** A source whose columns are `fields`. `slot` adds an input to the stage. */
  open(fields: readonly Expr[], slot: (input: Handle) => number, pushdown: Pushdown): Task<Source>;

  /** Takes the source's report on `fields`. Throws `StaleGuess` if their types did not hold. */
  settle(fields: readonly Expr[], report: Json): void;
}

/** Tells the driver to plan again from the verbs. It never reaches a user. */
export class StaleGuess extends Error {}
