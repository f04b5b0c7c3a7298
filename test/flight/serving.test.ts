import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { addon } from '../../lib/engine/addon.js';
import { listFlights, readFlight, serveFlight } from '../../lib/flight/index.js';
import * as sb from '../../lib/index.js';
import { schemaOfMessage } from '../../lib/io/ipc/schema.js';
import { manyLines, scratchFolder } from '../io/scratch-folder.js';
import { tables } from '../tables.js';
import { call, counting, cutAfter, failure, serve } from './peers.js';

const { file } = scratchFolder();

function expectSame(found: sb.DataFrame, wanted: sb.DataFrame): void {
  const parts = (df: sb.DataFrame) => [
    df.columns.toArray(),
    df.dtypes.toArray(),
    df.index.names,
    df.index.toArray(),
    df.values,
  ];
  expect(parts(found)).toEqual(parts(wanted));
}

function setting(name, value): void {
  sb.setOption(name, value);
  onTestFinished(() => sb.resetOption(name));
}

describe.each([1, 3])('from %i endpoints', (endpoints) => {
  const copy = async (t: sb.DataFrame) => readFlight((await serve({ t }, { endpoints })).url, 't');

  test('the index, categories and zones survive', async () => {
    const df = new sb.DataFrame({
      when: sb.dateRange('2024-03-30', { periods: 4, tz: 'Europe/Oslo' }),
      key: ['a', 'b', 'a', 'c'],
      size: new sb.Categorical(['s', null, 'l', 's'], {
        categories: ['s', 'm', 'l'],
        ordered: true,
      }),
      tags: [null, null, [1, 2], [3.5]],
    }).setIndex(['when', 'key']);
    const found = await copy(df);
    expectSame(found, df);
    expect(found.get('size').cat.categories.toArray()).toEqual(['s', 'm', 'l']);
    expect(found.get('size').cat.ordered).toBe(true);
    const none = df.head(0).drop({ columns: 'tags' });
    expectSame(await copy(none), none);
  });

  test('a range stays the index, and a filter keeps its labels', async () => {
    const df = counting(50_000);
    for (const part of [df.iloc(sb.slice(7, null, 3)), df.filter(sb.col('n').mod(9).eq(4))])
      expectSame(await copy(part), part);
  });

  test('frames of every type come back the same', async () => {
    const plain = tables.filter(({ dtypes }) => !dtypes.includes('object'));
    for (const { make } of fc.sample(plain, { seed: 3, numRuns: 8 }))
      expectSame(await copy(make()), make());
  });
});

test('tables are listed and described without being computed', async () => {
  const few = counting(2);
  const endless = counting(2e9).filter(sb.col('n').lt(0));
  const { url, port } = await serve({ few, endless }, { endpoints: 4 });
  expect(await listFlights(url)).toEqual([
    { name: 'few', rows: 2 },
    { name: 'endless', rows: null },
  ]);
  const infos = await call(port, 'ListFlights').end({}).toArray();
  expect(infos.map(({ endpoints }) => endpoints.length)).toEqual([2, 1]);
  const [{ schema }] = await call(port, 'GetSchema')
    .end({ kind: 1, path: ['few'] })
    .toArray();
  expect(schemaOfMessage(schema).fields.map(({ name }) => name)).toEqual(['n']);
  for (const name of [['few'], { command: 'few' }, { ticket: 'few' }])
    expect((await readFlight(url, name)).values).toEqual([[0], [1]]);
});

test('unasked, a large table in memory is split, and a lazy one is not', async () => {
  const large = counting(250_000).mul(2).collectSync();
  const tables = { small: counting(1e5), large, vast: counting(2e9), lazy: large.sortValues('n') };
  const { url, port } = await serve(tables);
  const infos = await call(port, 'ListFlights').end({}).toArray();
  expect(infos.map(({ endpoints }) => endpoints.length)).toEqual([1, 3, 8, 1]);
  expect((await readFlight(url, 'large')).equals(large)).toBe(true);
});

test('a file is served without blocking, with the types of all its rows', async () => {
  const t = sb.readCsv(file(`a\n${manyLines(String, 200_000)}0.5\n`));
  setting('maxBlockingRows', 100);
  const found = await readFlight((await serve({ t })).url, 't');
  sb.resetOption('maxBlockingRows');
  expect([found.length, found.get('a').iloc(-1)]).toEqual([200_001, 0.5]);
});

test("long text and large dictionaries fit gRPC's default limit", async () => {
  const text = Array.from({ length: 2500 }, (_, i) => `${i}`.padEnd(i < 2000 ? 10 : 20_000, '.'));
  const t = new sb.DataFrame({ text, kind: new sb.Series(text).astype('category') });
  const { url, port } = await serve({ t });
  const messages = await call(port, 'DoGet')
    .end({ bytes: Buffer.from('t') })
    .toArray();
  expect(messages.length).toBeGreaterThan(6);
  expect(messages.length).toBeLessThan(20);
  expect((await readFlight(url, 't')).equals(t)).toBe(true);
});

test('one row may be larger than that limit', async () => {
  const t = new sb.DataFrame({ text: ['a', 'b'.repeat(5e6), 'c'] });
  expect((await readFlight((await serve({ t })).url, 't')).equals(t)).toBe(true);
});

test('a slow reader holds the query back, and one that leaves cancels it', async () => {
  setting('threads', 2);
  const { port } = await serve({ t: counting(2e9) });
  const copies = vi.spyOn(addon, 'readColumn');
  onTestFinished(() => copies.mockRestore());
  const produced = () => copies.mock.calls.reduce((sum, [, , bytes]) => sum + bytes, 0);
  async function stalled(): Promise<number> {
    for (let last = -1; produced() === 0 || produced() > last; await sleep(150)) last = produced();
    return produced();
  }
  const before = addon.liveBytes();
  const stream = call(port, 'DoGet').end({ bytes: Buffer.from('t') });
  // gRPC's client only pauses a stream that has been asked for something.
  stream.read(0);
  const first = await stalled();
  expect(first).toBeLessThan(2e7);
  expect(addon.liveBytes() - before).toBeLessThan(2e7);

  for (let left = 200; left > 0; await sleep(0)) while (left > 0 && stream.read()) left--;
  const second = await stalled();
  expect(second).toBeGreaterThan(first);
  expect(second).toBeLessThan(6e7);

  stream.cancel();
  await vi.waitFor(() => expect(addon.liveBytes()).toBeLessThanOrEqual(before), 10_000);
  expect(produced()).toBeLessThan(6e7);
});

describe('errors', () => {
  test('an unknown name or ticket', async () => {
    const { url } = await serve({ t: counting(3) });
    for (const name of ['trips', 'constructor', 'é'.repeat(9000)])
      await expect(readFlight(url, name)).rejects.toMatchObject(failure('NOT_FOUND', 'no table'));
    const error = await readFlight(url, { ticket: 'x/0-1' }).catch((it) => it);
    expect(error).toMatchObject(failure('NOT_FOUND', "unknown ticket 'x/0-1'"));
    expect(error).toBeInstanceOf(sb.SunbearError);
  });

  test('a table that cannot be served does not hide the others', async () => {
    const { url } = await serve({ mixed: new sb.DataFrame({ a: [1, 'x'] }), t: counting(3) });
    expect(await listFlights(url)).toEqual([
      { name: 'mixed', rows: null },
      { name: 't', rows: 3 },
    ]);
    await expect(readFlight(url, 'mixed')).rejects.toMatchObject(failure('INTERNAL', 'mixes'));
  });

  test('a query that fails after some rows', async () => {
    const t = counting(3e6).assign({ big: sb.col('n').mul(2 ** 42) });
    await expect(readFlight((await serve({ t })).url, 't')).rejects.toMatchObject(
      failure('INTERNAL', /overflow|64 bits|int64/i),
    );
  });

  test('a connection that drops', async () => {
    const { url } = await cutAfter((await serve({ t: counting(5e6) })).port, 1e6);
    await expect(readFlight(url, 't')).rejects.toMatchObject(failure('UNAVAILABLE'));
  });

  test('a server that closes in mid-read, and is then gone', async () => {
    const server = await serve({ t: counting(2e9) });
    const read = readFlight(server.url, 't').catch((error) => error);
    await sleep(50);
    await server.close();
    expect(await read).toMatchObject(failure('UNAVAILABLE'));
    await expect(listFlights(server.url)).rejects.toMatchObject(failure('UNAVAILABLE'));
  });

  test('an aborted signal, and a table that is too large', async () => {
    const { url } = await serve({ t: counting(2e9) });
    for (const signal of [AbortSignal.abort(), AbortSignal.timeout(50)])
      await expect(readFlight(url, 't', { signal })).rejects.toThrow(sb.AbortError);
    await expect(listFlights(url, { signal: AbortSignal.abort() })).rejects.toThrow(sb.AbortError);
    await expect(readFlight(url, 't', { maxBytes: 1e6 })).rejects.toThrow(sb.MemoryError);
  });

  test('a port that is taken, and arguments that cannot be used', async () => {
    const { url, port } = await serve({});
    await expect(serveFlight({}, { port })).rejects.toMatchObject(failure('UNAVAILABLE', /INUSE/));
    const calls = [
      serveFlight({ t: 1 }),
      serveFlight([counting(1)]),
      serveFlight({}, { maxPutBytes: 1 }),
      serveFlight({}, { prot: 1 }),
      readFlight(url.replace('grpc', 'http'), 't'),
      readFlight(url, 7),
    ];
    for (const { reason } of await Promise.allSettled(calls))
      expect(reason).toBeInstanceOf(sb.ValueError);
  });
});

test('after close, nothing keeps the process alive', () => {
  const script = `
    import { connect } from 'node:net';
    import * as sb from 'sunbear';
    import { readFlight, serveFlight } from 'sunbear/flight';
    const t = new sb.DataFrame({}, { index: new sb.RangeIndex(2e9) }).resetIndex();
    const server = await serveFlight({ t, few: t.head(2) });
    connect(server.port, '127.0.0.1').on('error', () => {}).resume();
    const endless = readFlight(server.url, 't').catch(({ code }) => code);
    const { length } = await readFlight(server.url, 'few');
    await server.close();
    console.log(length, await endless);`;
  const options = { encoding: 'utf8', timeout: 30_000 } as const;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], options);
  expect(output).toBe('2 UNAVAILABLE\n');
});
