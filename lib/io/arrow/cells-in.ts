// The Arrow types that are read cell by cell: nested ones, and those that we store differently.
import type { Data, Decimal, FixedSizeList, Struct, Time, Union } from 'apache-arrow';
import { DTypeError } from '../../errors.js';
import { decimalText } from '../../values/decimal.js';
import { arrow, typeName } from './library.js';
import { checkLayout } from './validate.js';

/** Reads the arrays that are inside another. */
type Inner = (data: Data) => unknown[];

/** Prepares to read the cells that are present. */
type Reader = (data: Data<never>, inner: Inner) => (i: number) => unknown;

function each(data: Data, cell: (i: number) => unknown): unknown[] {
  return Array.from({ length: data.length }, (_, i) => (data.getValid(i) ? cell(i) : null));
}

/** As apache-arrow reads it. */
function own(data: Data): (i: number) => unknown {
  const vector = new (arrow().Vector)([data]);
  return (i) => vector.get(i);
}

const bytes: Reader = (data) => {
  const cell = own(data);
  return (i) => new Uint8Array(cell(i) as Uint8Array);
};

/** Only the part of the child that this array covers is read, which for a slice is not all. */
function lists<T>({ length, valueOffsets, children }: Data, read: (child: Data) => T[]) {
  const offset = (i: number): number => Number(valueOffsets[i]);
  const first = offset(0);
  const items = read(children[0].slice(first, offset(length) - first));
  return (i: number): T[] => items.slice(offset(i) - first, offset(i + 1) - first);
}

const READERS: Readonly<Record<string, Reader>> = {
  Null: () => () => null,
  Float: own,
  Utf8View: own,
  Binary: bytes,
  LargeBinary: bytes,
  BinaryView: bytes,
  FixedSizeBinary: bytes,
  List: lists,
  LargeList: lists,

  FixedSizeList({ type: { listSize }, children }: Data<FixedSizeList>, inner) {
    const items = inner(children[0]);
    return (i) => items.slice(i * listSize, (i + 1) * listSize);
  },

  Struct({ type, children }: Data<Struct>, inner) {
    const fields = children.map(inner);
    return (i) => Object.fromEntries(type.children.map(({ name }, j) => [name, fields[j][i]]));
  },

  Map(data, inner) {
    const entries = lists(data, ({ children }) => {
      const [keys, values] = children.map(inner);
      return keys.map((key, i) => [key, values[i]] as const);
    });
    return (i) => new Map(entries(i));
  },

  Union({ type, typeIds, valueOffsets, children }: Data<Union>, inner) {
    const members = children.map(inner);
    const dense = type.mode === arrow().UnionMode.Dense;
    return (i) => members[type.typeIdToChildIndex[typeIds[i]]][dense ? valueOffsets[i] : i];
  },

  Time({ type: { unit }, values }: Data<Time>) {
    const decimals = 3 * unit;
    return (i) => {
      const digits = String(values[i]).padStart(decimals + 1, '0');
      const point = digits.length - decimals;
      const clock = new Date(1000 * Number(digits.slice(0, point))).toISOString().slice(11, 19);
      return decimals === 0 ? clock : `${clock}.${digits.slice(point)}`;
    };
  },
};

/** The cells of an array of one of these types. */
export function cellsIn(data: Data, inner: Inner): unknown[] {
  const reader = READERS[typeName(data.type)];
  if (!reader) throw new DTypeError(`sunbear has no type for Arrow's ${data.type}`);
  checkLayout(data);
  return data.length === 0 ? [] : each(data, reader(data as Data<never>, inner));
}

/** Decimals as text, with every digit. */
export function decimalsIn(data: Data): unknown[] {
  if (data.length === 0) return [];
  checkLayout(data);
  const { type, values, stride } = data as Data<Decimal>;
  const scale = Math.max(type.scale, 0);
  const factor = 10n ** BigInt(scale - type.scale);
  return each(data, (i) => {
    const words = values.subarray(i * stride, (i + 1) * stride);
    const bits = words.reduceRight((high, word) => (high << 32n) | BigInt(word), 0n);
    return decimalText({ digits: BigInt.asIntN(32 * stride, bits) * factor, scale });
  });
}
