// Arrow streams put together buffer by buffer, for the layouts and faults that no writer here makes.
import { built, type Draft, integer } from '../../lib/io/ipc/flatbuffer.js';
import { type ArrowType, type Field, HEADER, schemaMessage, V5 } from '../../lib/io/ipc/schema.js';

export const int = (bits: number): ArrowType => ({ kind: 'Int', bits, signed: 1 });

export function field(
  name: string,
  type: ArrowType | ArrowType['kind'],
  ...children: Field[]
): Field {
  return { name, type: typeof type === 'string' ? { kind: type } : type, children };
}

export const i32 = (...numbers: number[]) => Int32Array.from(numbers);
export const i64 = (...numbers: number[]) => BigInt64Array.from(numbers, BigInt);
export const NONE = new Uint8Array();

export interface Batch {
  /** Each array's length, or its length and its count of nulls. */
  readonly nodes: readonly (number | readonly [number, number])[];
  readonly buffers: readonly ArrayBufferView[];
  readonly variadic?: readonly number[];
  readonly zstd?: boolean;
  /** The entries of dictionary 0. */
  readonly entries?: 'whole' | 'delta';
}

const bytesOf = (view: ArrayBufferView) =>
  Buffer.from(view.buffer, view.byteOffset, view.byteLength);
const list = (numbers: readonly number[], size: number): Draft => ({
  structs: bytesOf(i64(...numbers)),
  size,
});

function message({ nodes, buffers, variadic = [], zstd, entries }: Batch): Buffer {
  let body = Buffer.alloc(0);
  const extents = buffers.flatMap((view) => {
    const start = body.length;
    body = Buffer.concat([body, bytesOf(view)], start + 8 * Math.ceil(view.byteLength / 8));
    return [start, view.byteLength];
  });
  const pairs = nodes.flatMap((node) => (typeof node === 'number' ? [node, 0] : node));
  const codec = zstd ? [integer('Int8', 1)] : undefined;
  const batch = [
    integer('Int64', pairs[0]),
    list(pairs, 16),
    list(extents, 16),
    codec,
    list(variadic, 8),
  ];
  const header = built([
    integer('Int16', V5),
    integer('Int8', entries ? HEADER.dictionary : HEADER.batch),
    entries ? [undefined, batch, integer('Int8', Number(entries === 'delta'))] : batch,
    integer('Int64', body.length),
  ]);
  return Buffer.concat([bytesOf(i32(-1, header.length)), header, body]);
}

export function streamOf(only: Field, ...batches: Batch[]): Buffer {
  return Buffer.concat([
    schemaMessage({ fields: [only], metadata: new Map() }),
    ...batches.map(message),
  ]);
}

/** The buffers of some text. */
export function text(...cells: string[]): ArrayBufferView[] {
  const ends = cells.map((_, i) => Buffer.byteLength(cells.slice(0, i + 1).join('')));
  return [NONE, i32(0, ...ends), Buffer.from(cells.join(''))];
}

const coded = (name: string): Field => ({
  ...field(name, 'Utf8'),
  dictionary: { id: 0, codes: int(8), ordered: false },
});

const view = (size: number, rest: string | number[]) =>
  Buffer.concat(
    [bytesOf(i32(size)), typeof rest === 'string' ? Buffer.from(rest) : bytesOf(i32(0, ...rest))],
    16,
  );

/** Each has one column, with this dtype and these cells. */
export const LAYOUTS: Record<string, [stream: Buffer, dtype: string, cells: unknown[]]> = {
  views: [
    streamOf(field('v', 'Utf8View'), {
      nodes: [[4, 1]],
      buffers: [
        Uint8Array.of(0b1101),
        Buffer.concat([view(13, [1, 2]), view(99, [7, 7]), view(2, 'é'), view(14, [0, 0])]),
        Buffer.from('in buffer zero'),
        Buffer.from('..in buffer one'),
      ],
      variadic: [2],
    }),
    'str',
    ['in buffer one', null, 'é', 'in buffer zero'],
  ],
  runs: [
    streamOf(field('r', 'RunEndEncoded', field('ends', int(32)), field('values', 'Utf8')), {
      nodes: [8, 3, 3],
      buffers: [NONE, i32(1, 5, 9), ...text('a', 'b', 'c')],
    }),
    'str',
    [...'abbbbccc'],
  ],
  'list views': [
    streamOf(field('l', 'ListView', field('item', int(32))), {
      nodes: [4, 50],
      buffers: [
        NONE,
        i32(48, 0, 1, 3),
        i32(2, 2, 2, 0),
        NONE,
        Int32Array.from({ length: 50 }, (_, i) => i),
      ],
    }),
    'object',
    [[48, 49], [0, 1], [1, 2], []],
  ],
  'dense unions': [
    streamOf(field('u', { kind: 'Union', dense: 1 }, field('n', int(32)), field('s', 'Utf8')), {
      nodes: [4, 2, 2],
      buffers: [Int8Array.of(1, 0, 0, 1), i32(0, 0, 1, 1), NONE, i32(7, 8), ...text('a', 'b')],
    }),
    'object',
    ['a', 7, 8, 'b'],
  ],
  'dictionaries that grow and are replaced': [
    streamOf(
      coded('d'),
      { entries: 'whole', nodes: [2], buffers: text('b', 'a') },
      { nodes: [1], buffers: [NONE, Int8Array.of(1)] },
      { entries: 'delta', nodes: [1], buffers: text('c') },
      { nodes: [2], buffers: [NONE, Int8Array.of(2, 0)] },
      { entries: 'whole', nodes: [2], buffers: text('c', 'z') },
      { nodes: [[3, 1]], buffers: [Uint8Array.of(0b011), Int8Array.of(1, 0, -9)] },
    ),
    'category',
    ['a', 'c', 'b', 'z', 'c', null],
  ],
  'dictionaries inside lists': [
    streamOf(
      field('l', { kind: 'FixedSizeList', size: 2 }, coded('item')),
      { entries: 'whole', nodes: [2], buffers: text('x', 'y') },
      { nodes: [2, 4], buffers: [NONE, NONE, Int8Array.of(1, 1, 0, 1)] },
    ),
    'object',
    [
      ['y', 'y'],
      ['x', 'y'],
    ],
  ],
  'short decimals': [
    streamOf(field('d', { kind: 'Decimal', precision: 5, scale: 2, bits: 32 }), {
      nodes: [2],
      buffers: [NONE, i32(-110, 7)],
    }),
    'float64',
    [-1.1, 0.07],
  ],
  'decimals of 256 bits': [
    streamOf(field('d', { kind: 'Decimal', precision: 60, scale: 2, bits: 256 }), {
      nodes: [2],
      buffers: [NONE, i64(0, 0, -1, -1, 5, 0, 0, 0)],
    }),
    'str',
    ['-3402823669209384634633746074317682114.56', '0.05'],
  ],
  halves: [
    streamOf(field('h', { kind: 'Float', precision: 0 }), {
      nodes: [4],
      buffers: [NONE, Uint16Array.of(0x3e00, 1, 0xfc00, 0x7e00)],
    }),
    'float32',
    [1.5, 2 ** -24, Number.NEGATIVE_INFINITY, null],
  ],
  'times of day': [
    streamOf(field('t', { kind: 'Time', unit: 1, bits: 32 }), {
      nodes: [1],
      buffers: [NONE, i32(61_005)],
    }),
    'str',
    ['00:01:01.005'],
  ],
  'calendar intervals': [
    streamOf(field('i', { kind: 'Interval', unit: 2 }), {
      nodes: [1],
      buffers: [NONE, i32(1, -2, 3, 0)],
    }),
    'object',
    [{ months: 1, days: -2, nanoseconds: 3 }],
  ],
  'text that is not UTF-8 where it is missing': [
    streamOf(field('s', 'Utf8'), {
      nodes: [[2, 1]],
      buffers: [Uint8Array.of(0b10), i32(0, 1, 2), Uint8Array.of(255, 97)],
    }),
    'str',
    [null, 'a'],
  ],
};
