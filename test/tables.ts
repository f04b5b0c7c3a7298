// Random frames of every type, with their model: an array for each row.
import fc from 'fast-check';
import * as sb from '../lib/index.js';

const CELLS = {
  bool: fc.boolean(),
  int8: fc.integer({ min: -128, max: 127 }),
  uint32: fc.integer({ min: 0, max: 2 ** 32 - 1 }),
  int64: fc.oneof(fc.integer(), fc.constant(2n ** 62n + 1n)),
  float32: fc.integer({ min: -99, max: 99 }).map((n) => n / 4),
  float64: fc.double({ noNaN: true }).map((x) => x + 0),
  str: fc.string({ unit: fc.constantFrom('a', 'é', '😀'), maxLength: 30 }),
  category: fc.constantFrom('low', 'high'),
  object: fc.constantFrom(1, 2.5, 'one', true, [1, ['x']], { k: 1 }),
  'datetime64[us]': fc.nat().map((seconds) => new sb.Timestamp(seconds, { unit: 's' })),
};

function column(length: number) {
  const cells = (cell) => fc.array(cell, { minLength: length, maxLength: length });
  const ofType = ([dtype, cell]) =>
    fc.record({ dtype: fc.constant(dtype), values: fc.oneof(cells(cell), cells(fc.option(cell))) });
  const repetitive = ofType(['str', fc.constant('same')]);
  return fc.oneof(...Object.entries(CELLS).map(ofType), repetitive);
}

/**
 * `make()` gives the frame, in the configuration of the moment: a slice at an odd offset of a larger
 * one, with the default index and columns `c0`, `c1`...
 */
export const tables = fc
  .tuple(fc.nat(11), fc.oneof(fc.nat(6), fc.nat(150)))
  .chain(([offset, length]) =>
    fc.array(column(offset + length), { minLength: 1, maxLength: 4 }).map((columns) => ({
      rows: Array.from({ length }, (_, i) => columns.map(({ values }) => values[offset + i])),
      dtypes: columns.map(({ dtype }) => dtype),
      make() {
        const named = columns.map(({ dtype, values }, j) => [
          `c${j}`,
          new sb.Series(values).astype(dtype),
        ]);
        const whole = new sb.DataFrame(Object.fromEntries(named)).collectSync();
        return whole.iloc(sb.slice(offset, null)).resetIndex({ drop: true }).collectSync();
      },
    })),
  );

export function check(property, numRuns = 40) {
  fc.assert(property, { seed: 3, numRuns });
}
