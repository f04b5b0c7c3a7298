// Arrow's IPC format as the source of a stage, and as its sink. See native/ipc.
import type { CsvBytes } from './csv.js';
import type { OutletSpec, Params, Storage } from './stage.js';

/**
 * Twelve numbers for each batch: its rows; its place among the messages; for a dictionary, how many
 * earlier entries it leaves out of force; its codec (none, LZ4 or Zstandard); and the offset and size
 * of each of its nodes, its buffers, its counts of variadic buffers and its body.
 */
export type IpcBlocks = readonly number[];

/** One array of a schema. Those inside it follow, depth first. */
export type IpcField = {
  /** One of the tables in native/ipc, which also say what other parameters it has. */
  layout: string;
  name: string;
  storage: Storage;
  children: number;
  /** Its node in a batch; its first buffer, not counting variadic ones; the arrays of views before it. */
  node: number;
  buffer: number;
  views: number;
  /** The function that makes `object` cells of it, with its parameters. */
  box?: Params;
  dictionary?: IpcBlocks;
} & Params;

export type IpcSource = CsvBytes & {
  kind: 'ipc';
  /** What errors call it. */
  name: string;
  /** Those that have some of the rows. */
  blocks: IpcBlocks;
  /** The rows of the first block that are passed over. */
  skipped: number;
  firstRow: number;
  rows: number;
  fields: IpcField[];
};

/** One array of the schema that is written. Those inside it follow, depth first. */
export type IpcArray = {
  /** Arrow's type. */
  kind: string;
  /** Whether its values come as `object` cells; and if so, what they are stored as. */
  boxed: boolean;
  type: Storage;
  nanosecondsPerTick: number | undefined;
  /** Those of the arrays inside it. */
  names: string[];
};

/** Writes batches to its outlet. */
export type IpcSink = {
  kind: 'ipc';
  arrays: IpcArray[];
  /** One of native/codecs/codec.h. */
  codec: string;
  level: number | undefined;
  /** The id of the dictionary whose entries the one output is. */
  dictionary: number | undefined;
  /** A message is shorter than this, unless it is one row. A dictionary goes on in deltas. */
  mostBytes?: number;
};

/** Writes the one output as streams of one batch, each of `partRows`; a block's cells, row by row. */
export type PartsSink = {
  kind: 'parts';
  outlet: OutletSpec;
  partRows: number;
  /** Their messages, as int32. A part starts with the first whose type holds its cells. */
  schemas: readonly { type: Storage; words: readonly number[] }[];
};

export type PartsReport = { sizes: number[]; missing: boolean };

/** Some cells of such streams, as one column of `storage`. */
export type PartsSource = CsvBytes & {
  kind: 'parts';
  name: string;
  storage: Storage;
  /** One for each of the schemas that they were written with. */
  fields: IpcField[];
  /** `shift` is added to each cell. */
  parts: { offset: number; skip: number; cells: number; shift: number }[];
};

export type IpcReport = {
  /** Three numbers for each batch: its offset, and the sizes of its header and its body. */
  blocks: number[];
  /** For each output, whether it had a missing cell. */
  missing: boolean[];
};
