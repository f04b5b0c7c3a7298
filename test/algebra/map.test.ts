import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { CELLS, columnOf } from '../columns/cells.js';
import { describeEverywhere } from '../configurations.js';

const RUNS = { seed: 5, numRuns: 6 };
const LENGTH = 9;

/** A value that JavaScript orders as sunbear orders the cell. */
function rank(cell: unknown, dtype: string): number | bigint {
  if (cell instanceof sb.Timestamp || cell instanceof sb.Timedelta) return cell.value;
  if (dtype.startsWith('decimal')) return BigInt((cell as string).replace('.', ''));
  if (typeof cell !== 'string') return typeof cell === 'boolean' ? Number(cell) : (cell as number);
  const points = Array.from(cell, (letter) => BigInt(letter.codePointAt(0) as number) + 1n);
  return points.reduce((sum, point, i) => sum + (point << BigInt(24 * (4 - i))), 0n);
}

const COMPARISONS = {
  eq: (a, b) => a <= b && a >= b,
  lt: (a, b) => a < b,
  ge: (a, b) => a >= b,
} satisfies Record<string, (a: number | bigint, b: number | bigint) => boolean>;

const SAME = Object.keys(CELLS).filter((dtype) => dtype !== 'object' && dtype !== 'category');
const PAIRS = [
  ...SAME.map((dtype) => [dtype, dtype]),
  ['int64', 'uint64'],
  ['uint64', 'int8'],
  ['uint32', 'int32'],
  ['bool', 'float64'],
  ['datetime64[s]', 'datetime64[ns]'],
];

const floorDiv = (a: number, b: number): number | null => (b === 0 ? null : Math.floor(a / b) + 0);

const ARITHMETIC = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b + 0,
  floordiv: floorDiv,
  mod: (a, b) => (b === 0 ? null : a - b * Math.floor(a / b) + 0),
} satisfies Record<string, (a: number, b: number) => number | null>;

/** Both sides start at an odd offset into their cells. */
function checkPairs(
  left: string,
  right: string,
  check: (a: sb.Series, b: sb.Series, cells: unknown[][]) => void,
) {
  const property = fc.property(
    columnOf(CELLS[left], LENGTH),
    columnOf(CELLS[right], LENGTH),
    (x, y) => {
      const cut = (cells: unknown[], dtype: string) =>
        new sb.Series(cells, { dtype }).iloc(sb.slice(1, null));
      check(cut(x, left), cut(y, right), x.map((cell, i) => [cell, y[i]]).slice(1));
    },
  );
  fc.assert(property, RUNS);
}

describeEverywhere('map', () => {
  test.each(PAIRS)(
    'compares %s with %s exactly, and a missing cell with nothing',
    (left, right) => {
      checkPairs(left, right, (a, b, cells) => {
        for (const [fn, model] of Object.entries(COMPARISONS)) {
          const expected = cells.map(
            ([x, y]) => x !== null && y !== null && model(rank(x, left), rank(y, right)),
          );
          expect(a[fn as 'eq'](b).toArray()).toEqual(expected);
        }
      });
    },
  );

  test.each([
    ['int8', 'int8'],
    ['int32', 'uint16'],
    ['uint8', 'int16'],
  ])('computes on %s and %s without wrapping', (left, right) => {
    checkPairs(left, right, (a, b, cells) => {
      for (const [fn, model] of Object.entries(ARITHMETIC)) {
        const expected = cells.map(([x, y]) =>
          x === null || y === null ? null : model(x as number, y as number),
        );
        expect(a[fn as 'add'](b).toArray()).toEqual(expected);
      }
    });
  });

  test('adds text and objects pair by pair', () => {
    for (const dtype of ['str', 'int32']) {
      checkPairs(dtype, dtype, (a, b, cells) => {
        const expected = cells.map(([x, y]) =>
          x === null || y === null ? null : (x as string) + y,
        );
        expect(a.add(b).toArray()).toEqual(expected);
        expect(a.astype('object').add(b).toArray()).toEqual(expected);
      });
    }
  });

  test('treats a block as its columns', () => {
    const rows = fc.array(fc.array(fc.option(fc.nat(99)), { minLength: 3, maxLength: 3 }), {
      minLength: 1,
    });
    const property = fc.property(rows, (cells) => {
      const block = new sb.DataFrame(cells, { dtype: 'int64' }).T;
      const expected = [0, 1, 2].map((j) =>
        cells.map((row) => (row[j] === null ? null : `${2 * row[j]}!`)),
      );
      expect(block.mul(2).astype('str').add('!').values).toEqual(expected);
    });
    fc.assert(property, RUNS);
  });
});

test('an error about a type names the column', () => {
  expect(() => new sb.DataFrame({ n: [1], s: ['x'] }).sub(1)).toThrow(
    /column 's': sub is not defined for str/,
  );
});

test('objects of different kinds are never equal, and have no order or sum', () => {
  const mixed = new sb.Series([1, 'a', true, null]);
  expect(mixed.eq(1).toArray()).toEqual([true, false, true, false]);
  expect(() => mixed.lt(2).toArray()).toThrow(/cannot order the object cell 'a'/);
  expect(() => mixed.add(1).toArray()).toThrow(sb.DTypeError);
  expect(() => mixed.max()).toThrow(
    'max is not defined for a column of booleans and numbers and text',
  );
  expect(new sb.Series([2n ** 53n + 1n, 2], { dtype: 'object' }).sum()).toBe(2n ** 53n + 3n);
});
