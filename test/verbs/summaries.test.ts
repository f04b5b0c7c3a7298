import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';

const frame = new sb.DataFrame(
  { n: [4, 1, 4], x: [0.5, null, 2.5], s: ['b', 'a', 'b'] },
  { index: ['p', 'q', 'r'] },
);

test('skipna and minCount make a result missing', () => {
  const x = frame.get('x');
  expect([x.sum(), x.sum({ skipna: false }), x.sum({ minCount: 3 })]).toEqual([3, null, null]);
});

test('an error about a type names the column', () => {
  expect(() => frame.mean()).toThrow(/column 's': mean is not defined for str/);
});

test('axis: null reduces every cell', () => {
  expect(frame.median({ axis: null, numericOnly: true })).toBe(2.5);
  const wide = new sb.DataFrame({ a: new Int32Array(200_000).fill(1) }).T.collectSync();
  expect(wide.sum({ axis: null })).toBe(200_000);
});

test('idxmax gives the first of equal cells, and refuses to choose among none', () => {
  expect(frame.idxmax().toArray()).toEqual(['p', 'r', 'p']);
  expect(() => frame.get('x').iloc([1]).idxmax()).toThrow(sb.ValueError);
});

test('describe gives each kind of column its own rows', () => {
  const described = frame.get(['x', 's']).describe({ include: 'all', percentiles: [0.001, 0.5] });
  expect(described.index.toArray().join(' ')).toBe(
    'count unique top freq mean std min 0.1% 50% max',
  );
  expect(described.get('s').toArray().slice(0, 5)).toEqual([3, 2, 'b', 2, null]);
});

test('agg leaves a cell missing where its column was not asked', () => {
  expect(frame.agg({ n: ['min', 'sum'], x: ['sum', (x) => x.length] }).values).toEqual([
    [1, null],
    [9, 3],
    [null, 3],
  ]);
});

test('decimals are summed exactly, and count as floats for the rest', () => {
  const prices = new sb.Series(['1.25', '-2.35']).astype('decimal(10, 2)');
  expect([prices.sum(), prices.any(), prices.floor().toArray()]).toEqual(['-1.10', true, [1, -3]]);
  expect(prices.median()).toBeCloseTo(-0.55);
});

test('integers round half to even, without passing through floats', () => {
  const series = new sb.Series([15, 25, -15, 2n ** 60n]);
  expect(series.round(-1).toArray()).toEqual([20, 20, -20, 1152921504606846980n]);
});

test("a transpose's sums make no object for each column", () => {
  const cells = new Float64Array(200_000).fill(0.5);
  const tall = new sb.DataFrame({ a: cells, b: cells });
  const before = process.memoryUsage().heapUsed;
  expect(tall.T.add(1).sum().sum()).toBe(600_000);
  expect(process.memoryUsage().heapUsed - before).toBeLessThan(3e6);
});
