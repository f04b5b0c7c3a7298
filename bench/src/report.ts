// The saved results, as the tables of docs/performance.md.

import { catalog, type EngineName, TITLES } from './catalog.js';
import { disagreement } from './check/agreement.js';
import { SETS } from './data/data-set.js';
import { isYardstick, type Line, medianMs, savedLines } from './lines.js';
import { figure, markdownTable } from './markdown.js';
import type { Options } from './options.js';
import { meansTable, verdicts } from './standing.js';

/** A time is marked if other processes used more than this share of the machine. */
const BUSY_SHARE = 0.1;

/** Prints the saved results. Returns false if a query failed or gave a wrong answer. */
export function printReport(options: Options): boolean {
  const { engines, data, threads, report } = options;
  const lines = savedLines(options);
  const yardstick = lines.filter(isYardstick);
  const others = lines.filter((line) => !isYardstick(line));
  const sets = (report ? SETS : [data.name]).map(
    (name) => [name, savedLines({ ...options, data: { ...data, name } })] as const,
  );
  const blocks = [
    `\n${data.name} data, ${data.rows} rows, threads: ${threads ?? 'default'}`,
    timesTable(yardstick, engines, true),
    timesTable(others, engines, false),
    meansTable(new Map(sets)),
    verdicts(lines).join('\n'),
  ];
  console.log(blocks.filter(Boolean).join('\n\n'));

  const problems = lines.flatMap((line) =>
    (['reference', ...engines] as const).flatMap((engine) => {
      const problem = problemOf(line, engine);
      return problem ? [`${line.suite} ${line.query}, ${engine}: ${problem}`] : [];
    }),
  );
  for (const problem of problems) console.error(problem);
  if (problems.length === 0) console.log('No query failed, and no answer is wrong.');
  return problems.length === 0;
}

function problemOf(
  { suite, query, reference, outcomes }: Line,
  engine: EngineName,
): string | undefined {
  const outcome = engine === 'reference' ? reference : outcomes.get(engine);
  const [expected, found] = [reference?.digest, outcome?.digest];
  return (
    outcome?.error ??
    (expected && found && disagreement(expected, found, catalog[suite][query], engine))
  );
}

function timesTable(lines: Line[], engines: EngineName[], withMemory: boolean): string {
  if (lines.length === 0) return '';
  const rows = [...new Set(lines.map(({ suite }) => suite))].flatMap((suite) => {
    const own = lines.filter((line) => line.suite === suite);
    return [...own.map(timesRow), ...(withMemory ? [memoryRow(own, engines)] : [])];
  });
  return markdownTable(['query, ms', ...engines.map((engine) => TITLES[engine])], rows);
}

function timesRow(line: Line): string[] {
  const fastest = Math.min(...[...line.outcomes.values()].map(medianMs));
  const cell = (engine: EngineName): string => {
    const outcome = line.outcomes.get(engine);
    if (!outcome) return 'not run';
    if (problemOf(line, engine)) return outcome.error ? 'FAILED' : 'WRONG';
    if (!outcome.timing) return 'unsupported';
    const { samplesMs, othersShare } = outcome.timing;
    const marks = `${samplesMs.length === 1 ? '†' : ''}${othersShare > BUSY_SHARE ? '~' : ''}`;
    const time = figure(medianMs(outcome)) + marks;
    return medianMs(outcome) === fastest ? `**${time}**` : time;
  };
  return [`${line.suite} ${line.query}`, ...[...line.outcomes.keys()].map(cell)];
}

function memoryRow(lines: Line[], engines: EngineName[]): string[] {
  const peaks = engines.map((engine) =>
    Math.max(...lines.map((line) => line.outcomes.get(engine)?.timing?.peakMB ?? 0)),
  );
  return [`_${lines[0].suite}: peak RSS, MB_`, ...peaks.map((mb) => (mb ? figure(mb) : 'not run'))];
}
