import { once } from 'node:events';
import { get } from 'node:http';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { createService } from '../examples/server/service.js';
import * as sb from '../lib/index.js';
import { manyLines } from './io/scratch-folder.js';

vi.mock('sunbear', () => import('../lib/index.js'));

const server = createService({ maxBytes: 2 ** 23, maxTables: 2, maxRequests: 2 });
const url = (path: string) => `http://127.0.0.1:${server.address().port}/tables/${path}`;
const put = (name: string, body: string) => fetch(url(name), { method: 'PUT', body });
const ROWS = 500_000;

beforeAll(async () => {
  sb.setOption('maxBlockingRows', 1000);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const csv = `the_name_of_the_city,fare\n${manyLines((i) => `c${i % 3},${i}`, ROWS)}`;
  expect(await (await put('trips', csv)).json()).toMatchObject({ rows: ROWS });
});

afterAll(() => {
  sb.resetOption('maxBlockingRows');
  server.closeAllConnections();
  server.close();
});

test('answers a query', async () => {
  const response = await fetch(url('trips?by=the_name_of_the_city&max=fare&sort=max_fare&top=2'));
  const lines = (await response.text()).trim().split('\n');
  expect(lines.map((line) => Object.values(JSON.parse(line)))).toEqual([
    ['c1', ROWS - 1],
    ['c0', ROWS - 2],
  ]);
});

test.each([
  ['absent', 404, /no table/],
  ['trips?sort=fair', 400, /no column 'fair'/],
  ['trips?by=fare&mean=the_name_of_the_city', 400, /mean/],
  ['trips?top=few', 400, /integer/],
  ['trips?select=fare', 400, /unknown parameter/],
])('says what is wrong with %s', async (path, status, message) => {
  const response = await fetch(url(path));
  expect([response.status, (await response.json()).error]).toEqual([
    status,
    expect.stringMatching(message),
  ]);
});

test('refuses uploads that are broken, too long or too many', async () => {
  expect((await put('bad', 'a,b\n1,2\n1,2\n1,"2')).status).toBe(400);
  expect((await put('long', 'a'.repeat(2 ** 23 + 1))).status).toBe(413);
  expect((await put('second', 'a\n1\n')).status).toBe(201);
  expect((await put('third', 'a\n1\n')).status).toBe(507);
  expect((await fetch(url('second'), { method: 'DELETE' })).status).toBe(204);
});

test('waits for slow clients, turns others away, and stops when they hang up', async () => {
  const stalled = [get(url('trips')), get(url('trips?sort=fare'))];
  await Promise.all(stalled.map((request) => once(request, 'response')));
  expect((await fetch(url('trips?top=1'))).status).toBe(503);
  for (const request of stalled) request.destroy();
  await vi.waitFor(() => expect(server.requestsInFlight()).toBe(0));
  expect((await fetch(url('trips?top=1'))).status).toBe(200);
});
