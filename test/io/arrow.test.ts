import { createRequire } from 'node:module';
import * as arrow from 'apache-arrow';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';

const commonJs = (): typeof arrow => createRequire(import.meta.url)('apache-arrow');

/** Eleven rows, so that a slice starts inside one byte of a bitmap and ends in the next. */
function cycle<T>(...cells: T[]): (T | null)[] {
  return Array.from({ length: 11 }, (_, i) => (i % 4 === 1 ? null : cells[i % cells.length]));
}

function everyType(): sb.DataFrame {
  const numbers = ['int8', 'uint16', 'int32', 'uint64', 'float32', 'category', 'decimal(20, 2)'];
  const df: sb.DataFrame = new sb.DataFrame({
    ...Object.fromEntries(numbers.map((dtype) => [dtype, cycle(1, 2, 3)])),
    large: cycle(2n ** 62n, -1n),
    flag: cycle(true, false, false),
    text: cycle('é', '', '東京'),
    time: cycle(new sb.Timestamp('2024-03-01 09:30:00.000000001', { tz: 'Europe/Paris' })),
    gap: cycle(new sb.Timedelta('1h')),
    list: cycle<unknown>([1, null], [], [3]),
    struct: cycle<unknown>({ a: 1, b: ['x'] }, { a: null, b: null }),
    map: cycle(new Map([['k', 1.5]])),
    bytes: cycle(Uint8Array.of(0, 255)),
    mixed: cycle<unknown>(1, 'a', [true]),
  });
  return df.astype(Object.fromEntries(numbers.map((dtype) => [dtype, dtype as never])));
}

function expectSame(found: sb.DataFrame, expected: sb.DataFrame): void {
  expect(found.dtypes.toDict()).toEqual(expected.dtypes.toDict());
  expect(found.toRecords()).toEqual(expected.toRecords());
}

const single = (vector: arrow.Vector): sb.Series =>
  sb.fromArrow(new arrow.Table({ v: vector })).get('v');

describeEverywhere('Arrow', () => {
  test('every dtype comes back as it went, whole, sliced or empty', () => {
    const df = everyType();
    expectSame(sb.fromArrow(df.toArrow()), df);
    expectSame(sb.fromArrow(df.toArrow().slice(3, 10)), df.iloc(sb.slice(3, 10)));
    expect(sb.fromArrow(df.head(0).toArrow()).shape).toEqual([0, df.shape[1]]);
  });

  test('columns whose chunks end at different rows make one table', () => {
    const df = new sb.DataFrame({ a: cycle(1, 2) }).tail(10).assign({ b: cycle('x').slice(1) });
    expectSame(sb.fromArrow(df.toArrow()), df);
  });
});

test('a table is of the build that the program uses, and tables of either can be read', () => {
  const df = everyType();
  expectSame(sb.fromArrow(arrow.tableFromIPC(arrow.tableToIPC(df.toArrow()))), df);
  const { tableFromIPC, tableToIPC } = commonJs();
  expectSame(sb.fromArrow(tableFromIPC(tableToIPC(df.toArrow()))), df);
  expect(df.toArrow({ arrow }).schema.fields[0].type).toBeInstanceOf(arrow.Int8);
});

test('repetitive text is plain Utf8, whatever it is inside', () => {
  const table = new sb.DataFrame({ s: new Array(100).fill('a') }).toArrow();
  expect(`${table.schema.fields[0].type}`).toBe('Utf8');
  expect(table.getChild('s')?.get(99)).toBe('a');
});

test('toArrow shares numbers, which outlive the frame; fromArrow copies them', () => {
  const df = new sb.DataFrame({ x: Float64Array.of(1, 2) }).collectSync();
  const table = df.toArrow();
  const copy = sb.fromArrow(table);
  table.getChild('x')?.set(0, 9);
  expect([df.values[0], copy.values[0]]).toEqual([[9], [1]]);
  df.dispose();
  expect(table.getChild('x')?.get(1)).toBe(2);
});

test('a missing time may hold anything, such as NaT', () => {
  const type = new arrow.TimestampMicrosecond();
  const data = BigInt64Array.of(0n, -(2n ** 63n));
  const cells = arrow.makeData({ type, data, length: 2, nullBitmap: Uint8Array.of(1) });
  expect(single(arrow.makeVector(cells)).toArray()).toEqual([new sb.Timestamp(0), null]);
});

test('dictionaries that differ by batch become one set of categories', () => {
  const type = new arrow.Dictionary(new arrow.Utf8(), new arrow.Int8());
  const [a, b] = [
    ['z', null],
    ['a', 'z'],
  ].map((cells) => arrow.vectorFromArray(cells, type));
  const s = single(a.concat(b));
  expect([s.dtype, ...s]).toEqual(['category', 'z', null, 'a', 'z']);
  expect(s.sortValues().toArray()).toEqual(['z', 'z', 'a', null]);
});

test('types that we store differently are converted', () => {
  const read = (type: arrow.DataType, data: ArrayBufferView) =>
    single(arrow.makeVector(arrow.makeData({ type, data, length: 1 } as never))).toArray()[0];
  expect(String(read(new arrow.DateDay(), Int32Array.of(-1)))).toBe('1969-12-31 00:00:00');
  expect(read(new arrow.TimeMillisecond(), Int32Array.of(61_005))).toBe('00:01:01.005');
  expect(read(new arrow.Float16(), Uint16Array.of(0x3e00))).toBe(1.5);
  expect(read(new arrow.Decimal(2, 5), Uint32Array.of(-110, -1, -1, -1))).toBe(-1.1);
  expect(single(arrow.vectorFromArray(['é', null], new arrow.LargeUtf8())).toArray()).toEqual([
    'é',
    null,
  ]);
});

test('slices of converted types keep their missing cells in place', () => {
  const cells = Array.from({ length: 20 }, (_, i) => (i % 3 ? 'é'.repeat(i) : null));
  const views = arrow.vectorFromArray(cells, new arrow.Utf8View());
  const sliced = views.slice(3, 14).concat(views.slice(16));
  expect(single(sliced).toArray()).toEqual([...cells.slice(3, 14), ...cells.slice(16)]);
});

test('decimals go out and come back, also as categories', () => {
  const cells = ['1.25', null, '-1234567890123456.78'];
  const exact = new sb.Series(cells).astype('decimal(20, 2)');
  const back = sb.fromArrow(new sb.DataFrame({ a: exact, b: exact.astype('category') }).toArrow());
  expect([back.get('a').toArray(), back.get('b').toArray()]).toEqual([cells, cells]);
});

test('malformed data is an error of the call', () => {
  const text = (offsets: number[], bytes: number[]) => () => {
    const buffers = { valueOffsets: Int32Array.from(offsets), data: Uint8Array.from(bytes) };
    return single(arrow.makeVector(arrow.makeData({ type: new arrow.Utf8(), ...buffers })));
  };
  expect(text([0, 9], [97])).toThrow(/column 'v': malformed Arrow data/);
  expect(text([0, 1], [255])).toThrow(/UTF-8/);
  expect(text([0, 1, 2], [0xc3, 0xa9])).toThrow(/UTF-8/);
  const coded = arrow.vectorFromArray(['a']);
  coded.data[0].values[0] = 5;
  expect(() => single(coded)).toThrow(sb.SunbearError);
  expect(() => sb.fromArrow([] as never)).toThrow(sb.ValueError);
});

const ints = (...numbers: number[]) => arrow.makeVector(Int32Array.from(numbers)).data[0];
const item = new arrow.Field('a', new arrow.Int32());
const view = (...words: number[]) => new Uint8Array(Int32Array.from(words).buffer);
const nestedIn = (depth: number): arrow.DataType =>
  depth === 0 ? new arrow.Null() : new arrow.List(new arrow.Field('a', nestedIn(depth - 1)));

test.each<[string, arrow.DataType, object]>([
  ['offsets within', new arrow.Binary(), { valueOffsets: [0, 9], data: Uint8Array.of(1) }],
  ['offsets that ascend', new arrow.List(item), { valueOffsets: [1, 0], child: ints(1) }],
  ['a buffer that holds', new arrow.FixedSizeBinary(4), { data: Uint8Array.of(1) }],
  ['a buffer that holds', new arrow.Decimal(2, 20), { data: Uint32Array.of(1) }],
  ['a scale', new arrow.Decimal(-1e9, 20), { data: new Uint32Array(4) }],
  ['a time of day', new arrow.TimeSecond(), { data: Int32Array.of(-1) }],
  ['members that hold', new arrow.FixedSizeList(2, item), { child: ints(1) }],
  ['members that hold', new arrow.Struct([item]), { children: [ints()] }],
  [
    'a member for each',
    new arrow.DenseUnion([0], [item]),
    { typeIds: [0], valueOffsets: [5], children: [ints(1)] },
  ],
  ['a member for each', new arrow.SparseUnion([0], [item]), { typeIds: [3], children: [ints(1)] }],
  ['text in UTF-8', new arrow.Utf8View(), { views: view(1, 255, 0, 0) }],
  [
    'views within',
    new arrow.BinaryView(),
    { views: view(20, 0, 0, 0), variadicBuffers: [view(1)] },
  ],
  ['a bit for every', new arrow.Float16(), { data: [1], offset: 8, nullCount: 1, nullBitmap: [0] }],
  ['types that nest', nestedIn(65), { valueOffsets: [0, 0] }],
])('an array that is converted is refused without %s', (expected, type, parts) => {
  const children = [arrow.makeData({ type, length: 1, ...parts } as never)];
  const table = {
    schema: { fields: [{ name: 'v' }] },
    batches: [{ numRows: 1, data: { children } }],
  };
  expect(() => sb.fromArrow(table)).toThrow(
    `column 'v': malformed Arrow data: expected ${expected}`,
  );
});

test('a cell that Arrow cannot hold is named by its column', () => {
  expect(() => new sb.DataFrame({ f: [/x/] }).toArrow()).toThrow(/column 'f'/);
});

test('the bins of cut are text, and come back as bins', () => {
  const bins = sb.cut(new sb.Series([1], { name: 'n' }), [0, 2, Number.POSITIVE_INFINITY]);
  expect(bins.toArrow().getChild('n')?.get(0)).toBe('(0, 2]');
  const { categories } = sb.fromArrow(bins.toArrow()).get('n').cat;
  expect(categories.toArray()).toEqual(bins.cat.categories.toArray());
});
