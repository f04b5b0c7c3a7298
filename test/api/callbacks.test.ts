import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';

const grid = () => new sb.DataFrame({ a: [1, 2], b: [0.5, null] }, { index: ['x', 'y'] });

test('map calls its function at the call, once for each cell, with nothing but the cell', () => {
  const calls: unknown[][] = [];
  const result = new sb.Series([7, null]).map((...args) => calls.push(args));
  expect(calls).toEqual([[7], [null]]);
  expect([result.toArray(), result.add(1).toArray()]).toEqual([
    [1, 2],
    [2, 3],
  ]);
  expect(calls).toHaveLength(2);
});

test('a callback never sees a guessed type', () => {
  const lines = Array.from({ length: 60_000 }, (_, i) => (i === 41_234 ? 'oops' : `${i}`));
  const column = sb.readCsv(Buffer.from(`id\n${lines.join('\n')}\n`)).get('id');
  const kinds: string[] = [];
  column.head(2).map((cell) => kinds.push(typeof cell));
  expect(kinds).toEqual(['string', 'string']);
});

test("a callback's error keeps its identity and stack, and says where it was", () => {
  const error = new RangeError('too large');
  const failing = (cell: unknown) => {
    if (cell === 2) throw error;
  };
  let caught: unknown;
  try {
    grid().map(failing);
  } catch (thrown) {
    caught = thrown;
  }
  expect(caught).toBe(error);
  expect(error.message).toBe("too large (at row 'y') (at column 'a')");
  expect(error.stack).toMatch(/at row 'y'[\s\S]*callbacks\.test\.ts/);
});

test('map looks cells up in a dict or a Series, whose labels must be unique', () => {
  const keys = new sb.Series(['b', 'z', null]);
  expect(keys.map({ a: 1, b: 2 }).toArray()).toEqual([2, null, null]);
  expect(() => keys.map(new sb.Series([1, 2], { index: ['b', 'b'] })).toArray()).toThrow(
    sb.ValueError,
  );
});

test('apply gives each row as a whole Series', () => {
  const seen = grid().apply(
    (row) => [row.name, row.get('a'), row.sum(), row.mul(2).get('a'), row.dtype],
    { axis: 1 },
  );
  expect(seen.toArray()).toEqual([
    ['x', 1, 1.5, 2, 'float64'],
    ['y', 2, 2, 4, 'float64'],
  ]);
  expect(() => grid().apply((row) => row.get('c'), { axis: 1 })).toThrow(sb.KeyError);
});

test('apply makes a frame of Series, and of lists if asked', () => {
  const df = grid();
  expect(df.apply((column) => column.dropna()).values).toEqual([
    [1, 0.5],
    [2, null],
  ]);
  expect(df.apply((row) => [row.count(), 0], { axis: 1, resultType: 'expand' }).values).toEqual([
    [2, 0],
    [1, 0],
  ]);
  expect(df.get('a').apply((n) => new sb.Series({ [`k${n}`]: n })).values).toEqual([
    [1, null],
    [null, 2],
  ]);
});

test('transform refuses a result with other labels', () => {
  expect(grid().transform({ a: 'cumsum' }).values).toEqual([[1], [3]]);
  expect(() => grid().transform('sum')).toThrow(/same row labels/);
  expect(() =>
    grid()
      .get('a')
      .transform((s) => s.head(1)),
  ).toThrow(sb.ValueError);
});

test("resultType 'expand' spreads dicts over columns", () => {
  const spread = grid().apply((row) => ({ top: row.max(), one: 1 }), {
    axis: 1,
    resultType: 'expand',
  });
  expect(spread.toRecords()).toEqual([
    { top: 1, one: 1 },
    { top: 2, one: 1 },
  ]);
});

test('agg of functions that give a value for each row is a transform', () => {
  expect(grid().agg((cells) => cells.mul(2)).values).toEqual([
    [2, 1],
    [4, null],
  ]);
  expect(
    grid()
      .get('a')
      .agg([(s) => s.cumsum(), 'neg' as never]).values,
  ).toEqual([
    [1, -1],
    [3, -2],
  ]);
  expect(() => grid().agg(['sum', (s) => s.cumsum()])).toThrow('some a value for each row');
});
