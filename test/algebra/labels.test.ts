import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeEverywhere } from '../configurations.js';
import { check, tables } from '../tables.js';

describeEverywhere('toLabels and fromLabels', () => {
  test('turn columns into row labels and back, with their types, and run no stage', () => {
    check(
      fc.property(tables, fc.nat(), ({ rows, dtypes, make }, n) => {
        const levels = 1 + (n % dtypes.length);
        const labelled = make().setIndex(dtypes.slice(0, levels).map((_, j) => `c${j}`));
        expect(labelled.index.toArray()).toEqual(
          rows.map((row) => (levels > 1 ? row.slice(0, levels) : row[0])),
        );
        expect(labelled.values).toEqual(rows.map((row) => row.slice(levels)));

        const restored = labelled.resetIndex();
        expect(restored.explain()).toBe('in memory');
        expect(restored.values).toEqual(rows);
        expect(restored.dtypes.values).toEqual(dtypes);
      }),
    );
  });
});
