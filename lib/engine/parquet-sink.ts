// The sink that writes Parquet. See native/parquet/write.
import type { Step } from './shapes.js';
import type { Storage } from './stage.js';

/** One of the file's columns of plain values. All but the keys of maps may be missing. */
export type Leaf = {
  /** What errors call it. */
  name: string;
  output: number;
  /** Of the values: booleans, text, or numbers of 32 or 64 bits. */
  type: Storage;
  form: 'plain' | 'decimal' | 'object';
  /** An input that has the values, if the output has their codes. */
  categories?: number;
  steps?: readonly Step[];
  /** The unit for times in `object` cells. */
  nanosecondsPerTick?: number;
};

/** Writes row groups to its outlet, and reports a `RowGroup` for each. */
export type ParquetSink = {
  kind: 'parquet';
  leaves: readonly Leaf[];
  /** One of native/codecs/codec.h. */
  codec: string;
  level: number | undefined;
  /** A row group ends with the row that reaches either of these. */
  groupRows: number;
  groupBytes: number;
  /** How much to read ahead. It does not change what is written. */
  roundBytes: number;
};

/** The chunks lie one after another, in the order of the leaves. */
export type RowGroup = { rows: number; chunks: Chunk[] };

export type Chunk = {
  /** Values, and gaps at any depth. */
  slots: number;
  nulls: number;
  bytes: number;
  uncompressedBytes: number;
  /** Those of the first page, if it is a dictionary; otherwise 0. */
  dictionaryBytes: number;
  /** As statistics spell them, in hexadecimal. */
  min: string | null;
  max: string | null;
};
