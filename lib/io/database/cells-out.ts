// A frame's columns as values to bind. What a table's column would change is an error.
import { cast, decategorize } from '../../algebra/cast.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { newFrame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { reductionOf } from '../../algebra/operators/reduce.js';
import { retype } from '../../algebra/primitives.js';
import { printed } from '../../algebra/text.js';
import { wallClock } from '../../algebra/zones.js';
import type { Task } from '../../engine/task.js';
import { DTypeError, ValueError } from '../../errors.js';
import { readScalar } from '../../planner/look.js';
import {
  type DatetimeType,
  datetime,
  INT64,
  STR,
  type TimedeltaType,
  UINT64,
} from '../../types/dtype.js';
import { holds } from '../../types/infer.js';
import { quote } from '../../values/describe.js';
import { Interval } from '../../values/interval.js';
import { NANOSECONDS } from '../../values/time-unit.js';
import { Timedelta } from '../../values/timedelta.js';
import { asText } from '../../verbs/astype.js';
import { inferObjects } from '../../verbs/infer.js';
import { fitsFloat } from './columns.js';
import type { Contents, Slot } from './database.js';
import { toJsonText } from './json-text.js';
import { intervalText } from './postgres-types.js';

export interface Outgoing {
  readonly cells: Expr;
  readonly contents: Contents;
}

/** Categories become their values, periods and intervals text, and `object` cells of one type that type. */
export function* outgoing(column: Expr): Task<Outgoing> {
  let cells = decategorize(column);
  const rows = rowsOf(cells);
  if (cells.type.kind === 'object')
    [cells] = (yield* inferObjects(newFrame(rows, [cells], Labels.of([null])))).columns;
  if (cells.type.kind === 'period') return { cells: printed(cells), contents: STR };
  if (cells.type.kind !== 'object') return { cells, contents: cells.type };
  const first = yield* readScalar(reductionOf(rowsOf(cells)).aggregate('first', [cells]));
  if (first === null || first instanceof Interval)
    return { cells: (yield* asText(cells))[0], contents: STR };
  return { cells, contents: { kind: first instanceof Uint8Array ? 'bytes' : 'json' } };
}

/** What the engine computes, and what JavaScript then makes of each cell that is not missing. */
interface Encoding {
  readonly cells: Expr;
  encode(cell: never): unknown;
}

const same = <T>(cell: T): T => cell;

/** Passes text that has no more decimals than a column keeps. */
function unrounded({ decimals }: Slot, advice: string): (text: string) => string {
  if (decimals === undefined) return same;
  const excess = new RegExp(`\\.\\d{${decimals}}0*[1-9]`);
  return (text) => {
    if (!excess.test(text)) return text;
    throw new ValueError(
      `the table keeps ${decimals} decimals, and would round ${text}. ${advice}`,
    );
  };
}

const UTC = '+00:00';

function times(cells: Expr, type: DatetimeType, slot: Slot): Encoding {
  // With a zone, each cell is printed in its own detail, whatever else is in the column.
  const ticks = slot.kind === 'date' ? wallClock(cells, type) : cells;
  const exact = unrounded(slot, "Use dt.round, or give the column the dtype 'text'");
  // Without an offset, PostgreSQL would take the time to be in the session's zone.
  const keepsOffset = type.tz !== null || slot.kind === 'instant';
  return {
    cells: printed(retype(ticks, datetime(type.unit, 'UTC'))),
    encode(text: string) {
      if (text[4] !== '-' || text[0] === '-' || text.startsWith('0000'))
        throw new ValueError(`expected a time in the years 1 to 9999, found ${text}`);
      if (slot.kind !== 'date') return exact(keepsOffset ? text : text.slice(0, -UTC.length));
      if (text.endsWith(` 00:00:00${UTC}`)) return text.slice(0, 10);
      throw new ValueError(
        `the table keeps only the date of ${text.slice(0, -UTC.length)}. Use dt.normalize`,
      );
    },
  };
}

function durations(cells: Expr, { unit }: TimedeltaType, slot: Slot): Encoding {
  const exact = unrounded(slot, "Use dt.round, or give the column the dtype 'bigint'");
  const step = NANOSECONDS[slot.unit ?? unit];
  return {
    cells: retype(cells),
    encode(ticks: number | bigint) {
      const nanoseconds = BigInt(ticks) * NANOSECONDS[unit];
      if (slot.kind === 'interval') return exact(intervalText(nanoseconds));
      const count = nanoseconds / step;
      if (nanoseconds % step === 0n && BigInt.asIntN(64, count) === count) return count;
      const found = new Timedelta(nanoseconds);
      throw new ValueError(`the table counts in ${quote(slot.unit)}, which cannot hold ${found}`);
    },
  };
}

function objects({ kind }: Slot): (cell: unknown) => unknown {
  return (cell) => {
    if (kind === 'json') return toJsonText(cell);
    if (cell instanceof Uint8Array) return cell;
    if (kind === 'bytes') throw new DTypeError(`expected bytes, found ${quote(cell)}`);
    const isBound = typeof cell !== 'object' || (kind === 'array' && Array.isArray(cell));
    return isBound ? cell : toJsonText(cell);
  };
}

/** Passes an integer or a decimal that a `number` column keeps. */
function unroundedNumber(cell: string | number | bigint): unknown {
  const text = `${cell}`;
  if (fitsFloat(text) || (!text.includes('.') && holds(INT64, BigInt(text)))) return cell;
  throw new ValueError(`the table would round ${text} to a float`);
}

export function encodingOf(cells: Expr, slot: Slot): Encoding {
  const { type } = cells;
  if (type.kind === 'datetime') return times(cells, type, slot);
  if (type.kind === 'timedelta') return durations(cells, type, slot);
  if (type.kind === 'object') return { cells, encode: objects(slot) };
  if (type.kind !== 'decimal' && type !== UINT64) return { cells, encode: same };
  const encode = slot.kind === 'number' ? unroundedNumber : unrounded(slot, 'Round it with astype');
  return { cells: type === UINT64 ? cells : cast(cells, STR), encode };
}
