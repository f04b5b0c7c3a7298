// What is learnt about a CSV at the call, from its first bytes alone.
import { isAscii, isUtf8 } from 'node:buffer';
import type { Column } from '../../engine/addon.js';
import type { CsvBytes, CsvField, CsvReport, CsvSource } from '../../engine/csv.js';
import { importColumn, stageEffect } from '../../engine/local.js';
import { release } from '../../engine/memory.js';
import { ParserError } from '../../errors.js';
import type { Content, Head } from '../content.js';
import { decoded, encodingOf } from '../encoding.js';
import { gunzipped } from '../gzip.js';
import { findLayout, type Layout, type LayoutOptions } from './layout.js';
import { MISSING, READINGS, type Reading, setOf } from './readings.js';

export const SAMPLE_BYTES = 2 ** 16;

export interface TableOptions extends LayoutOptions {
  readonly encoding: string | undefined;
  readonly nrows: number | undefined;
  readonly onBadLines: 'error' | 'skip';
}

export interface Table {
  /** As UTF-8. */
  readonly content: Content;
  readonly encoding: string;
  /** Whether the sample is plain ASCII, so that the rest may yet prove to be in another encoding. */
  readonly undecided: boolean;
  readonly sample: Head;
  readonly layout: Layout;
  readonly width: number;
  readonly limit: number | undefined;
  readonly skipBadLines: boolean;
}

/** A column that is wanted, and how missing values are spelled in it. */
export interface Wanted {
  readonly column: number;
  readonly keepDefaultNa: boolean;
  readonly naValues: readonly string[];
}

/** Files that get called CSV, by how they start. */
const OTHER_FORMATS: readonly (readonly [start: string, what: string])[] = [
  ['PK\x03\x04', 'a zip archive or an Excel workbook'],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook'],
  ['[{"', 'JSON'],
  ['[\n  {', 'JSON'],
  ['{"', 'JSON'],
  ['<?xml', 'XML'],
  ['%PDF-', 'PDF'],
  ['PAR1\x15', 'Parquet'],
  ['ARROW1\0', 'Arrow'],
  ['\x28\xb5\x2f\xfd', 'compressed with zstd'],
  ['\xfd7zXZ', 'compressed with xz'],
  ['BZh91AY', 'compressed with bzip2'],
];

function sampleEncoding(content: Content): string {
  const { bytes, whole } = content.head(SAMPLE_BYTES);
  const opening = bytes.toString('latin1', 0, 8);
  const other = OTHER_FORMATS.find(([start]) => opening.startsWith(start));
  if (other) {
    throw new ParserError(
      `${content.name} is ${other[1]}, not CSV. Convert it to plain CSV first.`,
    );
  }
  // A sample may end within a character. UTF-16 with no mark has NULs from its first name on.
  const end = whole ? bytes.length : bytes.findLastIndex((byte) => (byte & 0xc0) !== 0x80);
  const isPlain = isUtf8(bytes.subarray(0, end)) && !opening.slice(0, 2).includes('\0');
  return isPlain ? 'utf-8' : encodingOf(bytes, content.name);
}

export function openTable(source: Content, options: TableOptions): Table {
  const unpacked = gunzipped(source);
  const encoding = options.encoding ?? sampleEncoding(unpacked);
  const content = /^utf-?8(-sig)?$/i.test(encoding) ? unpacked : decoded(unpacked, encoding);
  for (let count = SAMPLE_BYTES; count < 2 ** 29; count *= 8) {
    const sample = content.head(count);
    const layout = findLayout(content.name, sample.bytes, sample.whole, options);
    if (!layout) continue;
    const undecided = !options.encoding && content === unpacked && isAscii(sample.bytes);
    const width = options.names?.length ?? layout.width;
    const rules = { limit: options.nrows, skipBadLines: options.onBadLines === 'skip' };
    return { content, encoding, undecided, sample, layout, width, ...rules };
  }
  throw new ParserError(
    `${content.name}: its first rows run on for over 256 MB. Look for a quote that never closes.`,
  );
}

export function importBytes(bytes: Buffer): Column {
  return importColumn('uint8', [{ length: bytes.length, values: bytes }]);
}

/** A column to parse by one reading, or by none; and the readings to try if that fails. */
export interface Request extends Wanted {
  readonly reading: Reading | undefined;
  readonly candidates: number;
}

export function sourceFor(
  table: Table,
  bytes: CsvBytes,
  requests: readonly Request[],
  rowBytes: number,
): CsvSource {
  const missing: (readonly string[])[] = [];
  const places = new Map<string, number>();
  const missingBut = ({ keepDefaultNa, naValues }: Wanted, words: readonly string[]): number => {
    const key = JSON.stringify([keepDefaultNa, naValues, words]);
    if (!places.has(key)) {
      const usual = keepDefaultNa ? MISSING.filter((word) => !words.includes(word)) : [];
      places.set(key, missing.push([...usual, ...naValues]) - 1);
    }
    return places.get(key) as number;
  };
  const fields = requests.map(
    (request): CsvField => ({
      column: request.column,
      reading: request.reading?.name ?? null,
      candidates: request.candidates,
      missing: missingBut(request, request.reading?.words ?? []),
      missingInTrials: missingBut(request, []),
    }),
  );
  const { separator, spaced, start } = table.layout;
  return {
    ...bytes,
    kind: 'csv',
    name: table.content.name,
    separator,
    spaced,
    start,
    partial: false,
    columns: table.width,
    rowBytes,
    limit: table.limit,
    skipBadLines: table.skipBadLines,
    reportForeign: false,
    readings: READINGS.map(({ name }) => name),
    missing,
    fields,
  };
}

/** Tries every reading on the sample's rows. */
export function survey(table: Table, columns: readonly Wanted[]): CsvReport {
  const { bytes, whole } = table.sample;
  const candidates = setOf(READINGS);
  const requests = columns.map((wanted) => ({ ...wanted, reading: undefined, candidates }));
  const source = { ...sourceFor(table, { input: 0 }, requests, SAMPLE_BYTES), partial: !whole };
  const input = importBytes(bytes);
  try {
    const stage = { source, program: [], outputs: [], sink: { kind: 'collect' } } as const;
    return stageEffect(stage, [input]).run().sourceReport as CsvReport;
  } finally {
    release(input);
  }
}
