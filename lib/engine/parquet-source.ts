// Parquet as the source of a stage. See native/parquet/read.
import type { CsvBytes } from './csv.js';
import type { Params, Storage } from './stage.js';

/** One of native/parquet/read/conversions.cc, or any function of one argument; with parameters. */
export type ParquetStep = ({ as: string } | { fn: string }) & Params;

/** A node of a field's schema. */
export type ParquetNode = {
  /** Its key, if it is in a struct. */
  name: string;
  /** The level from which it is not missing; and that at which it, or its items, repeat. */
  definition: number;
  repetition: number;
} & (
  | { kind: 'struct' | 'list' | 'map'; children: number }
  /** A struct of two ends. `closed` is as in an `object` cell. */
  | { kind: 'interval'; children: 2; closed: number }
  /** `steps` take it from `physical` to `type`. Byte arrays are `str`, and may have one `size`. */
  | { kind: 'leaf'; physical: Storage; size?: number; steps: ParquetStep[]; type: Storage }
);

export type ParquetField =
  /** Its nodes, each before those within it. `name` is what errors call it. */
  | { name: string; shape: readonly ParquetNode[] }
  /** One cell of an input, on every row. */
  | { name: string; input: number; row: number };

export type ParquetChunk = readonly [offset: number, size: number, codec: string, values: number];

export type ParquetGroup = {
  /** Its place in the file, for errors. */
  number: number;
  /** `rows` rows are read after `skip` have been passed over. The first is numbered `firstRow`. */
  skip: number;
  rows: number;
  firstRow: number;
  /** Whether no rows come after those. */
  toEnd: boolean;
  morselRows: number;
  /** For each field, one for each of its leaves. */
  chunks: ParquetChunk[][];
};

export type ParquetSource = {
  kind: 'parquet';
  types: Storage[];
  /** Whether the rows are not the one field's cells, but the entries of its dictionaries. */
  entries: boolean;
  files: (CsvBytes & { name: string; fields: ParquetField[]; groups: ParquetGroup[] })[];
};
