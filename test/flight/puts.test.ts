import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { listFlights, readFlight, writeFlight } from '../../lib/flight/index.js';
import * as sb from '../../lib/index.js';
import { call, counting, cutAfter, failure, messagesOf, scripted, serve } from './peers.js';

const OPEN = { allowPut: true };

test('puts are refused unless they are allowed', async () => {
  const server = await serve({});
  await expect(writeFlight(server.url, 't', counting(2e9))).rejects.toMatchObject(
    failure('PERMISSION_DENIED', 'allowPut'),
  );
  expect(server.names()).toEqual([]);
});

test('a table that was put is served, and may be replaced', async () => {
  const server = await serve({ own: counting(1) }, OPEN);
  const df = new sb.DataFrame({ k: ['x', 'y'] }, { index: [5, 3] }).astype('category');
  await writeFlight(server.url, 't', df);
  expect(server.get('t').equals(df)).toBe(true);
  expect((await readFlight(server.url, 't')).equals(df)).toBe(true);

  const [, { endpoints }] = await call(server.port, 'ListFlights').end({}).toArray();
  await writeFlight(server.url, 't', counting(1e6));
  expect((await listFlights(server.url))[1]).toEqual({ name: 't', rows: 1e6 });
  await expect(readFlight(server.url, { ticket: endpoints[0].ticket.bytes })).rejects.toMatchObject(
    failure('NOT_FOUND', 'replaced'),
  );
  await expect(writeFlight(server.url, 'own', df)).rejects.toMatchObject(failure('ALREADY_EXISTS'));
  expect(() => server.get('other')).toThrow(sb.KeyError);
});

test('the limit is on all that was put, less what is being replaced', async () => {
  const server = await serve({}, { ...OPEN, maxPutBytes: 1e6 });
  const tooMuch = failure('RESOURCE_EXHAUSTED', '1000000 bytes');
  await expect(writeFlight(server.url, 'a', counting(2e9))).rejects.toMatchObject(tooMuch);
  await writeFlight(server.url, 'a', counting(1e5));
  await writeFlight(server.url, 'a', counting(1e5));
  await expect(writeFlight(server.url, 'b', counting(1e5))).rejects.toMatchObject(tooMuch);
  expect(server.names()).toEqual(['a']);
});

test('an interrupted put stores nothing, and leaves the old table', async () => {
  const server = await serve({}, OPEN);
  await writeFlight(server.url, 't', counting(2));

  const failing = counting(3e6).assign({ big: sb.col('n').mul(2 ** 42) });
  await expect(writeFlight(server.url, 't', failing)).rejects.toThrow(sb.OverflowError);
  const signal = AbortSignal.timeout(40);
  await expect(writeFlight(server.url, 't', counting(2e9), { signal })).rejects.toThrow(
    sb.AbortError,
  );
  const { url } = await cutAfter(server.port, 1e6);
  await expect(writeFlight(url, 't', counting(2e9))).rejects.toMatchObject(failure('UNAVAILABLE'));

  const [head, batch] = await messagesOf(counting(5));
  const leavers = [call(server.port, 'DoPut')];
  const relay = await cutAfter(server.port, Infinity);
  leavers.push(call(Number(new URL(relay.url).port), 'DoPut'));
  for (const stream of leavers) {
    stream.write({ ...head, descriptor: { kind: 1, path: ['t'] } });
    await new Promise((resolve) => stream.write(batch, resolve));
  }
  await sleep(50);
  leavers[0].cancel();
  for (const socket of relay.sockets) socket.destroy();
  await sleep(200);
  expect(server.get('t').values).toEqual([[0], [1]]);
});

test("another's server cannot take a failed put for a whole one", async () => {
  let last: { header: Buffer };
  let over: Promise<unknown>;
  const url = await scripted({
    DoPut(call) {
      over = once(call, 'cancelled');
      call.on('data', (data) => {
        last = data;
      });
      call.on('end', () => {
        ended = true;
      });
    },
  });
  let ended = false;
  const failing = counting(3e6).assign({ big: sb.col('n').mul(2 ** 42) });
  await expect(writeFlight(url, 't', failing)).rejects.toThrow(sb.OverflowError);
  await over;
  expect(!ended || last.header.length === 1).toBe(true);
});

test('a put needs a name and sound messages', async () => {
  const server = await serve({}, OPEN);
  const [head, batch] = await messagesOf(counting(5));
  const descriptor = { kind: 1, path: ['t'] };
  const puts = {
    'start with a name': [head],
    'one schema': [{ ...batch, descriptor }],
    'a body of': [
      { ...head, descriptor },
      { ...batch, body: Buffer.alloc(1) },
    ],
  };
  for (const [message, messages] of Object.entries(puts)) {
    const stream = call(server.port, 'DoPut');
    for (const data of messages) stream.write(data);
    await expect(stream.end().toArray()).rejects.toThrow(message);
  }
  expect(server.names()).toEqual([]);
});
