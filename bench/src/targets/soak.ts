import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import type { DataSet } from '../data/data-set.js';
import { records } from '../data/in-memory.js';
import { heldAtRest } from '../measure/resources.js';
import * as sb from '../sunbear.js';
import type { Target } from './target.js';

const REQUESTS = 100_000;
const AT_ONCE = 32;
/** Every so many requests are aborted. It shares no factor with the number of kinds. */
const ABORTED = 7;

type Request = (control: { signal: AbortSignal }, n: number) => Promise<unknown>;

const nowhere = () => new Writable({ write: (_chunk, _encoding, done) => done() });

async function refused(result: Promise<unknown>): Promise<void> {
  const error = await result.then(
    () => new Error('expected a request to fail'),
    (it) => it,
  );
  if (!(error instanceof sb.SunbearError)) throw error;
}

async function requestsIn(folder: string, data: DataSet): Promise<Request[]> {
  const table = await new sb.DataFrame(records(data.name, 3000)).collect();
  const [csv, parquet] = ['t.csv', 't.parquet'].map((name) => join(folder, name));
  await Promise.all([table.toCsv(csv, { index: false }), table.toParquet(parquet)]);
  const upload = Buffer.from(table.head(200).toCsv());
  const written = (n: number) => join(folder, `out-${n % AT_ONCE}.parquet`);
  return [
    (control) => table.groupby('key').get('x').mean().collect(control),
    (control) => table.merge(table, { on: 'id' }).collect(control),
    (control) => table.sortValues('x').toCsv(nowhere(), control),
    (control) => sb.readCsv(csv).groupby('flag').size().collect(control),
    (control) => sb.readParquet(parquet).nlargest(5, 'x').collect(control),
    (control) => table.pivotTable({ values: 'x', index: 'flag', columns: 'key' }).collect(control),
    (control) => sb.readStream(Readable.from([upload]), { format: 'csv', ...control }),
    (control, n) => table.head(100).toParquet(written(n), control),
    async (control) => {
      for await (const part of table.get('x').cumsum().batches(control)) return part;
    },
    (control) => refused(table.get('key').astype('int64').collect(control)),
    (control) => refused(table.toCsv(join(folder, 'absent', 'out.csv'), control)),
  ];
}

async function serve(requests: readonly Request[], count: number): Promise<void> {
  let next = 0;
  const client = async (): Promise<void> => {
    for (let n = next++; n < count; n = next++) {
      const control = new AbortController();
      if (n % ABORTED === 0) setImmediate(() => control.abort());
      await requests[n % requests.length]({ signal: control.signal }, n).catch(
        (error) => error instanceof sb.AbortError || Promise.reject(error),
      );
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, client));
}

/** What a long run of mixed requests leaves, beyond what a short one does. */
export default async function* soak(data: DataSet): AsyncIterable<Target> {
  const folder = mkdtempSync(join(tmpdir(), 'sunbear-soak-'));
  try {
    const requests = await requestsIn(folder, data);
    await serve(requests, REQUESTS / 10);
    const before = await heldAtRest();
    await serve(requests, REQUESTS);
    const after = await heldAtRest();
    const grown = (what: keyof typeof after) => ({
      name: `100,000 requests: ${what} added to ${Math.round(before[what])}`,
      measured: Math.max(0, after[what] - before[what]),
    });
    yield { ...grown('megabytes'), unit: ' MB', atMost: 30 };
    yield { ...grown('threads'), unit: '', atMost: 0 };
    yield { ...grown('descriptors'), unit: '', atMost: 0 };
    const drafts = readdirSync(folder).filter((name) => name.startsWith('.')).length;
    yield { name: '100,000 requests: drafts left', measured: drafts, unit: '', atMost: 0 };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
