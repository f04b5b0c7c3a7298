// Typed cells into `object` cells, and back.
import { DTypeError } from '../errors.js';
import { type DType, INT32, isTemporal, OBJECT } from '../types/dtype.js';
import { widestLike } from '../types/promote.js';
import { ticksPerSecond } from '../values/time-unit.js';
import type { Expr } from './expr.js';
import { boxedPeriods } from './periods.js';
import { call } from './primitives.js';

const TIME_CELL = { datetime: 'Timestamp', timedelta: 'Timedelta' } as const;

/** The native function that makes `object` cells of this type's, with its parameters. */
export function boxing(type: DType): { fn: string; perSecond?: number; zone?: string } {
  if (!isTemporal(type)) return { fn: 'box' };
  const zone = (type.kind === 'datetime' && type.tz) || '';
  return { fn: `box${TIME_CELL[type.kind]}`, perSecond: ticksPerSecond(type.unit), zone };
}

/** Numbers, booleans, text or times, as `object` cells. */
export function box(expr: Expr): Expr {
  if (expr.type.kind === 'period') return boxedPeriods(expr, expr.type);
  const { fn, ...params } = boxing(expr.type);
  return call(fn, OBJECT, [expr], params);
}

/** The cells that are of `type`'s kind, as that type; the others are missing. Booleans are numbers. */
export function unbox(cells: Expr, type: DType): Expr {
  if (type.kind === 'str') return call('unboxText', type, [cells]);
  if (type.kind === 'period')
    throw new DTypeError(`cannot take objects for ${type.name}. Use astype('${type.name}') first.`);
  if (isTemporal(type)) {
    return call(`unbox${TIME_CELL[type.kind]}`, type, [cells], {
      perSecond: ticksPerSecond(type.unit),
    });
  }
  const wide = widestLike(type);
  const numbers = call('unboxNumber', wide, [cells], { type: wide.storage });
  return type === wide ? numbers : call('cast', type, [numbers], { type: type.storage });
}

/** Each cell's `TAG`, as int32. */
export function tagsOf(cells: Expr): Expr {
  return call('tags', INT32, [cells]);
}
