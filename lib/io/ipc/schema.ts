// Arrow's schema, from its bytes and to them. Parquet files keep one too, under `ARROW:schema`.

import { ParserError } from '../../errors.js';
import type { DType } from '../../types/dtype.js';
import { BRACKETS } from '../../values/interval.js';
import { TIME_UNITS } from '../../values/time-unit.js';
import { storedZone } from '../pandas-stored.js';
import { built, type Draft, expected, integer, Table, type Width } from './flatbuffer.js';

type Parameter = 'bits' | 'signed' | 'precision' | 'scale' | 'unit' | 'dense' | 'size';

/** Each type's first slots. The types are in the order of the format's union, which counts from 1. */
// biome-ignore format: a table
const PARAMETERS = {
  Null: [],
  Int: [['bits', 'Int32'], ['signed', 'Int8']],
  Float: [['precision', 'Int16']],
  Binary: [],
  Utf8: [],
  Bool: [],
  Decimal: [['precision', 'Int32'], ['scale', 'Int32'], ['bits', 'Int32', 128]],
  Date: [['unit', 'Int16', 1]],
  Time: [['unit', 'Int16', 1], ['bits', 'Int32', 32]],
  Timestamp: [['unit', 'Int16']],
  Interval: [['unit', 'Int16']],
  List: [],
  Struct: [],
  Union: [['dense', 'Int16']],
  FixedSizeBinary: [['size', 'Int32']],
  FixedSizeList: [['size', 'Int32']],
  Map: [],
  Duration: [['unit', 'Int16', 1]],
  LargeBinary: [],
  LargeUtf8: [],
  LargeList: [],
  RunEndEncoded: [],
  BinaryView: [],
  Utf8View: [],
  ListView: [],
  LargeListView: [],
} satisfies Record<string, [Parameter, Width, fallback?: number][]>;

export type Kind = keyof typeof PARAMETERS;

const KINDS = Object.keys(PARAMETERS) as Kind[];

const parametersOf = (kind: Kind): [Parameter, Width, number?][] => PARAMETERS[kind];

/** The numbers are the format's own: a time's `unit` is a place in `TIME_UNITS`. */
export interface ArrowType extends Partial<Readonly<Record<Parameter, number>>> {
  readonly kind: Kind;
  readonly zone?: string;
  /** What a union calls each of its members. By default, its place. */
  readonly typeIds?: readonly number[];
}

export interface Field {
  readonly name: string;
  /** With a `dictionary`, that of its entries. */
  readonly type: ArrowType;
  readonly children: readonly Field[];
  readonly required?: boolean;
  readonly dictionary?: {
    readonly id: number;
    readonly codes: ArrowType;
    readonly ordered: boolean;
  };
  readonly metadata?: ReadonlyMap<string, string>;
}

export interface Schema {
  readonly fields: readonly Field[];
  readonly metadata: ReadonlyMap<string, string>;
}

/** The keys of a field's metadata that give it a type of someone's own; and pandas' types. */
export const EXTENSION = {
  name: 'ARROW:extension:name',
  metadata: 'ARROW:extension:metadata',
  interval: 'pandas.interval',
  period: 'pandas.period',
} as const;

export function extension(name: string, parameters: object): Map<string, string> {
  return new Map([
    [EXTENSION.name, name],
    [EXTENSION.metadata, JSON.stringify(parameters)],
  ]);
}

/** If a struct is pandas' interval: the sides it is closed on, as an `object` cell has them. */
export function intervalSides(field: Field): number | undefined {
  const sides = extensionParameter(field, EXTENSION.interval, 'closed');
  const closed = Object.keys(BRACKETS).indexOf(sides ?? '');
  const hasEnds = field.children.every(({ type }) =>
    ['Int', 'Float', 'Timestamp', 'Duration'].includes(type.kind),
  );
  return closed >= 0 && hasEnds ? closed : undefined;
}

/** One text parameter of a field's extension, if it is of that name. */
export function extensionParameter(
  { metadata }: Field,
  name: string,
  parameter: string,
): string | undefined {
  if (metadata?.get(EXTENSION.name) !== name) return undefined;
  return new RegExp(`"${parameter}":\\s*"([\\w-]+)"`).exec(
    metadata.get(EXTENSION.metadata) ?? '',
  )?.[1];
}

const DEEPEST = 64;
const INT32: ArrowType = { kind: 'Int', bits: 32, signed: 1 };

function typeIn(kind: Kind, table: Table): ArrowType {
  const entries = parametersOf(kind).map(([name, width, fallback], slot) => [
    name,
    table.integer(slot, width, fallback),
  ]);
  const type = { kind, ...Object.fromEntries(entries) };
  if (kind === 'Timestamp') return { ...type, zone: table.text(1) || undefined };
  const ids = kind === 'Union' ? table.structs(1, 4) : undefined;
  if (!ids?.length) return type;
  return {
    ...type,
    typeIds: Array.from({ length: ids.length / 4 }, (_, k) => ids.readInt32LE(4 * k)),
  };
}

function metadataIn(table: Table, slot: number): Map<string, string> {
  return new Map(table.tables(slot).map((entry) => [entry.text(0), entry.text(1)]));
}

function fieldIn(table: Table, depth: number): Field {
  if (depth > DEEPEST) throw expected(`types that nest at most ${DEEPEST} deep`);
  const [kind, parameters] = [KINDS[table.integer(2, 'Int8') - 1], table.table(3)];
  if (!kind || !parameters) throw expected('a known type for each field');
  const encoding = table.table(4);
  const codes = encoding?.table(1);
  return {
    name: table.text(0),
    type: typeIn(kind, parameters),
    children: table.tables(5).map((child) => fieldIn(child, depth + 1)),
    dictionary: encoding && {
      id: encoding.integer(0, 'Int64'),
      codes: codes ? typeIn('Int', codes) : INT32,
      ordered: encoding.integer(2, 'Int8') !== 0,
    },
    metadata: metadataIn(table, 6),
  };
}

export function schemaIn(table: Table | undefined): Schema {
  if (!table) throw expected('a schema');
  if (table.integer(0, 'Int16') !== 0)
    throw new ParserError('big-endian Arrow data cannot be read');
  return {
    fields: table.tables(1).map((field) => fieldIn(field, 0)),
    metadata: metadataIn(table, 2),
  };
}

function typeDraft(type: ArrowType): Draft[] {
  const slots = parametersOf(type.kind).map(([name, width]) => integer(width, type[name] ?? 0));
  return [...slots, type.zone];
}

function metadataDraft(metadata: Field['metadata']): Draft {
  return metadata?.size ? { tables: [...metadata] } : undefined;
}

function fieldDraft({ name, type, children, required, dictionary, metadata }: Field): Draft[] {
  return [
    name,
    integer('Int8', Number(!required)),
    integer('Int8', KINDS.indexOf(type.kind) + 1),
    typeDraft(type),
    dictionary && [
      integer('Int64', dictionary.id),
      typeDraft(dictionary.codes),
      integer('Int8', Number(dictionary.ordered)),
    ],
    { tables: children.map(fieldDraft) },
    metadataDraft(metadata),
  ];
}

export function schemaDraft({ fields, metadata }: Schema): Draft[] {
  return [undefined, { tables: fields.map(fieldDraft) }, metadataDraft(metadata)];
}

/** The format's numbers for its versions, and for the kinds of message. */
export const [V4, V5] = [3, 4];
export const HEADER = { schema: 1, dictionary: 2, batch: 3 } as const;

/** What leads each message, before its size. Writers older than Arrow 0.15 leave it out. */
export const CONTINUATION = -1;

/** The message that starts a stream. In base64, it is the value of Parquet's `ARROW:schema`. */
export function schemaMessage(schema: Schema): Buffer {
  const bytes = built([integer('Int16', V5), integer('Int8', HEADER.schema), schemaDraft(schema)]);
  const prefix = Buffer.alloc(8);
  prefix.writeInt32LE(bytes.length, prefix.writeInt32LE(CONTINUATION));
  return Buffer.concat([prefix, bytes]);
}

/** The reverse. It throws a `ParserError` on anything else. */
export function schemaOfMessage(bytes: Buffer): Schema {
  const isMarked = bytes.length >= 4 && bytes.readInt32LE() === CONTINUATION;
  const message = Table.root(bytes.subarray(isMarked ? 8 : 4));
  return schemaIn(message.integer(1, 'Int8') === HEADER.schema ? message.table(2) : undefined);
}

function plainType(type: DType): ArrowType {
  switch (type.kind) {
    case 'int':
    case 'uint':
      return { kind: 'Int', bits: type.bits, signed: Number(type.kind === 'int') };
    case 'float':
      return { kind: 'Float', precision: type.bits / 32 };
    case 'datetime': {
      const zone = type.tz === null ? undefined : storedZone(type.tz);
      return { kind: 'Timestamp', unit: TIME_UNITS.indexOf(type.unit), zone };
    }
    case 'timedelta':
      return { kind: 'Duration', unit: TIME_UNITS.indexOf(type.unit) };
    case 'period':
      return { kind: 'Int', bits: 64, signed: 1 };
    case 'decimal':
      return { kind: 'Decimal', precision: type.precision, scale: type.scale, bits: 128 };
    default:
      return { kind: type.kind === 'bool' ? 'Bool' : 'Utf8' };
  }
}

/** The field for a column that is neither `object` nor a category, whose types depend on values. */
export function plainField(name: string, type: DType): Field {
  const metadata =
    type.kind === 'period' ? extension(EXTENSION.period, { freq: type.unit.name }) : undefined;
  return { name, type: plainType(type), children: [], metadata };
}

/** The field for a categorical, given that for its categories. No two in a schema share an `id`. */
export function dictionaryField(entries: Field, id: number, ordered: boolean): Field {
  return { ...entries, dictionary: { id, codes: INT32, ordered } };
}
