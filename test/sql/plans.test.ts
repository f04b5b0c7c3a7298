import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';

const { col } = sb;
const t = new sb.DataFrame({ k: [1, 2, 1], a: [1, 2, 3], x: [0.5, 1.5, 2.5], n: [1, null, 2] });
const u = new sb.DataFrame({ k: [1, 2], y: [5, 6] });
const groups = t.groupby('k', { sort: false, dropna: false, asIndex: false });
const renumbered = (frame: sb.DataFrame) => frame.resetIndex({ drop: true });

describe('a query and the same work in methods', () => {
  it.each<[string, () => sb.DataFrame]>([
    [
      'select * from t where a > 1 and x < 2',
      () => renumbered(t.filter(col('a').gt(1).and(col('x').lt(2)))),
    ],
    ['select * from t where k in (1, 5)', () => renumbered(t.filter(col('k').isin([1, 5])))],
    [
      'select a * 2 + x as y from t',
      () => t.assign({ y: col('a').mul(2).add(col('x')) }).get(['y']),
    ],
    ['select k, sum(x) x, avg(a) a from t group by k', () => groups.agg({ x: 'sum', a: 'mean' })],
    ['select k, sum(n) n from t group by k', () => groups.get(['n']).sum({ minCount: 1 })],
    ['select * from t join u using (k)', () => t.merge(u, { on: 'k' })],
    ['select * from t left join u using (k)', () => t.merge(u, { on: 'k', how: 'left' })],
    ['select a, y from t, u where t.k = u.k', () => t.merge(u, { on: 'k' }).get(['a', 'y'])],
    [
      'select * from t order by x desc limit 2',
      () => renumbered(t.sortValues('x', { ascending: false }).head(2)),
    ],
  ])('have one plan: %s', (query, methods) => {
    const frames = [sb.sql(query, { t, u }), methods()];
    expect(frames[0].explain()).toBe(frames[1].explain());
    expect(frames[0].toRecords()).toEqual(frames[1].toRecords());
  });
});

describe('planning', () => {
  // Any cross product of these has 10^10 rows, and would be refused.
  const ids = Int32Array.from({ length: 100_000 }, (_, i) => i);
  const big = new sb.DataFrame({ k: ids, v: ids });
  const count = (query: string) => sb.sql(`select count(*) from ${query}`, { big }).iat(0, 0);

  it.each([
    ['big a, big b, big c where a.k = c.k and c.v = b.v', 100_000],
    ['big a, big b where (a.k = b.k and a.v = 1) or (b.v = 2 and a.k = b.k)', 2],
    ['big a, big b where (a.k = 1 and b.k = 2) or (a.k = 2 and b.k = 1)', 2],
    ['big a join big b on a.k is not distinct from b.k', 100_000],
    ['big a where v >= (select avg(v) from big b where b.k = a.k)', 100_000],
    ['big a where not exists (select * from big b where b.k = a.k + 1)', 1],
  ])('makes no cross product of %s', (query, expected) => {
    expect(count(query)).toBe(expected);
  });

  it('builds the table of the smaller side', () => {
    const plan = sb.sql('select v from u, big where u.k = big.k', { u, big }).explain();
    expect(plan).toMatch(/read 2 rows[^\n]*\n {2}(?:map cast\n {2})?build a key table/);
  });

  it("gives a file's statistics the conditions outside a subquery", () => {
    const file = sb.readParquet(big.toParquet({ rowGroupSize: 10_000 }));
    const query = 'select * from (select distinct k as id from file) v where id < 5';
    expect(sb.sql(query, { file }).explain()).toContain('1 of 10 row groups');
  });
});
