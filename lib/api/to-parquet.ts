import { COMPRESSIONS, type Compression, writeParquet } from '../io/parquet/write.js';
import { DataFrame } from './dataframe.js';
import { mixin } from './mixin.js';
import { aFlag, anInteger, aPositiveCount, oneOf, orNull } from './options.js';
import {
  type DeliveryOptions,
  type Destination,
  type PartitionOptions,
  writerMethod,
} from './writer.js';

export interface ToParquetOptions {
  /** By default `'snappy'`. `null` is `'none'`. */
  compression?: Compression | null;
  /** For zstd, gzip and brotli. Higher is smaller and slower. */
  compressionLevel?: number;
  /** `false` leaves the index out, and `true` stores even a range as a column. */
  index?: boolean;
  /** The rows in each row group. By default a group ends at 262,144 rows or 32 MB of cells. */
  rowGroupSize?: number;
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Writes Parquet on other threads, a few row groups at a time. A file is replaced at one stroke
     * once all is written, so it may be the one that this frame reads.
     */
    toParquet(
      destination: Destination,
      options?: ToParquetOptions & DeliveryOptions & PartitionOptions<Row>,
    ): Promise<void>;
    /**
     * The frame as the bytes of a Parquet file.
     * @example new sb.DataFrame({ a: [1, 2] }).toParquet().toString('latin1', 0, 4) // 'PAR1'
     */
    toParquet(options?: ToParquetOptions): Buffer;
  }
}

export const PARQUET_OPTIONS = {
  compression: orNull(oneOf(COMPRESSIONS, 'snappy')),
  compressionLevel: anInteger(),
  index: aFlag(),
  rowGroupSize: aPositiveCount(),
};

const toParquet = writerMethod({
  method: 'toParquet',
  options: PARQUET_OPTIONS,
  gives: 'bytes',
  partitioned: ({ index }) => ({ extension: '.parquet', keepsRange: index === true }),
  prepare: (object, options) => [
    object,
    function* (frame, outlet, notes) {
      yield* writeParquet(frame, outlet, { ...options, notes });
    },
  ],
});

mixin(DataFrame, { toParquet });
