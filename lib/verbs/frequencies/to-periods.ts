import type { Expr } from '../../algebra/expr.js';
import { periodsAt, periodsIn } from '../../algebra/periods.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { period } from '../../types/dtype.js';
import { Period, type PeriodLike } from '../../values/frequencies/period.js';
import { type PeriodUnit, periodUnit } from '../../values/frequencies/period-unit.js';
import { mapDistinct } from '../astype.js';
import { requireFrequency } from './regularity.js';

/** The periods that times of a frequency stand for: months for `MS` or `BME`, days for `B`. */
function* unitOfTimes(times: Expr): Task<PeriodUnit> {
  const freq = yield* requireFrequency('toPeriod', times);
  const [, span, edge, month = ''] = /^C?B?([MQY])([SE])(-\w+)?$/.exec(freq.name) ?? [];
  if (span) return periodUnit(`${Math.abs(freq.n)}${span}${edge === 'E' ? month : ''}`);
  return periodUnit(/^[BC]$/.test(freq.name) ? 'D' : freq);
}

/** Times, periods, or text or objects that name periods. By default they show the frequency. */
export function* toPeriods(cells: Expr, unit?: PeriodUnit): Task<Expr> {
  const { type } = cells;
  if (type.kind === 'datetime') return periodsAt(cells, type, unit ?? (yield* unitOfTimes(cells)));
  if (type.kind === 'period')
    return unit && unit.name !== type.unit.name ? periodsIn(cells, unit, 'end') : cells;
  const read = (value: unknown): Period | null =>
    value === 'NaT' ? null : new Period(value as PeriodLike, { freq: unit?.offset });
  const periods = yield* mapDistinct(cells, read, unit && period(unit));
  if (periods.type.kind === 'period') return periods;
  throw new ValueError('expected periods of one frequency. Pass { freq }.');
}
