// Many files as the source of one stage, and a packed one. See native/io.
import type { CsvBytes } from './csv.js';
import type { OutletSpec, Storage } from './stage.js';

export type FilePart = {
  /** What this file's source has that `common` lacks, or has otherwise. */
  source: object;
  /** Its row in the inputs of `fields`. */
  file: number;
  /** For each of `fields`, its place among this source's; null if the file has no such column. */
  places: (number | null)[];
  /** The rows of the files before it: all of them, or if the source `counts`, those just left out. */
  skipped: number;
};

/** Its report is a list of its parts'. */
export type FilesSource = {
  kind: 'files';
  /** With an `input`, a field is one of that column's cells on all the rows of a file. */
  fields: { type: Storage; input?: number }[];
  common: object;
  parts: FilePart[];
  /** Whether it numbers rows by counting them, for files that do not know their lengths. */
  counts: boolean;
};

/**
 * Unpacks some gzip into its outlet, and takes no rows. It reports `'whole'`; `'cramped'` or
 * `'excessive'` if it stopped early; or else what is wrong with the bytes.
 */
export type GunzipSink = CsvBytes & {
  kind: 'gunzip';
  name: string;
  outlet: OutletSpec;
  /** It is cramped past this many bytes. */
  room: number;
  /** It is excessive past `spare` bytes, and `ratio` for each that it has read. */
  spare: number;
  ratio: number;
};
