/** A duration. */
export class Timedelta {
  /** Nanoseconds. */
  readonly value: bigint;

  constructor(nanoseconds: bigint) {
    this.value = nanoseconds;
  }

  totalSeconds(): number {
    return Number(this.value) / 1e9;
  }
}
