// Whether times are evenly spaced, and by what.
import { type Expr, newExpr } from '../../algebra/expr.js';
import { indexFrame } from '../../algebra/frame.js';
import { allOf, compare, isna, logical, notna } from '../../algebra/functions.js';
import {
  anchorDays,
  anchorsUpTo,
  binNumber,
  minus,
  modulo,
  ticksPerDay,
  withOffset,
} from '../../algebra/offsets.js';
import { maskSlice } from '../../algebra/operators/mask.js';
import { DOWN, shifted } from '../../algebra/operators/window.js';
import { literal, retype } from '../../algebra/primitives.js';
import { wallClock } from '../../algebra/zones.js';
import type { Task } from '../../engine/task.js';
import { DTypeError, ValueError } from '../../errors.js';
import { read } from '../../planner/look.js';
import { isTemporal, type TemporalType } from '../../types/dtype.js';
import { DAY } from '../../values/duration-text.js';
import { anchorDay, anchorUpTo, dateOf, weekdayOf } from '../../values/frequencies/anchors.js';
import { offsetOf, tickOf } from '../../values/frequencies/frequency-text.js';
import { type BaseOffset, dayOf, wallOf } from '../../values/frequencies/offset.js';
import { DAY_NAMES, MONTH_NAMES } from '../../values/frequencies/rules.js';
import { NANOSECONDS } from '../../values/time-unit.js';
import type { Timedelta } from '../../values/timedelta.js';
import { Timestamp } from '../../values/timestamp.js';
import { holdsEverywhere } from '../conform.js';

/** Times or durations that remember the frequency that they were made with. */
export function withFrequency(cells: Expr, freq: BaseOffset): Expr {
  const type = { ...(cells.type as TemporalType), madeWith: freq };
  return newExpr({ op: 'retype' }, type, cells.rows, { args: [cells] });
}

function clockOf(cells: Expr): Expr {
  return cells.type.kind === 'datetime' ? wallClock(cells, cells.type) : cells;
}

/** Whether each is `step` after the one before. */
function risesBy(ticks: Expr, step: number | bigint): Expr {
  const earlier = shifted(ticks, 1, DOWN);
  return logical('or', isna(earlier), compare('eq', minus(ticks, earlier), literal(step)));
}

function* follows(cells: Expr, { unit }: TemporalType, freq: BaseOffset): Task<boolean> {
  const { step } = freq;
  const tests = [notna(cells)];
  if (step.kind === 'fixed') {
    tests.push(risesBy(retype(cells), step.nanoseconds / NANOSECONDS[unit]));
  } else if (step.kind === 'anchored') {
    const days = binNumber(clockOf(cells), ticksPerDay(unit));
    const numbers = anchorsUpTo(step.calendar, days);
    tests.push(
      risesBy(numbers, step.count),
      compare('eq', anchorDays(step.calendar, numbers), days),
    );
    tests.push(risesBy(modulo(retype(clockOf(cells)), ticksPerDay(unit)), 0));
  } else {
    const expected = withOffset(shifted(clockOf(cells), 1, DOWN), freq);
    tests.push(logical('or', isna(expected), compare('eq', expected, clockOf(cells))));
  }
  return yield* holdsEverywhere(allOf(tests));
}

/** The frequency that cells were made with, if they still have it. */
export function* frequencyOf(cells: Expr): Task<BaseOffset | null> {
  const { type } = cells;
  if (type.kind === 'period') return type.unit.offset;
  if (!isTemporal(type) || !type.madeWith) return null;
  return (yield* follows(cells, type, type.madeWith)) ? type.madeWith : null;
}

/** Cells that are said to have a frequency, which is checked; `'infer'` is the one that they show. */
export function* claimFrequency(cells: Expr, claimed: unknown): Task<Expr> {
  const freq = claimed === 'infer' ? yield* inferredFrequency(cells) : offsetOf(claimed);
  if (!freq) return cells;
  if (yield* follows(cells, cells.type as TemporalType, freq)) return withFrequency(cells, freq);
  throw new ValueError(`the labels do not have the frequency '${freq.freqstr}'`);
}

/** The frequencies under which one day follows another, in the order that pandas prefers them. */
function candidatesFor(first: number, second: number): BaseOffset[] {
  const { months, day } = dateOf(first);
  const [month, weekday] = [((months % 12) + 12) % 12, DAY_NAMES[weekdayOf(first)]];
  const places = (span: string, suffix = ''): string[] =>
    [`${span}E`, `B${span}E`, `${span}S`, `B${span}S`].map((name) => name + suffix);
  const names = [
    ...places('Y', `-${MONTH_NAMES[month]}`),
    ...places('Q', `-${MONTH_NAMES[9 + (month % 3)]}`),
    ...places('M'),
    ...[`W-${weekday}`, 'D', 'B'],
    ...(day <= 28 ? [`WOM-${Math.ceil(day / 7)}${weekday}`] : []),
  ];
  return names.flatMap((name) => {
    const offset = offsetOf(name);
    if (offset.step.kind !== 'anchored') return [];
    const { calendar } = offset.step;
    const [from, to] = [first, second].map((it) => anchorUpTo(calendar, it));
    const areOn = anchorDay(calendar, from) === first && anchorDay(calendar, to) === second;
    const onlySingly = name === 'B' || name.startsWith('WOM');
    return areOn && (to - from === 1 || !onlySingly) ? [offset.withCount(to - from)] : [];
  });
}

/** Null if there is none, and undefined if there are too few cells to tell. */
export function* inferredFrequency(cells: Expr): Task<BaseOffset | null | undefined> {
  const { type } = cells;
  if (!isTemporal(type)) throw new DTypeError(`expected times or durations, found ${type.name}`);
  const [head] = yield* read(maskSlice(indexFrame([cells], []), 0, 3).index);
  if (head.length < 3) return undefined;
  const [first, second] = head as (Timestamp | Timedelta | null)[];
  if (!first || !second || first.value === second.value) return null;
  const [from, to] = [first, second].map((it) => (it instanceof Timestamp ? wallOf(it) : it.value));
  const byDays = from !== to && (to - from) % DAY === 0n;
  const onCalendar = byDays ? candidatesFor(dayOf(from), dayOf(to)) : [];
  const candidates = onCalendar.filter(({ name }) => type.kind === 'datetime' || name === 'D');
  for (const freq of [...candidates, tickOf(second.value - first.value)])
    if (yield* follows(cells, type, freq)) return freq;
  return null;
}

/** The frequency that cells were made with, or else the one that they show. */
export function* requireFrequency(method: string, cells: Expr): Task<BaseOffset> {
  const freq = (yield* frequencyOf(cells)) ?? (yield* inferredFrequency(cells));
  if (freq) return freq;
  throw new ValueError(`${method}: the labels have no frequency of their own. Pass { freq }.`);
}
