// sunbear's speed over the mark: the fastest of nodejs-polars and DuckDB on each query.

import { catalog, type EngineName, NODE_PEERS, PYTHON_PEERS } from './catalog.js';
import { isYardstick, type Line, medianMs } from './lines.js';
import { figure, markdownTable } from './markdown.js';

/** A ratio counts for no more, so that one query that metadata answers cannot carry a suite. */
const RATIO_CAP = 10;

type Speedup = Line & { ratio: number };

/** Worst first. A query that sunbear or all the peers lack has none. */
function speedupsOf(lines: Line[], peers: readonly EngineName[]): Speedup[] {
  return lines
    .map((line) => {
      const mark = Math.min(...peers.map((peer) => medianMs(line.outcomes.get(peer))));
      return { ...line, ratio: mark / medianMs(line.outcomes.get('sunbear')) };
    })
    .filter(({ ratio }) => ratio > 0 && ratio < Infinity)
    .sort((a, b) => a.ratio - b.ratio);
}

function rated(lines: Line[]): Speedup[] {
  return speedupsOf(lines, NODE_PEERS).filter(({ suite, query }) => !catalog[suite][query].unrated);
}

function geometricMean(speedups: Speedup[]): string {
  const logSum = speedups.reduce((sum, { ratio }) => sum + Math.log(Math.min(ratio, RATIO_CAP)), 0);
  return figure(Math.exp(logSum / speedups.length));
}

/** Each yardstick suite's mean and worst query, with two columns for each data set that has any. */
export function meansTable(sets: Map<string, Line[]>): string | undefined {
  const measured = [...sets]
    .map(([name, lines]) => ({ name, speedups: rated(lines.filter(isYardstick)) }))
    .filter(({ speedups }) => speedups.length > 0);
  const suites = new Set(
    [...sets.values()].flatMap((lines) => lines.filter(isYardstick).map(({ suite }) => suite)),
  );
  const row = (suite?: string): string[] => [
    suite ? `\`${suite}\`` : 'all',
    ...measured.flatMap(({ speedups }) => {
      const own = speedups.filter((it) => !suite || it.suite === suite);
      if (own.length === 0) return ['not run', ''];
      const worst = suite ? own[0].query : `${own[0].suite} ${own[0].query}`;
      return [geometricMean(own), `${worst}, ${figure(own[0].ratio)}`];
    }),
  ];
  if (measured.length === 0) return undefined;
  const header = ['suite', ...measured.flatMap(({ name }) => [`${name} data`, 'worst query'])];
  return markdownTable(header, [...[...suites].map(row), row()], (j) => j % 2 === 1);
}

/** The closing lines: the means, and every query that a peer does faster. */
export function verdicts(lines: Line[]): string[] {
  const mean = (title: string, chosen: Line[]): string[] => {
    const speedups = rated(chosen);
    if (speedups.length === 0) return [];
    return [`${title}: ${geometricMean(speedups)}x the mark over ${speedups.length} queries`];
  };
  const behind = (title: string, peers: readonly EngineName[]): string[] => {
    const speedups = speedupsOf(lines, peers);
    const losses = speedups
      .filter(({ ratio }) => ratio < 1)
      .map(({ suite, query, ratio }) => `${suite} ${query} ${figure(ratio)}x`);
    return speedups.length > 0 ? [`Behind ${title}: ${losses.join(', ') || 'none'}`] : [];
  };
  const [yardstick, timetext] = [
    lines.filter(isYardstick),
    lines.filter(({ suite }) => suite === 'timetext'),
  ];
  return [
    ...mean('The yardstick', yardstick),
    ...mean('timetext', timetext),
    ...behind('the mark', NODE_PEERS),
    ...behind("Python's Polars or pandas", PYTHON_PEERS),
  ];
}
