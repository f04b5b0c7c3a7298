import { floorDivide, NANOSECONDS } from './time-unit.js';

/** A `Date` that keeps its zone and its nanoseconds. One with no zone is held as UTC. */
export class Timestamp extends Date {
  readonly tz: string | null;
  /** Nanoseconds since the epoch. */
  readonly value: bigint;

  constructor(nanoseconds: bigint, { tz = null }: { tz?: string | null } = {}) {
    super(Number(floorDivide(nanoseconds, NANOSECONDS.ms)));
    this.value = nanoseconds;
    this.tz = tz;
  }
}

export function nanosecondsOf(date: Date): bigint {
  return date instanceof Timestamp ? date.value : BigInt(date.getTime()) * NANOSECONDS.ms;
}
