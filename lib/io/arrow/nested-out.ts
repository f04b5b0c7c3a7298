// `object` cells as Arrow's nested types: lists, structs, maps, binary, and unions of those.
import type { Data } from 'apache-arrow';
import { bitmapOf } from '../../columns/bitmap.js';
import { offsetsOf } from '../../columns/encode.js';
import { DTypeError } from '../../errors.js';
import type { DType } from '../../types/dtype.js';
import { typeOfValue, typeOfValues } from '../../types/infer.js';
import { quote } from '../../values/describe.js';
import { Interval } from '../../values/interval.js';
import { isMissing, isPlainObject, isTypedArray } from '../../values/value.js';
import { arrow } from './library.js';

/** Makes one array of values that a type other than `object` holds. */
type Plain = (values: readonly unknown[], type: DType) => Data;

/** Makes the array of some values inside others. */
type Inner = (values: readonly unknown[]) => Data;

const DEEPEST = 64;

function presence(cells: readonly unknown[]): { length: number; nullBitmap: Uint8Array } {
  return { length: cells.length, nullBitmap: bitmapOf(cells.length, (i) => !isMissing(cells[i])) };
}

/** The cells' items, one after another, and the buffers that say whose each is. */
function flattened<T>(cells: readonly unknown[]) {
  const items: T[] = [];
  const valueOffsets = new Int32Array(cells.length + 1);
  cells.forEach((cell, i) => {
    if (!isMissing(cell)) for (const item of cell as Iterable<T>) items.push(item);
    valueOffsets[i + 1] = items.length;
  });
  return { items, buffers: { ...presence(cells), valueOffsets } };
}

const CONTAINERS: Readonly<Record<string, (cells: readonly unknown[], inner: Inner) => Data>> = {
  binary(cells) {
    const { Binary, makeData } = arrow();
    const parts = cells.map((cell) => (isMissing(cell) ? new Uint8Array() : (cell as Uint8Array)));
    const valueOffsets = offsetsOf(parts, (part) => part.length);
    return makeData({
      ...presence(cells),
      type: new Binary(),
      valueOffsets,
      data: Buffer.concat(parts),
    });
  },

  list(cells, inner) {
    const { Field, List, makeData } = arrow();
    const { items, buffers } = flattened(cells);
    const child = inner(items);
    return makeData({ ...buffers, type: new List(new Field('item', child.type, true)), child });
  },

  struct(cells, inner) {
    const { Field, makeData, Struct } = arrow();
    const objects = cells.map((cell) => (isMissing(cell) ? {} : cell) as Record<string, unknown>);
    const names = [...new Set(objects.flatMap(Object.keys))];
    const children = names.map((name) =>
      inner(objects.map((object) => (Object.hasOwn(object, name) ? object[name] : null))),
    );
    const type = new Struct(names.map((name, j) => new Field(name, children[j].type, true)));
    return makeData({ ...presence(cells), type, children });
  },

  interval(cells, inner) {
    const ends = (cell: unknown) =>
      cell instanceof Interval ? { left: cell.left, right: cell.right } : null;
    return inner(cells.map(ends));
  },

  map(cells, inner) {
    const { Field, Map_, makeData, Struct } = arrow();
    const { items, buffers } = flattened<[unknown, unknown]>(cells);
    const children = [0, 1].map((side) => inner(items.map((entry) => entry[side])));
    const entry = new Struct([
      new Field('key', children[0].type),
      new Field('value', children[1].type, true),
    ]);
    const child = makeData({ type: entry, length: items.length, children });
    return makeData({ ...buffers, type: new Map_(new Field('entries', entry)), child });
  },
};

/** Cells of one kind fit one Arrow type. */
function kindOf(cell: unknown): string {
  if (cell instanceof Uint8Array) return 'binary';
  if (Array.isArray(cell) || isTypedArray(cell)) return 'list';
  if (cell instanceof Map) return 'map';
  if (cell instanceof Interval) return 'interval';
  if (isPlainObject(cell)) return 'struct';
  const type = typeOfValue(cell);
  if (type.kind !== 'object') return type.name;
  throw new DTypeError(
    `Arrow has no type for ${quote(cell)}. Map such cells to plain values first`,
  );
}

function union(cells: readonly unknown[], kinds: readonly string[], inner: Inner): Data {
  const { DenseUnion, Field, makeData } = arrow();
  const members = kinds.map((): unknown[] => []);
  const typeIds = Int8Array.from(cells, (cell) =>
    isMissing(cell) ? 0 : kinds.indexOf(kindOf(cell)),
  );
  const valueOffsets = Int32Array.from(cells, (cell, i) => members[typeIds[i]].push(cell) - 1);
  const children = members.map(inner);
  const fields = kinds.map((kind, k) => new Field(kind, children[k].type, true));
  const type = new DenseUnion([...kinds.keys()], fields);
  return makeData({ type, length: cells.length, typeIds, valueOffsets, children });
}

export function nestedData(cells: readonly unknown[], plain: Plain, depth = 0): Data {
  if (depth > DEEPEST) throw new DTypeError('Arrow cannot hold a value that contains itself');
  const type = typeOfValues(cells);
  if (type.kind !== 'object') return plain(cells, type);
  const inner: Inner = (values) => nestedData(values, plain, depth + 1);
  const kinds = [...new Set(cells.filter((cell) => !isMissing(cell)).map(kindOf))];
  if (kinds.length > 1) return union(cells, kinds, inner);
  if (kinds.length === 1) return CONTAINERS[kinds[0]](cells, inner);
  const { makeData, Null } = arrow();
  return makeData({ type: new Null(), length: cells.length });
}
