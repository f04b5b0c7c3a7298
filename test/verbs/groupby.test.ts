import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';

const sales = () =>
  new sb.DataFrame(
    { k: ['b', 'a', null, 'b', 'a', 'c'], j: [2, 1, 1, 1, 1, 2], n: [5, 3, 4, 1, 9, null] },
    { index: [10, 11, 12, 13, 14, 15] },
  );

const pairs = (series: { index: sb.Index; toArray(): unknown[] }) => {
  const labels = series.index.toArray();
  return series.toArray().map((value, i) => [labels[i], value]);
};

describeEverywhere('groups', () => {
  test('are sorted, dropped, numbered and sliced as a naive model says', () => {
    const anyRow = fc.tuple(fc.option(fc.nat(4)), fc.integer({ min: -9, max: 9 }));
    const options = fc.record({ sort: fc.boolean(), dropna: fc.boolean() });
    const property = fc.property(
      fc.array(anyRow, { minLength: 1, maxLength: 30 }),
      options,
      fc.integer({ min: -2, max: 2 }),
      (rows, { sort, dropna }, n) => {
        const keys = [...new Set(rows.map(([key]) => key))].filter(
          (key) => !dropna || key !== null,
        );
        if (sort) keys.sort((a, b) => (a ?? 9) - (b ?? 9));
        const members = keys.map((key) => [...rows.keys()].filter((i) => rows[i][0] === key));
        const totals = members.map((group) => group.reduce((sum, i) => sum + rows[i][1], 0));
        const numbers = rows.map(([key]) => (keys.includes(key) ? keys.indexOf(key) : null));
        const byRow = numbers.map((g) => (g === null ? null : totals[g]));

        const df = new sb.DataFrame({
          k: rows.map(([key]) => key),
          n: rows.map(([, value]) => value),
        });
        const grouped = df.groupby('k', { sort, dropna }).get('n');
        expect(pairs(grouped.sum())).toEqual(keys.map((key, g) => [key, totals[g]]));
        expect(grouped.agg((s) => s.sum()).toArray()).toEqual(totals);
        expect(grouped.ngroup().toArray()).toEqual(numbers);
        expect(grouped.transform('sum').toArray()).toEqual(byRow);
        expect(grouped.transform((s) => s.mul(0).add(s.sum())).toArray()).toEqual(byRow);
        expect([...grouped.indices.values()]).toEqual(members);
        expect(grouped.head(n).index.toArray()).toEqual(
          members.flatMap((group) => group.slice(0, n)).sort((a, b) => a - b),
        );
      },
    );
    fc.assert(property, { seed: 5, numRuns: 12 });
  });
});

describe('keys', () => {
  test('can be levels, Series, lists, dicts and functions', () => {
    const df = sales();
    const n = df.get('n');
    const expected = [18, 4];
    const isOdd = [false, true, false, true, false, true];
    expect(n.groupby(isOdd).sum().toArray()).toEqual(expected);
    expect(
      n
        .groupby((label: number) => label % 2)
        .sum()
        .toArray(),
    ).toEqual(expected);
    const shuffled = new sb.Series(isOdd, { index: df.index }).sortValues();
    expect(n.groupby(shuffled).sum().toArray()).toEqual(expected);
    expect(
      pairs(
        n
          .groupby(
            new Map([
              [10, 'x'],
              [13, 'x'],
            ]),
          )
          .sum(),
      ),
    ).toEqual([['x', 6]]);
    expect(df.setIndex('j').groupby({ level: 'j' }).get('n').sum().toArray()).toEqual([17, 5]);
  });

  test('are left out of the aggregates, even when given as the column itself', () => {
    const df = sales();
    expect(df.groupby(df.get('j')).count().columns.toArray()).toEqual(['k', 'n']);
    const wide = new sb.DataFrame({ a: [1, 5], b: [1, 6] }).T;
    expect(wide.groupby(0).sum().values).toEqual([[11]]);
  });

  test('become columns with asIndex: false', () => {
    const result = sales().groupby(['j', 'k'], { asIndex: false }).size();
    expect(result.columns.toArray()).toEqual(['j', 'k', 'size']);
    expect(result.values).toEqual([
      [1, 'a', 2],
      [1, 'b', 1],
      [2, 'b', 1],
      [2, 'c', 1],
    ]);
  });

  test('that are categories give empty groups with observed: false', () => {
    const k = new sb.Categorical(['b', 'b'], { categories: ['z', 'b'] });
    const grouped = new sb.DataFrame<{ k: string; n: number }>({
      k: new sb.Series(k),
      n: [2, 3],
    }).groupby('k', { observed: false });
    expect(grouped.get('n').agg(['size', 'sum', 'prod', 'mean', 'any']).values).toEqual([
      [0, 0, 1, null, false],
      [2, 5, 6, 2.5, true],
    ]);
  });

  test('that are wrong throw at the call', () => {
    const df = sales() as unknown as sb.DataFrame;
    expect(() => df.groupby('K')).toThrow(/no column 'K'. Did you mean 'k'/);
    expect(() => df.groupby([1, 2])).toThrow(sb.KeyError);
    expect(() => df.groupby({ by: 'k', level: 0 } as never)).toThrow(/found both/);
    expect(() => df.groupby('k').getGroup('zz')).toThrow(/no group 'zz'/);
    expect(() => df.groupby('k').agg({ n: 'summ' } as never)).toThrow(/Did you mean 'sum'/);
  });
});

describe('aggregates', () => {
  test('share one pass, and size reads no column', () => {
    const grouped = sales().groupby('k');
    const plan = grouped.agg({ n: ['sum', 'std', 'max'], j: 'median' }).explain();
    expect(plan.match(/aggregate/g)).toHaveLength(1);
    expect(grouped.size().explain()).toMatch(/6 rows of 1 column/);
  });

  test('can mix names and functions', () => {
    const result = sales()
      .groupby('j')
      .agg({
        top: sb.namedAgg('n', 'idxmax'),
        keys: sb.namedAgg('k', (s) => s.toArray().join('')),
      });
    expect(result.values).toEqual([
      [14, 'aba'],
      [10, 'bc'],
    ]);
  });

  test('with several results for each group get a level for them', () => {
    const grouped = sales().groupby('k').get('n');
    expect(pairs(grouped.quantile([1, 0])).slice(0, 3)).toEqual([
      [['a', 1], 9],
      [['a', 0], 3],
      [['b', 1], 5],
    ]);
    expect(pairs(grouped.nlargest(1))).toEqual([
      [['a', 14], 9],
      [['b', 10], 5],
      [['c', 15], null],
    ]);
    expect(pairs(sales().groupby('j').get('k').valueCounts({ normalize: true }))).toEqual([
      [[1, 'a'], 2 / 3],
      [[1, 'b'], 1 / 3],
      [[2, 'b'], 0.5],
      [[2, 'c'], 0.5],
    ]);
  });

  test('keep the groups in order of appearance, though nlargest sorts the rows', () => {
    const grouped = sales().groupby('k', { sort: false }).get('n');
    expect(grouped.nlargest(1).toArray()).toEqual([5, 9, null]);
  });

  test('refuse the extreme of a group with no values, unless that group is dropped', () => {
    expect(() => sales().groupby('k').get('n').idxmax().toArray()).toThrow(sb.ValueError);
    expect(new sb.Series([1, null]).groupby(['a', null]).idxmax().toArray()).toEqual([0]);
  });
});

describe('callbacks', () => {
  test('run at the call, once for each group, and see its key', () => {
    const seen: unknown[] = [];
    const result = sales()
      .groupby('k')
      .apply((group) => seen.push([group.name, group.columns.toArray()]));
    expect(seen).toEqual(['a', 'b', 'c'].map((key) => [key, ['j', 'n']]));
    expect([result.toArray(), result.toArray()]).toEqual([
      [1, 2, 3],
      [1, 2, 3],
    ]);
    expect(seen).toHaveLength(3);
  });

  test('give frames that go under the keys, or back in the order of the rows', () => {
    expect(
      sales()
        .groupby('k')
        .apply((group) => group.head(1))
        .index.toArray(),
    ).toEqual([
      ['a', 11],
      ['b', 10],
      ['c', 15],
    ]);
    const bare = sales().groupby('k', { groupKeys: false }).get('n');
    expect(bare.apply((s) => s.neg()).index.toArray()).toEqual([10, 11, 13, 14, 15]);
  });

  test('filter keeps whole groups, in the order of the rows', () => {
    const grouped = sales().groupby('k');
    expect(grouped.filter((group) => group.length > 1).index.toArray()).toEqual([10, 11, 13, 14]);
    expect(() => grouped.filter(() => 1 as never)).toThrow(
      /true or false, found 1 \(at group 'a'\)/,
    );
  });
});
