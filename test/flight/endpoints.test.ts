// Our client, against servers that are not ours.
import { expect, test } from 'vitest';
import { readFlight } from '../../lib/flight/index.js';
import * as sb from '../../lib/index.js';
import {
  call,
  counting,
  cutAfter,
  endpoint,
  failure,
  messagesOf,
  replying,
  scripted,
  serve,
} from './peers.js';

/** A server whose one flight has these streams. */
function offering(streams: object[][], rows = -1) {
  return scripted({
    GetFlightInfo: replying({ rows, endpoints: streams.map((_, i) => endpoint(`${i}`)) }),
    DoGet: (call) => replying(...streams[Number(call.request.bytes)])(call),
  });
}

test('endpoints are fetched at once, and keep their order and their own dictionaries', async () => {
  const parts = [['b', 'a'], ['c'], ['a', 'd']];
  const streams = await Promise.all(
    parts.map((k) => messagesOf(new sb.DataFrame({ k }).astype('category'))),
  );
  const waiting = [];
  const url = await scripted({
    GetFlightInfo: replying({ endpoints: parts.map((_, i) => endpoint(`${i}`)) }),
    DoGet(call) {
      if (waiting.unshift(call) < parts.length) return;
      waiting.forEach((it, turn) =>
        setTimeout(replying(...streams[Number(it.request.bytes)]), 20 * turn, it),
      );
    },
  });
  const found = (await readFlight(url, 't')).get('k');
  expect([found.dtype, found.toArray()]).toEqual(['category', parts.flat()]);
  expect(found.index.toArray()).toEqual([0, 1, 2, 3, 4]);
});

test('many endpoints', async () => {
  const { url } = await serve({ t: counting(1000) }, { endpoints: 20 });
  expect((await readFlight(url, 't')).values).toEqual(counting(1000).values);
});

test('a failure of a later endpoint does not wait for an earlier one', async () => {
  const url = await scripted({
    GetFlightInfo: replying({ endpoints: [endpoint('stalls'), endpoint('fails')] }),
    DoGet(call) {
      if (`${call.request.bytes}` === 'fails') call.emit('error', { code: 13, details: 'no disk' });
    },
  });
  await expect(readFlight(url, 't')).rejects.toMatchObject(failure('INTERNAL', 'no disk'));
});

test('the next location is tried if one is out of reach', async () => {
  const [gone, other] = [await serve({ t: counting(9) }), await serve({ t: counting(2) })];
  const { url: cut } = await cutAfter(gone.port, 0);
  const url = await scripted({
    GetFlightInfo: replying({ endpoints: [endpoint('t', 'ucx://x', cut, other.url)] }),
  });
  expect((await readFlight(url, 't')).values).toEqual([[0], [1]]);
});

test('a flight with no endpoints has its columns; notes between batches are passed over', async () => {
  const { port } = await serve({ t: counting(1) });
  const [{ schema }] = await call(port, 'ListFlights').end({}).toArray();
  const empty = await readFlight(await scripted({ GetFlightInfo: replying({ schema }) }), 't');
  expect([empty.columns.toArray(), empty.length]).toEqual([['n'], 0]);
  const [head, batch] = await messagesOf(counting(2));
  expect((await readFlight(await offering([[{}, head, {}, batch]]), 't')).length).toBe(2);
});

test('what does not add up is an error, and never a short result', async () => {
  const [head, batch] = await messagesOf(counting(2));
  const floats = await messagesOf(counting(2).astype('float64'));
  const malformed = {
    'same columns and types': [[head, batch], floats],
    'a body of 16 bytes': [[head, { ...batch, body: batch.body.subarray(8) }]],
    'one schema, and then batches': [[head, batch], [batch]],
    'a schema, found no messages': [[]],
    'malformed Arrow': [[{ header: Buffer.from('hello') }]],
  };
  for (const [message, streams] of Object.entries(malformed)) {
    const error = await readFlight(await offering(streams), 't').catch((it) => it);
    expect([error.name, error.message]).toEqual(['ParserError', expect.stringContaining(message)]);
  }
  await expect(readFlight(await offering([[head, batch]], 3), 't')).rejects.toMatchObject(
    failure('DATA_LOSS', 'promised 3 rows, and gave 2'),
  );
});
