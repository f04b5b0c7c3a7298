/** Coarsest first, which is also how Arrow numbers them. */
export const TIME_UNITS = ['s', 'ms', 'us', 'ns'] as const;

export type TimeUnit = (typeof TIME_UNITS)[number];

export const NANOSECONDS: Readonly<Record<TimeUnit, bigint>> = {
  s: 1_000_000_000n,
  ms: 1_000_000n,
  us: 1_000n,
  ns: 1n,
};

export const DAY_MS = 86_400_000;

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

export type Rounding = 'floor' | 'ceil' | 'round';

/** `value` as a multiple of `step`. Halves go to the even one. */
export function roundTo(value: bigint, rounding: Rounding, step: bigint): bigint {
  const below = floorDivide(value, step);
  const rest = value - below * step;
  const nearer = 2n * rest === step ? below % 2n !== 0n : 2n * rest > step;
  return (below + BigInt({ floor: false, ceil: rest > 0n, round: nearer }[rounding])) * step;
}
