import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';

const SEEDED = { seed: 2, numRuns: 15 };
const scalars = [fc.integer(), fc.boolean(), fc.string({ unit: 'grapheme', maxLength: 3 })];
const scalar = fc.option(fc.oneof(...scalars));

describeEverywhere('explode', () => {
  test('repeats each row, with its label, as often as it is told', () => {
    const rows = fc.oneof(
      ...scalars.map((cell) => fc.array(fc.tuple(fc.option(cell), fc.nat(4)), { minLength: 1 })),
    );
    fc.assert(
      fc.property(rows, (all) => {
        const kept = all.slice(1);
        const series = new sb.Series(all.map(([cell]) => cell)).iloc(sb.slice(1, null));
        const repeated = series.repeat(kept.map(([, count]) => count));
        expect(repeated.toArray()).toEqual(
          kept.flatMap(([cell, count]) => new Array(count).fill(cell)),
        );
        expect(repeated.index.toArray()).toEqual(
          kept.flatMap(([, count], i) => new Array(count).fill(i + 1)),
        );
      }),
      SEEDED,
    );
  });

  test('gives a row for each item of a list, and one for any other cell', () => {
    const cell = fc.oneof(scalar, fc.array(fc.oneof(scalar, fc.array(scalar, { maxLength: 2 }))));
    fc.assert(
      fc.property(fc.array(cell), (cells) => {
        const frame = new sb.DataFrame({ row: [...cells.keys()], cells: cells }).filter(
          sb.col('row').ne(1),
        );
        const itemsOf = (list) =>
          Array.isArray(list) ? (list.length > 0 ? list : [null]) : [list];
        const wanted = cells.flatMap((list, row) =>
          row === 1 ? [] : itemsOf(list).map((item) => [row, item]),
        );
        expect(frame.explode('cells').values).toEqual(wanted);
      }),
      SEEDED,
    );
  });

  test('stack and melt list the cells in their own orders, and unstack puts them back', () => {
    const grids = fc.integer({ min: 1, max: 5 }).chain((width) =>
      fc.array(fc.array(fc.option(fc.nat(9)), { minLength: width, maxLength: width }), {
        minLength: 1,
      }),
    );
    fc.assert(
      fc.property(grids, fc.boolean(), (rows, asBlock) => {
        const columns = new sb.DataFrame(rows).astype('int64');
        const frame = asBlock ? columns.T.collectSync().T.collectSync() : columns;
        expect(frame.stack().toArray()).toEqual(rows.flat());
        expect(frame.stack().unstack().values).toEqual(rows);
        expect(frame.melt().values).toEqual(
          rows[0].flatMap((_, j) => rows.map((row) => [j, row[j]])),
        );
      }),
      SEEDED,
    );
  });
});

test('lists of different lengths in one row are refused', () => {
  const frame = new sb.DataFrame({ a: [[1, 2]], b: [[1]] });
  expect(() => frame.explode(['a', 'b']).values).toThrow(/of one length/);
});

test('a repeat too large to hold is an error', () => {
  expect(() => new sb.Series([1, 2]).repeat(2 ** 45).length).toThrow(sb.MemoryError);
});
