import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { check, tables } from '../tables.js';

const end = fc.integer({ min: -160, max: 160 });

describeEverywhere('mask', () => {
  test('slices rows as an array does, whether or not their number is known', () => {
    check(
      fc.property(tables, end, end, fc.boolean(), ({ rows, make }, start, stop, lazy) => {
        const df = lazy ? make().filter(rows.map(() => true)) : make();
        const slice = df.iloc(sb.slice(start, stop));
        expect(slice.values).toEqual(rows.slice(start, stop));
        expect(slice.index.toArray()).toEqual([...rows.keys()].slice(start, stop));
      }),
    );
  });

  test('takes rows and columns in any order, any number of times', () => {
    const picks = fc.array(fc.nat());
    check(
      fc.property(tables, picks, picks, ({ rows, dtypes, make }, someRows, someColumns) => {
        const is = rows.length > 0 ? someRows.map((i) => i % rows.length) : [];
        const js = someColumns.map((j) => j % dtypes.length);
        expect(make().iloc(is, js).values).toEqual(is.map((i) => js.map((j) => rows[i][j])));
        expect(make().T.iloc(js, is).values).toEqual(js.map((j) => is.map((i) => rows[i][j])));
      }),
    );
  });
});

test('a few rows are taken from a long column of many chunks', () => {
  const n = Array.from({ length: 50_000 }, (_, i) => (i % 7 === 0 ? null : i));
  const df = new sb.DataFrame({ n, text: n.map((i) => i && `t${i % 5}`) });
  expect(df.iloc([49_999, 7, 16_384]).values).toEqual([
    [49_999, 't4'],
    [null, null],
    [16_384, 't4'],
  ]);
});
