import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';

const side = fc
  .array(
    fc.record({ at: fc.integer({ min: -9, max: 9 }), k: fc.constantFrom('a', 'b', 'c', null) }),
    { minLength: 1, maxLength: 25 },
  )
  .map((rows) => rows.sort((a, b) => a.at - b.at).map((row, n) => ({ ...row, n })));

describeEverywhere('mergeAsof', () => {
  test('matches as a search of all the rows does, across zones and units', () => {
    const property = fc.property(
      side,
      side,
      fc.boolean(),
      fc.boolean(),
      fc.boolean(),
      (left, right, forward, exact, grouped) => {
        const frame = (rows, unit, zone) =>
          new sb.DataFrame(rows).astype({ k: 'str' }).assign({
            at: (df) =>
              sb
                .toDatetime(df.get('at'), { unit: 's', utc: true })
                .dt.asUnit(unit)
                .dt.tzConvert(zone),
          });
        const merged = sb.mergeAsof(frame(left, 's', 'UTC'), frame(right, 'ns', 'Asia/Tokyo'), {
          on: 'at',
          by: grouped ? 'k' : undefined,
          direction: forward ? 'forward' : 'backward',
          allowExactMatches: exact,
        });
        const expected = left.map(({ at, k }) => {
          const near = right.filter(
            (it) => (!grouped || it.k === k) && (it.at === at ? exact : it.at > at === forward),
          );
          return near.at(forward ? 0 : -1)?.n ?? null;
        });
        expect(merged.get('n_y').toArray()).toEqual(expected);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 12 });
  });
});
