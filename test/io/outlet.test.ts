import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { manyLines, scratchFolder } from './scratch-folder.js';

const { folder, file } = scratchFolder();

const numbers = (length: number) => new sb.Series(Int32Array.from({ length }, (_, i) => i));

/** Takes its first chunk, and never answers. */
function stalled() {
  let taken = (): void => {};
  const started = new Promise<void>((resolve) => {
    taken = resolve;
  });
  return { stream: new Writable({ write: () => taken() }), started };
}

async function streamed(frame: Pick<sb.DataFrame, 'toCsv'>): Promise<string> {
  const stream = new PassThrough();
  return (await Promise.all([text(stream), frame.toCsv(stream, { index: false })]))[0];
}

describeEverywhere('every destination', () => {
  it('gets the same bytes', async () => {
    const a = Array.from({ length: 500 }, (_, i) => (i % 7 < 4 ? null : 'é'.repeat(i)));
    const frame = new sb.DataFrame({ a, b: a });
    const expected = frame.toCsv({ index: false });
    expect(await streamed(frame)).toBe(expected);

    const web = new TransformStream<Uint8Array>();
    const written = frame.toCsv(web.writable, { index: false });
    expect(await new Response(web.readable).text()).toBe(expected);
    await written;

    await frame.toCsv(join(folder, 'same.csv.gz'), { index: false });
    expect(gunzipSync(readFileSync(join(folder, 'same.csv.gz'))).toString()).toBe(expected);
  });
});

describe('a stream', () => {
  it('gets nothing that rests on a guess', async () => {
    const late = file(`a\n${manyLines(String, 300_000)}0.5\n`);
    expect(await streamed(sb.readCsv(late))).toBe(`a\n${manyLines((i) => `${i}.0`, 300_000)}0.5\n`);
    const lines = `name\n${manyLines(() => 'plain words', 300_000)}café crème à côté\n`;
    expect(await streamed(sb.readCsv(file(Buffer.from(lines, 'latin1'))))).toBe(lines);
  });

  it('holds the query back, but not other queries, and can be aborted', async () => {
    const { stream, started } = stalled();
    const stop = new AbortController();
    let fraction = 0;
    const written = new sb.RangeIndex(0, 1e9, 1).toSeries().toCsv(stream, {
      signal: stop.signal,
      onProgress: (progress) => ({ fraction } = progress),
    });
    await started;
    expect((await numbers(100_000).add(1).collect()).max()).toBe(100_000);
    await sleep(250);
    expect(fraction).toBeLessThan(0.05);
    stop.abort();
    await expect(written).rejects.toThrow(sb.AbortError);
    expect(stream.destroyed).toBe(true);
  });

  it('stops the query when it fails or is closed', async () => {
    const broken = new Writable({ write: (_, __, done) => done(new Error('no room')) });
    await expect(numbers(1e6).toCsv(broken)).rejects.toThrow(/cannot write to the stream: no room/);
    const { stream, started } = stalled();
    const written = numbers(1e6).toCsv(stream);
    await started;
    stream.destroy();
    await expect(written).rejects.toThrow(sb.FileError);
    await expect(numbers(3).toCsv(stream)).rejects.toThrow(sb.FileError);
    const web = new WritableStream({ write: () => Promise.reject(new Error('gone')) });
    await expect(numbers(3).toCsv(web)).rejects.toThrow(/stream: gone/);
  });

  it('is left unused by a query that fails at once, and open with { end: false }', async () => {
    const stream = new PassThrough();
    const overflow = new sb.Series([2n ** 62n]).mul(4);
    await expect(overflow.toCsv(stream)).rejects.toThrow(sb.OverflowError);
    await numbers(2).toCsv(stream, { end: false, header: false });
    await numbers(1).toCsv(stream, { header: false });
    expect(await text(stream)).toBe('0,0\n1,1\n0,0\n');
  });
});

describe('a file', () => {
  it('keeps nothing of a longer attempt on a guess that failed', async () => {
    const source = file(`a\n${manyLines(() => '1e15', 50_000)}x\n`);
    const path = join(folder, 'retried.csv');
    await sb.readCsv(source).toCsv(path, { index: false });
    expect(readFileSync(path, 'utf8')).toBe(readFileSync(source, 'utf8'));
  });

  it('is left whole when compressing fails', async () => {
    const path = file('old', 'kept.csv.gz');
    await expect(new sb.Series([2n ** 62n]).mul(4).toCsv(path)).rejects.toThrow(sb.OverflowError);
    expect(readFileSync(path, 'utf8')).toBe('old');
    expect(readdirSync(folder).filter((name) => name.startsWith('.'))).toEqual([]);
  });
});
