import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type * as Ray from '../../../dist/ray/index.js';
import { BART_COLUMNS } from '../data/bart.js';
import { type DataSet, fileIn } from '../data/data-set.js';
import { ensureData } from '../data/generate.js';
import { figure } from '../markdown.js';
import { MB, peakResidentBytes, resetPeakResident } from '../measure/memory.js';
import { typicalMs } from '../measure/timing.js';
import * as sb from '../sunbear.js';
import type { Target } from './target.js';

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

/** As in bench/modin/queries.py. Nearly every group of the first groupby has one row. */
function queriesOn(bart: string, parquet: string) {
  const groupBy = (keys: string[]) => sb.readParquet(parquet).groupby(keys, { sort: false });
  return {
    bart: () =>
      sb
        .readCsv(bart, { names: BART_COLUMNS })
        .groupby('Date')
        .get('Trip Count')
        .mean()
        .rolling(30)
        .mean(),
    'groupby, unique keys': () => groupBy(['id4', 'id5', 'id6']).get('v3').sum(),
    'groupby, medians': () => groupBy(['id4', 'id5']).get('v3').median(),
  };
}

/** A local Ray cluster against the local engine, and against Modin on Ray, on the same cores. */
export default async function* cluster(data: DataSet): AsyncIterable<Target> {
  const python = process.env.SUNBEAR_PYTHON;
  if (!python) return console.log('not run: set SUNBEAR_PYTHON to a Python with Ray and Modin');
  await ensureData(data, 'io');
  const folder = mkdtempSync(join(data.root, 'cluster-'));
  const [bart, parquet] = [fileIn(data, 'bart.csv'), join(folder, 'groupby.parquet')];
  try {
    await sb.readCsv(fileIn(data, 'groupby.csv')).toParquet(parquet, { index: false });
    const script = [pathOf('../../modin/queries.py'), bart, parquet, `${sb.getOption('threads')}`];
    const env = { ...process.env, PYTHONPATH: pathOf('../../../python') };
    const printed = execFileSync(python, ['-B', ...script], {
      env,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const modin: Record<string, { ms: number; sum: number }> = JSON.parse(printed.toString());

    const { connect }: typeof Ray = await import(new URL('ray.js', sb.entryPoint).href);
    const engine = await connect();
    try {
      const one = new sb.Series([1]);
      const taskMs = await typicalMs(() => one.add(1).collect({ engine }), 100);
      console.log(`a query of one small task: ${figure(taskMs)} ms`);

      resetPeakResident();
      const before = peakResidentBytes();
      await sb
        .readParquet(parquet)
        .sortValues('v3')
        .toParquet(join(folder, 'sorted.parquet'), { engine });
      const grown = (peakResidentBytes() - before) / MB;
      yield {
        name: "sort into a file: growth of the driver's peak RSS",
        measured: grown,
        unit: ' MB',
        atMost: 50,
      };

      for (const [name, query] of Object.entries(queriesOn(bart, parquet))) {
        const here = await typicalMs(() => query().collect());
        const there = await typicalMs(() => query().collect({ engine }));
        const [ours, theirs] = [await query().collect({ engine }), modin[name]];
        const sums = [query().sum() as number, theirs.sum];
        if (sums.some((sum) => Math.abs((ours.sum() as number) / sum - 1) > 1e-9))
          throw new Error(`${name}: the answers differ`);
        const against = (peer: string, ms: number) => ({
          name: `${name}: ${figure(there)} ms against ${peer} ${figure(ms)} ms`,
          measured: there / ms,
          unit: 'x' as const,
        });
        yield { ...against("the local engine's", here), atMost: 3 };
        yield { ...against("Modin's", theirs.ms), atMost: 1 };
      }
    } finally {
      await engine.close();
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
