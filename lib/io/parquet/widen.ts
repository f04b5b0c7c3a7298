// One file's column as the type that a scan of several files has for it.
import type { ParquetNode, ParquetStep } from '../../engine/parquet-source.js';
import { DTypeError } from '../../errors.js';
import { type DType, isNumber, isTemporal } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { NANOSECONDS } from '../../values/time-unit.js';
import type { FileColumn } from './columns.js';

/** Nothing, unless `from` is a number and so is `to`, or they are times of one kind. */
function stepsBetween(from: DType, to: DType): ParquetStep[] | undefined {
  if (isNumber(from) && isNumber(to)) return [{ fn: 'cast', type: to.storage }];
  if (!isTemporal(from) || !isTemporal(to) || from.kind !== to.kind) return undefined;
  const [own, wanted] = [NANOSECONDS[from.unit], NANOSECONDS[to.unit]];
  if (own < wanted) return undefined;
  return own === wanted ? [] : [{ fn: 'refine', times: Number(own / wanted), name: to.name }];
}

export function shapeAs(type: DType, column: FileColumn): readonly ParquetNode[] {
  if (column.type.name === type.name) return column.shape;
  const [leaf] = column.shape;
  const steps = stepsBetween(column.type, type);
  if (steps && leaf.kind === 'leaf')
    return [{ ...leaf, steps: [...leaf.steps, ...steps], type: type.storage }];
  throw new DTypeError(
    `column ${quote(column.name)} is ${column.type.name} in one file, and cannot be read as ${type.name}`,
  );
}
