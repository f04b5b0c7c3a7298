// Times the CUDA engine against the CPU's, and checks that their answers agree.
import { subscribe } from 'node:diagnostics_channel';
import { parseArgs } from 'node:util';
import { typicalMs } from '../measure/timing.js';
import * as sb from '../sunbear.js';
import { SUITES } from './queries.js';

const TARGET = { rows: 1e8, ratio: 10 };
const CUDA = { engine: 'cuda' } as const;

const { values } = parseArgs({
  options: {
    rows: { type: 'string', default: String(TARGET.rows) },
    suites: { type: 'string', default: Object.keys(SUITES).join() },
  },
});
const rows = Number(values.rows);
const { cuda, threads } = sb.info();
if (cuda.status !== 'ready' && cuda.status !== 'host') {
  console.error(`There is nothing to time: ${cuda.status} (${cuda.detail}).`);
  process.exit(1);
}

/** The sinks of the stages that the device did not take whole. */
const strays = new Set<string>();
subscribe('sunbear:cuda', (message) => {
  const { sink, place } = message as { sink: string; place: string };
  if (place !== 'device') strays.add(`${sink} (${place})`);
});

/** Row by row, with floats to nine digits. */
function agree(...results: (sb.DataFrame | sb.Series)[]): boolean {
  const [a, b] = results.map((it) => (it instanceof sb.Series ? it.toFrame('value') : it));
  const same = a.columns.toArray().every((name) => {
    const [x, y] = [a, b].map((frame) => frame.get(name as string));
    if (x.dtype !== 'float64') return x.equals(y);
    return x.isna().equals(y.isna()) && !x.sub(y).abs().gt(x.abs().mul(1e-9)).any();
  });
  a.dispose();
  b.dispose();
  return same;
}

const lines: Record<string, Record<string, string | number>> = {};
const tenths = (value: number): number => Math.round(value * 10) / 10;

for (const suite of values.suites.split(',')) {
  const { tables, queries } = SUITES[suite](rows);
  const plans = Object.entries(queries);
  for (const [name, plan] of plans) {
    if (!agree(plan().collectSync(), plan().collectSync(CUDA)))
      throw new Error(`${suite} ${name}: the engines disagree`);
    const cpu = await typicalMs(() => plan().collectSync().dispose());
    const moved = await typicalMs(() => plan().collectSync(CUDA).dispose());
    lines[`${suite} ${name}`] = { 'CPU, ms': tenths(cpu), 'with transfers, ms': tenths(moved) };
  }
  for (const table of tables) table.cache(CUDA);
  for (const [name, plan] of plans) {
    const line = lines[`${suite} ${name}`];
    strays.clear();
    const resident = await typicalMs(() => plan().cache(CUDA));
    line['resident, ms'] = tenths(resident);
    line.ratio = tenths(Number(line['CPU, ms']) / resident);
    line['not on the device'] = [...strays].join(', ');
  }
  for (const table of tables) table.dispose();
}

if (cuda.status === 'host') {
  console.table(lines, ['not on the device']);
  console.log('The answers agree. This is the host build, whose times say nothing about a GPU.');
} else {
  console.log(`${rows.toLocaleString('en-US')} rows; ${cuda.detail} against ${threads} threads`);
  console.table(lines);
  const short = Object.keys(lines).filter((name) => Number(lines[name].ratio) < TARGET.ratio);
  if (rows >= TARGET.rows && short.length > 0) {
    console.error(`Resident, and under ${TARGET.ratio} times the CPU: ${short.join(', ')}`);
    process.exitCode = 1;
  }
}
