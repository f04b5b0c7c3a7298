// A Parquet file's footer, from Arrow's description of its columns. The ids of fields, and the
// values of enums, are those of parquet.thrift.
import { version } from '../../engine/addon.js';
import type { Chunk, RowGroup } from '../../engine/parquet-sink.js';
import { type ArrowType, type Field, schemaMessage } from '../ipc/schema.js';
import { PANDAS_KEY } from '../pandas-metadata.js';
import { Byte, type Struct, thriftBytes } from './write-thrift.js';

export const MAGIC = 'PAR1';

const PHYSICAL = { boolean: 0, int32: 1, int64: 2, float: 4, double: 5, bytes: 6, fixed: 7 };
const REPETITION = { required: 0, optional: 1, repeated: 2 };
const ENCODING = { plain: 0, hybrid: 3, dictionary: 8 };

/** A type as older readers know it, and as newer ones do. */
const annotated = (converted: number | undefined, logical: Struct): Struct => ({
  6: converted,
  10: logical,
});

function integerElement({ bits = 64, signed }: ArrowType): Struct {
  const physical = { 1: bits === 64 ? PHYSICAL.int64 : PHYSICAL.int32 };
  if (signed && bits >= 32) return physical;
  const converted = (signed ? 15 : 11) + Math.log2(bits / 8);
  return { ...physical, ...annotated(converted, { 10: { 1: new Byte(bits), 2: signed === 1 } }) };
}

/** Parquet has no seconds: they are stored as milliseconds. */
function timestampElement({ unit = 0, zone }: ArrowType): Struct {
  const stored = Math.max(unit, 1);
  const converted = zone && stored < 3 ? 8 + stored : undefined;
  const logical = { 8: { 1: zone !== undefined, 2: { [stored]: {} } } };
  return { 1: PHYSICAL.int64, ...annotated(converted, logical) };
}

/** The fields of a `SchemaElement` that say its type. */
const ELEMENTS: Partial<Record<ArrowType['kind'], (type: ArrowType) => Struct>> = {
  Null: () => ({ 1: PHYSICAL.int32, ...annotated(undefined, { 11: {} }) }),
  Bool: () => ({ 1: PHYSICAL.boolean }),
  Int: integerElement,
  Float: ({ precision }) => ({ 1: precision === 1 ? PHYSICAL.float : PHYSICAL.double }),
  Utf8: () => ({ 1: PHYSICAL.bytes, ...annotated(0, { 1: {} }) }),
  Binary: () => ({ 1: PHYSICAL.bytes }),
  Decimal: ({ scale, precision }) => ({
    1: PHYSICAL.fixed,
    2: 16,
    7: scale,
    8: precision,
    ...annotated(5, { 5: { 1: scale, 2: precision } }),
  }),
  Date: () => ({ 1: PHYSICAL.int32, ...annotated(6, { 6: {} }) }),
  Timestamp: timestampElement,
  Duration: () => ({ 1: PHYSICAL.int64 }),
  List: () => annotated(3, { 3: {} }),
  Map: () => annotated(1, { 2: {} }),
};

/** The schema's tree in depth-first order, and the paths and physical types of its leaves. */
function flatten(fields: readonly Field[]) {
  const elements: Struct[] = [{ 4: 'schema', 5: fields.length }];
  const leaves: { path: string[]; physical: Struct[number] }[] = [];
  function add(field: Field, parents: readonly string[], repetition: number): void {
    const { name, type, children } = field;
    const path = [...parents, name];
    const element = ELEMENTS[type.kind]?.(type) ?? {};
    elements.push({ ...element, 3: repetition, 4: name, 5: children.length || undefined });
    if (children.length === 0) leaves.push({ path, physical: element[1] });
    else if (type.kind === 'Map') add(children[0], path, REPETITION.repeated);
    else if (type.kind === 'List')
      add({ name: 'list', type: { kind: 'Struct' }, children }, path, REPETITION.repeated);
    else for (const child of children) addMember(child, path);
  }
  function addMember(field: Field, parents: readonly string[]): void {
    add(field, parents, field.required ? REPETITION.required : REPETITION.optional);
  }
  for (const field of fields) addMember(field, []);
  return { elements, leaves };
}

function statistics({ nulls, min, max }: Chunk): Struct {
  if (min === null || max === null) return { 3: BigInt(nulls) };
  return {
    3: BigInt(nulls),
    5: Buffer.from(max, 'hex'),
    6: Buffer.from(min, 'hex'),
    7: true,
    8: true,
  };
}

export interface Contents {
  readonly fields: readonly Field[];
  readonly groups: readonly RowGroup[];
  /** The format's number for it. */
  readonly codec: number;
  readonly pandas: string;
  readonly notes?: ReadonlyMap<string, string>;
}

/** All that follows the row groups, which follow the magic number. */
export function footer({ fields, groups, codec, pandas, notes }: Contents): Buffer {
  const { elements, leaves } = flatten(fields);
  let offset = MAGIC.length;

  function columnChunk(chunk: Chunk, j: number): Struct {
    const { dictionaryBytes } = chunk;
    const start = offset;
    offset += chunk.bytes;
    const metadata = {
      1: leaves[j].physical,
      2: [ENCODING.plain, ENCODING.hybrid, ...(dictionaryBytes ? [ENCODING.dictionary] : [])],
      3: leaves[j].path,
      4: codec,
      5: BigInt(chunk.slots),
      6: BigInt(chunk.uncompressedBytes),
      7: BigInt(chunk.bytes),
      9: BigInt(start + dictionaryBytes),
      11: dictionaryBytes ? BigInt(start) : undefined,
      12: statistics(chunk),
    };
    return { 2: 0n, 3: metadata };
  }

  function rowGroup({ rows, chunks }: RowGroup): Struct {
    const start = offset;
    return {
      1: chunks.map(columnChunk),
      2: BigInt(chunks.reduce((sum, chunk) => sum + chunk.uncompressedBytes, 0)),
      3: BigInt(rows),
      5: BigInt(start),
      6: BigInt(offset - start),
    };
  }

  const schema = schemaMessage({ fields, metadata: new Map([[PANDAS_KEY, pandas]]) });
  const bytes = thriftBytes({
    1: 2,
    2: elements,
    3: BigInt(groups.reduce((sum, { rows }) => sum + rows, 0)),
    4: groups.map(rowGroup),
    5: [
      { 1: PANDAS_KEY, 2: pandas },
      { 1: 'ARROW:schema', 2: schema.toString('base64') },
      ...Array.from(notes ?? [], ([key, value]) => ({ 1: key, 2: value })),
    ],
    6: `sunbear version ${version}`,
    // Statistics are in the order of each column's own type.
    7: leaves.map(() => ({ 1: {} })),
  });
  const size = Buffer.alloc(4);
  size.writeUInt32LE(bytes.length);
  return Buffer.concat([bytes, size, Buffer.from(MAGIC)]);
}
