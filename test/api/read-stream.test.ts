import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { PassThrough, Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { manyLines, scratchFolder } from '../io/scratch-folder.js';

const { file } = scratchFolder();
const csv = { format: 'csv' } as const;

describe('readStream', () => {
  const bytes = Buffer.from('a;b\n1;é\n2;y\n');
  const streams = {
    'a byte at a time': () => Readable.from([...bytes].map((byte) => Buffer.of(byte))),
    text: () => Readable.from(['a;b\n1;é', '\n2;y\n']),
    gzip: () => createReadStream(file(gzipSync(bytes))),
    'a web stream': () => new Blob([bytes]).stream(),
    async *'an iterable'() {
      yield bytes;
    },
  };

  it.each(Object.entries(streams))('reads %s, with the options of the reader', async (_, open) => {
    const frame = await sb.readStream(open(), { format: 'csv', indexCol: 'b' });
    expect(frame.toRecords()).toEqual([
      { b: 'é', a: 1 },
      { b: 'y', a: 2 },
    ]);
  });

  it.each([
    ['parquet', (frame) => frame.toParquet()],
    ['arrow', (frame) => frame.toFeather()],
    ['json', (frame) => frame.toJson()],
    ['excel', (frame) => frame.toExcel({ index: false })],
  ] as [string, (frame: sb.DataFrame) => string | Buffer][])('reads %s', async (format, write) => {
    const frame = new sb.DataFrame({ a: [1, 2], b: ['x', null] });
    const read = await sb.readStream(Readable.from([write(frame)]), { format } as never);
    expect(read.toRecords()).toEqual(frame.toRecords());
  });

  it('reads a stream that is too long to hold, and names it in errors', async () => {
    const lines = `n,t\n${manyLines((i) => `${i},${'x'.repeat(100)}`, 60_000)}`;
    const frame = await sb.readStream(createReadStream(file(lines)), csv);
    expect(frame.get('n').sum()).toBe((60_000 * 59_999) / 2);
    await expect(sb.readStream(createReadStream(file(`${lines}1,2,3\n`)), csv)).rejects.toThrow(
      /^the stream, line 60002/,
    );
  });

  it('stops an endless stream at maxBytes', async () => {
    const endless = new Readable({ read: () => endless.push('1\n'.repeat(1000)) });
    await expect(sb.readStream(endless, { ...csv, maxBytes: 1e5 })).rejects.toThrow(sb.MemoryError);
    expect(endless.destroyed).toBe(true);
  });

  it('can be aborted while a stream has nothing to give', async () => {
    for (const stream of [new PassThrough(), new ReadableStream()]) {
      const signal = AbortSignal.timeout(10);
      await expect(sb.readStream(stream, { ...csv, signal })).rejects.toThrow(sb.AbortError);
    }
  });

  it('takes no part of a stream for the whole', async () => {
    for (const error of [new Error('reset'), undefined]) {
      const stream = new PassThrough();
      stream.write('a\n1\n');
      setTimeout(() => stream.destroy(error), 10);
      await expect(sb.readStream(stream, csv)).rejects.toThrow(sb.FileError);
    }
  });

  it('refuses what is not a stream of bytes, or has no format', async () => {
    await expect(sb.readStream('a.csv' as never, csv)).rejects.toThrow(/a readable stream/);
    await expect(sb.readStream(Readable.from([{}]), csv)).rejects.toThrow(/expected bytes/);
    await expect(sb.readStream(Readable.from([]), {} as never)).rejects.toThrow(/\{ format \}/);
  });

  it('serves uploads and responses, and leaves a server able to refuse', async () => {
    const server = createServer(async (request, response) => {
      try {
        const frame = await sb.readStream(request, { ...csv, maxBytes: 100 });
        await frame.mul(2).toCsv(response, { index: false });
      } catch (error) {
        response.writeHead(400).end((error as Error).name);
      }
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const post = async (body: string) => (await fetch(url, { method: 'POST', body })).text();
    try {
      expect(await post('a\n1\n2\n')).toBe('a\n2\n4\n');
      expect(await post('1\n'.repeat(200))).toBe('MemoryError');
      expect(await post(`a\n${2n ** 62n}\n`)).toBe('OverflowError');
    } finally {
      server.close();
    }
  });
});
