import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { KINDS, plain, type Table, tableOf, tablesOf } from './tables.js';

const SEED = { seed: 21, numRuns: 15 };
const someKinds = fc.array(fc.constantFrom(...KINDS), { minLength: 1, maxLength: 3 });
const someTables = someKinds.chain((kinds) => tablesOf(kinds, 1, 4));

describeEverywhere('concat', () => {
  test('stacks cells, labels and keys, and keeps the types', () => {
    const holds = (tables: Table[]) => {
      const frames = tables.map((table) => tableOf(table, 'n'));
      const result = sb.concat(frames, { keys: tables.map((_, t) => `t${t}`) });
      expect(plain(result.values)).toEqual(
        plain(tables.flatMap(({ cells }) => cells.map((row, i) => [...row, i]))),
      );
      expect(result.index.toArray()).toEqual(
        tables.flatMap(({ cells, offset }, t) => cells.map((_, i) => [`t${t}`, offset + i])),
      );
      expect(result.dtypes.toArray()).toEqual(frames[0].dtypes.toArray());
    };
    fc.assert(fc.property(someTables, holds), SEED);
  });

  test('a column that a frame lacks is missing in its rows', () => {
    const holds = (tables: Table[]) => {
      const result = sb.concat(tables.map((table, t) => tableOf(table, `n${t}`)));
      const expected = tables.flatMap(({ cells }, t) =>
        cells.map((row, i) => [...row, ...tables.map((_, u) => (u === t ? i : null))]),
      );
      expect(plain(result.values)).toEqual(plain(expected));
    };
    fc.assert(fc.property(someTables, holds), SEED);
  });

  test('side by side, rows meet by label, in order of appearance', () => {
    const holds = (tables: Table[]) => {
      const result = sb.concat(
        tables.map((table) => tableOf(table, 'n').get('n')),
        { axis: 1 },
      );
      const labels = [
        ...new Set(tables.flatMap(({ cells, offset }) => cells.map((_, i) => offset + i))),
      ];
      const cellOf = (label: number, { cells, offset }: Table) =>
        cells[label - offset] ? label - offset : null;
      expect(result.index.toArray()).toEqual(labels);
      expect(result.values).toEqual(
        labels.map((label) => tables.map((table) => cellOf(label, table))),
      );
    };
    fc.assert(fc.property(someTables, holds), SEED);
  });
});

test('types meet in their common type, and an empty list has no say', () => {
  const dtypeOf = (...lists: unknown[][]) =>
    sb.concat(lists.map((list) => new sb.Series(list))).dtype;
  expect([dtypeOf([1], [0.5]), dtypeOf([1], ['a']), dtypeOf([], [1])]).toEqual([
    'float64',
    'object',
    'int64',
  ]);
});

test('by position, the first frame names the columns', () => {
  const [a, b] = [new sb.DataFrame({ x: [1], y: [2] }), new sb.DataFrame({ y: [3], z: [4] })];
  const result = sb.concat([a, b], { by: 'position', ignoreIndex: true });
  expect([result.columns.toArray(), result.values]).toEqual([
    ['x', 'y'],
    [
      [1, 2],
      [3, 4],
    ],
  ]);
  expect(() => sb.concat([a, b.get(['y'])], { by: 'position' })).toThrow(/expected 2 columns/);
});

test('odd labels keep their data and their place', () => {
  const frameOf = (...labels: string[]) =>
    new sb.DataFrame(new Map(labels.map((label) => [label, [label]])));
  const result = sb.concat([frameOf('__proto__', ''), frameOf('2024', '__proto__')]);
  expect(result.columns.toArray()).toEqual(['__proto__', '', '2024']);
  expect(result.values).toEqual([
    ['__proto__', '', null],
    ['__proto__', null, '2024'],
  ]);
});

test('bad input is refused', () => {
  const one = new sb.Series([1]);
  expect(() => sb.concat([])).toThrow(/at least one/);
  expect(() => sb.concat([one, [2]])).toThrow(/expected a Series or a DataFrame/);
  expect(() => sb.concat([one, one], { keys: ['a'] })).toThrow(/expected 2 keys/);
  expect(() => sb.concat([one, one], { verifyIntegrity: true }).length).toThrow(/duplicates/);
});

test('10,000 small frames are one operator, with no nesting', () => {
  const frames = Array.from({ length: 10_000 }, (_, i) => new sb.DataFrame({ n: [i] }));
  const result = sb.concat(frames, { ignoreIndex: true });
  expect(result.frame.rows.inputs).toHaveLength(10_000);
  expect(result.get('n').toArray()).toEqual([...frames.keys()]);
});
