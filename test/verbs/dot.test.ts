import { expect, test } from 'vitest';
import { addon } from '../../lib/engine/addon.js';
import * as sb from '../../lib/index.js';
import { describeEverywhere, withOptions } from '../configurations.js';

const matrix = (height, width, cell) =>
  Array.from({ length: height }, (_, i) =>
    Array.from({ length: width }, (_, j) => cell(i * width + j)),
  );
const flip = (rows) => rows[0].map((_, j) => rows.map((row) => row[j]));
const product = (a, b) =>
  a.map((row) => flip(b).map((column) => row.reduce((sum, x, p) => sum + x * column[p], 0)));
const exact = (n) => ((n * 7) % 11) - 4.5;

/** Around the width of a panel, and with the inner dimension short and long. */
const SHAPES = [
  [1, 1, 1],
  [9, 3, 1],
  [8, 8, 8],
  [17, 5, 19],
  [3, 300, 10],
  [9, 40, 2],
];

describeEverywhere('dot', () => {
  test.each(SHAPES)('multiplies %i x %i by a matrix %i wide', (height, inner, width) => {
    const [a, b] = [matrix(height, inner, exact), matrix(inner, width, exact)];
    const transposed = new sb.DataFrame(flip(a)).T;
    for (const left of [new sb.DataFrame(a), transposed, transposed.collectSync()])
      expect(left.dot(new sb.DataFrame(b)).values).toEqual(product(a, b));
  });
});

test.each([
  [21, 13, 11],
  [5, 700, 9],
])('has the same bits at every SIMD level and thread count', (height, inner, width) => {
  const [a, b] = [matrix(height, inner, Math.sin), matrix(inner, width, Math.cos)];
  const [first, ...others] = addon.simdLevels.flatMap((simd) =>
    [1, 3].map((threads) =>
      withOptions({ simd, threads, chunkRows: 64 }, () => new sb.DataFrame(a).dot(b).values),
    ),
  );
  for (const other of others) expect(other).toEqual(first);
});

test('a large result is made a band at a time', () => {
  const [a, b] = [matrix(70, 290, exact), matrix(290, 1003, exact)];
  const frame = (rows) => new sb.DataFrame(flip(rows)).T;
  const found = frame(a).dot(frame(b)).iloc([0, 65, 69]).values;
  expect(found).toEqual(product([a[0], a[65], a[69]], b));
});

test('matches rows with columns by label, and refuses other labels', () => {
  const frame = new sb.DataFrame({ a: [1], b: [10] });
  expect(frame.dot(new sb.Series({ b: 2, a: 3 })).toArray()).toEqual([23]);
  expect(() => frame.dot(new sb.Series({ b: 2, c: 3 })).toArray()).toThrow(sb.ValueError);
});

test('a missing cell spoils only its own sums', () => {
  expect(
    new sb.DataFrame([
      [1, null],
      [2, 3],
    ])
      .dot([1, 1])
      .toArray(),
  ).toEqual([null, 5]);
});

test('integers are never rounded and never wrap', () => {
  expect(new sb.Series([2n ** 60n, 1]).dot([2, 1])).toBe(2n ** 61n + 1n);
  expect(() => new sb.Series([2n ** 62n, 2n ** 62n]).dot([1, 1])).toThrow(sb.OverflowError);
});
