import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';

const left = new sb.DataFrame({ k: ['b', 'a', 'c'], v: [1, 2, 3] }, { index: [7, 8, 9] });
const right = new sb.DataFrame({ k: ['a', 'a', 'd'], v: [4, 5, 6] });

test.each(['inner', 'left'] as const)('%s is one lazy operator', (how) => {
  const unknown = left.filter(left.get('v').gt(1));
  expect(unknown.merge(right, { on: 'k', how }).recipe.known.rows.op).toBe('join');
  expect(unknown.frame.rows.length).toBeUndefined();
});

test('shared columns take suffixes, which may not clash', () => {
  expect(left.merge(right, { on: 'k', suffixes: [null, '2'] }).columns.toArray()).toEqual([
    'k',
    'v',
    'v2',
  ]);
  expect(() => left.assign({ v_y: 0 }).merge(right, { on: 'k' })).toThrow(
    /two columns the label 'v_y'/,
  );
  expect(() => left.join(right)).toThrow(/Give suffixes/);
});

test('the indicator says which sides a row has', () => {
  const marks = left.merge(right, { on: 'k', how: 'outer', indicator: true }).get('_merge');
  expect(marks.toArray()).toEqual(['both', 'both', 'left_only', 'left_only', 'right_only']);
});

test('an anti join keeps the places that its rows have in the whole join', () => {
  expect(left.merge(right, { on: 'k', how: 'left_anti' }).index.toArray()).toEqual([0, 3]);
});

test("a join on the right's labels keeps the left's", () => {
  const result = left.join(right.setIndex('k'), { on: 'k', how: 'outer', rsuffix: '2' });
  expect(result.index.toArray()).toEqual([8, 8, 7, 9, null]);
  expect(result.get('k').toArray()).toEqual(['a', 'a', 'b', 'c', 'd']);
});

test('a key that is a level on both sides stays one', () => {
  const result = left.setIndex('k').merge(right.setIndex('k'), { on: 'k' });
  expect([result.index.names, result.index.toArray()]).toEqual([['k'], ['a', 'a']]);
});

test('keys of different types match by value', () => {
  const keysOf = (a, b) =>
    new sb.DataFrame({ k: a })
      .merge(new sb.DataFrame({ k: b }))
      .get('k')
      .toArray();
  expect(keysOf([1, 2], [2, 2.5])).toEqual([2]);
  expect(keysOf([-1, 5], BigUint64Array.of(2n ** 64n - 1n, 5n))).toEqual([5]);
  const [a, b] = [
    ['x', null, 'y'],
    ['z', 'y'],
  ].map((cells) => new sb.Series(cells).astype('category'));
  expect(keysOf(a, b)).toEqual(['y']);
});

test('categories that only the right has do not count as repeats', () => {
  const [a, b] = [['x'], ['y', 'z', 'x']].map((k) => new sb.DataFrame({ k }).astype('category'));
  const result = a.merge(b);
  expect([result.values, result.frame.rows.table.unique]).toEqual([[['x']], true]);
});

test.each([
  [{ on: 'nope' }, sb.KeyError],
  [{ leftOn: 'k', rightOn: 'v' }, /str on the left and int64 on the right/],
  [{ leftOn: 'k' }, /one of rightOn and rightIndex/],
  [{ leftOn: ['k', 'v'], rightOn: 'k' }, /as many keys/],
  [{ on: 'k', how: 'cross' }, /takes no keys/],
  [{ on: 'k', validate: 'many_to_one' }, /repeated keys on the right/],
])('%o is refused', (options, error) => {
  expect(() => left.merge(right, options).length).toThrow(error);
});

test('mergeOrdered fills whole rows, not missing cells', () => {
  const [a, b] = [new sb.DataFrame({ t: [1, 3], x: [5, null] }), new sb.DataFrame({ t: [4, 2] })];
  expect(sb.mergeOrdered(a, b, { fillMethod: 'ffill' }).get('x').toArray()).toEqual([
    5,
    5,
    null,
    null,
  ]);
});

test('mergeOrdered with leftBy merges and fills each group by itself', () => {
  const [a, b] = [
    new sb.DataFrame({ g: ['y', 'x'], t: [1, 3], v: [5, 6] }),
    new sb.DataFrame({ t: [2] }),
  ];
  expect(sb.mergeOrdered(a, b, { leftBy: 'g', fillMethod: 'ffill' }).values).toEqual([
    ['y', 1, 5],
    ['y', 2, 5],
    ['x', 2, null],
    ['x', 3, 6],
  ]);
});

test('mergeAsof wants sorted keys', () => {
  const times = new sb.DataFrame({ t: [2, 1] });
  expect(() => sb.mergeAsof(times, times, { on: 't' }).length).toThrow(/rising order/);
});

describeEverywhere('mergeAsof', () => {
  const side = fc
    .array(fc.record({ t: fc.nat(9), g: fc.nat(1) }), { minLength: 1 })
    .map((rows) => rows.toSorted((a, b) => a.t - b.t));
  const settings = fc.record({
    direction: fc.constantFrom('backward', 'forward', 'nearest'),
    allowExactMatches: fc.boolean(),
    tolerance: fc.nat(9),
  });

  test('finds the row that a search of them all does', () => {
    const holds = (lefts, rights, options) => {
      const numbered = rights.map((row, j) => ({ ...row, j }));
      const expected = lefts.map(({ t, g }) => {
        const gap = (row) => (row ? Math.abs(row.t - t) : Number.POSITIVE_INFINITY);
        const near = numbered.filter(
          (row) =>
            row.g === g &&
            gap(row) <= options.tolerance &&
            (options.allowExactMatches || row.t !== t),
        );
        const [backward, forward] = [
          near.findLast((row) => row.t <= t),
          near.find((row) => row.t >= t),
        ];
        const nearest = gap(forward) < gap(backward) ? forward : backward;
        return { backward, forward, nearest }[options.direction]?.j ?? null;
      });
      const result = sb.mergeAsof(new sb.DataFrame(lefts), new sb.DataFrame(numbered), {
        on: 't',
        by: 'g',
        ...options,
      });
      expect(result.get('j').toArray()).toEqual(expected);
    };
    fc.assert(fc.property(side, side, settings, holds), { seed: 22, numRuns: 20 });
  });
});
