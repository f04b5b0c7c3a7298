import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { check, tables } from '../tables.js';

const pattern = fc.array(fc.option(fc.boolean(), { freq: 10 }), { minLength: 1, maxLength: 70 });

describeEverywhere('filter', () => {
  test('keeps the rows where the mask is true, with their labels, of columns and of blocks', () => {
    check(
      fc.property(tables, pattern, ({ rows, dtypes, make }, flags) => {
        const keeps = (_, i) => flags[i % flags.length];
        const mask = (items) => new sb.Series(items.map(keeps), { dtype: 'bool' });
        const kept = make().filter(mask(rows));
        expect(kept.values).toEqual(rows.filter(keeps));
        expect(kept.index.toArray()).toEqual([...rows.keys()].filter(keeps));

        const block = make().T.resetIndex({ drop: true }).filter(mask(dtypes));
        expect(block.values).toEqual(dtypes.map((_, j) => rows.map((row) => row[j])).filter(keeps));
      }),
    );
  });
});
