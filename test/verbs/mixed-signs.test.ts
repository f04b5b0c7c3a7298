import { describe, expect, test } from 'vitest';
import { pagerank } from '../../lib/graph/index.js';
import * as sb from '../../lib/index.js';

// As floats, these three are one number.
const [one, two, three] = [1n, 2n, 3n].map((step) => 2n ** 60n + step);
const unsigned = new sb.DataFrame({ k: BigUint64Array.of(three, one), l: [3, 1] });
const signed = new sb.DataFrame({ k: BigInt64Array.of(two, one), r: [2, 1] });
const [a, b] = [unsigned, signed].map((frame) => frame.setIndex('k'));
const tables = { unsigned, signed };
const merged = (how) => unsigned.merge(signed, { on: 'k', how, sort: true }).get('k');

describe('keys that mix uint64 and int64', () => {
  test.each([
    ['an outer merge', () => merged('outer'), [one, two, three]],
    ['a right merge', () => merged('right'), [one, two]],
    ['an anti join', () => merged('right_anti'), [two]],
    ['alignment', () => a.get('l').add(b.get('r')).index, [one, two, three]],
    ['combineFirst', () => a.combineFirst(b).index, [one, two, three]],
    ['union', () => a.index.union(b.index), [one, two, three]],
    ['symmetricDifference', () => a.index.symmetricDifference(b.index), [two, three]],
    ['concat of rows', () => sb.concat([a, b]).index, [three, one, two, one]],
    ['concat of columns', () => sb.concat([a, b], { axis: 1 }).index, [three, one, two]],
    [
      'a full join in SQL',
      () => sb.sql('select k from unsigned full join signed using (k) order by k', tables).get('k'),
      [one, two, three],
    ],
    [
      'a union in SQL',
      () => sb.sql('select k from unsigned union select k from signed order by k', tables).get('k'),
      [one, two, three],
    ],
  ])('stay apart in %s', (_, keys, expected) => {
    expect(keys().toArray()).toEqual(expected);
  });

  test('are searched exactly', () => {
    const sorted = a.sortIndex().get('l');
    expect(unsigned.get('k').sortValues().searchsorted(signed.get('k'))).toEqual([1, 0]);
    expect(sorted.reindex(b.index, { method: 'ffill' }).toArray()).toEqual([1, 1]);
    expect(sorted.reindex(b.index, { method: 'bfill', tolerance: 0 }).toArray()).toEqual([null, 1]);
  });

  test('are separate nodes of a graph', async () => {
    const edges = unsigned.assign({ to: signed.get('k') });
    const ranks = await pagerank(edges, { source: 'k', target: 'to' });
    expect(ranks.index.toArray()).toEqual([three, two, one]);
  });

  test('are refused by mergeAsof', () => {
    const [left, right] = [signed, unsigned].map((frame) => frame.sortValues('k'));
    expect(() => sb.mergeAsof(left, right, { on: 'k' }).toArray()).toThrow(/int64 and uint64/);
  });
});
