// The files are read back by hyparquet, which shares no code with the writer.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { CODECS, describeEverywhere, withOptions } from '../configurations.js';
import { manyLines, scratchFolder } from './scratch-folder.js';

const { folder, file } = scratchFolder();

const whole = (bytes: Buffer) => new Uint8Array(bytes).buffer;
const footerOf = (bytes: Buffer) => parquetMetadata(whole(bytes));
const groupRows = (bytes: Buffer) => footerOf(bytes).row_groups.map((it) => Number(it.num_rows));
const chunksOf = (bytes: Buffer, group = 0) =>
  footerOf(bytes).row_groups[group].columns.map((column) => column.meta_data);

const compressors = { GZIP: (bytes) => gunzipSync(bytes), BROTLI: (b) => brotliDecompressSync(b) };

async function cellsIn(bytes: Buffer, name = 'a'): Promise<unknown[]> {
  const rows = await parquetReadObjects({ file: whole(bytes), utf8: false, compressors });
  return rows.map((row) => row[name]);
}

/** hyparquet gives a bigint for any int64, and `undefined` for some gaps. */
const spelled = (value: unknown) =>
  JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? Number(item) : (item ?? null)));

const times = <T>(length: number, cell: (i: number) => T) =>
  Array.from({ length }, (_, i) => cell(i));

describeEverywhere('what toParquet writes', () => {
  const maybe = <T>(cell: fc.Arbitrary<T>) => fc.option(cell, { freq: 4 });
  const text = fc.string({ unit: 'grapheme', maxLength: 12 }).map((it) => `.${it}`);
  const plain = [
    fc.maxSafeInteger(),
    fc.integer({ min: -2, max: 2 }),
    fc.integer().map((value) => value + 0.5),
    fc.boolean(),
    text,
    fc.constantFrom('', 'a', 'é'),
  ];
  const nested = [
    fc.array(maybe(fc.integer())),
    fc.array(maybe(fc.array(maybe(text), { maxLength: 3 })), { maxLength: 3 }),
    fc.record({ n: maybe(fc.boolean()), list: maybe(fc.array(fc.record({ x: fc.nat(2) }))) }),
  ];

  it('reads back as the same cells, however they are grouped', async () => {
    const cells = fc
      .constantFrom<fc.Arbitrary<unknown>>(...plain, ...nested)
      .chain((kind) => fc.array(maybe(kind), { maxLength: 80, size: 'max' }));
    const property = fc.asyncProperty(cells, fc.integer({ min: 1, max: 90 }), async (a, size) => {
      const bytes = new sb.DataFrame({ a }).toParquet({ rowGroupSize: size });
      expect(spelled(await cellsIn(bytes))).toBe(spelled(a));
    });
    await fc.assert(property, { seed: 5, numRuns: 40 });
  });
});

describe('readParquet gives back', () => {
  const numbers = new sb.Series([1, 5, null, 9, 5]);
  const order = new sb.CategoricalDtype({ categories: [9, 5, 7, 1], ordered: true });
  const df = new sb.DataFrame({
    narrow: numbers.astype('uint8'),
    decimal: numbers.mul(-1).astype('decimal(30, 2)'),
    zoned: sb.toDatetime(numbers, { unit: 'ms' }).dt.tzLocalize('Asia/Kolkata'),
    duration: sb.toTimedelta(numbers, { unit: 's' }),
    category: numbers.astype(order),
    flags: numbers.gt(4).astype('category'),
    bin: sb.cut(numbers, [0, 4.5, 10]),
    nested: [[{ m: new Map([[1, Uint8Array.of(2)]]) }], [], null, [null], [{ m: null }]],
    key: ['e', 'd', 'c', 'b', 'a'],
  }).setIndex('key');

  it.each(CODECS)('the cells, types and index, from %s', (compression) => {
    const back = sb.readParquet(df.toParquet({ compression, rowGroupSize: 2 }));
    expect(back.dtypes.toArray()).toEqual(df.dtypes.toArray());
    expect(back.toRecords()).toEqual(df.toRecords());
    expect(back.index.name).toBe('key');
  });

  it('unused categories and their order, even with no rows', () => {
    const { cat } = sb.readParquet(df.head(0).toParquet()).get('category');
    expect([cat.categories.toArray(), cat.ordered]).toEqual([[9, 5, 7, 1], true]);
  });

  it('the sides of intervals that are not all closed alike', () => {
    const a = [new sb.Interval(0, 1), new sb.Interval(0, 1, { closed: 'both' })];
    const back = sb.readParquet(new sb.DataFrame({ a }).toParquet()).get('a');
    expect(back.toArray()).toEqual(a.map((bin) => ({ ...bin })));
  });
});

describe('many rows', () => {
  const length = 150_000;
  const noise = (i: number) => (i * 7919) % 150_001;
  const columns = {
    a: times(length, (i) => (i % 5 === 0 ? null : noise(i))),
    few: times(length, (i) => (noise(i) % 300) + 0.5),
    runs: times(length, (i) => `run ${i >> 10}`),
    text: times(length, (i) => (i < 70_000 ? null : `text ${noise(i)}`)),
    list: times(length, (i) => times(i % 3, (k) => k + i)),
  };
  const df = new sb.DataFrame(columns).collectSync();
  const bytes = df.toParquet();

  it('span pages', async () => {
    const rows = await parquetReadObjects({ file: whole(bytes) });
    for (const [name, cells] of Object.entries(columns))
      expect(spelled(rows.map((row) => row[name])) === spelled(cells), name).toBe(true);
  });

  it('get a dictionary only where values repeat', () => {
    const encoded = chunksOf(bytes).map(({ encodings }) => encodings.includes('RLE_DICTIONARY'));
    expect(encoded).toEqual([false, true, true, false, false]);
  });

  it('are the same bytes with any threads, chunks and memory', () => {
    for (const settings of [{ threads: 1 }, { threads: 7, chunkRows: 999 }, { memoryLimit: 1e6 }])
      expect(withOptions(settings, () => df.toParquet()).equals(bytes)).toBe(true);
  });

  it('are the same bytes in a file and in a stream', async () => {
    const [path, stream] = [join(folder, 'same.parquet'), new PassThrough()];
    const [streamed] = await Promise.all([
      buffer(stream),
      df.toParquet(stream),
      df.toParquet(path),
    ]);
    expect([streamed.equals(bytes), readFileSync(path).equals(bytes)]).toEqual([true, true]);
  });
});

describe('row groups', () => {
  it('have the rows asked for, after a filter too', () => {
    const df = new sb.DataFrame({ a: times(100, (i) => i) }).filter(sb.col('a').mod(4).eq(0));
    const bytes = withOptions({ chunkRows: 7 }, () => df.toParquet({ rowGroupSize: 10 }));
    expect(groupRows(bytes)).toEqual([10, 10, 5]);
  });

  it('end at 32 MB of cells', () => {
    const df = new sb.DataFrame({ a: times(40, (i) => String(i % 10).repeat(2 ** 20)) });
    for (const chunkRows of [5, 100])
      expect(groupRows(withOptions({ chunkRows }, () => df.toParquet()))).toEqual([32, 8]);
  });

  it('count the rows of a frame with no columns', () => {
    expect(groupRows(new sb.DataFrame({ a: [1, 2] }).get([]).toParquet())).toEqual([2]);
  });

  it('have their own statistics, in the order of the type', () => {
    const sizes = new sb.CategoricalDtype({ categories: ['z', 'b', 'c', 'a'] });
    const df = new sb.DataFrame({
      signed: [-5, null, 3, 9],
      unsigned: [1n, 2n ** 63n, 2n, 0n],
      zero: [0, Number.NaN, 0, 0.5],
      text: ['z', 'é', 'a', ''],
      size: ['c', 'b', null, 'a'],
    }).astype({ size: sizes });
    const found = chunksOf(df.toParquet({ rowGroupSize: 3 })).map(({ statistics }) => [
      statistics.min_value,
      statistics.max_value,
      statistics.null_count,
    ]);
    expect(found).toEqual([
      [-5n, 3n, 1n],
      [1n, 2n ** 63n, 0n],
      [-0, 0, 1n],
      ['a', 'é', 0n],
      ['b', 'c', 1n],
    ]);
  });
});

describe('options', () => {
  const df = new sb.DataFrame({ a: times(2000, (i) => `row ${i}`) });

  it.each([
    [undefined, 'SNAPPY'],
    [null, 'UNCOMPRESSED'],
    ...CODECS.filter((codec) => codec.toUpperCase() in compressors).map(
      (codec) => [codec, codec.toUpperCase()] as const,
    ),
  ] as const)('compression %s', async (compression, codec) => {
    const bytes = df.toParquet({ compression });
    expect(chunksOf(bytes)[0].codec).toBe(codec);
    expect(await cellsIn(bytes)).toEqual(df.get('a').toArray());
  });

  it.runIf(CODECS.includes('brotli'))('compressionLevel is used, or refused', () => {
    const size = (compressionLevel) =>
      df.toParquet({ compression: 'brotli', compressionLevel }).length;
    expect(size(11)).toBeLessThan(size(0));
    expect(() => size(12)).toThrow('from 0 to 11 for brotli, found 12');
    expect(() => df.toParquet({ compressionLevel: 3 })).toThrow("'snappy' has no compressionLevel");
  });

  it('index stores labels unless they are a range, or as it says', () => {
    const names = (frame, index?) =>
      chunksOf(frame.toParquet({ index })).map((chunk) => chunk.path_in_schema[0]);
    const sorted = df.sortValues('a');
    expect([names(df), names(sorted, false)]).toEqual([['a'], ['a']]);
    expect([names(df, true), names(sorted)]).toEqual(Array(2).fill(['a', '__index_level_0__']));
  });
});

describe('object cells', () => {
  const write = (a: unknown[]) => new sb.DataFrame({ a }).toParquet();
  const cycle: unknown[] = [];
  cycle.push(cycle);

  it('may be bytes, Maps and typed arrays', async () => {
    const bytes = [Uint8Array.of(0, 255), null];
    expect(await cellsIn(write(bytes))).toEqual(bytes);
    const maps = await cellsIn(write([new Map([['k', [1.5]]]), new Map()]));
    expect(maps).toEqual([{ k: [1.5] }, {}]);
    expect(await cellsIn(write([Float32Array.of(0.5), [2]]))).toEqual([[0.5], [2]]);
  });

  it.each([
    [[1, 'x'], "column 'a' mixes numbers and text"],
    [[[{ b: 1 }], [{ b: [1] }]], "column 'a'[].b mixes numbers and arrays"],
    [[[2n ** 60n + 1n, 0.5]], 'numbers that no one type holds exactly'],
    [[[new Date(0), new sb.Timestamp(0n, { tz: 'UTC' })]], 'with and without a zone'],
    [[new Map([[null, 1]])], 'a Map with a missing key'],
    [[{}], 'only empty objects'],
    [times(1001, (i) => ({ [i]: 1 })), 'over 1000 keys'],
    [[new Set([1])], 'for which the file has no type'],
    [[cycle], 'contains itself'],
  ])('that fit no type are refused (%#)', (cells, message) => {
    expect(() => write(cells)).toThrow(sb.DTypeError);
    expect(() => write(cells)).toThrow(message);
  });
});

describe('a file', () => {
  it('is written again when a guessed type fails late', async () => {
    const csv = file(`a\n${manyLines(String, 100_000)}x\n${manyLines(String, 100_000)}`);
    const path = join(folder, 'guessed.parquet');
    await sb.readCsv(csv).toParquet(path, { rowGroupSize: 20_000 });
    expect((await cellsIn(readFileSync(path))).slice(99_999, 100_001)).toEqual(['99999', 'x']);
  });

  it('stays whole if the query fails', async () => {
    const path = file('old', 'old.parquet');
    const csv = file(`a\n${manyLines(String, 100_000)}1,2\n`);
    const before = readdirSync(folder);
    await expect(sb.readCsv(csv).toParquet(path, { rowGroupSize: 999 })).rejects.toThrow(
      'line 100002',
    );
    expect([readFileSync(path, 'utf8'), readdirSync(folder)]).toEqual(['old', before]);
  });
});
