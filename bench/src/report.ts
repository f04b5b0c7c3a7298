import { catalog, type EngineName, type Suite } from './catalog.js';
import { disagreement } from './check/agreement.js';
import type { Outcome } from './job.js';
import { figure, markdownTable } from './markdown.js';
import { median } from './measure/timing.js';
import type { Options } from './options.js';
import { Results } from './results.js';

/** A time is marked if other processes used more than this share of the machine. */
const BUSY_SHARE = 0.1;
/** A ratio counts for no more, so that one query that metadata answers cannot carry a suite. */
const RATIO_CAP = 10;

/** One query, on every chosen engine. */
interface Line {
  suite: Suite;
  query: string;
  reference: Outcome | undefined;
  outcomes: Map<EngineName, Outcome | undefined>;
}

/** Prints the saved results. Returns false if a query failed or gave a wrong answer. */
export function printReport({ engines, queries, data, threads }: Options): boolean {
  const results = new Results(data, threads);
  const suites = [...queries].map(([suite, names]) =>
    names.map((query) => ({
      suite,
      query,
      reference: results.get('reference', suite, query),
      outcomes: new Map(engines.map((engine) => [engine, results.get(engine, suite, query)])),
    })),
  );

  console.log(`\n${data.name} data, ${data.rows} rows, threads: ${threads ?? 'default'}\n`);
  const header = ['query: ms (ratio to fastest)', 'rows', ...engines, 'agree'];
  const rows = suites.flatMap((lines) => [...lines.map(timesRow), memoryRow(lines, engines)]);
  console.log(`${markdownTable(header, rows)}\n`);

  for (const lines of suites) printMean(lines[0].suite, lines);
  if (suites.length > 1) printMean('all', suites.flat());

  const problems = suites.flat().flatMap(problemsOf);
  for (const problem of problems) console.error(problem);
  return problems.length === 0;
}

function problemsOf({ suite, query, reference, outcomes }: Line): string[] {
  const expected = reference?.digest;
  return [['reference', reference] as const, ...outcomes].flatMap(([engine, outcome]) => {
    const found = outcome?.digest;
    const problem =
      outcome?.error ??
      (expected && found && disagreement(expected, found, catalog[suite][query], engine));
    return problem ? [`${suite} ${query}, ${engine}: ${problem}`] : [];
  });
}

function medianMs(outcome: Outcome | undefined): number {
  return outcome?.timing ? median(outcome.timing.samplesMs) : Infinity;
}

function timesRow(line: Line): string[] {
  const outcomes = [...line.outcomes.values()];
  const fastest = Math.min(...outcomes.map(medianMs));
  const checked = outcomes.some((outcome) => outcome?.digest);
  return [
    `${line.suite} ${line.query}`,
    String(line.reference?.digest?.rows ?? ''),
    ...outcomes.map((outcome) => timeCell(outcome, fastest)),
    problemsOf(line).length > 0 ? 'NO' : checked ? 'yes' : '',
  ];
}

function timeCell(outcome: Outcome | undefined, fastest: number): string {
  if (!outcome) return 'not run';
  if (outcome.error) return 'FAILED';
  if (!outcome.timing) return 'unsupported';
  const { samplesMs, othersShare } = outcome.timing;
  const ms = medianMs(outcome);
  const marks = `${samplesMs.length === 1 ? '†' : ''}${othersShare > BUSY_SHARE ? '~' : ''}`;
  const time = figure(ms) + marks;
  return ms === fastest ? `**${time}**` : `${time} (${figure(ms / fastest)}x)`;
}

function memoryRow(lines: Line[], engines: EngineName[]): string[] {
  const peaks = engines.map((engine) =>
    Math.max(...lines.map((line) => line.outcomes.get(engine)?.timing?.peakMB ?? 0)),
  );
  return [
    `*${lines[0].suite}: peak RSS, MB*`,
    '',
    ...peaks.map((mb) => (mb ? figure(mb) : '')),
    '',
  ];
}

/** The geometric mean of sunbear's speed over that of the fastest Node peer on each query. */
function printMean(title: string, lines: Line[]): void {
  const speedups = lines
    .filter(({ suite, query }) => !catalog[suite][query].unrated)
    .map(({ suite, query, outcomes }) => {
      const peers = [...outcomes].filter(([engine]) => engine !== 'sunbear' && engine !== 'pandas');
      const mark = Math.min(...peers.map(([, outcome]) => medianMs(outcome)));
      return { name: `${suite} ${query}`, ratio: mark / medianMs(outcomes.get('sunbear')) };
    })
    .filter(({ ratio }) => ratio > 0 && ratio < Infinity)
    .sort((a, b) => a.ratio - b.ratio);
  if (speedups.length === 0) return;

  const logSum = speedups.reduce((sum, { ratio }) => sum + Math.log(Math.min(ratio, RATIO_CAP)), 0);
  const mean = Math.exp(logSum / speedups.length);
  const [worst] = speedups;
  console.log(
    `${title}: ${figure(mean)}x the fastest Node peer over ${speedups.length} queries; ` +
      `worst ${worst.name}, ${figure(worst.ratio)}x`,
  );
}
