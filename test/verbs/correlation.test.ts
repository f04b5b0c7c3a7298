import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';

const sum = (cells) => cells.reduce((a, b) => a + b, 0);
const cosine = (x, y) => {
  const dot = (a, b) => sum(a.map((cell, i) => cell * b[i]));
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
};
const differences = (cells) => cells.flatMap((a) => cells.map((b) => a - b));
const signs = (cells) => differences(cells).map(Math.sign);
const ranks = (cells) => cells.map((a) => sum(cells.map((b) => Math.sign(a - b))));

/** Each is the cosine of some score of every two rows. */
const SCORES = { pearson: differences, spearman: ranks, kendall: signs };

describeEverywhere('corr', () => {
  test.each(Object.keys(SCORES))('%s uses the rows where both columns have a value', (method) => {
    const cell = fc.option(fc.nat(5));
    fc.assert(
      fc.property(
        fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 20, size: 'max' }),
        (rows) => {
          const found = new sb.DataFrame(rows).astype('float64').corr(method).values;
          for (const [i, j] of [
            [0, 1],
            [2, 0],
            [1, 2],
          ]) {
            const pairs = rows.filter((row) => row[i] !== null && row[j] !== null);
            const wanted = cosine(...[i, j].map((k) => SCORES[method](pairs.map((row) => row[k]))));
            if (Number.isNaN(wanted)) expect(found[i][j]).toBeNull();
            else expect(found[i][j]).toBeCloseTo(wanted, 12);
          }
        },
      ),
      { seed: 3, numRuns: 15 },
    );
  });
});

test('a covariance far from zero keeps its digits', () => {
  const far = new sb.Series([0.5, 1.5, 2.5]).add(1e12);
  expect(far.cov(far)).toBe(1);
});

test('Series are paired by label', () => {
  expect(new sb.Series({ a: 1, b: 2, c: 9 }).cov(new sb.Series({ b: 4, a: 2, d: 7 }))).toBe(1);
});

test('times are correlated by their ticks', () => {
  expect(
    sb.toDatetime(new sb.Series([1, 2, 4]), { unit: 'D' }).corr(new sb.Series([3, 2, 0])),
  ).toBeCloseTo(-1);
});
