// What a row group's statistics say of a column, where they can be trusted.

import type { Key, Summary } from '../../algebra/conditions.js';
import { isTemporal } from '../../types/dtype.js';
import { DAY } from '../../values/duration-text.js';
import { NANOSECONDS } from '../../values/time-unit.js';
import type { FileColumn } from './columns.js';
import type { Struct } from './thrift.js';

const LONGEST_DECIMAL = 32;

function integerIn(bytes: Buffer, { element: { physical }, type }: FileColumn): bigint | undefined {
  const size = physical === 'INT32' ? 4 : physical === 'INT64' ? 8 : undefined;
  if (size ? bytes.length !== size : bytes.length === 0 || bytes.length > LONGEST_DECIMAL)
    return undefined;
  const bits = BigInt(`0x${(size ? Buffer.from(bytes).reverse() : bytes).toString('hex')}`);
  return type.kind === 'uint' ? bits : BigInt.asIntN(8 * bytes.length, bits);
}

function keyIn(bytes: Buffer, column: FileColumn): Key | undefined {
  const { type } = column;
  const { physical, annotation } = column.element;
  if (physical === 'BOOLEAN') return bytes[0];
  if (physical === 'FLOAT') return bytes.length === 4 ? bytes.readFloatLE() : undefined;
  if (physical === 'DOUBLE') return bytes.length === 8 ? bytes.readDoubleLE() : undefined;
  if (annotation?.kind === 'text') return bytes;
  const isOrdered = physical !== 'INT96' && annotation?.kind !== 'half' && type.storage !== 'str';
  const integer = isOrdered || type.kind === 'decimal' ? integerIn(bytes, column) : undefined;
  if (integer === undefined) return undefined;
  if (annotation?.kind === 'date') return integer * DAY;
  if (annotation?.kind === 'timestamp') return integer * NANOSECONDS[annotation.unit];
  if (isTemporal(type)) return integer * NANOSECONDS[type.unit];
  const isNumber = annotation?.kind === 'decimal' && type.kind === 'float';
  return isNumber ? Number(`${integer}e-${annotation.scale}`) : integer;
}

/**
 * Text may have been cut short, but then to what is still a bound.
 * @param order The column's `ColumnOrder`. Without one, writers compared all values as signed.
 */
export function summaryIn(
  statistics: Struct | undefined,
  order: Struct | undefined,
  column: FileColumn,
  rows: number,
): Summary | undefined {
  // Those of a leaf say nothing of the list or struct around it.
  if (!statistics || column.shape.length > 1) return undefined;
  const { type, element } = column;
  const isSigned =
    type.kind !== 'uint' && !['BYTE_ARRAY', 'FIXED'].includes(element.physical ?? '');
  const isTrusted = order ? order.chosen === 1 : isSigned;
  const [min, max] = [
    [6, 2],
    [5, 1],
  ].map(([current, deprecated]) => {
    const bytes =
      statistics.bytes(current) ?? (isSigned ? statistics.bytes(deprecated) : undefined);
    return isTrusted && bytes ? keyIn(bytes, column) : undefined;
  });
  const nulls = statistics.integer(3);
  // NaN is missing here but not to writers, and some let it spoil both bounds.
  const mayBeNaN = type.kind === 'float' && element.annotation?.kind !== 'decimal';
  const counts = { missing: mayBeNaN || nulls !== 0, present: nulls !== rows };
  return Number.isNaN(min) || Number.isNaN(max) ? counts : { min, max, ...counts };
}
