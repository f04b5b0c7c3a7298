import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Expr } from '../../lib/algebra/expr.js';
import { groupby } from '../../lib/algebra/operators/groupby.js';
import { reductionOf } from '../../lib/algebra/operators/reduce.js';
import { fromValues } from '../../lib/algebra/primitives.js';
import { tableRows } from '../../lib/algebra/rows.js';
import { runSync } from '../../lib/engine/task.js';
import { Timedelta, Timestamp } from '../../lib/index.js';
import { read } from '../../lib/planner/look.js';
import { type DType, FLOAT64, INT32, INT64 } from '../../lib/types/dtype.js';
import { INTERPOLATIONS, type Interpolation } from '../../lib/verbs/reducers.js';
import { describeEverywhere } from '../configurations.js';

type Params = { q: number; interpolation: Interpolation };

function model(cells: readonly (number | null)[], { q, interpolation }: Params): unknown {
  const sorted = cells.filter((cell) => cell !== null).sort((a, b) => a - b);
  if (sorted.length === 0) return null;
  const place = q * (sorted.length - 1);
  const below = Math.floor(place);
  const [low, high, fraction] = [sorted[below], sorted[Math.ceil(place)], place - below];
  const answers = {
    linear: low + (high - low) * fraction,
    lower: low,
    higher: high,
    midpoint: (low + high) / 2,
    nearest: fraction > 0.5 || (fraction === 0.5 && below % 2 === 1) ? high : low,
  };
  return expect.closeTo(answers[interpolation], 8);
}

const valuesOf = (expr: Expr): unknown[] => runSync(read([expr]))[0];

function quantileOf(cells: readonly unknown[], params: Params, type?: DType): unknown {
  const rows = tableRows(cells.length);
  return valuesOf(
    reductionOf(rows).aggregate('quantile', [fromValues(cells, type, rows)], params),
  )[0];
}

const anyType = fc.constantFrom(FLOAT64, INT32, INT64);
const anyParams = fc.record({
  q: fc.oneof(
    fc.constantFrom(0, 0.5, 1),
    fc.nat(100).map((n) => n / 100),
  ),
  interpolation: fc.constantFrom(...INTERPOLATIONS),
});
const anyCells = fc
  .constantFrom(0, 2, 1000)
  .chain((max) =>
    fc.array(fc.option(fc.integer({ min: -max, max })), { maxLength: 400, size: 'max' }),
  );

describeEverywhere('the quantile aggregate', () => {
  test('agrees with sorting, whatever the ties and missing cells', () => {
    const property = fc.property(anyCells, anyParams, anyType, (cells, params, type) => {
      expect(quantileOf(cells, params, type)).toEqual(model(cells, params));
    });
    fc.assert(property, { seed: 5, numRuns: 40 });
  });

  test('agrees with sorting each group', () => {
    const keyings = fc.constantFrom<(i: number) => number>(
      (i) => i % 3,
      (i) => (i % 4 === 0 ? 0 : i),
      (i) => i % 300,
    );
    const property = fc.property(
      anyCells,
      anyParams,
      anyType,
      keyings,
      (cells, params, type, key) => {
        const rows = tableRows(cells.length);
        const { keys, aggregate } = groupby([fromValues([...cells.keys()].map(key), INT64, rows)]);
        const expected = valuesOf(keys[0]).map((group) =>
          model(
            cells.filter((_, i) => key(i) === group),
            params,
          ),
        );
        expect(valuesOf(aggregate('quantile', [fromValues(cells, type, rows)], params))).toEqual(
          expected,
        );
      },
    );
    fc.assert(property, { seed: 6, numRuns: 25 });
  });
});

const MEDIAN = { q: 0.5, interpolation: 'linear' } as const;

test('selects from a column of many chunks', () => {
  const cells = Array.from({ length: 100_000 }, (_, i) => (i % 9 ? Math.sin(i) : null));
  for (const q of [0, 0.001, 0.5, 1]) {
    expect(quantileOf(cells, { ...MEDIAN, q })).toEqual(model(cells, { ...MEDIAN, q }));
  }
});

test('keeps every digit of large integers and of times', () => {
  const large = [2n ** 62n + 1n, 2n ** 62n + 3n];
  expect(quantileOf(large, { q: 0.5, interpolation: 'higher' })).toBe(large[1]);
  const times = large.map((value) => new Timestamp(value));
  expect((quantileOf(times, MEDIAN) as Timestamp).value).toBe(2n ** 62n + 2n);
  expect(quantileOf([new Timedelta('-1h'), new Timedelta('2h')], MEDIAN)).toEqual(
    new Timedelta('30min'),
  );
});

test('an infinite neighbour gives infinity, not NaN', () => {
  expect(quantileOf([1, Infinity], { ...MEDIAN, q: 0.25 })).toBe(Infinity);
  expect(quantileOf([Infinity, Infinity], MEDIAN)).toBe(Infinity);
});
