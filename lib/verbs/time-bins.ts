// The edges of `cut`'s bins, for times and durations.
import { CONTAINER_BYTES, checkHeapRoom } from '../columns/heap-room.js';
import { ValueError } from '../errors.js';
import type { TemporalType } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { NANOSECONDS } from '../values/time-unit.js';
import { Timedelta } from '../values/timedelta.js';
import { suitsZone, Timestamp } from '../values/timestamp.js';

export type Moment = Timestamp | Timedelta;

function momentAt(nanoseconds: bigint, type: TemporalType): Moment {
  return type.kind === 'datetime'
    ? new Timestamp(nanoseconds, { tz: type.tz })
    : new Timedelta(nanoseconds);
}

export function tickBefore({ value }: Moment, type: TemporalType): Moment {
  return momentAt(value - NANOSECONDS[type.unit], type);
}

/** Whole ticks of `type`, stretched by 0.1% on the open side; or by a second on both, if the ends are one. */
export function evenTimes(
  ends: readonly Moment[],
  count: number,
  right: boolean,
  type: TemporalType,
): Moment[] {
  checkHeapRoom(count, CONTAINER_BYTES, 'bins');
  const tick = NANOSECONDS[type.unit];
  const slack = ends[0].value === ends[1].value ? NANOSECONDS.s : 0n;
  const [low, high] = [(ends[0].value - slack) / tick, (ends[1].value + slack) / tick];
  const edges = Array.from(
    { length: count + 1 },
    (_, i) => low + ((high - low) * BigInt(i)) / BigInt(count),
  );
  const margin = slack ? 0n : (high - low) / 1000n || 1n;
  const stretched = right ? edges.with(0, low - margin) : edges.with(-1, high + margin);
  return stretched.map((ticks) => momentAt(ticks * tick, type));
}

/** The same edges in `type`'s zone. It is an error if they are of another kind than its cells. */
export function timeEdges(edges: readonly unknown[], type: TemporalType): Moment[] {
  const suits = (edge: unknown): edge is Moment =>
    type.kind === 'datetime'
      ? edge instanceof Timestamp && suitsZone(edge, type.tz)
      : edge instanceof Timedelta;
  if (edges.every(suits)) return edges.map(({ value }) => momentAt(value, type));
  throw new ValueError(
    `cut: expected edges like the cells, which are ${type.name}, found ${quote(edges)}`,
  );
}
