// Typed cells into `object` cells, and back.
import { type DType, INT32, isTemporal, OBJECT } from '../types/dtype.js';
import { widestLike } from '../types/promote.js';
import { ticksPerSecond } from '../values/time-unit.js';
import type { Expr } from './expr.js';
import { call } from './primitives.js';

const TIME_CELL = { datetime: 'Timestamp', timedelta: 'Timedelta' } as const;

/** Numbers, booleans, text or times, as `object` cells. */
export function box(expr: Expr): Expr {
  const { type } = expr;
  if (!isTemporal(type)) return call('box', OBJECT, [expr]);
  const zone = (type.kind === 'datetime' && type.tz) || '';
  return call(`box${TIME_CELL[type.kind]}`, OBJECT, [expr], {
    perSecond: ticksPerSecond(type.unit),
    zone,
  });
}

/** The cells that are of `type`'s kind, as that type; the others are missing. Booleans are numbers. */
export function unbox(cells: Expr, type: DType): Expr {
  if (type.kind === 'str') return call('unboxText', type, [cells]);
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
