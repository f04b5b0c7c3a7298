// Parquet files put together byte by byte, for the encodings, types and faults that toParquet never writes.
import { type Struct, thriftBytes } from '../../lib/io/parquet/write-thrift.js';

// biome-ignore format: a table
export const TYPE = { boolean: 0, int32: 1, int64: 2, int96: 3, float: 4, double: 5, bytes: 6, fixed: 7 };
// biome-ignore format: a table
export const ENCODING = { plain: 0, rle: 3, bitPacked: 4, delta: 5, deltaLength: 6, deltaPrefix: 7, codes: 8, split: 9 };
export const [REQUIRED, OPTIONAL, REPEATED] = [0, 1, 2];

/** A primitive field. `more` has other fields of its `SchemaElement`, by their ids. */
export const leaf = (
  name: string,
  type: number,
  repetition = REQUIRED,
  more: Struct = {},
): Struct[] => [{ 1: type, 3: repetition, 4: name, ...more }];

export const group = (
  name: string,
  repetition: number,
  children: Struct[][],
  more: Struct = {},
): Struct[] => [{ 3: repetition, 4: name, 5: children.length, ...more }, ...children.flat()];

export const [AS_TEXT, AS_MAP, AS_LIST] = [{ 6: 0 }, { 6: 1 }, { 6: 3 }];

export function varint(value: number | bigint): Buffer {
  const rest = BigInt(value);
  return rest < 128n
    ? Buffer.of(Number(rest))
    : Buffer.concat([Buffer.of(Number(rest & 127n) | 128), varint(rest >> 7n)]);
}

const zigzag = (value: bigint): Buffer => varint(value < 0n ? -2n * value - 1n : 2n * value);

/** The lowest bit first, padded to `count` numbers. */
export function packed(
  numbers: readonly (number | bigint)[],
  width: number,
  count = 8 * Math.ceil(numbers.length / 8),
) {
  const all = numbers.reduceRight<bigint>(
    (high, it) => (high << BigInt(width)) | BigInt.asUintN(width, BigInt(it)),
    0n,
  );
  return Buffer.from(
    Array.from({ length: (count * width) / 8 }, (_, k) => Number((all >> BigInt(8 * k)) & 255n)),
  );
}

export const int32s = (...numbers: number[]) => packed(numbers, 32, numbers.length);
export const int64s = (...numbers: (number | bigint)[]) => packed(numbers, 64, numbers.length);
export const doubles = (...numbers: number[]) => Buffer.from(Float64Array.from(numbers).buffer);
export const sized = (bytes: Buffer) => Buffer.concat([int32s(bytes.length), bytes]);
export const texts = (...values: (string | number[])[]) =>
  Buffer.concat(values.map((value) => sized(Buffer.from(value))));

export const packedRun = (numbers: readonly number[], width: number) =>
  Buffer.concat([varint(2 * Math.ceil(numbers.length / 8) + 1), packed(numbers, width)]);

export const repeatedRun = (value: number, count: number) =>
  Buffer.concat([varint(2 * count), Buffer.of(value)]);

/** DELTA_BINARY_PACKED, in blocks of four miniblocks of 32. */
export function deltas(values: readonly (number | bigint)[]): Buffer {
  const steps = values.slice(1).map((it, i) => BigInt.asIntN(64, BigInt(it) - BigInt(values[i])));
  const parts = [varint(128), varint(4), varint(values.length), zigzag(BigInt(values[0]))];
  while (steps.length > 0) {
    const block = steps.splice(0, 128);
    const [least] = block.toSorted((a, b) => Number(a - b));
    const minis = [0, 32, 64, 96].map((at) => block.slice(at, at + 32).map((it) => it - least));
    const widths = minis.map((mini) =>
      Math.max(0, ...mini.map((it) => (it ? it.toString(2).length : 0))),
    );
    const used = minis.filter((mini) => mini.length > 0);
    parts.push(
      zigzag(least),
      Buffer.from(widths),
      ...used.map((mini, k) => packed(mini, widths[k], 32)),
    );
  }
  return Buffer.concat(parts);
}

export interface Page {
  /** Missing ones included. */
  count: number;
  values: Buffer;
  encoding?: number;
  kind?: 'dictionary' | 'v1' | 'v2';
  /** As runs. */
  repetitions?: Buffer;
  definitions?: Buffer;
  /** Fields that override those of its `PageHeader`. */
  header?: Struct;
}

function pageBytes({
  count,
  values,
  encoding = 0,
  kind = 'v1',
  repetitions,
  definitions,
  header,
}: Page) {
  const levels = [repetitions, definitions].filter((it) => it !== undefined);
  const body = Buffer.concat([...(kind === 'v1' ? levels.map(sized) : levels), values]);
  const detail = {
    dictionary: { 1: 2, 7: { 1: count, 2: encoding } },
    v1: { 1: 0, 5: { 1: count, 2: encoding, 3: ENCODING.rle, 4: ENCODING.rle } },
    v2: {
      1: 3,
      8: { 1: count, 4: encoding, 5: definitions?.length ?? 0, 6: repetitions?.length ?? 0 },
    },
  }[kind];
  return Buffer.concat([
    thriftBytes({ ...detail, 2: body.length, 3: body.length, ...header }),
    body,
  ]);
}

export interface RowGroup {
  rows: number;
  /** For each leaf, its pages; and fields that override those of its `ColumnMetaData`. */
  chunks: Page[][];
  metadata?: Struct;
}

export function withFooter(footer: Buffer, body: Buffer[] = [Buffer.from('PAR1')]): Buffer {
  return Buffer.concat([...body, footer, int32s(footer.length), Buffer.from('PAR1')]);
}

export function parquetFile(fields: Struct[][], groups: RowGroup[], footer: Struct = {}): Buffer {
  const body = [Buffer.from('PAR1')];
  const rowGroups = groups.map(({ rows, chunks, metadata }) => ({
    1: chunks.map((pages) => {
      const offset = BigInt(Buffer.concat(body).length);
      const bytes = Buffer.concat(pages.map(pageBytes));
      const count = pages.reduce(
        (sum, page) => sum + (page.kind === 'dictionary' ? 0 : page.count),
        0,
      );
      body.push(bytes);
      const size = BigInt(bytes.length);
      return { 3: { 4: 0, 5: BigInt(count), 6: size, 7: size, 9: offset, ...metadata } };
    }),
    3: BigInt(rows),
  }));
  const length = BigInt(groups.reduce((sum, { rows }) => sum + rows, 0));
  const schema = group('schema', REQUIRED, fields);
  return withFooter(thriftBytes({ 1: 2, 2: schema, 3: length, 4: rowGroups, ...footer }), body);
}

/** A file of one column that is not nested. */
export function columnFile(field: Struct[], ...pages: Page[]): Buffer {
  const rows = pages.reduce((sum, page) => sum + (page.kind === 'dictionary' ? 0 : page.count), 0);
  return parquetFile([field], [{ rows, chunks: [pages] }]);
}
