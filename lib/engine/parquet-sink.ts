// The sinks that write Parquet. See native/parquet/write.
import type { Storage } from './stage.js';

/** Into an `object` cell: to each item of a list, a field of a struct, or one side of a map. */
export type Step = { kind: 'item' | 'key' | 'value' } | { kind: 'field'; field: string };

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

/** Reports a `Shape` for each output, all of which are `object` cells. */
export type ShapesSink = { kind: 'shapes' };

/** All the cells at one place. */
export type Shape = {
  /** A bit for each tag of theirs, and each of their `TRAITS`. */
  seen: number;
  /** That of the first timestamp that has one. */
  zone: string;
  /** A struct's fields in order of appearance; a list's `item`; or a map's `key` and `value`. */
  names: string[];
  children: Shape[];
};

export const TRAITS = {
  fraction: 16,
  negative: 17,
  /** An integer that a float64 would round. */
  unsafe: 18,
  aboveInt64: 19,
  nanoseconds: 20,
  naive: 21,
  severalZones: 22,
  tooDeep: 23,
  tooWide: 24,
} as const;

/** Where `tooDeep` and `tooWide` begin. */
export const [DEEPEST, MOST_FIELDS] = [32, 1000];
