import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';

const anyRows = fc.array(fc.tuple(fc.option(fc.nat(3)), fc.option(fc.constantFrom('', 'x'))), {
  minLength: 1,
  maxLength: 30,
});

describeEverywhere('repeated values', () => {
  test('are marked and dropped as a naive model says', () => {
    const property = fc.property(
      anyRows,
      fc.constantFrom(...(['first', 'last', false] as const)),
      (rows, keep) => {
        const keys = rows.map((row) => JSON.stringify(row));
        const repeats = keys.map(
          (key, i) =>
            (keep !== 'last' && keys.indexOf(key) < i) ||
            (keep !== 'first' && keys.lastIndexOf(key) > i),
        );
        const df = new sb.DataFrame(rows);
        expect(df.duplicated({ keep }).toArray()).toEqual(repeats);
        expect(df.dropDuplicates({ keep }).index.toArray()).toEqual(
          [...keys.keys()].filter((i) => !repeats[i]),
        );
      },
    );
    fc.assert(property, { seed: 3, numRuns: 15 });
  });

  test('are counted and numbered in order of first appearance', () => {
    const property = fc.property(anyRows, (rows) => {
      const cells = rows.map(([cell]) => cell);
      const values = [...new Set(cells)].filter((cell) => cell !== null);
      const countOf = (value: number): number => cells.filter((cell) => cell === value).length;
      const commonestFirst = values.toSorted((a, b) => countOf(b) - countOf(a));

      const series = new sb.Series(cells);
      const counts = series.valueCounts();
      expect(series.unique()).toEqual([...new Set(cells)]);
      expect(counts.index.toArray()).toEqual(commonestFirst);
      expect(counts.toArray()).toEqual(commonestFirst.map(countOf));
      expect(series.mode().toArray()).toEqual(
        values.filter((value) => countOf(value) === countOf(commonestFirst[0])).sort(),
      );
      expect(sb.factorize(cells)).toEqual([
        cells.map((cell) => values.indexOf(cell as number)),
        values,
      ]);
    });
    fc.assert(property, { seed: 4, numRuns: 15 });
  });
});
