import { renameSync, rmSync, truncateSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { EXTENSION, schemaMessage } from '../../lib/io/ipc/schema.js';
import { CODECS, describeEverywhere } from '../configurations.js';
import {
  AS_TEXT,
  columnFile,
  ENCODING,
  group,
  int32s,
  int64s,
  leaf,
  parquetFile,
  REQUIRED,
  repeatedRun,
  TYPE,
  texts,
} from './parquet-files.js';
import { SAMPLES } from './parquet-samples.js';
import { scratchFolder } from './scratch-folder.js';

const { file } = scratchFolder();

const trips = () =>
  new sb.DataFrame({
    id: Array.from({ length: 50 }, (_, i) => i),
    fare: Array.from({ length: 50 }, (_, i) => (i % 7 === 0 ? null : i / 4)),
    city: Array.from({ length: 50 }, (_, i) => ['Oslo', 'Lima', null][i % 3]),
    stops: Array.from({ length: 50 }, (_, i) => Array.from({ length: i % 4 }, (_, k) => i + k)),
  });

describeEverywhere('readParquet', () => {
  test.each(Object.entries(SAMPLES))('reads %s', (_, [bytes, dtype, cells]) => {
    const column = sb.readParquet(bytes).get('x');
    expect(column.dtype).toBe(dtype);
    expect(column.tail(-1).toArray()).toEqual(cells.slice(1));
    expect(column.toArray()).toEqual(cells);
  });

  test.each(CODECS)('reads row groups in %s', (compression) => {
    const df = sb.readParquet(trips().toParquet({ compression, rowGroupSize: 16 }));
    expect(df.toRecords()).toEqual(trips().toRecords());
  });

  test('keeps the order of categories, and those that are unused', () => {
    const df = new sb.DataFrame({
      size: new sb.Categorical(['s', null, 'l', 's'], {
        categories: ['s', 'm', 'l'],
        ordered: true,
      }),
      rank: new sb.Categorical([1, 3, 3, 1], { categories: [3, 2, 1] }),
    });
    const back = sb.readParquet(df.toParquet({ rowGroupSize: 2 }));
    expect(back.values).toEqual(df.values);
    expect(back.get('size').cat.categories.toArray()).toEqual(['s', 'm', 'l']);
    expect(back.get('size').cat.ordered).toBe(true);
    expect(back.get('rank').cat.categories.toArray()).toEqual([3, 2, 1]);
  });
});

describe('readParquet', () => {
  test('takes a path or a file URL, and may be awaited', async () => {
    const path = file(trips().toParquet());
    for (const source of [path, pathToFileURL(path)])
      expect((await sb.readParquet(source).collect()).values).toEqual(trips().values);
  });

  test.each([
    ['fastparquet-python version 2024.5', [3, 2, 1]],
    ['parquet-cpp-arrow version 25', [1, 2, 3]],
  ])(
    "finds the categories that pandas' metadata names, as %s leaves them",
    (writer, categories) => {
      const pandas = JSON.stringify({ columns: [{ name: 'c', pandas_type: 'categorical' }] });
      const pages = [
        { kind: 'dictionary', count: 2, values: int32s(3, 2) },
        { count: 1, encoding: ENCODING.codes, values: Buffer.of(1, ...repeatedRun(1, 1)) },
        { count: 1, values: int32s(1) },
      ];
      const footer = { 5: [{ 1: 'pandas', 2: pandas }], 6: writer };
      const column = sb
        .readParquet(parquetFile([leaf('c', TYPE.int32)], [{ rows: 2, chunks: [pages] }], footer))
        .get('c');
      expect([column.toArray(), column.cat.categories.toArray()]).toEqual([[2, 1], categories]);
    },
  );

  test("reads pandas' intervals", () => {
    const end = (name) => ({ name, type: { kind: 'Int', bits: 32, signed: 1 }, children: [] });
    const metadata = new Map([
      [EXTENSION.name, EXTENSION.interval],
      [EXTENSION.metadata, '{"closed": "left"}'],
    ]);
    const fields = [
      { name: 'i', type: { kind: 'Struct' }, children: [end('left'), end('right')], metadata },
    ];
    const footer = { 5: [{ 1: 'ARROW:schema', 2: schemaMessage({ fields }).toString('base64') }] };
    const field = group('i', REQUIRED, [leaf('left', TYPE.int32), leaf('right', TYPE.int32)]);
    const chunks = [1, 4].map((value) => [{ count: 1, values: int32s(value) }]);
    expect(
      sb.readParquet(parquetFile([field], [{ rows: 1, chunks }], footer)).values,
    ).toStrictEqual([[new sb.Interval(1, 4, { closed: 'left' })]]);
  });

  test('does not hold a large dictionary for the few rows that a filter leaves', () => {
    const words = Array.from({ length: 1000 }, (_, i) => `word ${i}`);
    const pages = [
      { kind: 'dictionary', count: 1000, values: texts(...words) },
      {
        count: 5001,
        encoding: ENCODING.codes,
        values: Buffer.of(2, ...repeatedRun(1, 5000), ...repeatedRun(2, 1)),
      },
    ];
    const df = sb.readParquet(columnFile(leaf('s', TYPE.bytes, REQUIRED, AS_TEXT), ...pages));
    const [{ column }] = df.filter(sb.col('s').eq('word 2')).collectSync().frame.columns;
    // The text and its offset; encoded, it would be a code of 4 bytes.
    expect(column.bytes).toBe('word 2'.length + 8);
  });

  test('reads a file with no rows', () => {
    const df = sb.readParquet(parquetFile([leaf('a', TYPE.double)], [])).collectSync();
    expect([df.shape, df.get('a').dtype]).toEqual([[0, 1], 'float64']);
  });

  test('keeps the named columns in their order, and the index', () => {
    const df = sb.readParquet(trips().setIndex('id').toParquet(), { columns: ['city', 'fare'] });
    expect(df.head(2).toRecords()).toEqual([
      { id: 0, city: 'Oslo', fare: null },
      { id: 1, city: 'Lima', fare: 0.25 },
    ]);
  });

  test.each([
    [[['id', '>=', 47]], [47, 48, 49]],
    [
      [
        ['id', '<', 6],
        ['city', '!=', 'Oslo'],
      ],
      [1, 4],
    ],
    [
      [[['id', '==', 3]], [['fare', 'in', new Set([12, 0.5])]]],
      [2, 3, 48],
    ],
    [
      [
        ['id', '<=', 2],
        ['city', 'not in', ['Lima']],
      ],
      [0, 2],
    ],
  ])('keeps the rows that pass %j, and numbers them afresh', (filters, ids) => {
    const df = sb.readParquet(trips().toParquet({ rowGroupSize: 8 }), { filters, columns: ['id'] });
    expect(df.get('id').toArray()).toEqual(ids);
    expect(df.index.toArray()).toEqual([...ids.keys()]);
  });

  test('refuses options that it cannot use', () => {
    const read = (options) => () => sb.readParquet(trips().toParquet(), options);
    expect(read({ columns: ['Fare'] })).toThrow(/columns has 'Fare'.*Did you mean 'fare'/);
    expect(read({ filters: [['nope', '>', 1]] })).toThrow(sb.KeyError);
    for (const filters of [[], [['id', '~', 1]], [['id', 'in', 1]], ['id', '>', 1]])
      expect(read({ filters })).toThrow(/expected filters to be a list of/);
  });

  test('says how to read an INT96 timestamp that nanoseconds cannot hold', () => {
    const values = Buffer.concat([int64s(0), int32s(5_373_484)]);
    const bytes = columnFile(leaf('end', TYPE.int96), { count: 1, values });
    expect(() => sb.readParquet(bytes).values).toThrow(/column 'end'.*coerceInt96TimestampUnit/);
    expect(sb.readParquet(bytes, { coerceInt96TimestampUnit: 'us' }).values).toEqual([
      [new sb.Timestamp('9999-12-31')],
    ]);
  });

  test.each([
    ['is cut short', (path) => truncateSync(path, 100)],
    ['is replaced', (path) => renameSync(file(trips().tail(9).toParquet()), path)],
    ['goes away', (path) => rmSync(path)],
  ])('never gives other data when its file %s', (_, change) => {
    const path = file(trips().toParquet());
    const df = sb.readParquet(path);
    change(path);
    expect(() => df.values).toThrow(/collect\(\) first/);
  });
});
