import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { CELLS, columnOf, exactly } from '../columns/cells.js';
import { describeEverywhere } from '../configurations.js';

const SELECTORS: Record<string, RegExp> = {
  number: /^(u?int|float|decimal|timedelta)/,
  integer: /^u?int/,
  floating: /^float/,
  int8: /^int8$/,
  bool: /^bool$/,
  str: /^str$/,
  object: /^(object|str)$/,
  category: /^category$/,
  datetime: /^datetime64\[\w+\]$/,
  datetimetz: /^datetime64\[.*, /,
  timedelta: /^timedelta/,
};

const column = fc
  .constantFrom(...Object.keys(CELLS))
  .chain((dtype) => columnOf(CELLS[dtype], 4).map((cells) => ({ dtype, cells })));
const selectors = fc.shuffledSubarray(Object.keys(SELECTORS), { minLength: 1, maxLength: 4 });

describeEverywhere('filterByTypes', () => {
  test('keeps the columns that are included and not excluded, in order', () => {
    const property = fc.property(
      fc.array(column, { minLength: 1 }),
      selectors,
      fc.nat(4),
      (columns, names, cut) => {
        const [include, exclude] = [names.slice(0, cut), names.slice(cut)];
        const among = (list: string[], dtype: string) =>
          list.some((name) => SELECTORS[name].test(dtype));
        const kept = [...columns.entries()].filter(
          ([, { dtype }]) => (cut === 0 || among(include, dtype)) && !among(exclude, dtype),
        );
        const frame = new sb.DataFrame(
          new Map(columns.map(({ cells, dtype }, j) => [j, new sb.Series(cells, { dtype })])),
        );
        const result = frame.selectDtypes({ include, exclude });
        expect(result.columns.toArray()).toEqual(kept.map(([j]) => j));
        for (const [j, { cells }] of kept)
          expect(exactly(result.get(j).toArray())).toEqual(exactly(cells));
      },
    );
    fc.assert(property, { seed: 2, numRuns: 12 });
  });
});

test('a selector must be known, and on one side only', () => {
  const frame = new sb.DataFrame({ a: [1] });
  expect(() => frame.selectDtypes('numbr')).toThrow(sb.ValueError);
  expect(() => frame.selectDtypes('bool', { exclude: 'bool' })).toThrow(
    /both included and excluded/,
  );
});
