// The window operator against a model that looks at one line of cells at a time.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Expr, rowsOf } from '../../lib/algebra/expr.js';
import { maskSlice } from '../../lib/algebra/operators/mask.js';
import { EXPANDING, rolled } from '../../lib/algebra/operators/rolling.js';
import {
  accumulated,
  type Course,
  filled,
  interpolated,
  positionIn,
  shifted,
  within,
} from '../../lib/algebra/operators/window.js';
import { pack } from '../../lib/algebra/runs.js';
import { addon } from '../../lib/engine/addon.js';
import { runSync } from '../../lib/engine/task.js';
import * as sb from '../../lib/index.js';
import { read } from '../../lib/planner/look.js';
import { describeEverywhere, withOptions } from '../configurations.js';

const SEEDED = { seed: 7, numRuns: 25 };

const small = fc.integer({ min: -3, max: 3 });
const CELLS = {
  bool: fc.boolean(),
  int8: small,
  uint16: fc.nat(3),
  int64: small,
  uint64: fc.nat(3),
  float32: fc.constantFrom(-2, -0.5, 0.5, 1, 2),
  float64: fc.constantFrom(-2, -0.5, 0.5, 1, 2),
  str: fc.constantFrom('', 'a', 'b', 'ab', 'é'),
  'datetime64[us]': fc.nat(9).map((day) => new sb.Timestamp(`2024-01-1${day}`)),
  object: fc.constantFrom(1, 'a', true, 2.5),
};
const NUMBERS = ['int8', 'uint16', 'int64', 'uint64', 'float32', 'float64'];

/** A block of one type, cut from longer columns, and a way to run over it. */
function grids(dtypes: readonly string[], cellOf = (dtype: string) => CELLS[dtype], most = 24) {
  return fc
    .tuple(fc.constantFrom(...dtypes), fc.constantFrom(1, 1, 2, 5))
    .chain(([dtype, width]) => {
      const cell = fc.option(cellOf(dtype), { freq: 3 });
      const row = fc.tuple(fc.nat(2), fc.array(cell, { minLength: width, maxLength: width }));
      return fc.record({
        dtype: fc.constant(dtype),
        all: fc.array(row, { minLength: 1, maxLength: most, size: 'max' }),
        offset: fc.constantFrom(0, 1, 3),
        way: fc.constantFrom('down', 'within', 'across'),
      });
    });
}

type Model = (line: unknown[]) => unknown[];

/** The results of `fn`, and those of `model`, row by row. */
function both({ dtype, all, offset, way }, fn: (run: Expr, course: Course) => Expr, model: Model) {
  const width = all[0][1].length;
  const columns = all[0][1].map((_, j) => [
    j,
    new sb.Series(
      all.map(([, row]) => row[j]),
      { dtype },
    ),
  ]);
  const keys = all.map(([key]) => key);
  const whole = new sb.DataFrame(new Map([['key', keys], ...columns]));
  const [key, ...runs] = maskSlice(whole.frame, offset, null).columns;
  const course: Course = way === 'within' ? within([key]) : { axis: way === 'down' ? 0 : 1 };
  const [found] = runSync(read([fn(pack(runs), course)]));

  const rows = all.slice(offset);
  const cells = rows.flatMap(([, row]) => row);
  const lines = new Map<string, number[]>();
  for (const at of cells.keys()) {
    const [i, j] = [Math.floor(at / width), at % width];
    const line = { down: `${j}`, within: `${j} ${rows[i][0]}`, across: `${i}` }[way];
    lines.set(line, [...(lines.get(line) ?? []), at]);
  }
  const wanted = new Array(cells.length);
  for (const places of lines.values()) {
    for (const [k, result] of model(places.map((at) => cells[at])).entries())
      wanted[places[k]] = result;
  }
  const unsigned = (cell) => (cell === 0 ? 0 : cell);
  return [found.map(unsigned), wanted.map(unsigned)];
}

function agree(...given: Parameters<typeof both>) {
  const [found, wanted] = both(...given);
  expect(found).toEqual(wanted);
}

const sum = (cells: number[]) => cells.reduce((a, b) => a + b, 0);
const sorted = (cells: number[]) => cells.toSorted((a, b) => a - b);

const STATISTICS = {
  sum,
  mean: (cells) => sum(cells) / cells.length,
  min: (cells) => sorted(cells)[0],
  max: (cells) => sorted(cells).at(-1),
  first: (cells) => cells[0],
  last: (cells) => cells.at(-1),
  var: (cells) =>
    cells.length > 1
      ? sum(cells.map((x) => (x - sum(cells) / cells.length) ** 2)) / (cells.length - 1)
      : null,
  nunique: (cells) => new Set(cells).size,
  quantile: (cells) => sorted(cells)[Math.floor(0.4 * (cells.length - 1))],
};

describeEverywhere('window', () => {
  test('shifts cells of every type', () => {
    fc.assert(
      fc.property(grids(Object.keys(CELLS)), fc.integer({ min: -9, max: 9 }), (grid, periods) =>
        agree(
          grid,
          (run, course) => shifted(run, periods, course),
          (line) => line.map((_, i) => line[i - periods] ?? null),
        ),
      ),
      SEEDED,
    );
  });

  test('fills cells of every type from either side, as far as the limit', () => {
    const limits = fc.constantFrom(undefined, 1, 2);
    fc.assert(
      fc.property(grids(Object.keys(CELLS)), fc.boolean(), limits, (grid, backward, limit) => {
        const reach = limit ?? 99;
        const near = (line, i) =>
          backward
            ? line.slice(i, i + reach + 1)
            : line.slice(Math.max(0, i - reach), i + 1).reverse();
        agree(
          grid,
          (run, course) => filled(run, { backward, limit }, course),
          (line) => line.map((_, i) => near(line, i).find((cell) => cell !== null) ?? null),
        );
      }),
      SEEDED,
    );
  });

  test('draws lines across gaps, and level ones at the ends', () => {
    const onLine = (line, i) => {
      const left = line.findLastIndex((cell, k) => k <= i && cell !== null);
      const right = line.findIndex((cell, k) => k >= i && cell !== null);
      if (left < 0 || right < 0 || left === right) return line[Math.max(left, right)] ?? null;
      return ((line[right] - line[left]) / (right - left)) * (i - left) + line[left];
    };
    fc.assert(
      fc.property(grids(['float64']), (grid) =>
        agree(grid, interpolated, (line) => line.map((_, i) => onLine(line, i))),
      ),
      SEEDED,
    );
  });

  test('numbers cells from either end', () => {
    fc.assert(
      fc.property(grids(['bool']), fc.boolean(), (grid, backward) =>
        agree(
          grid,
          (run, course) =>
            positionIn({ rows: rowsOf(run) }, course, { backward, width: run.width }),
          (line) => line.map((_, i) => (backward ? line.length - 1 - i : i)),
        ),
      ),
      SEEDED,
    );
  });

  const ORDERED = [...NUMBERS, 'bool', 'str', 'datetime64[us]'];
  test.each([
    ['sum', NUMBERS, (a, b) => a + b],
    ['prod', NUMBERS, (a, b) => a * b],
    ['min', ORDERED, (a, b) => [a, b][Number(b < a)]],
    ['max', ORDERED, (a, b) => [a, b][Number(b > a)]],
  ] as const)('accumulates the %s', (aggregate, dtypes, step) => {
    fc.assert(
      fc.property(grids(dtypes), fc.boolean(), (grid, skipna) =>
        agree(
          grid,
          (run, course) => accumulated(aggregate, run, course, skipna),
          (line) =>
            line.map((cell, i) => {
              const before = line.slice(0, i + 1);
              if (cell === null || (!skipna && before.includes(null))) return null;
              return before.filter((it) => it !== null).reduce(step);
            }),
        ),
      ),
      { ...SEEDED, numRuns: 12 },
    );
  });

  test('computes statistics of windows of any extent, which skip infinities', () => {
    const cell = () => fc.oneof({ arbitrary: small, weight: 9 }, fc.constant(-Infinity));
    const bounded = fc
      .tuple(fc.integer({ min: -7, max: 2 }), fc.integer({ min: -1, max: 8 }))
      .map(([from, size]) => ({ from, to: from + size }));
    const extents = fc.oneof({ arbitrary: bounded, weight: 3 }, fc.constant(EXPANDING));
    const names = fc.constantFrom(...Object.keys(STATISTICS));
    fc.assert(
      fc.property(
        grids(['float64'], cell, 90),
        names,
        extents,
        fc.nat(3),
        (grid, name, extent, minPeriods) => {
          const options = { q: 0.4, interpolation: 'lower' };
          const [found, wanted] = both(
            grid,
            (run, course) => rolled(name, [run], { course, extent, minPeriods }, options),
            (line) =>
              line.map((_, i) => {
                const ends = [extent.from, extent.to].map((end) => Math.max(0, i + end));
                const cells = line.slice(...ends).filter(Number.isFinite);
                return cells.length >= minPeriods ? STATISTICS[name](cells) : null;
              }),
          );
          const rounded = (x) => (Number.isFinite(x) ? Math.round(x * 1e9 + 0.123) : null);
          expect(found.map(rounded)).toEqual(wanted.map(rounded));
        },
      ),
      { ...SEEDED, numRuns: 40 },
    );
  });
});

test('results are the same to the bit with any threads and instruction set', () => {
  const noise = Array.from({ length: 3000 }, (_, i) => (i % 41 === 0 ? null : Math.tan(i) * 1e3));
  const results = (settings) =>
    withOptions({ chunkRows: 256, ...settings }, () => {
      const s = new sb.Series(noise);
      const rolling = s.rolling(7, { minPeriods: 2 });
      const all = [s.cumsum(), rolling.sum(), rolling.mean(), rolling.var(), s.expanding().std()];
      return all.map((series) => series.toArray());
    });
  expect(results({ threads: 5 })).toEqual(results({ threads: 1, simd: addon.simdLevels[0] }));
});
