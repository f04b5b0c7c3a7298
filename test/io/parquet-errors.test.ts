import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { withOptions } from '../configurations.js';
import {
  AS_TEXT,
  columnFile,
  ENCODING,
  group,
  int32s,
  leaf,
  OPTIONAL,
  packedRun,
  parquetFile,
  REPEATED,
  repeatedRun,
  TYPE,
  texts,
  varint,
  withFooter,
} from './parquet-files.js';
import { SAMPLES } from './parquet-samples.js';

const X = leaf('x', TYPE.int32);
const PAGE = { count: 2, values: int32s(1, 2) };
const MOST = 2 ** 31 - 1;

const withChunk = (page, metadata = {}, rows = 2, field = X) =>
  parquetFile([field], [{ rows, chunks: [[{ ...PAGE, ...page }]], metadata }]);
const withinGroups = (depth: number) =>
  depth === 0 ? X : group('g', OPTIONAL, [withinGroups(depth - 1)]);
const repeated = (bytes: number[], times: number) =>
  Buffer.alloc(bytes.length * times, Buffer.from(bytes));

const FAULTS: [string, Buffer, RegExp][] = [
  ['no bytes', Buffer.of(), /not Parquet/],
  ['a CSV', Buffer.from('a,b\n1,2\n3,4\n5,6\n'), /not Parquet/],
  ['encryption', Buffer.from('PARE\0\0\0\0\0\0\0\0PARE'), /encrypted/],
  [
    'a footer larger than the file',
    Buffer.from('PAR1....\xff\xff\xff\x7fPAR1', 'latin1'),
    /footer within the file/,
  ],
  [
    'lists of millions of absent items',
    withFooter(Buffer.concat([Buffer.of(0x19), repeated([0xf9, ...varint(3e7)], 10)])),
    /well-formed footer/,
  ],
  ['a footer that nests without end', withFooter(repeated([0x1c], 100_000)), /nests at most/],
  [
    'a number without end',
    withFooter(Buffer.concat([Buffer.of(0x16), repeated([0xff], 100_000)])),
    /well-formed footer/,
  ],
  ['a schema that nests too deep', parquetFile([withinGroups(100)], []), /nests at most 64/],
  ['a billion fields', parquetFile([[{ 4: 'g', 5: 1e9 }]], []), /all the fields it declares/],
  ['trillions of rows', withChunk({}, { 5: 2n ** 45n }, 2 ** 45), /rows in a file of this size/],
  [
    'more rows than the pages have',
    withChunk({}, { 5: 1000n }, 1000),
    /column 'x', row group 0: expected a value for each row/,
  ],
  ['fewer rows than the pages have', withChunk({}, { 5: 1n }, 1), /one value for each row/],
  ['a column outside the file', withChunk({}, { 7: 2n ** 40n }), /data within the file/],
  ['a page outside its column', withChunk({ header: { 3: MOST } }), /ends within its column/],
  [
    'a page that claims to expand to 2 GB',
    withChunk({ header: { 2: MOST } }, { 4: 1 }),
    /could hold its declared size/,
  ],
  ['a wrong checksum', withChunk({ header: { 4: 7 } }), /checksum/],
  ['LZO', withChunk({}, { 4: 3 }), /found LZO/],
  ['an encoding of another type', withChunk({ encoding: ENCODING.deltaPrefix }), /found number 7/],
  [
    'a dictionary of billions of entries',
    columnFile(X, { ...PAGE, kind: 'dictionary', count: MOST }, PAGE),
    /more bytes/,
  ],
  ['codes with no dictionary', withChunk({ encoding: ENCODING.codes }), /a dictionary before/],
  [
    'a code outside its dictionary',
    columnFile(
      X,
      { ...PAGE, kind: 'dictionary' },
      { count: 2, encoding: ENCODING.codes, values: Buffer.of(2, ...packedRun([0, 2], 2)) },
    ),
    /codes that are in the dictionary/,
  ],
  [
    'a value outside its type',
    columnFile(leaf('x', TYPE.int32, 0, { 6: 15 }), { count: 1, values: int32s(300) }),
    /300/,
  ],
  [
    'a character split between cells',
    columnFile(leaf('x', TYPE.bytes, 0, AS_TEXT), { count: 2, values: texts([0xc3], [0xa9]) }),
    /UTF-8/,
  ],
  [
    'a list of billions of missing items',
    withChunk(
      {
        count: MOST,
        repetitions: Buffer.concat([repeatedRun(0, 1), repeatedRun(1, MOST - 1)]),
        definitions: repeatedRun(1, MOST),
      },
      {},
      1,
      group('x', REPEATED, [leaf('y', TYPE.int32, OPTIONAL)]),
    ),
    /at most 2\^25 items/,
  ],
];

test.each(FAULTS)('a file with %s is a ParserError that names it', (_, bytes, message) => {
  expect(() => sb.readParquet(bytes).collectSync()).toThrow(
    expect.objectContaining({ name: 'ParserError', message: expect.stringMatching(message) }),
  );
  expect(() => sb.readParquet(bytes).collectSync()).toThrow(/^the given bytes/);
});

const written = new sb.DataFrame({
  n: [1, null, 3, 3, 3, 3, 3, 8],
  s: new sb.Categorical(['a', 'b', null, 'a', 'a', 'a', 'b', 'a']),
  o: [[{ a: 1.5 }], [], null, [null], [], [], [], [{ a: null }]],
});
const FILES = [
  ...Object.values(SAMPLES).map(([bytes]) => bytes),
  ...['none', 'snappy', 'zstd', 'lz4'].map((compression) =>
    written.toParquet({ compression, rowGroupSize: 5 }),
  ),
];

test('a file that is cut short anywhere is a ParserError', () => {
  const whole = FILES.at(-1);
  for (let size = 0; size < whole.length; size += 7)
    expect(() => sb.readParquet(whole.subarray(0, size))).toThrow(sb.ParserError);
});

test('a file with some bytes changed is read, or is a ParserError', () => {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 1, 0x7f, 0x80, 0xff));
  const changes = fc.array(fc.tuple(fc.nat(), byte), { minLength: 1, maxLength: 3 });
  let refused = 0;
  const property = fc.property(fc.nat(FILES.length - 1), changes, (which, edits) => {
    const bytes = Buffer.from(FILES[which]);
    for (const [place, value] of edits) bytes[place % bytes.length] = value;
    try {
      const df = sb.readParquet(bytes);
      expect(df.collectSync().length).toBe(df.length);
    } catch (error) {
      expect(error).toBeInstanceOf(sb.ParserError);
      refused++;
    }
  });
  withOptions({ chunkRows: 64, threads: 3 }, () =>
    fc.assert(property, { seed: 5, numRuns: 3000, unbiased: true }),
  );
  expect(refused).toBeGreaterThan(1000);
});
