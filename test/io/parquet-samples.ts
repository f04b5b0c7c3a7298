// A file for each encoding, type and kind of nesting, with the dtype and the cells of its column `x`.
import * as sb from '../../lib/index.js';
import {
  AS_LIST,
  AS_MAP,
  AS_TEXT,
  columnFile,
  deltas,
  doubles,
  ENCODING,
  group,
  int32s,
  int64s,
  leaf,
  OPTIONAL,
  packed,
  packedRun,
  parquetFile,
  REPEATED,
  REQUIRED,
  repeatedRun,
  sized,
  TYPE,
  texts,
} from './parquet-files.js';

type Sample = [file: Buffer, dtype: string, cells: unknown[]];

const x = (type: number, more = {}, repetition = REQUIRED) => leaf('x', type, repetition, more);
const plain = (field, count: number, values: Buffer) => columnFile(field, { count, values });
const hex = (text: string) => Buffer.from(text, 'hex');
const time = (text: string, tz = null) => new sb.Timestamp(text, { tz });
const decimal = (precision: number, scale: number) => ({ 6: 5, 7: scale, 8: precision });
const codes = (width: number, ...runs: Buffer[]) => Buffer.concat([Buffer.of(width), ...runs]);

const WALK = Array.from({ length: 300 }, (_, i) => ((i * i * 7919) % 1000) - 500);
const EXTREMES = [2n ** 63n - 1n, -(2n ** 63n), 0, 2n ** 62n, -5, 2n ** 59n + 1n];
const FLAGS = WALK.map((it) => it > 0);

const ENCODINGS: Record<string, Sample> = {
  'plain numbers over several pages': [
    columnFile(
      x(TYPE.int32),
      { count: 4, values: int32s(1, -2, 3, 4) },
      { count: 0, values: int32s() },
      { count: 1, values: int32s(5), kind: 'v2' },
    ),
    'int32',
    [1, -2, 3, 4, 5],
  ],
  'missing values, and a page of nothing else': [
    columnFile(
      x(TYPE.double, {}, OPTIONAL),
      {
        count: 300,
        definitions: packedRun(FLAGS.map(Number), 1),
        values: doubles(...WALK.filter((it) => it > 0)),
      },
      {
        count: 2,
        definitions: repeatedRun(0, 2),
        values: doubles(),
        encoding: ENCODING.codes,
        kind: 'v2',
      },
      { count: 2, definitions: repeatedRun(1, 2), values: doubles(Number.NaN, 0.5) },
    ),
    'float64',
    [...WALK.map((it) => (it > 0 ? it : null)), null, null, null, 0.5],
  ],
  'deprecated bit-packed levels': [
    columnFile(x(TYPE.int32, {}, OPTIONAL), {
      count: 4,
      values: Buffer.concat([Buffer.of(0b1011_0000), int32s(7, 8, 9)]),
      header: { 5: { 1: 4, 2: ENCODING.plain, 3: ENCODING.bitPacked, 4: ENCODING.bitPacked } },
    }),
    'int32',
    [7, null, 8, 9],
  ],
  'plain booleans': [plain(x(TYPE.boolean), 300, packed(FLAGS.map(Number), 1)), 'bool', FLAGS],
  'runs of booleans': [
    columnFile(x(TYPE.boolean), {
      count: 11,
      encoding: ENCODING.rle,
      values: sized(Buffer.concat([repeatedRun(1, 9), packedRun([0, 1], 1)])),
    }),
    'bool',
    [...Array(9).fill(true), false, true],
  ],
  'a dictionary with a repeated entry, and then plain text': [
    columnFile(
      x(TYPE.bytes, AS_TEXT),
      { kind: 'dictionary', count: 3, values: texts('a', 'é', 'a') },
      {
        count: 13,
        encoding: ENCODING.codes,
        values: codes(2, repeatedRun(2, 10), packedRun([1, 0, 1], 2)),
      },
      { count: 2, values: texts('', 'z'.repeat(40)) },
    ),
    'str',
    [...Array(10).fill('a'), 'é', 'a', 'é', '', 'z'.repeat(40)],
  ],
  'codes of every width': [
    columnFile(
      x(TYPE.int64),
      { kind: 'dictionary', count: 300, values: int64s(...WALK) },
      ...Array.from({ length: 33 }, (_, width) => ({
        count: 19,
        encoding: ENCODING.codes,
        values: codes(
          width,
          packedRun(
            WALK.slice(0, 19).map((_, i) => (i * 15) % 2 ** width),
            width,
          ),
        ),
      })),
    ),
    'int64',
    Array.from({ length: 33 * 19 }, (_, k) => WALK[((k % 19) * 15) % 2 ** Math.floor(k / 19)]),
  ],
  differences: [
    columnFile(x(TYPE.int32), { count: 300, encoding: ENCODING.delta, values: deltas(WALK) }),
    'int32',
    WALK,
  ],
  'differences that wrap': [
    columnFile(x(TYPE.int64), { count: 6, encoding: ENCODING.delta, values: deltas(EXTREMES) }),
    'int64',
    EXTREMES,
  ],
  'text after its lengths': [
    columnFile(x(TYPE.bytes, AS_TEXT), {
      count: 4,
      encoding: ENCODING.deltaLength,
      values: Buffer.concat([deltas([2, 0, 3, 1]), Buffer.from('abcdef')]),
    }),
    'str',
    ['ab', '', 'cde', 'f'],
  ],
  'text that shares prefixes': [
    columnFile(x(TYPE.bytes, AS_TEXT), {
      count: 4,
      encoding: ENCODING.deltaPrefix,
      values: Buffer.concat([
        deltas([0, 2, 0, 3]),
        deltas([4, 2, 5, 1]),
        Buffer.from('axislebabely'),
      ]),
    }),
    'str',
    ['axis', 'axle', 'babel', 'baby'],
  ],
  'split bytes': [
    columnFile(x(TYPE.int32), {
      count: 4,
      encoding: ENCODING.split,
      values: hex('01020304000100000000010000000001'),
    }),
    'int32',
    [1, 258, 65539, 2 ** 24 + 4],
  ],
};

const TYPES: Record<string, Sample> = {
  uint8: [plain(x(TYPE.int32, { 6: 11 }), 2, int32s(0, 255)), 'uint8', [0, 255]],
  uint32: [plain(x(TYPE.int32, { 6: 13 }), 1, int32s(-1)), 'uint32', [2 ** 32 - 1]],
  uint64: [plain(x(TYPE.int64, { 6: 14 }), 1, int64s(-1)), 'uint64', [2n ** 64n - 1n]],
  float16: [
    plain(x(TYPE.fixed, { 2: 2, 10: { 15: {} } }), 5, hex('003c00c1010000fc007e')),
    'float32',
    [1, -2.5, 2 ** -24, -Infinity, null],
  ],
  'bytes that look like text': [
    plain(x(TYPE.bytes), 2, texts('a', '')),
    'object',
    [Uint8Array.of(97), Uint8Array.of()],
  ],
  'an annotation from the future': [
    plain(x(TYPE.fixed, { 2: 1, 10: { 14: {} } }), 1, hex('07')),
    'object',
    [Uint8Array.of(7)],
  ],
  'short decimals': [
    plain(x(TYPE.int32, decimal(9, 2)), 2, int32s(110, -7)),
    'float64',
    [1.1, -0.07],
  ],
  'long decimals': [
    plain(
      x(TYPE.bytes, decimal(30, 2)),
      2,
      texts([0x9c], [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0]),
    ),
    'decimal(30, 2)',
    ['-1.00', '184467440737095516.16'],
  ],
  'decimals beyond 38 digits': [
    plain(x(TYPE.bytes, decimal(60, 3)), 3, texts([0xff, ...Array(17).fill(0)], [5], [0])),
    'str',
    ['-87112285931760246646623899502532662132.736', '0.005', '0.000'],
  ],
  dates: [
    plain(x(TYPE.int32, { 6: 6 }), 2, int32s(-719162, 2932896)),
    'datetime64[ms]',
    [time('0001-01-01'), time('9999-12-31')],
  ],
  'times of day': [
    plain(x(TYPE.int32, { 6: 7 }), 2, int32s(49_500_007, 86_400_000)),
    'str',
    ['13:45:00.007', '24:00:00.000'],
  ],
  'timestamps of older writers': [
    plain(x(TYPE.int64, { 6: 10 }), 1, int64s(1e6)),
    'datetime64[us, UTC]',
    [time('1970-01-01 00:00:01', 'UTC')],
  ],
  INT96: [
    plain(x(TYPE.int96), 1, Buffer.concat([int64s(3_600_000_000_001), int32s(2_440_587)])),
    'datetime64[ns]',
    [time('1969-12-31 01:00:00.000000001')],
  ],
};

const width = (levels: number[]) => Math.max(...levels).toString(2).length;

/** The levels must reach the highest that the schema allows. */
const shreds = (repetitions: number[], definitions: number[], values: Buffer) => ({
  count: definitions.length,
  repetitions: packedRun(repetitions, width(repetitions)),
  definitions: packedRun(definitions, width(definitions)),
  values,
});

const listOf = (item, name = 'x') =>
  group(name, OPTIONAL, [group('list', REPEATED, [item])], AS_LIST);
const nested = (field, rows: number, ...chunks) => parquetFile([field], [{ rows, chunks }]);

const NESTINGS: Record<string, Sample> = {
  'lists, of which one goes on to the next page': [
    nested(listOf(leaf('element', TYPE.int32, OPTIONAL)), 5, [
      shreds([0, 1, 0, 0, 0], [3, 2, 0, 1, 3], int32s(1, 2)),
      shreds([1, 1, 0], [3, 3, 3], int32s(3, 4, 5)),
    ]),
    'object',
    [[1, null], null, [], [2, 3, 4], [5]],
  ],
  'lists of lists': [
    nested(listOf(listOf(leaf('element', TYPE.bytes, REQUIRED, AS_TEXT), 'element')), 2, [
      shreds([0, 2, 1, 1, 0], [4, 4, 2, 3, 4], texts('a', 'b', 'c')),
    ]),
    'object',
    [[['a', 'b'], null, []], [['c']]],
  ],
  'a repeated field with no list around it': [
    nested(x(TYPE.int32, {}, REPEATED), 2, [shreds([0, 1, 0], [1, 1, 0], int32s(1, 2))]),
    'object',
    [[1, 2], []],
  ],
  "Avro's lists of structs": [
    nested(
      group(
        'x',
        REQUIRED,
        [group('array', REPEATED, [leaf('__proto__', TYPE.int64, REQUIRED, decimal(18, 1))])],
        AS_LIST,
      ),
      1,
      [shreds([0, 1], [1, 1], int64s(10, 25))],
    ),
    'object',
    [['1.0', '2.5'].map((text) => Object.fromEntries([['__proto__', text]]))],
  ],
  'maps of structs': [
    nested(
      group(
        'x',
        OPTIONAL,
        [
          group('key_value', REPEATED, [
            leaf('key', TYPE.int32),
            group('value', OPTIONAL, [leaf('d', TYPE.int32, OPTIONAL, { 6: 6 })]),
          ]),
        ],
        AS_MAP,
      ),
      3,
      [shreds([0, 1, 1, 0, 0], [2, 2, 2, 0, 1], int32s(9, 1, 5))],
      [shreds([0, 1, 1, 0, 0], [4, 2, 3, 0, 1], int32s(1))],
    ),
    'object',
    [
      new Map([
        [9, { d: time('1970-01-02') }],
        [1, null],
        [5, { d: null }],
      ]),
      null,
      new Map(),
    ],
  ],
};

export const SAMPLES = { ...ENCODINGS, ...TYPES, ...NESTINGS };
