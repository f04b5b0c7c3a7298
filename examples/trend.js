// The 30-day trend in BART's ridership, from its hourly counts by origin and destination.
// It is printed, and drawn in trend.png.
//
//   node examples/trend.js date-hour-soo-dest-2019.csv.gz    a file with no header, as BART publishes
//   node examples/trend.js                                   a made-up year
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as sb from 'sunbear';

const NAMES = ['Date', 'Hour', 'Origin', 'Destination', 'Trip Count'];
const STATIONS = [
  '12TH',
  '16TH',
  'ASHB',
  'BALB',
  'CIVC',
  'DALY',
  'EMBR',
  'FRMT',
  'MONT',
  'POWL',
  'RICH',
  'SFIA',
];

/** @param {string} path */
async function showTrend(path) {
  const trend = sb
    .readCsv(path, { names: NAMES })
    .groupby('Date')
    .get('Trip Count')
    .mean()
    .rolling(30, { minPeriods: 1 })
    .mean();

  console.log(`${trend.explain()}\n`);
  const start = performance.now();
  const result = await trend.collect();
  const elapsed = Math.round(performance.now() - start);
  console.log(result);
  console.log(`\n${elapsed} ms on ${sb.info().threads} threads`);

  await result.plot({ title: 'Trip Count, 30-day mean', height: 260 }).save('trend.png');
  console.log('Drawn in trend.png');
}

/** About a million rows, a day at a time, with more trips in summer. */
function* madeUpYear() {
  for (let day = 0; day < 365; day++) {
    const date = new Date(Date.UTC(2019, 0, 1 + day)).toISOString().slice(0, 10);
    const most = 20 + 10 * Math.sin((Math.PI * day) / 365);
    let lines = '';
    for (let hour = 5; hour < 24; hour++) {
      for (const origin of STATIONS) {
        for (const destination of STATIONS) {
          lines += `${date},${hour},${origin},${destination},${Math.ceil(most * Math.random())}\n`;
        }
      }
    }
    yield lines;
  }
}

const [path] = process.argv.slice(2);
if (path) {
  await showTrend(path);
} else {
  const folder = await mkdtemp(join(tmpdir(), 'sunbear-'));
  try {
    await writeFile(join(folder, 'trips.csv'), madeUpYear());
    await showTrend(join(folder, 'trips.csv'));
  } finally {
    await rm(folder, { recursive: true });
  }
}
