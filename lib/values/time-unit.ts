export type TimeUnit = 's' | 'ms' | 'us' | 'ns';

export const NANOSECONDS: Readonly<Record<TimeUnit, bigint>> = {
  s: 1_000_000_000n,
  ms: 1_000_000n,
  us: 1_000n,
  ns: 1n,
};

export function ticksPerSecond(unit: TimeUnit): number {
  return Number(NANOSECONDS.s / NANOSECONDS[unit]);
}

/** The coarsest unit, from `coarsest` on, in which all these nanoseconds are whole. */
export function unitHolding(nanoseconds: readonly bigint[], coarsest: TimeUnit): TimeUnit {
  const holds = (unit: TimeUnit): boolean =>
    nanoseconds.every((it) => it % NANOSECONDS[unit] === 0n);
  return finerUnit(coarsest, (['s', 'ms', 'us'] as const).find(holds) ?? 'ns');
}

export function finerUnit(a: TimeUnit, b: TimeUnit): TimeUnit {
  return NANOSECONDS[a] <= NANOSECONDS[b] ? a : b;
}

export function floorDivide(value: bigint, divisor: bigint): bigint {
  return value / divisor - (value % divisor < 0n ? 1n : 0n);
}
