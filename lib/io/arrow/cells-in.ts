// The Arrow types that are read cell by cell: those that become `object` cells.
import type { Data, FixedSizeList, Struct, Union } from 'apache-arrow';
import { DTypeError } from '../../errors.js';
import { arrow, typeName } from './library.js';
import { checkLayout } from './validate.js';

/** Reads the arrays that are inside another. */
type Inner = (data: Data) => unknown[];

/** Prepares to read the cells that are present. */
type Reader = (data: Data<never>, inner: Inner) => (i: number) => unknown;

function each(data: Data, cell: (i: number) => unknown): unknown[] {
  return Array.from({ length: data.length }, (_, i) => (data.getValid(i) ? cell(i) : null));
}

const bytes: Reader = (data) => {
  const vector = new (arrow().Vector)([data as Data]);
  return (i) => new Uint8Array(vector.get(i));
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
};

/** The cells of an array of one of these types. */
export function cellsIn(data: Data, inner: Inner): unknown[] {
  const reader = READERS[typeName(data.type)];
  if (!reader) throw new DTypeError(`sunbear has no type for Arrow's ${data.type}`);
  checkLayout(data);
  return data.length === 0 ? [] : each(data, reader(data as Data<never>, inner));
}
