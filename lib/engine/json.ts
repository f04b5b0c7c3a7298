// JSON as the source of a stage, and as its sink. See native/json.
import type { CsvBytes } from './csv.js';

/** What the rows are: lines, the items of an array, the members of an object, or the one value. */
export type Framing = 'lines' | 'items' | 'members' | 'whole';

/** What a row is: an object of cells, an array of them, or just one. */
export type Shape = 'record' | 'list' | 'cell';

export type JsonField = {
  /** A place in `keys`; or `null` for the key of each member. */
  column: number | null;
  /** One of native/json/readings.cc. With none, the stage has no rows and only gathers evidence. */
  reading: string | null;
  /** The readings to try on values that this one does not take: bit `i` stands for `readings[i]`. */
  candidates: number;
};

export type JsonSource = CsvBytes & {
  kind: 'json';
  /** What errors call it. */
  name: string;
  framing: Framing;
  shape: Shape;
  /** The offset of the first line, or of the opening bracket. */
  start: number;
  /** By default, the end of the bytes. */
  end: number | undefined;
  /** The JSON goes on after `end`. */
  partial: boolean;
  /** Roughly; it sets the size of a morsel. */
  rowBytes: number;
  /** The most rows to read. */
  limit: number | undefined;
  readings: readonly string[];
  /** The columns that are known. Those of a list are `'0'`, `'1'` and so on. */
  keys: readonly string[];
  fields: JsonField[];
};

export type NewKey = {
  key: string;
  /** The readings that take all of its values. */
  candidates: number;
  /** Where its last value is, and the first character of that. */
  start: number;
  end: number;
  opener: string;
};

/** The stage's results are void if there are `newKeys`, or if a field has lost its reading. */
export type JsonReport = {
  rows: number;
  /** For each field, the candidates that no value ruled out. */
  candidates: number[];
  /** In order of first appearance. */
  newKeys: NewKey[];
};

/** What an output's cells are, beyond their storage. */
export type JsonForm = {
  kind: 'plain' | 'object' | 'time' | 'duration';
  /** Ticks in a second, for times and durations. */
  perSecond?: number;
  zoned?: boolean;
  /** It is the key of a member, and so is text or times. */
  isKey?: boolean;
};

export type JsonStyle = {
  /** Whether characters beyond ASCII are escaped. */
  ascii: boolean;
  /** Whether times are text, and not counts of `1 / perSecond` seconds. */
  iso: boolean;
  perSecond: number;
  /** What floats are rounded to. */
  decimals: number | undefined;
  /** The spaces for each level within a nested cell, and the level that a cell is at. */
  indent: number;
  depth: number;
};

/** Writes each row's cells between fixed texts, to an outlet. */
export type JsonSink = {
  kind: 'json';
  style: JsonStyle;
  forms: JsonForm[];
  /** What goes before each column, and after the last. */
  texts: string[];
  /** How many bytes of the first text part one row from another, and so are not in the first. */
  separator: number;
};
