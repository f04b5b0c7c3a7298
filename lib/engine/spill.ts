// The source and the sinks that partitioned plans are made of. See native/spill.
import type { Direction, Sink } from './stage.js';

/** Like a `memory` source, for columns that may be spilled. */
export type SpilledSource = {
  kind: 'spilled';
  columns: number[];
  first: number;
  rows: number;
  morselRows: number;
};

/** How rows are sent to `count` partitions, by their first outputs. */
export type Routing = {
  count: number;
} /** Every task of one shuffle has the same `seed`, whichever process runs it. */ & (
  | { kind: 'hash'; keys: number; level: number; seed: number }
  /** By ranges of `size` positions. Each is made relative to its range; a missing one goes first. */
  | { kind: 'position'; size: number }
  /**
   * By ranges of an order, which are cut at rows of a sample. Rows that equal such a row have a
   * partition of their own, so there are `2 * count - 1`.
   */
  | { kind: 'order'; keys: ({ sample: number } & Direction)[] }
);

/** Some rows of longer columns, whose other rows are a halo; and what lies beyond that. */
export type WindowPart = {
  first: number;
  rows: number;
  before: number;
  after: number;
  /** For `search`: an input with the first and the last of all the keys, which show if they fall. */
  ends: number | undefined;
  /** The bytes of the states of all earlier parts, in order. */
  states: readonly number[];
  /** Only this part's own state is wanted. */
  foldsOnly: boolean;
};

export type BlocksReport = {
  /** What a block needs besides its own rows. */
  needs: 'nothing' | 'state' | 'neighbours' | 'everything';
  /** If so, the result is void. */
  lacksHalo: boolean;
  state: number[];
};

/** Each gives spilled columns, but for `fold`. With no `folder`, their pieces stay in memory. */
export type SpillSink =
  /** The outputs. */
  | { kind: 'spill'; folder?: string }
  /**
   * The outputs and, if `numbered`, each row's number: partition by partition, and in their order
   * within each. It reports the rows in each partition, and holds `waveBytes` at a time.
   */
  | { kind: 'scatter'; folder?: string; by: Routing; numbered: boolean; waveBytes: number }
  /** Each column is some ranges of inputs, one after another. No cell is read or written. */
  | { kind: 'splice'; columns: { input: number; first: number; rows: number }[][] }
  /** The one output's cells, `width` to a row. */
  | { kind: 'fold'; width: number }
  /** A window that has no partitions, over some inputs, `blockRows` at a time. */
  | {
      kind: 'blocks';
      folder?: string;
      window: Sink;
      columns: number[];
      blockRows: number;
      part?: WindowPart;
    };
