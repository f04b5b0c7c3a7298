import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { check, tables } from '../tables.js';

describeEverywhere('transpose', () => {
  test('moves each cell and label to the other axis, and back', () => {
    check(
      fc.property(tables, ({ rows, dtypes, make }) => {
        const moved = make().T.collectSync();
        expect(moved.values).toEqual(dtypes.map((_, j) => rows.map((row) => row[j])));
        expect(moved.index.toArray()).toEqual(dtypes.map((_, j) => `c${j}`));
        expect(moved.columns.toArray()).toEqual([...rows.keys()]);
        expect(moved.T.values).toEqual(rows);
        expect(make().T.T.dtypes.values).toEqual(dtypes);
      }),
    );
  });

  test('a reduction of a mapped transpose is that of the rows', () => {
    const df = new sb.DataFrame(
      { a: [1, 2, null, 4], b: [0.5, null, null, 8] },
      { index: [...'wxyz'] },
    );
    const sums = df.T.add(1).sum();
    expect(sums.values).toEqual([3.5, 3, 0, 14]);
    expect(sums.index.toArray()).toEqual([...'wxyz']);
    expect(df.T.mul(2).max({ axis: 1 }).values).toEqual([8, 16]);
  });
});

test('T.add(1).sum() moves no cell', () => {
  const df = new sb.DataFrame({ a: [1, 2], b: [3, 4] });
  expect(df.T.add(1).sum().explain()).not.toContain('transpose');
  expect(df.T.add(1).explain()).toContain('transpose');
});
