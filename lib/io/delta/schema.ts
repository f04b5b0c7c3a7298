// A Delta table's columns: how each type reads, and how a frame's columns are stored.

import { cast, decategorize } from '../../algebra/cast.js';
import { convert } from '../../algebra/convert.js';
import type { Expr } from '../../algebra/expr.js';
import { allOf, compare, isna, notna } from '../../algebra/functions.js';
import { call, literal, retype } from '../../algebra/primitives.js';
import { refuseWhere } from '../../algebra/refuse.js';
import { DTypeError, ParserError } from '../../errors.js';
import {
  BOOL,
  type DType,
  datetime,
  decimal,
  FLOAT_DIGITS,
  FLOAT32,
  FLOAT64,
  INT32,
  INT64,
  isInteger,
  isNumber,
  MOST_DIGITS,
  OBJECT,
  PLAIN,
  STR,
  valueType,
} from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { DAY_MS } from '../../values/time-unit.js';
import { isPlainObject } from '../../values/value.js';
import { parsedJson } from './actions.js';

export interface Column {
  readonly name: string;
  /** A name, or for a struct, an array or a map, an object. */
  readonly type: string | Readonly<Record<string, unknown>>;
  readonly nullable: boolean;
  readonly metadata: Readonly<Record<string, unknown>>;
}

const TYPES = new Map<unknown, DType>(
  Object.entries({
    boolean: BOOL,
    byte: PLAIN.int8,
    short: PLAIN.int16,
    integer: INT32,
    long: INT64,
    float: FLOAT32,
    double: FLOAT64,
    string: STR,
    date: datetime('ms'),
    timestamp: datetime('us', 'UTC'),
    timestamp_ntz: datetime('us'),
    binary: OBJECT,
    void: OBJECT,
  }),
);

/** Delta has no unsigned integers. */
const WIDER: Readonly<Record<string, string>> = {
  uint8: 'short',
  uint16: 'integer',
  uint32: 'long',
  uint64: 'decimal(20,0)',
};

function decimalIn(type: unknown): DType | undefined {
  const [, precision, scale] = /^decimal\((\d+), ?(\d+)\)$/.exec(String(type))?.map(Number) ?? [];
  const isSound = precision >= 1 && precision <= MOST_DIGITS && scale <= precision;
  return isSound ? decimal(precision, scale) : undefined;
}

const isColumn = (given: unknown): given is Column =>
  isPlainObject(given) && typeof given.name === 'string';

export function columnsIn(schemaString: string, table: string): Column[] {
  const { fields } = Object(parsedJson(schemaString, `${table}, in its schema`));
  if (!Array.isArray(fields) || !fields.every(isColumn))
    throw new ParserError(`${table}: expected a schema with a list of named fields`);
  return fields.map((field) => ({ ...field, metadata: field.metadata ?? {} }));
}

/** The first type within a column's, or its own, that is not known here. */
export function unknownType({ type }: Pick<Column, 'type'>): string | undefined {
  const types: unknown[] = [type];
  for (const one of types) {
    const { type: kind, fields, elementType, keyType, valueType } = Object(one);
    if (kind === 'struct' && Array.isArray(fields)) for (const it of fields) types.push(it?.type);
    else if (kind === 'array') types.push(elementType);
    else if (kind === 'map') types.push(keyType, valueType);
    else if (!TYPES.has(one) && !decimalIn(one)) return quote(kind ?? one);
  }
  return undefined;
}

/** What a column of a known type reads as, which is what Parquet's does. */
export function dtypeOf({ type }: Column): DType {
  const exact = typeof type === 'string' ? decimalIn(type) : undefined;
  if (exact?.kind === 'decimal') return exact.precision <= FLOAT_DIGITS ? FLOAT64 : exact;
  return TYPES.get(type) ?? OBJECT;
}

/** The column of a new table for cells of a type. */
export function columnFor(name: string, given: DType): Column {
  const dtype = valueType(given);
  const plain = dtype.kind === 'datetime' ? datetime('us', dtype.tz && 'UTC') : dtype;
  const [own] = [...TYPES].find(([, it]) => it !== OBJECT && it.name === plain.name) ?? [];
  const type = dtype.kind === 'decimal' ? dtype.name.replace(' ', '') : (own ?? WIDER[dtype.name]);
  if (type) return { name, type: type as string, nullable: true, metadata: {} };
  throw new DTypeError(
    `toDelta: cannot write column ${quote(name)}, which is of dtype ${dtype.name}. Convert it with astype.`,
  );
}

/** Whether cells of one type can be tried in a column of another. Each must then keep its value. */
function suits(from: DType, to: DType): boolean {
  if (from.kind === 'datetime' && to.kind === 'datetime') return !from.tz === !to.tz;
  const isFigure = (type: DType): boolean => isNumber(type) || type.kind === 'decimal';
  return isFigure(from) ? isFigure(to) : from.kind === to.kind && to.kind !== 'object';
}

/** Cells as a table's column holds them. One that would change on the way is an error. */
export function storedIn(column: Column, given: Expr): Expr {
  const cells = decategorize(given);
  const type = decimalIn(column.type) ?? dtypeOf(column);
  const place = `toDelta: column ${quote(column.name)}`;
  const deltaType = typeof column.type === 'string' ? column.type : column.type.type;
  if (!suits(cells.type, type))
    throw new DTypeError(`${place} is ${cells.type.name}, but the table's is ${deltaType}`);
  const refuse = (where: Expr, result: Expr, problem: string): Expr =>
    refuseWhere(where, result, { message: `${place} ${problem}`, culprit: convert(cells, STR) });

  let result = cast(cells, type);
  if (column.type === 'date') {
    const days = call('floordiv', INT64, [retype(result), literal(DAY_MS)]);
    result = call('mul', type, [days, literal(DAY_MS)]);
  }
  const widens = isInteger(cells.type) && (isInteger(type) || type.kind === 'decimal');
  if (column.type === 'date' || (cells.type.name !== type.name && !widens)) {
    const changed = allOf([notna(cells), compare('ne', cast(result, cells.type), cells)]);
    result = refuse(changed, result, `has {}, which Delta's type ${deltaType} cannot hold exactly`);
  }
  if (column.nullable !== false) return result;
  return refuse(isna(cells), result, 'has a missing value, which the table does not allow');
}

/** Parquet's dates are days. */
export function daysOf(dates: Expr): Expr {
  return cast(call('floordiv', INT64, [retype(dates), literal(DAY_MS)]), INT32);
}
