// Cutting CSV files into ranges of bytes that each start with a row. Quotes hide where that is, so
// each range starts at a guess, and the range before shows whether it held. If one did not, or if
// the rows must know their numbers, workers first find the rows of every range.
import type { CsvReport, CsvSource } from '../engine/csv.js';
import type { FilePart, FilesSource } from '../engine/files.js';
import type { Json } from '../engine/stage.js';
import type { Task } from '../engine/task.js';
import { ParserError } from '../errors.js';
import { batchesOf, type Shard, type Sharded, type ShareOf, sumOf } from './shards.js';

/** Has workers read sources through, and gives their reports. */
export type Survey = (sources: readonly CsvSource[]) => Task<CsvReport[]>;

interface Span {
  readonly start: number;
  readonly stop: number | undefined;
  readonly rows: number;
  readonly guess?: boolean;
}

/** What has been found of a scan's files, which do not change, by their path and the size of a span. */
export type Located = Map<string, readonly Span[]>;

const sizeOf = (file: CsvSource): number => ('size' in file ? (file.size ?? 0) : 0);

/** Where the ranges of a file end, but for the last. */
function stopsOf(file: CsvSource, share: number): number[] {
  const length = sizeOf(file) - file.start;
  const count = typeof file.limit === 'number' ? 1 : Math.max(Math.round(length / share), 1);
  return Array.from(
    { length: count - 1 },
    (_, i) => file.start + Math.ceil((length * (i + 1)) / count),
  );
}

const locating = (file: CsvSource, start: number, stop: number | undefined): CsvSource => ({
  ...file,
  start,
  stop,
  fields: [],
  locate: true,
});

/** A file's spans, before anything has been read of them. */
function guessedSpans(file: CsvSource, share: number): Span[] {
  const stops = [...stopsOf(file, share), undefined];
  return stops.map((stop, s) => ({
    start: stops[s - 1] ?? file.start,
    stop,
    rows: 0,
    guess: s > 0,
  }));
}

function* locate(files: readonly CsvSource[], share: number, survey: Survey): Task<Span[][]> {
  const ranges = files.map((file) => guessedSpans(file, share));
  const guesses = files.flatMap((file, f) =>
    ranges[f].map(({ start, stop, guess }) => ({ ...locating(file, start, stop), guess })),
  );
  let guessed: CsvReport[] = [];
  try {
    guessed = yield* survey(guesses);
  } catch (error) {
    // A wrong guess may see a quote that never closes. If there is one, it is met again below.
    if (!(error instanceof ParserError)) throw error;
  }
  let next = 0;
  const found: Span[][] = [];
  for (const [f, file] of files.entries()) {
    const spans: Span[] = [];
    let { start } = file;
    for (const { stop } of ranges[f]) {
      let report = guessed[next++];
      if (report?.start !== start) [report] = yield* survey([locating(file, start, stop)]);
      spans.push({ start, stop, rows: Math.min(report.rows, file.limit ?? Infinity) });
      start = report.next;
    }
    found.push(spans);
  }
  return found;
}

function merged(a: CsvReport, b: CsvReport): CsvReport {
  return {
    start: a.start,
    next: b.next,
    rows: a.rows + b.rows,
    foreign: a.foreign ?? b.foreign,
    candidates: a.candidates.map((set, f) => set & b.candidates[f]),
    skipped: a.skipped + b.skipped,
    firstSkipped: a.firstSkipped || b.firstSkipped,
  };
}

interface Cutting {
  /** Whether the stage uses the rows' numbers. If not, a file that is not cut is not counted. */
  readonly numbered: boolean;
  readonly mayGuess: boolean;
  readonly located: Located;
  readonly survey: Survey;
}

export function* cutCsv(
  source: CsvSource | FilesSource,
  shareOf: ShareOf,
  { numbered, mayGuess, located, survey }: Cutting,
): Task<Sharded | undefined> {
  const parts = source.kind === 'files' ? source.parts : [];
  const files =
    source.kind === 'csv'
      ? [source]
      : parts.map((part) => ({ ...source.common, ...part.source }) as CsvSource);
  const total = sumOf(files.map(sizeOf));
  const share = shareOf(total);
  if (files.some(({ kind }) => kind !== 'csv') || total < 1.5 * share) return undefined;

  const keyOf = (file: CsvSource): string => `${share} ${file.name} ${file.start} ${sizeOf(file)}`;
  const unknown = files.filter(
    (file) =>
      !located.has(keyOf(file)) && (numbered || (!mayGuess && stopsOf(file, share).length > 0)),
  );
  const found = yield* locate(unknown, share, survey);
  unknown.forEach((file, f) => void located.set(keyOf(file), found[f]));

  let end = 0;
  const spans = files.flatMap((file, f) => {
    const own = located.get(keyOf(file)) ?? guessedSpans(file, share);
    return own.map(({ start, stop, rows, guess }, s) => {
      const skipped = s === 0 ? (parts[f]?.skipped ?? 0) : 0;
      const firstRow = end;
      end += skipped + rows;
      const bytes = Math.max((stop ?? sizeOf(file)) - start, 0);
      return { f, range: { start, stop, guess }, skipped, firstRow, bytes };
    });
  });
  const batches = batchesOf(
    spans,
    ({ bytes }) => (source.kind === 'csv' ? Infinity : bytes),
    share,
  );
  const shards = batches.map((batch): Shard => {
    const { firstRow, range } = batch[0];
    const bytes = sumOf(batch.map((span) => span.bytes));
    if (source.kind === 'csv') return { source: { ...source, ...range }, firstRow, bytes };
    const own = batch.map(
      ({ f, range, skipped }): FilePart => ({
        ...parts[f],
        source: { ...files[f], ...range },
        skipped,
      }),
    );
    return { source: { ...source, common: {}, parts: own }, firstRow, bytes };
  });

  function reportOf(reports: readonly Json[]): Json {
    const byFile: CsvReport[] = [];
    (reports.flat() as CsvReport[]).forEach((report, s) => {
      const { f } = spans[s];
      byFile[f] = byFile[f] ? merged(byFile[f], report) : report;
    });
    return source.kind === 'csv' ? byFile[0] : byFile;
  }
  const held = (reports: readonly Json[]): boolean =>
    (reports.flat() as CsvReport[]).every(
      ({ start }, s, all) => !spans[s].range.guess || start === all[s - 1].next,
    );
  return { shards, reportOf, held: spans.some(({ range }) => range.guess) ? held : undefined };
}
