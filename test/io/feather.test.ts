import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import * as arrow from 'apache-arrow';
import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere, withOptions } from '../configurations.js';
import { field, i32, i64, int, LAYOUTS, NONE, streamOf, text } from './ipc-streams.js';
import { scratchFolder } from './scratch-folder.js';

const { folder, file } = scratchFolder();

/** Eleven rows, so that a morsel starts inside one byte of a bitmap and ends in the next. */
function cycle<T>(...cells: T[]): (T | null)[] {
  return Array.from({ length: 11 }, (_, i) => (i % 4 === 1 ? null : cells[i % cells.length]));
}

function everyType(): sb.DataFrame {
  const typed = ['int8', 'uint16', 'uint64', 'float32', 'category', 'decimal(20, 2)'];
  const sizes = new sb.CategoricalDtype({ categories: ['S', 'M', 'L'], ordered: true });
  const df: sb.DataFrame = new sb.DataFrame({
    ...Object.fromEntries(
      typed.map((dtype) => [dtype, new sb.Series(cycle(1, 2, 3)).astype(dtype as never)]),
    ),
    flag: cycle(true, false, false),
    text: cycle('é', '', '東京'),
    size: new sb.Series(cycle('L', 'S')).astype(sizes),
    bin: sb.cut(new sb.Series(cycle(1, 5)), [0, 2.5, 6]),
    time: cycle(new sb.Timestamp('2024-03-01 09:30:00.000000001', { tz: '+05:30' })),
    gap: cycle(new sb.Timedelta('1h')),
    month: cycle(new sb.Period('2024-03')),
    list: cycle<unknown>([1.5, null], [], [3]),
    struct: cycle<unknown>({ a: true, b: [new sb.Timestamp('2024-01-01')] }, { a: null, b: null }),
    map: cycle(new Map([['k', 2n ** 62n]]), new Map()),
    bytes: cycle(Uint8Array.of(0, 255)),
  });
  return df.sortValues('int8');
}

const contents = (df: sb.DataFrame) => [df.dtypes.toDict(), df.index.toArray(), df.values];

describeEverywhere('Feather', () => {
  test.each<sb.ToFeatherOptions>([
    {},
    { compression: 'lz4', format: 'stream' },
    { compression: 'zstd' },
  ])('every dtype comes back as it went, whole, in part or empty: %o', (options) => {
    const df = everyType();
    const read = () => sb.readFeather(df.toFeather(options));
    expect(contents(read())).toEqual(contents(df));
    expect(contents(read().iloc(sb.slice(4, 9)))).toEqual(contents(df.iloc(sb.slice(4, 9))));
    expect(contents(sb.readFeather(df.head(0).toFeather(options)))).toEqual(contents(df.head(0)));
  });

  test('the layouts that only other writers make are read', () => {
    for (const [name, [stream, dtype, cells]] of Object.entries(LAYOUTS)) {
      const read = sb.readFeather(stream).iloc(sb.slice(), 0);
      expect([name, read.dtype, read.toArray()]).toEqual([name, dtype, cells]);
    }
  });
});

test('categories keep their order, the unused ones and being ordered', () => {
  const { cat } = sb.readFeather(everyType().toFeather()).get('size');
  expect([cat.categories.toArray(), cat.ordered]).toEqual([['S', 'M', 'L'], true]);
});

test('apache-arrow reads what we write, and we what it does', () => {
  const df = everyType();
  for (const format of ['file', 'stream'] as const) {
    expect(contents(sb.fromArrow(arrow.tableFromIPC(df.toFeather({ format }))))).toEqual(
      contents(df),
    );
    expect(contents(sb.readFeather(arrow.tableToIPC(df.toArrow({ arrow }), format)))).toEqual(
      contents(df),
    );
  }
});

test('a file, a stream and memory get the same bytes, and a frame can replace its source', async () => {
  const [df, path, stream] = [everyType(), join(folder, 'same.arrow'), new PassThrough()];
  const [streamed] = await Promise.all([buffer(stream), df.toFeather(stream), df.toFeather(path)]);
  expect([streamed, readFileSync(path)]).toEqual([df.toFeather(), df.toFeather()]);
  await sb
    .readFeather(path, { columns: ['text', 'flag'] })
    .tail(2)
    .toFeather(path);
  expect(contents(sb.readFeather(path))).toEqual(contents(df.get(['text', 'flag']).tail(2)));
});

test('what a mask has hidden is not written', () => {
  const df = new sb.DataFrame({ s: ['secret', 'shown'], n: [0x7465_7263_6573, 1] });
  expect(
    df
      .where(df.get('n').eq(1), { axis: 0 } as never)
      .toFeather()
      .includes('secret'),
  ).toBe(false);
});

test('columns and rows that are not wanted are not read', () => {
  const df = new sb.DataFrame({ n: [1, 2, 3, 4], s: ['a', 'b', 'c', 'spoilt'] });
  const bytes = withOptions({ chunkRows: 2 }, () => df.toFeather());
  bytes[bytes.indexOf('spoilt')] = 0xff;
  expect(sb.readFeather(bytes).get('n').sum()).toBe(10);
  expect(sb.readFeather(bytes).head(3).get('s').toArray()).toEqual(['a', 'b', 'c']);
  expect(() => sb.readFeather(bytes).values).toThrow(
    "column 's': malformed Arrow data: expected text in UTF-8",
  );
});

test('a file that is cut short after the call is an error', () => {
  const path = file(everyType().toFeather());
  const df = sb.readFeather(path);
  truncateSync(path, 100);
  expect(() => df.values).toThrow(/has changed.*collect\(\) first/);
});

test('wrong options and columns are errors of the call', () => {
  const df = new sb.DataFrame({ a: [1] });
  expect(() => sb.readFeather(df.toFeather(), { columns: ['b'] })).toThrow(sb.KeyError);
  expect(() => df.toFeather({ compressionLevel: 3 })).toThrow("for compression 'zstd'");
  expect(() => new sb.DataFrame({ a: [1, 'x'] }).toFeather()).toThrow(
    "column 'a' mixes numbers and text",
  );
});

describe('bad input is a ParserError', () => {
  const nested = (depth: number): ReturnType<typeof field> =>
    depth === 0 ? field('n', 'Null') : field('l', 'List', nested(depth - 1));
  const long = 'x'.repeat(2 ** 16);
  const many = (value: number) => new Int32Array(2 ** 13).fill(value);

  test.each<[string, Uint8Array]>([
    ['other bytes', Buffer.from('a,b\n1,2\n3,4\n')],
    ['Feather version 1', Buffer.from('FEA1\0\0\0\0')],
    ['at most 64 deep', streamOf(nested(70))],
    ['rows in proportion', streamOf(field('n', 'Null'), { nodes: [2e9], buffers: [] })],
    ['holds every cell', streamOf(field('n', int(64)), { nodes: [1e7], buffers: [NONE, i64(1)] })],
    [
      'can unpack to',
      streamOf(field('n', int(64)), { nodes: [1], buffers: [NONE, i64(2 ** 40, 0)], zstd: true }),
    ],
    [
      'offsets that ascend',
      streamOf(field('s', 'Utf8'), {
        nodes: [2],
        buffers: [NONE, i32(0, 2, 1), Buffer.from('ab')],
      }),
    ],
    [
      'UTF-8',
      streamOf(field('s', 'Utf8'), { nodes: [2], buffers: [NONE, i32(0, 1, 2), Buffer.from('é')] }),
    ],
    [
      'size is in proportion',
      streamOf(nested(1), { nodes: [1, 2e9], buffers: [NONE, i32(0, 2e9)] }),
    ],
    [
      'size is in proportion',
      streamOf(field('l', 'ListView', field('s', 'Utf8')), {
        nodes: [2 ** 13, 1],
        buffers: [NONE, many(0), many(1), ...text(long)],
      }),
    ],
    ['no more bytes', Buffer.concat([streamOf(nested(0)), Buffer.alloc(20)])],
  ])('%s', (message, bytes) => {
    expect(() => sb.readFeather(bytes).collectSync()).toThrow(
      expect.objectContaining({ name: 'ParserError', message: expect.stringContaining(message) }),
    );
  });

  test('a bin that its metadata does not list', () => {
    const bytes = new sb.DataFrame({ b: sb.cut(new sb.Series([1]), [0, 2]) }).toFeather();
    bytes.write('(7', bytes.indexOf('(0, 2]'));
    const read = () => sb.readFeather(bytes).values;
    expect(read).toThrow(sb.ParserError);
    expect(read).toThrow("metadata lists, found '(7, 2]'");
  });

  test('a file of any shorter length', () => {
    const bytes = new sb.DataFrame({ a: [1, 2], s: ['x', null] }).toFeather();
    for (let size = 0; size < bytes.length; size += 7)
      expect(() => sb.readFeather(bytes.subarray(0, size))).toThrow(sb.ParserError);
  });

  test('bytes changed at random, unless they still make a table', () => {
    const df = everyType();
    const samples = [
      df.toFeather(),
      df.toFeather({ compression: 'lz4', format: 'stream' }),
      df.toFeather({ compression: 'zstd' }),
    ];
    let seed = 1;
    const below = (limit: number): number => {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed % limit;
    };
    const errors = new Set<string>();
    for (const sample of [...samples, ...Object.values(LAYOUTS).map(([stream]) => stream)]) {
      for (let trial = 0; trial < 120; trial++) {
        const bytes = Buffer.from(sample);
        for (let n = 1 + below(3); n > 0; n--)
          bytes[below(bytes.length)] = [0, 1, 127, 255, below(256)][below(5)];
        try {
          sb.readFeather(bytes).collectSync();
        } catch (error) {
          errors.add(error instanceof sb.ParserError ? error.name : String(error));
        }
      }
    }
    expect([...errors]).toEqual(['ParserError']);
  });
});
