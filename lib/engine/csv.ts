// CSV as the source of a stage, and as its sink. See native/csv.

/** A file and its size, or a uint8 input. */
export type CsvBytes = { path: string; size: number } | { input: number };

export type CsvField = {
  column: number;
  /** One of native/csv/readings.cc. With none, the stage has no rows and only gathers evidence. */
  reading: string | null;
  /** The readings to try on values that this one does not take: bit `i` stands for `readings[i]`. */
  candidates: number;
  /** Places in the source's `missing`. */
  missing: number;
  missingInTrials: number;
};

/** A user's own words for booleans, and mark between thousands. */
export type Spellings = {
  trueValues: readonly string[];
  falseValues: readonly string[];
  thousands: string | undefined;
};

export type CsvSource = CsvBytes &
  Spellings & {
    kind: 'csv';
    /** What errors call it. */
    name: string;
    separator: string;
    /** One space after a separator is not data. */
    spaced: boolean;
    /** The offset of the first row. */
    start: number;
    /** Rows that start here or later are not read. */
    stop?: number;
    /** `start` may be anywhere in a row, and the first is taken to start at what seems the next line. */
    guess?: boolean;
    /** Rows are only found and counted. */
    locate?: boolean;
    /** The bytes are only the start of the CSV. */
    partial: boolean;
    columns: number;
    /** Roughly; it sets the size of a morsel. */
    rowBytes: number;
    /** The most rows to read. */
    limit: number | undefined;
    /** Whether a row with too many fields is left out, instead of being an error. */
    skipBadLines: boolean;
    /** Whether the line of the first such row is wanted. */
    reportSkipped: boolean;
    /** Whether bytes that are not UTF-8 are reported, instead of being an error. */
    reportForeign: boolean;
    readings: readonly string[];
    /** Lists of the spellings of a missing value. */
    missing: readonly (readonly string[])[];
    fields: CsvField[];
  };

/** The stage's results are void if `foreign` is set, or if a field has lost its reading. */
export type CsvReport = {
  /** The offsets of the first row, and of the one after the last. */
  start: number;
  next: number;
  rows: number;
  /** The offset of the first byte that is not UTF-8. */
  foreign: number | null;
  /** For each field, the candidates that no value ruled out. */
  candidates: number[];
  /** How many rows were left out, and the line of the first; or 0. */
  skipped: number;
  firstSkipped: number;
};

/** How some text differs from plain CSV. */
export type Dialect = {
  /** What parts fields: any of these or, with none, a run of blanks. */
  marks: readonly string[];
  /** Or else, where each field starts and stops in its line, in characters. */
  spans: readonly (readonly [number, number])[];
  /** Whether the spans are only where some lines have text, so that a value may stick out. */
  inferred?: boolean;
  /** What is written between fields. By default, the mark that was there. */
  separator: string | undefined;
  /** Whether blanks around a field are dropped. */
  padded: boolean;
  quote: string | null;
  escape: string | undefined;
  comment: string | undefined;
  /** What is left out: some first lines, rows by their numbers, and some last lines. */
  skipLines: number;
  skipRows: readonly number[];
  skipFooter: number;
};

/** One uint8 column: the same table as plain CSV. */
export type RewrittenSource = CsvBytes & Dialect & { kind: 'rewritten'; name: string };

/** Prints numbers, booleans and text to an outlet. */
export type CsvSink = {
  kind: 'csv';
  separator: string;
  lineEnd: string;
  /** The characters that a field must be quoted for. */
  special: string;
  /** The field for a missing cell, in quotes if it needs them. */
  missing: string;
  decimal: string;
  /** For each output, whether text that a spreadsheet would take for a formula gets a `'` before it. */
  guarded?: boolean[];
  floatFormat: { notation: string; precision: number } | undefined;
};
