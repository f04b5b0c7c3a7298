import { expect, onTestFinished, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { inv, lstsq, qr, solve, svd } from '../../lib/linalg/index.js';
import { describeEverywhere } from '../configurations.js';
import { expectClose, uniforms } from '../ml/close.js';
import { recorded } from './recorded.js';

const identity = (side: number) =>
  Array.from({ length: side }, (_, i) => Array.from({ length: side }, (_, j) => Number(i === j)));

const expectOrthonormal = (q) => expectClose(q.T.dot(q), identity(q.shape[1]), 1e-13);

describeEverywhere('linear algebra', () => {
  test.each(recorded.matrices)('a $name matrix gives what NumPy does', async (it) => {
    const a = new sb.DataFrame(it.a);
    const found = { ...(await qr(a)), ...(await svd(a)), ...(await lstsq(a, it.b)) };
    if (it.inverse) Object.assign(found, { solved: await solve(a, it.b), inverse: await inv(a) });
    for (const name in found) if (name in it) expectClose(found[name], it[name], 1e-10);
  });
});

const powers = Array.from({ length: 300 }, (_, i) =>
  Array.from({ length: 18 }, (_, j) => (i / 300) ** j),
);

test.each([
  ['nearly dependent columns', powers],
  ['dependent columns', recorded.matrices.find(({ name }) => name === 'deficient').a],
  [
    'a column of zeros',
    [
      [0, 1],
      [0, 2],
      [0, 3],
    ],
  ],
  [
    'only zeros',
    [
      [0, 0],
      [0, 0],
      [0, 0],
    ],
  ],
  [
    'a wide shape and dependent rows',
    [
      [1, 2, 3],
      [2, 4, 6],
    ],
  ],
])('the factors are orthonormal, and multiply back, with %s', async (_, rows) => {
  const { q, r } = await qr(rows);
  expectOrthonormal(q);
  expectClose(q.dot(r), rows, 1e-13);
  expect(r.values.every((row, i) => row.slice(0, i).every((cell) => cell === 0))).toBe(true);
  const { u, s, vh } = await svd(rows);
  expectOrthonormal(u);
  expectClose(u.dot(vh.mul(s, { axis: 0 })), rows, 1e-12);
});

test.each([1e-200, 1e200])('cells near %d are not squared', async (scale) => {
  const s = await svd([[3 * scale], [4 * scale]], { computeUv: false });
  expectClose(s.div(scale), [5], 1e-14);
});

test('least squares keeps digits that the normal equations would lose', async () => {
  const rows = powers.map((row) => row.slice(0, 12));
  const { x } = await lstsq(
    rows,
    rows.map((row) => row.reduce((a, b) => a + b)),
  );
  expectClose(x, new Array(12).fill(1), 1e-6);
});

test('results keep their labels', async () => {
  const a = new sb.DataFrame({ p: [2, 1], q: [1, 3] }, { index: ['i', 'j'] });
  const axes = ({ index, columns }) => [index.toArray(), columns.toArray()];
  const { u, vh } = await svd(a);
  expect([u, vh, await qr(a, { mode: 'r' }), await inv(a)].map(axes)).toEqual([
    [
      ['i', 'j'],
      [0, 1],
    ],
    [
      [0, 1],
      ['p', 'q'],
    ],
    [
      [0, 1],
      ['p', 'q'],
    ],
    [
      ['p', 'q'],
      ['i', 'j'],
    ],
  ]);
  const x = await solve(a, new sb.Series([3, 4], { name: 'y' }));
  expect([x.name, x.toDict()]).toEqual(['y', { p: 1, q: 1 }]);
});

test('a file gives the same bits with any number of threads, and with no memory to spare', async () => {
  onTestFinished(() => ['threads', 'chunkRows', 'memoryLimit'].forEach((it) => sb.resetOption(it)));
  const draw = uniforms(3);
  const rows = Array.from({ length: 2000 }, () => [draw(), draw(), draw()]);
  const text = Buffer.from(
    new sb.DataFrame(rows, { columns: ['a', 'b', 'c'] }).toCsv({ index: false }),
  );
  sb.setOption('chunkRows', 16);
  sb.setOption('memoryLimit', 0);
  const results = [];
  for (const threads of [1, 2, 7]) {
    sb.setOption('threads', threads);
    results.push((await qr(sb.readCsv(text), { mode: 'r' })).values);
  }
  expect(results.slice(1)).toEqual([results[0], results[0]]);
  expectClose(results[0], await qr(rows, { mode: 'r' }), 1e-12);
});

test('units do not make a matrix singular', async () => {
  expectClose(
    await solve(
      [
        [1e-30, 1],
        [1e-30, 2],
      ],
      [1, 2],
    ),
    [0, 1],
  );
});

test.each([
  [
    () =>
      inv([
        [1, 2, 3],
        [4, 5, 6],
        [7, 8, 9],
      ]),
    /inv: the matrix is singular/,
  ],
  [
    () =>
      solve(
        [
          [1, 2],
          [2, 4],
        ],
        [1, 2],
      ),
    /solve: the matrix is singular/,
  ],
  [() => solve([[1, 2]], [1]), /square matrix, found 1 x 2/],
  [() => lstsq([[1], [2]], [1]), /expected 2 rows in b/],
  [() => lstsq([[1], [2]], [1, null]), /missing value/],
  [() => svd(new sb.DataFrame({ a: [1, null] })), /column 'a', found a missing value/],
  [() => qr(new sb.DataFrame({ a: ['x'] })), /numbers in column 'a', found str/],
  [() => qr(new sb.DataFrame({})), /found 0 x 0/],
  [() => svd([[1]], { fullMatrices: true }), /only the reduced form/],
])('bad input %# names its cause', async (call, message) => {
  await expect(call()).rejects.toThrow(message);
});

test('a product of lower rank is singular, whatever its pivots are', async () => {
  const draw = uniforms(5);
  const random = (rows: number, columns: number) =>
    new sb.DataFrame(
      Array.from({ length: rows }, () => new Float64Array(columns).map(() => draw() - 0.5)),
    );
  for (let trial = 0; trial < 150; trial++) {
    const side = 3 + (trial % 8);
    await expect(inv(random(side, side - 1).dot(random(side - 1, side)))).rejects.toThrow(
      /singular/,
    );
  }
});
