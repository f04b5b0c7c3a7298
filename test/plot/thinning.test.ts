import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { withOptions } from '../configurations.js';
import { drawn } from './pictures.js';

const ROWS = 200_000;
const made = (cell: (i: number) => number, length = ROWS) =>
  Float64Array.from({ length }, (_, i) => cell(i));
const noise = (i: number) => Math.sin(i * i);
const SPIKES = new Map([
  [777, 50],
  [123_456, -60],
  [ROWS - 2, 70],
]);
const spiky = new sb.Series(made((i) => SPIKES.get(i) ?? noise(i)));

test.each(['line', 'area', 'bar'])('%s, of many rows, has few points, and every spike', (kind) => {
  const heights = drawn(spiky.plot({ kind }), 'y');
  expect(heights.length).toBeLessThan(5200);
  expect(heights.filter((it) => Math.abs(it) > 1)).toEqual([50, -60, 70]);
});

test('each column of pixels keeps its first, least, greatest and last, however x is spaced', () => {
  const [xs, ys] = [made((i) => i ** 3, 5000), made(noise, 5000)];
  const chart = new sb.Series(ys, { index: xs }).plot({ width: 100 });
  const summary = (x: number[], y: number[]) =>
    Array.from({ length: 100 }, (_, pixel) => {
      const own = y.filter((_, i) => Math.floor((100 * x[i]) / xs[4999]) === pixel);
      return [own[0], Math.min(...own), Math.max(...own), own.at(-1)];
    });
  expect(drawn(chart, 'y').length).toBeLessThan(810);
  expect(summary(drawn(chart, 'x'), drawn(chart, 'y'))).toEqual(summary([...xs], [...ys]));
});

test('a gap that can be seen stays, and scattered missing values make none', () => {
  const holed = made((i) => (i % 7 === 0 || (i > 50_000 && i < 60_000) ? NaN : noise(i)));
  const { values } = new sb.Series(holed).plot().spec.data;
  expect(values.filter(({ y }) => y === null).map(({ x }) => x)).toEqual([50_001]);
});

test('within narrow limits, every point is kept', () => {
  const xs = drawn(spiky.plot({ xlim: [1000, 1100] }), 'x');
  expect(xs.filter((x) => x >= 999 && x <= 1100)).toHaveLength(102);
});

test('a path that turns back keeps its inner loops', () => {
  const spiral = new sb.DataFrame({
    x: made((i) => i * Math.cos(i / 5000)),
    y: made((i) => i * Math.sin(i / 5000)),
  });
  const radii = spiral.plot({ x: 'x' }).spec.data.values.map(({ x, y }) => Math.hypot(x, y));
  expect(Math.max(...radii.slice(1).map((radius, i) => radius - radii[i]))).toBeLessThan(200);
});

test('rows in no order keep a peak that is only local, or is beside a row with no place', () => {
  const x = made((i) => ({ 500: -0.8, 501: NaN })[i] ?? noise(i));
  const df = new sb.DataFrame({ x, y: made((i) => ({ 500: 0.125, 501: 99 })[i] ?? noise(i)) });
  for (const xlim of [undefined, [-0.9, -0.7]])
    expect(drawn(df.plot({ x: 'x', xlim }), 'y')).toContain(0.125);
});

test('a scatter plot keeps its outliers, and the darkness of its crowds', () => {
  const df = new sb.DataFrame({ x: made(noise), y: spiky });
  const { values } = df.plot.scatter({ x: 'x', y: 'y', alpha: 0.1 }).spec.data;
  expect(values.length).toBeLessThan(2000);
  expect(values.find(({ y }) => y === 50).opacity).toBeCloseTo(0.1);
  expect(values[0].opacity).toBeGreaterThan(0.9);
});

test('a box keeps its furthest outliers', () => {
  const outliers = drawn(new sb.Series(made((i) => 1 / (i + 1))).plot.box(), 'outlier');
  expect([outliers.length < 200, outliers.at(-1)]).toEqual([true, 1]);
});

test.each([{ threads: 1 }, { chunkRows: 1000 }, { memoryLimit: 0 }])(
  'the points are the same with %o',
  (settings) => {
    const points = () => spiky.mul(2).plot().spec.data.values;
    expect(withOptions(settings, points)).toEqual(points());
  },
);

test('toSpec does not block, where spec would', async () => {
  sb.setOption('maxBlockingRows', 1000);
  try {
    expect(() => spiky.plot().spec).toThrow(sb.BlockingError);
    for (const kind of ['line', 'bar', 'hist', 'box', 'kde'])
      expect((await spiky.plot({ kind }).toSpec()).data.values.length).toBeGreaterThan(0);
  } finally {
    sb.resetOption('maxBlockingRows');
  }
});
