import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { AggregateName } from '../../lib/algebra/aggregates.js';
import { categorize } from '../../lib/algebra/categories.js';
import type { Expr } from '../../lib/algebra/expr.js';
import { indexFrame } from '../../lib/algebra/frame.js';
import { groupby } from '../../lib/algebra/operators/groupby.js';
import { maskSlice } from '../../lib/algebra/operators/mask.js';
import { fromValues, groupIds, rowNumbers } from '../../lib/algebra/primitives.js';
import { tableRows } from '../../lib/algebra/rows.js';
import { pack } from '../../lib/algebra/runs.js';
import { runSync } from '../../lib/engine/task.js';
import { DataFrame, Timedelta, Timestamp } from '../../lib/index.js';
import { materialize, read } from '../../lib/planner/look.js';
import {
  BOOL,
  type DType,
  datetime,
  FLOAT64,
  INT32,
  INT64,
  OBJECT,
  PLAIN,
  STR,
  timedelta,
} from '../../lib/types/dtype.js';
import { labelKey } from '../../lib/values/label-key.js';
import { describeEverywhere, withOptions } from '../configurations.js';

/** A type of key, and its value for each small number. */
type KeyKind = readonly [type: DType | 'category', value: (n: number) => unknown];

/** Their bounds are small, so they index an array. */
const NARROW: KeyKind[] = [
  [BOOL, (n) => n % 2 === 0],
  [PLAIN.int8, (n) => (n % 7) - 3],
  [PLAIN.uint16, (n) => 65_535 - (n % 7)],
  [INT64, (n) => 2n ** 62n + BigInt(n % 7)],
  ['category', (n) => `c${n % 7}`],
];

/** They are hashed. The integers differ only in their high bits. */
const WIDE: KeyKind[] = [
  [INT32, (n) => (n - 150) * 2 ** 23],
  [INT64, (n) => (n - 3) * 2 ** 40],
  [PLAIN.uint64, (n) => 2n ** 64n - 1n - (BigInt(n) << 50n)],
  [FLOAT64, (n) => (n - 2) / 4],
  [STR, (n) => (n === 0 ? '' : `${'a shared prefix '.repeat(n % 3)}é${n}`)],
  [datetime('us'), (n) => new Timestamp(BigInt(n) * 10n ** 15n)],
  [timedelta('us'), (n) => new Timedelta(BigInt(n) * 10n ** 15n)],
  [OBJECT, (n) => [n, `${n}`, [n]][n % 3]],
];

/** Keys that lead to each plan of native/stage/groupby, when a chunk has 16 rows. */
const PLANS: Record<
  string,
  { kinds: KeyKind[]; most: number; code(row: number, luck: number): number }
> = {
  dense: { kinds: NARROW, most: 2, code: (_, luck) => luck },
  'partial, with few groups at first': {
    kinds: WIDE,
    most: 3,
    code: (row, luck) => (row < 24 ? 1 : luck % 5),
  },
  'whole, with groups that each task can keep': {
    kinds: WIDE,
    most: 1,
    code: (row, luck) => (row < 24 ? row : luck) % 6,
  },
  'whole, with all keys distinct': { kinds: WIDE, most: 2, code: (row) => row },
  'whole, shuffled': { kinds: [...WIDE, ...NARROW], most: 3, code: (_, luck) => luck },
};

type Cell = number | null;

const sum = (xs: number[]): number => xs.reduce((a, b) => a + b, 0);
const centred = (xs: number[]): number[] => xs.map((x) => x - sum(xs) / xs.length);
const moment = (xs: number[], power: number): number => sum(centred(xs).map((x) => x ** power));
const isFlat = (xs: number[]): boolean => xs.every((x) => x === xs[0]);

/** Each aggregate, of the cells that are present. */
const MODELS: Partial<Record<AggregateName, (xs: number[]) => Cell | undefined>> = {
  count: (xs) => xs.length,
  nunique: (xs) => new Set(xs).size,
  sum,
  mean: (xs) => sum(xs) / xs.length,
  min: (xs) => xs.toSorted((a, b) => a - b)[0],
  max: (xs) => xs.toSorted((a, b) => b - a)[0],
  first: (xs) => xs[0],
  last: (xs) => xs.at(-1),
  quantile(xs) {
    const sorted = xs.toSorted((a, b) => a - b);
    return (sorted[(xs.length - 1) >> 1] + sorted[xs.length >> 1]) / 2;
  },
  var: (xs) => (xs.length < 2 ? null : moment(xs, 2) / (xs.length - 1)),
  skew(xs) {
    const n = xs.length;
    if (n < 3) return null;
    return isFlat(xs)
      ? 0
      : ((n * Math.sqrt(n - 1)) / (n - 2)) * (moment(xs, 3) / moment(xs, 2) ** 1.5);
  },
  kurt(xs) {
    const n = xs.length;
    if (n < 4) return null;
    const ratio = (n * (n + 1) * moment(xs, 4)) / moment(xs, 2) ** 2;
    return isFlat(xs) ? 0 : ((n - 1) * (ratio - 3 * (n - 1))) / ((n - 2) * (n - 3));
  },
};

const PARAMS = { ddof: 1, dropna: true, q: 0.5, interpolation: 'linear' };

const present = (cells: readonly Cell[]): number[] => cells.filter((cell) => cell !== null);

function covariance(pairs: [Cell, Cell][]): number {
  const both = pairs.filter((pair) => !pair.includes(null)) as [number, number][];
  const [xs, ys] = [0, 1].map((side) => centred(both.map((pair) => pair[side])));
  return both.length < 2 ? Number.NaN : sum(xs.map((x, i) => x * ys[i])) / (both.length - 1);
}

function correlation(pairs: [Cell, Cell][]): number {
  const both = pairs.filter((pair) => !pair.includes(null));
  const [vx, vy] = [0, 1].map((side) => covariance(both.map((pair) => [pair[side], pair[side]])));
  return covariance(both) / Math.sqrt(vx * vy);
}

/** The places at which two lists of numbers differ by more than rounding. Missing is NaN. */
function mismatches(found: unknown[], expected: (Cell | undefined)[]): unknown[] {
  const agree = (a: number, b: number): boolean =>
    Number.isNaN(a) ? Number.isNaN(b) : Math.abs(a - b) <= 1e-7 * (1 + Math.abs(b));
  return Array.from({ length: Math.max(found.length, expected.length) }, (_, i) => i)
    .filter((i) => !agree((found[i] ?? Number.NaN) as number, expected[i] ?? Number.NaN))
    .map((i) => ({ at: i, found: found[i], expected: expected[i] }));
}

const anyCell = fc.option(fc.integer({ min: -40, max: 40 }), { freq: 4 });
const anyRow = fc.record({
  luck: fc.tuple(fc.nat(99), fc.nat(99), fc.nat(99)),
  missingKey: fc.nat(30),
  x: anyCell,
  y: anyCell,
});

type Row = typeof anyRow extends fc.Arbitrary<infer T> ? T : never;

function check(keyValues: unknown[][], kinds: KeyKind[], all: Row[], offset: number, type: DType) {
  const table = tableRows(all.length);
  const column = (cell: (row: Row) => unknown, as: DType): Expr =>
    fromValues(all.map(cell), as, table);
  const made = kinds.map(([as], k) =>
    as === 'category'
      ? categorize(fromValues(keyValues[k], STR, table))
      : fromValues(keyValues[k], as, table),
  );
  const whole = [
    pack([column(({ x }) => x, type), column(({ y }) => y, type)]),
    column(({ x }) => x, type),
    column(({ y }) => y, FLOAT64),
    column(({ x }) => (x === null ? null : Math.sign(x) || 1), type),
    column(({ x }) => (x === null ? null : `${x},`), STR),
    ...made,
  ];
  const { index } = maskSlice(indexFrame(runSync(materialize(whole)), []), offset, null);
  const [block, x, y, signs, text, ...keys] = runSync(materialize(index));

  const members = new Map<unknown, number[]>();
  const rows = all.slice(offset);
  const keyOf = (i: number): unknown => labelKey(keyValues.map((values) => values[offset + i]));
  for (const i of rows.keys()) members.set(keyOf(i), [...(members.get(keyOf(i)) ?? []), i]);
  const groups = [...members.values()];
  const cellsOf = (group: number[], name: 'x' | 'y'): Cell[] => group.map((i) => rows[i][name]);
  const pairsOf = (group: number[]): [Cell, Cell][] => group.map((i) => [rows[i].x, rows[i].y]);
  const placeOf = (fn: 'min' | 'max') => (group: number[]) =>
    group.find((i) => rows[i].x === MODELS[fn]?.(present(cellsOf(group, 'x'))));

  const { keys: found, aggregate } = groupby(keys);
  const numbers = rowNumbers(x.rows ?? table);
  const cases: [string, Expr, (group: number[]) => (Cell | undefined)[]][] = [
    ['argmin', aggregate('argmin', [x, numbers]), (group) => [placeOf('min')(group)]],
    ['argmax', aggregate('argmax', [x, numbers]), (group) => [placeOf('max')(group)]],
    ['cov', aggregate('cov', [x, y], PARAMS), (group) => [covariance(pairsOf(group))]],
    ['corr', aggregate('corr', [x, y], PARAMS), (group) => [correlation(pairsOf(group))]],
    [
      'prod',
      aggregate('prod', [signs]),
      (group) => [(-1) ** present(cellsOf(group, 'x')).filter((n) => n < 0).length],
    ],
  ];
  for (const [fn, model] of Object.entries(MODELS)) {
    const of = (group: number[], name: 'x' | 'y') => model(present(cellsOf(group, name)));
    const call = (run: Expr): Expr => aggregate(fn as AggregateName, [run], PARAMS);
    cases.push([fn, call(x), (group) => [of(group, 'x')]]);
    cases.push([`${fn} of a block`, call(block), (group) => [of(group, 'x'), of(group, 'y')]]);
  }

  const exprs = [
    aggregate('sum', [text]),
    aggregate('max', [text]),
    ...cases.map(([, expr]) => expr),
  ];
  const [joined, greatest, ...results] = runSync(read([...exprs, ...found]));
  const words = groups.map((group) => present(cellsOf(group, 'x')).map((n) => `${n},`));
  expect(joined).toEqual(words.map((own) => own.join('')));
  expect(greatest).toEqual(words.map((own) => own.toSorted().at(-1) ?? null));
  for (const [c, [name, , model]] of cases.entries())
    expect(mismatches(results[c], groups.flatMap(model)), name).toEqual([]);
  expect(results.slice(cases.length).map((values) => values.map(labelKey))).toEqual(
    keyValues.map((values) => groups.map(([first]) => labelKey(values[offset + first]))),
  );
  const order = [...members.keys()];
  expect(runSync(read([groupIds(keys)]))[0]).toEqual(rows.map((_, i) => order.indexOf(keyOf(i))));
}

describeEverywhere('the groupby operator', () => {
  test.each(Object.entries(PLANS))('agrees with a naive model: %s', (_, { kinds, most, code }) => {
    const property = fc.property(
      fc.array(fc.constantFrom(...kinds), { minLength: 1, maxLength: most }),
      fc.array(anyRow, { minLength: 130, maxLength: 170 }),
      fc.constantFrom(0, 1, 3, 7),
      fc.constantFrom(FLOAT64, INT32, INT64),
      (chosen, rows, offset, type) => {
        const keyValues = chosen.map(([, value], k) =>
          rows.map(({ luck, missingKey }, i) =>
            missingKey === k && i >= 24 && code(i, 0) !== i ? null : value(code(i, luck[k])),
          ),
        );
        check(keyValues, chosen, rows, offset, type);
      },
    );
    fc.assert(property, { seed: 11, numRuns: 4, endOnFailure: true });
  });

  test('finds no groups in no rows, and one where every key is missing', () => {
    const rows: Row[] = [1, null, 2].map((x) => ({ luck: [0, 0, 0], missingKey: 0, x, y: 1 }));
    for (const kind of [...NARROW, ...WIDE]) {
      check([[kind[1](1), null, kind[1](2)]], [kind], rows, 3, INT64);
      check([[null, null, null]], [kind], rows, 0, FLOAT64);
    }
  });

  test('takes 0 and -0 for one key, and NaN for a missing one', () => {
    const { keys } = groupby([fromValues([0, Number.NaN, -0, null], FLOAT64)]);
    expect(runSync(read(keys))).toEqual([[0, null]]);
  });
});

test('clustered keys, with few groups in a morsel and many in all, give what shuffled ones do', () => {
  const rows = Array.from({ length: 3000 }, (_, i) => ({
    k: `k${Math.floor(i / 50) % 47}`,
    x: i % 11 === 0 ? null : (i * i) % 23,
  }));
  const summary = (records) =>
    new DataFrame(records)
      .groupby('k')
      .get('x')
      .agg(['sum', 'count', 'median', 'nunique'])
      .toArray();
  const expected = summary(rows.toSorted((a, b) => (a.x ?? 0) - (b.x ?? 0)));
  for (const threads of [1, 3, 47])
    expect(withOptions({ chunkRows: 32, threads }, () => summary(rows))).toEqual(expected);
});
