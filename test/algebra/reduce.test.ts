import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';

const sum = (cells) => cells.reduce((a, b) => a + b, 0);
const mean = (cells) => sum(cells) / cells.length;
const sorted = (cells) => cells.toSorted((a, b) => a - b);

/** Each reduction of the cells that are not missing. NaN and undefined stand for missing. */
const MODELS = {
  sum,
  mean,
  prod: (cells) => cells.reduce((a, b) => a * b, 1),
  min: (cells) => sorted(cells)[0],
  max: (cells) => sorted(cells).at(-1),
  median: (cells) =>
    mean([(cells.length - 1) >> 1, cells.length >> 1].map((i) => sorted(cells)[i])),
  var: (cells) => sum(cells.map((x) => (x - mean(cells)) ** 2)) / Math.max(cells.length - 1, 0),
  count: (cells) => cells.length,
  nunique: (cells) => new Set(cells).size,
  any: (cells) => cells.some(Boolean),
  all: (cells) => cells.every(Boolean),
};

const CELLS = {
  float64: fc.integer({ min: -9, max: 9 }).map((n) => n / 4),
  float32: fc.integer({ min: -2, max: 2 }),
  int64: fc.integer({ min: -9, max: 9 }),
  int32: fc.integer({ min: -3, max: 3 }),
  uint8: fc.integer({ min: 0, max: 3 }),
};

/** Rows of one type, with or without gaps, since each has its own kernels. */
const grids = fc
  .tuple(fc.constantFrom(...Object.keys(CELLS)), fc.integer({ min: 1, max: 11 }), fc.boolean())
  .chain(([dtype, width, gaps]) => {
    const cell = gaps ? fc.option(CELLS[dtype], { freq: 3 }) : CELLS[dtype];
    const row = fc.array(cell, { minLength: width, maxLength: width });
    return fc.record({
      dtype: fc.constant(dtype),
      rows: fc.array(row, { minLength: 2, maxLength: 19, size: 'max' }),
    });
  });

/** The same cells as single columns, as a block, and behind a transpose. */
const LAYOUTS = {
  columns: (frame) => frame,
  block: (frame) => frame.T.collectSync().T.collectSync(),
  transposed: (frame) => frame.T.collectSync().T,
};

function expectClose(found, wanted) {
  if (wanted === undefined || Number.isNaN(wanted)) expect(found).toBeNull();
  else if (typeof wanted === 'boolean') expect(found).toBe(wanted);
  else expect(Math.abs(found - wanted)).toBeLessThanOrEqual(1e-6 * Math.abs(wanted));
}

describeEverywhere('reduce', () => {
  test('agrees with a model on both axes, however the cells are laid out', () => {
    const names = fc.constantFrom(...Object.keys(MODELS));
    const layouts = fc.constantFrom(...Object.values(LAYOUTS));
    fc.assert(
      fc.property(grids, names, layouts, ({ dtype, rows: all }, name, layout) => {
        const frame = layout(new sb.DataFrame(all).astype(dtype)).iloc(sb.slice(1, null));
        const rows = all.slice(1);
        const columns = rows[0].map((_, j) => rows.map((row) => row[j]));
        for (const [axis, lines] of [columns, rows].entries()) {
          const found = frame[name]({ axis }).toArray();
          expect(found).toHaveLength(lines.length);
          lines.forEach((line, i) => {
            expectClose(found[i], MODELS[name](line.filter((cell) => cell !== null)));
          });
        }
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test('keeps small terms of a row beside large ones', () => {
    const frame = new sb.DataFrame([
      [1e100, 1.5, -1e100],
      [Infinity, 0.5, Number.NaN],
    ]);
    expect(frame.sum({ axis: 1 }).toArray()).toEqual([1.5, Infinity]);
  });

  test("a row's integers overflow only if their total does", () => {
    const most = 2n ** 63n - 1n;
    expect(new sb.DataFrame([[most, 1, -2]]).sum({ axis: 1 }).toArray()).toEqual([most - 1n]);
    expect(() => new sb.DataFrame([[most, 1]]).sum({ axis: 1 }).toArray()).toThrow(
      sb.OverflowError,
    );
  });
});
