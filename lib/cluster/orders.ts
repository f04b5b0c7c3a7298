// What a driver and its workers say to each other, and what they need of a scheduler.
//
// Cells lie in *blocks*, which are the scheduler's objects. A block is a list of *parts*, each an
// Arrow IPC stream of some rows of one column. A process is lent only the parts that it reads.
import type { Routing } from '../engine/spill.js';
import type { Json, Stage, Storage } from '../engine/stage.js';
import type { Task } from '../engine/task.js';
import type { Table, Workspace } from '../planner/partitioned/workspace.js';

export interface Layout {
  readonly storage: Storage;
  readonly width: number;
}

/** `rows` rows of some consecutive parts of a block, after the first `skip`. */
export interface Reading {
  /** In an order, its place among the blocks that the order reads. */
  readonly block: number;
  readonly part: number;
  readonly partRows: number;
  readonly skip: number;
  readonly rows: number;
  /** Added to each cell: a task numbers its rows before it is known how many precede them. */
  readonly shift: number;
}

/** A file in memory, in which some parts follow one another. */
export interface Shelf {
  readonly path: string;
  readonly sizes: readonly number[];
}

export type PartName = readonly [block: number, part: number];

/** Lays some parts on a shelf, for as long as `read` takes. */
export type Lend = (parts: readonly PartName[], read: (shelf: Shelf) => Task<Table>) => Task<Table>;

export interface ColumnSpec extends Layout {
  readonly readings: readonly Reading[];
}

export interface InputSpec {
  /** One column, unless they are the keys of a table to build. */
  readonly columns: readonly ColumnSpec[];
  readonly indexed?: boolean;
  /** Names one that many tasks are sent whole, so that a worker can keep it from one to the next. */
  readonly key?: number;
}

/** A file as the driver saw it. */
export interface Stamp {
  readonly path: string;
  readonly size: number;
  readonly mtimeMs: number;
}

/** Numbers name the order's inputs. */
export type Work =
  /** It makes one block, or one for each partition of a `scatter`. `bytes` is roughly what it reads. */
  | { kind: 'stage'; stage: Stage; bytes: number; files: readonly Stamp[] }
  /** The same for a stage that keeps a few rows, of which it only reports how many are distinct. */
  | { kind: 'sample'; stage: Stage; bytes: number; files: readonly Stamp[] }
  /** It makes one block, or one for each partition of its result. */
  | {
      kind: 'job';
      name: string;
      params: unknown;
      tables: number[][];
      whole: number[];
      cut?: Routing;
    }
  /** Runs a udf's step, whose columns are the inputs. It reports the outcome, but for its columns. */
  | { kind: 'udf'; step: string }
  /** Writes the one input's bytes into a file that exists. Doing so again changes nothing. */
  | { kind: 'write'; path: string; name: string; offset: number };

export interface Order {
  readonly work: Work;
  /** A slot that the work does not use is null. */
  readonly inputs: readonly (InputSpec | null)[];
  readonly chunkRows: number;
  readonly constantHash: boolean;
}

/** One column of a block. Its parts are consecutive, and all but the last have `partRows`. */
export interface Extent extends Layout {
  readonly part: number;
  readonly partRows: number;
  readonly rows: number;
  readonly bytes: number;
  /** Whether any cell is. */
  readonly missing: boolean;
}

export interface Report {
  readonly rows: number;
  readonly sinkReport: Json;
  readonly sourceReport: Json;
  readonly tally: Workspace['tally'];
  /** The columns of each block that was made. */
  readonly blocks: readonly (readonly Extent[])[];
}

/** An order, with the names of the blocks that it reads and of those that it makes. */
export interface Submission {
  readonly order: Order;
  readonly reads: readonly number[];
  readonly makes: readonly number[];
}

export interface Size {
  readonly cores: number;
  readonly machines: number;
}

/** It places tasks, moves and spills blocks, and makes lost ones again. */
export interface Scheduler {
  size(): Task<Size>;
  /** @param sizes Those of the parts that the bytes make up. */
  put(block: number, sizes: readonly number[], bytes: readonly Buffer[]): Task<void>;
  readonly lend: Lend;
  /** It fails as the first task that fails does, and then leaves none of their blocks. */
  run(tasks: readonly Submission[]): Task<Report[]>;
  free(blocks: readonly number[]): void;
}
