import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { NA_OPTIONS, RANK_METHODS, type Ranking } from '../../lib/verbs/rank.js';
import { describeEverywhere } from '../configurations.js';

function model(cells: readonly (number | null)[], ranking: Ranking): (number | null)[] {
  const { method, naOption, ascending, pct } = ranking;
  const missing = { keep: Number.NaN, top: -Infinity, bottom: Infinity }[naOption];
  const keys = cells.map((cell) => (cell === null ? missing : ascending ? cell : -cell));
  const ranked = keys.filter((key) => !Number.isNaN(key));
  const most = method === 'dense' ? new Set(ranked).size : ranked.length;
  return keys.map((key, i) => {
    if (Number.isNaN(key)) return null;
    const below = ranked.filter((other) => other < key);
    const [min, max] = [below.length + 1, ranked.filter((other) => other <= key).length];
    const first = min + keys.slice(0, i).filter((other) => other === key).length;
    const rank = { average: (min + max) / 2, min, max, first, dense: new Set(below).size + 1 }[
      method
    ];
    return pct ? rank / most : rank;
  });
}

const anyRanking = fc.record({
  method: fc.constantFrom(...RANK_METHODS),
  naOption: fc.constantFrom(...NA_OPTIONS),
  ascending: fc.boolean(),
  pct: fc.boolean(),
});
const anyRow = fc.array(fc.option(fc.nat(4), { freq: 3 }), { minLength: 4, maxLength: 4 });

describeEverywhere('rank', () => {
  test('agrees with counting: down columns, along rows, and down a block', () => {
    const anyRows = fc.array(anyRow, { minLength: 1, maxLength: 30, size: 'max' });
    const property = fc.property(anyRows, anyRanking, (rows, ranking) => {
      const df = new sb.DataFrame(rows).astype('float64');
      const along = rows.map((row) => model(row, ranking));
      const down = rows[0].map((_, j) =>
        model(
          rows.map((row) => row[j]),
          ranking,
        ),
      );
      expect(df.rank(ranking).T.values).toEqual(down);
      expect(df.rank({ ...ranking, axis: 1 }).values).toEqual(along);
      expect(df.T.rank(ranking).T.values).toEqual(along);
    });
    fc.assert(property, { seed: 3, numRuns: 15 });
  });
});

test('each row of a mixed frame must be comparable within itself', () => {
  expect(() => new sb.DataFrame({ a: [1], b: ['x'] }).rank({ axis: 1 }).values).toThrow(
    sb.DTypeError,
  );
  expect(
    new sb.DataFrame([
      [2, 1],
      ['a', 'b'],
    ]).rank({ axis: 1 }).values,
  ).toEqual([
    [2, 1],
    [1, 2],
  ]);
});
