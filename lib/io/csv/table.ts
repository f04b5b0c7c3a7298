// What is learnt about a CSV at the call, from its first bytes alone.
import { isAscii } from 'node:buffer';
import type {
  CsvBytes,
  CsvField,
  CsvReport,
  CsvSource,
  Dialect,
  Spellings,
} from '../../engine/csv.js';
import { stageEffect } from '../../engine/local.js';
import { release } from '../../engine/memory.js';
import { ParserError } from '../../errors.js';
import type { Content, Head } from '../content.js';
import { importBytes } from '../large-bytes.js';
import { asUtf8, SAMPLE_BYTES } from '../text-content.js';
import { rewritten, type Separator } from './dialect.js';
import { findLayout, type Layout, type LayoutOptions, SEPARATORS } from './layout.js';
import { MISSING, READINGS, type Reading } from './readings.js';

export interface TableOptions extends Omit<LayoutOptions, 'sep'> {
  readonly sep: Separator | undefined;
  /** Where the fields of a line are, if no separator parts them; or how to tell from the content. */
  readonly spans?: (content: Content) => Pick<Dialect, 'spans' | 'inferred'>;
  readonly quotechar: string | null;
  readonly escapechar: string | undefined;
  readonly comment: string | undefined;
  /** Rows to leave out, by their numbers in the file. */
  readonly skipped: readonly number[];
  readonly skipfooter: number;
  readonly spellings: Spellings;
  readonly encoding: string | undefined;
  readonly nrows: number | undefined;
  readonly onBadLines: 'error' | 'warn' | 'skip';
}

export interface Table extends Pick<TableOptions, 'onBadLines' | 'spellings'> {
  /** As UTF-8, and plain CSV. */
  readonly content: Content;
  readonly encoding: string;
  /** Whether the sample is plain ASCII, so that the rest may yet prove to be in another encoding. */
  readonly undecided: boolean;
  /** How much of the content's start makes a sample. */
  readonly sampleBytes: number;
  readonly layout: Layout;
  readonly width: number;
  readonly limit: number | undefined;
}

/** A column that is wanted, and how missing values are spelled in it. */
export interface Wanted {
  readonly column: number;
  readonly keepDefaultNa: boolean;
  readonly naValues: readonly string[];
}

function sampled(
  content: Content,
  options: LayoutOptions,
): { sample: Head; sampleBytes: number; layout: Layout } {
  for (let count = SAMPLE_BYTES; count < 2 ** 29; count *= 8) {
    const sample = content.head(count);
    const layout = findLayout(content.name, sample.bytes, sample.whole, options);
    if (layout) return { sample, sampleBytes: count, layout };
  }
  throw new ParserError(
    `${content.name}: its first rows run on for over 256 MB. Look for a quote that never closes.`,
  );
}

/** The content as CSV that the tokenizer takes, and its separator if that is known. */
function plainCsv(content: Content, options: TableOptions): [Content, string | undefined] {
  const { sep, spans, quotechar, escapechar, comment, skipped, skiprows, skipfooter } = options;
  const isShort = !sep || (sep.mark !== undefined && Buffer.byteLength(sep.mark) === 1);
  const isUsual = isShort && !sep?.padded && !spans && quotechar === '"';
  if (isUsual && !escapechar && !comment && skipped.length + skipfooter === 0) {
    return [content, sep?.mark];
  }
  const dialect = {
    padded: sep?.padded ?? false,
    quote: quotechar,
    escape: escapechar,
    comment,
    skipLines: skiprows,
    skipRows: skipped,
    skipFooter: skipfooter,
    ...(spans?.(content) ?? { spans: [] }),
  };
  const by = (marks: readonly string[], separator: string | undefined): Content =>
    rewritten(content, { ...dialect, marks, separator });
  if (spans || !isShort) return [by(sep?.mark ? [sep.mark] : [], ','), ','];
  const mark =
    sep?.mark ??
    sampled(by(SEPARATORS, undefined), { ...options, sep: undefined }).layout.separator;
  return [by([mark], mark), mark];
}

export function openTable(source: Content, options: TableOptions): Table {
  const { onBadLines, spellings, names, nrows } = options;
  const { content: text, encoding } = asUtf8(source, options.encoding, 'CSV');
  const [content, sep] = plainCsv(text, options);
  const { sample, sampleBytes, layout } = sampled(content, { ...options, sep });
  const undecided = !options.encoding && encoding === 'utf-8' && isAscii(sample.bytes);
  const width = names?.length ?? layout.width;
  return {
    content,
    encoding,
    undecided,
    sampleBytes,
    layout,
    width,
    limit: nrows,
    onBadLines,
    spellings,
  };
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
    ...table.spellings,
    kind: 'csv',
    name: table.content.name,
    separator,
    spaced,
    start,
    partial: false,
    columns: table.width,
    rowBytes,
    limit: table.limit,
    skipBadLines: table.onBadLines !== 'error',
    reportSkipped: false,
    reportForeign: false,
    readings: READINGS.map(({ name }) => name),
    missing,
    fields,
  };
}

/** Tries the candidates on the sample's rows. */
export function survey(
  table: Table,
  { bytes, whole }: Head,
  requests: readonly Request[],
): CsvReport {
  const source = { ...sourceFor(table, { input: 0 }, requests, SAMPLE_BYTES), partial: !whole };
  const input = importBytes(bytes);
  try {
    const stage = { source, program: [], outputs: [], sink: { kind: 'collect' } } as const;
    return stageEffect(stage, [input]).run().sourceReport as CsvReport;
  } finally {
    release(input);
  }
}
