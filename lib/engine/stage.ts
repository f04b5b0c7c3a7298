// A stage is a source, a program that each morsel goes through, and a sink. It is plain data that
// survives JSON; the results of earlier stages are named by their slot in a list of inputs.
import type { CsvSink, CsvSource, RewrittenSource } from './csv.js';
import type { FilesSource, GunzipSink } from './files.js';
import type { GraphSink } from './graph.js';
import type { IpcSink, IpcSource, PartsSink, PartsSource } from './ipc.js';
import type { JsonSink, JsonSource } from './json.js';
import type { LearningSink } from './learning.js';
import type { ParquetSink } from './parquet-sink.js';
import type { ParquetSource } from './parquet-source.js';
import type { ShapesSink } from './shapes.js';
import type { SpilledSource, SpillSink } from './spill.js';

/** How cells are stored. See native/core/array.h. */
export type Storage =
  'bool' | `${'int' | 'uint'}${8 | 16 | 32 | 64}` | 'float32' | 'float64' | 'str';

export type Json = null | boolean | number | string | readonly Json[] | Params;
export type Params = { readonly [name: string]: Json | undefined };

export interface Stage {
  readonly source: Source;
  /** Instruction `i` writes register `i`, and its `args` are earlier registers. */
  readonly program: readonly Instruction[];
  /** What the sink is given. */
  readonly outputs: readonly { readonly register: number; readonly width: number }[];
  /** The last `select`, if the program filters. */
  readonly selection?: number;
  readonly sink: Sink;
  /** The stage fails with `OverBudget` rather than bring the process's buffers above these bytes. */
  readonly ceiling?: number;
}

/**
 * Work for a GPU: see native/device. It gives up rather than hold more than `limit` bytes, and then
 * reports `{ refused }`.
 */
export type DeviceStage = {
  readonly limit?: number;
} /** Copies the one input. `panels` uploads the cell that the sink of that name made. */ & (
  | { readonly device: 'upload' | 'panels' | 'download' }
  /** With `chunks`, the source and the results are the host's, and cross `chunkRows` at a time. */
  | (Omit<Stage, 'source' | 'program'> & {
      readonly device: 'run' | 'chunks';
      readonly source: MemorySource;
      readonly program: readonly DeviceInstruction[];
      /** How many there are. */
      readonly inputs: number;
      readonly chunkRows?: number;
    })
);

/** `input` is the whole of one. */
export type DeviceInstruction = Instruction | { op: 'input'; input: number };

export type Source =
  | MemorySource
  | SpilledSource
  | FilesSource
  | CsvSource
  | RewrittenSource
  | JsonSource
  | IpcSource
  | PartsSource
  | ParquetSource;

export type MemorySource =
  /** A range of the rows of some inputs. */
  | { kind: 'memory'; columns: number[]; first: number; rows: number; morselRows: number }
  /** Each field is some inputs, one after another. */
  | { kind: 'concat'; columns: number[][]; rows: number };

export type Instruction =
  /** A field of the source. */
  | { op: 'read'; field: number }
  /** One cell, which functions repeat. A number is written as text. */
  | { op: 'literal'; type: Storage; value: string | boolean | null }
  /** `start + step * n` for the source's row `n`. */
  | { op: 'range'; start: number; step: number }
  /** One cell, for each row of the morsel or of a selection. */
  | { op: 'fill'; args: [cell: number, selection?: number]; width: number }
  /** The selection of the rows where a mask is true. */
  | { op: 'select'; args: [mask: number] }
  | { op: 'filter'; args: [values: number, selection: number]; width: number }
  /** Rows of an input, whose cells are taken `width` at a time. */
  | { op: 'gather'; args: [positions: number]; input: number; width: number }
  /** For some keys, the first row of a key table that has them. */
  | { op: 'match'; args: number[]; input: number }
  /** A function from native/kernels/functions, with its parameters. */
  | ({ op: 'call'; fn: string; args: number[] } & Params);

/** A function from native/kernels/aggregates, with its parameters. `args` are outputs. */
export type Aggregate = {
  fn: string;
  args: number[];
  /** Makes a block of `width` columns: the output `by` says which of them each row goes to. */
  spread?: { by: number; width: number };
  /** Its result is each group's state, as bytes. */
  saves?: boolean;
  /** Its one argument holds such states, of a call whose arguments had these types. */
  savedFrom?: Storage[];
} & Params;

export type Direction = { descending: boolean; missingFirst: boolean };

/** Where a writer's sink appends: to a file, to the job's channel, or else to its one result. */
export type OutletSpec = { path?: string; name?: string; stream?: boolean; offset: number };

export type Sink =
  /** The outputs. */
  | { kind: 'collect' }
  /** The outputs' rows from `start` up to `stop`. The source is left unread once they have come. */
  | { kind: 'head'; start: number; stop: number }
  /** The outputs, sent through the job's channel in parts that end at so many morsels, or bytes. */
  | { kind: 'batches'; morsels?: number; bytes?: number }
  | CsvSink
  | GraphSink
  | GunzipSink
  | IpcSink
  | JsonSink
  | LearningSink
  | ParquetSink
  | PartsSink
  | ShapesSink
  | SpillSink
  /** The first `keys` outputs, once each in order of first appearance, and then the aggregates. It can report the outputs' types. */
  | { kind: 'aggregate'; keys: number; aggregates: Aggregate[]; reportTypes?: boolean }
  /** Each row's group, numbered in that same order. */
  | { kind: 'group' }
  /** A key table over the outputs. It reports `{ unique }`. */
  | { kind: 'index' }
  /** From each row's `match` in a key table: the two sides' rows in every matching pair. With `countOnly`, only their number. */
  | {
      kind: 'pairs';
      input: number;
      keepUnmatched: boolean;
      bytesPerRow: number;
      countOnly?: boolean;
    }
  /** From a count for each row: each copy's row, and its number among that row's copies. */
  | { kind: 'repeat'; bytesPerRow: number; countOnly?: boolean }
  /** The positions that order the rows by the outputs, stably; only the first `limit`, if given. */
  | { kind: 'sort'; order: Direction[]; limit?: number }
  /**
   * From keys to group by, and then a key to sort by: a mask that keeps each group's first `count`
   * rows in that order, all that tie with them, and perhaps some more.
   */
  | ({ kind: 'leaders'; count: number } & Direction)
  /** Each cell's rank in its row, or in its column; there, among those of its partition if given. */
  | {
      kind: 'rank';
      method: 'average' | 'min' | 'max' | 'first' | 'dense';
      missing: 'keep' | 'top' | 'bottom';
      descending: boolean;
      fraction: boolean;
      across: boolean;
    }
  /** From the right side's sorted keys, then those of the `left` rows, and perhaps groups: each left row's nearest match. */
  | { kind: 'asof'; left: number; forward: boolean; exact: boolean }
  /** From sorted cells and then some `needles`: how many cells are below each, or not above it. */
  | { kind: 'search'; needles: number; inclusive: boolean }
  /** One cell that holds the outputs, laid out as the right side of the function `dot`. */
  | { kind: 'panels' }
  /** The transpose of the first `left` outputs, times the others: one block. */
  | { kind: 'gram'; left: number }
  /** A measure of every two columns, as a block; or of each in the first half and its match in the second. */
  | { kind: 'pairwise'; method: string; matched: boolean; minPeriods: number; ddof: number }
  /** The items of a column of lists, one after another. */
  | { kind: 'unnest' }
  /** The R of a QR decomposition of the float64 outputs, as one square block. It merges its own results. */
  | { kind: 'triangle' }
  /** From shapes as native/kernels/geo/regions.h spells them: one cell, for the function `enclosing`. */
  | { kind: 'regions' }
  /** For each output, whether its cells are missing. It reads only their validity. */
  | { kind: 'isna' }
  /** One block, whose rows are the outputs' columns. */
  | { kind: 'transpose' }
  /**
   * A function from native/kernels/window, with its parameters, which gives cells of `type`. It runs
   * down the outputs or `across` their rows; if `partitioned`, the last is each row's partition.
   */
  | ({ kind: 'window'; fn: string; type: Storage; across: boolean; partitioned: boolean } & Params);
