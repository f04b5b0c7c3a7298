// Random cells of every dtype, in the form that they read back as.
import fc from 'fast-check';
import * as sb from '../../lib/index.js';
import { fromBigInt } from '../../lib/values/value.js';

function integers(signed: boolean, bits: number): fc.Arbitrary<unknown> {
  const size = 2n ** BigInt(bits);
  const least = signed ? -size / 2n : 0n;
  return fc.bigInt(least, least + size - 1n).map(fromBigInt);
}

/** Within the years 1684 to 2255, which every unit holds. */
function nanoseconds(unit: bigint): fc.Arbitrary<bigint> {
  return fc.bigInt(-9n * 10n ** 18n, 9n * 10n ** 18n).map((value) => value - (value % unit));
}

const text = fc.string({ unit: fc.constantFrom('a', 'b', '\0', 'é', '😀'), maxLength: 4 });
const float = fc.double({ noNaN: true }).map((value) => value + 0);
const UNITS = { s: 10n ** 9n, ms: 10n ** 6n, us: 1000n, ns: 1n };

export const CELLS: Record<string, fc.Arbitrary<unknown>> = {
  bool: fc.boolean(),
  str: text,
  float64: float,
  float32: fc.float({ noNaN: true }).map((value) => value + 0),
  'decimal(38, 4)': fc
    .tuple(fc.bigInt(-(10n ** 32n), 10n ** 32n), fc.nat(9999))
    .map(([whole, rest]) => `${whole}.${String(rest).padStart(4, '0')}`),
  'datetime64[us, Europe/Paris]': nanoseconds(1000n).map(
    (value) => new sb.Timestamp(value, { tz: 'Europe/Paris' }),
  ),
  category: text,
  object: fc.oneof(
    text,
    float,
    fc.boolean(),
    integers(true, 64),
    fc.array(fc.oneof(text, float)),
    fc.record({ k: fc.nat() }),
  ),
};
for (const bits of [8, 16, 32, 64]) {
  CELLS[`int${bits}`] = integers(true, bits);
  CELLS[`uint${bits}`] = integers(false, bits);
}
for (const [unit, length] of Object.entries(UNITS)) {
  CELLS[`datetime64[${unit}]`] = nanoseconds(length).map((value) => new sb.Timestamp(value));
  CELLS[`timedelta64[${unit}]`] = nanoseconds(length).map((value) => new sb.Timedelta(value));
}

export function columnOf(cell: fc.Arbitrary<unknown>, length?: number): fc.Arbitrary<unknown[]> {
  return fc.array(fc.option(cell, { freq: 4 }), { minLength: length, maxLength: length ?? 12 });
}

/** With every digit of a time, which comparing two `Date`s would not look at. */
export function exactly(cells: readonly unknown[]): unknown[] {
  return cells.map((cell) =>
    cell instanceof sb.Timestamp ? { at: cell.value, tz: cell.tz } : cell,
  );
}
