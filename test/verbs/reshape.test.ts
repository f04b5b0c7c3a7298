import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';

describeEverywhere('pivotTable', () => {
  test('puts each total, and those of the margins, in its place', () => {
    const record = fc.record({
      r: fc.nat(4),
      c: fc.constantFrom('__proto__', '', '2024'),
      v: fc.nat(9),
    });
    fc.assert(
      fc.property(fc.array(record, { minLength: 1, maxLength: 20 }), (records) => {
        const keys = (name) => [...[...new Set(records.map((it) => it[name]))].sort(), 'All'];
        const total = (r, c) => {
          const within = records.filter(
            (it) => [it.r, 'All'].includes(r) && [it.c, 'All'].includes(c),
          );
          return within.length > 0 ? within.reduce((sum, { v }) => sum + v, 0) : null;
        };
        const table = new sb.DataFrame(records).pivotTable('v', {
          index: 'r',
          columns: 'c',
          aggfunc: 'sum',
          margins: true,
        });
        expect([table.index.toArray(), table.columns.toArray()]).toEqual([keys('r'), keys('c')]);
        expect(table.values).toEqual(keys('r').map((r) => keys('c').map((c) => total(r, c))));
      }),
      { seed: 4, numRuns: 6 },
    );
  });
});

test('a pivot too large to hold is an error that gives its size', () => {
  const keys = Int32Array.from({ length: 300_000 }, (_, i) => i);
  const frame = new sb.DataFrame({ r: keys, c: keys, v: keys });
  const look = () => frame.pivot({ index: 'r', columns: 'c', values: 'v' }).collectSync();
  expect(look).toThrow(sb.MemoryError);
  expect(look).toThrow(/300000 rows and 300000 columns/);
  const dummies = sb.getDummies(frame.get('c'), { dtype: 'float64' });
  expect(() => dummies.shape).toThrow(/300000 rows and 300000 columns/);
});

test('pivot refuses repeated keys', () => {
  const frame = new sb.DataFrame({ r: [1, 1], c: ['x', 'x'], v: [5, 6] });
  expect(() => frame.pivot({ index: 'r', columns: 'c' }).shape).toThrow(/use pivotTable/);
});

test('fillValue fills the cells that no row supplies, and not those that were missing', () => {
  const series = new sb.Series([null, 2], { index: [sb.tuple('a', 'x'), sb.tuple('b', 'y')] });
  expect(series.unstack({ fillValue: 0 }).values).toEqual([
    [null, 0],
    [0, 2],
  ]);
});

test('crosstab gives shares of each row', () => {
  const table = sb.crosstab(['a', 'a', 'b'], ['x', 'y', 'x'], { normalize: 'index' });
  expect(table.values).toEqual([
    [0.5, 0.5],
    [1, 0],
  ]);
});

test.each([3, 300])('fromDummies undoes getDummies of %i values', (count) => {
  const k = Array.from({ length: 2 * count }, (_, i) => `v${(i * 7) % count}`);
  const dummies = sb.getDummies(new sb.DataFrame({ k }));
  expect(dummies.shape).toEqual([k.length, count]);
  expect(sb.fromDummies(dummies, { sep: '_' }).get('k').toArray()).toEqual(k);
});

test('wideToLong leaves a cell missing where a stub lacks the suffix', () => {
  const frame = new sb.DataFrame({ id: [7], a1: [1], a2: [2], b2: [3] });
  expect(sb.wideToLong(frame, ['a', 'b'], 'id', 'n').values).toEqual([
    [1, null],
    [2, 3],
  ]);
});
