import { describe } from 'vitest';
import { answers } from './tables.js';

describe('grouping', () => {
  // biome-ignore format: a query, and then its rows
  answers([
    ['select k, count(*), count(x), sum(x), avg(id), min(s) from t group by k',
      [[null, 1, 1, 4, 4, 'é_b'], [1, 1, 1, 1.5, 1, 'ab'], [2, 2, 1, -2.5, 2.5, 'Ab'], [3, 1, 1, 0.5, 5, '12']]],
    ['select count(*), count(y), sum(y), avg(y), max(y) from e', [[0, 0, null, null, null]]],
    ['select k, sum(y) from e group by k', []],
    ['select k, sum(y) from u group by 1 having count(*) = 1', [[null, 30], [1, null], [4, 40]]],
    ['select k % 2 as odd, count(*) as n from t group by odd having n > 1', [[0, 2], [1, 2]]],
    ['select 1, round(sum(x), 1) from t group by 1', [[1, 3.5]]],
    ['select k + 1, (k + 1) * 2 from t group by k + 1', [[null, null], [2, 4], [3, 6], [4, 8]]],
    ['select count(distinct k), sum(distinct k), sum(id) filter (where x > 1), count(*) filter (where false) from t',
      [[3, 6, 5, 0]]],
    ["select median(x), var_pop(id), bool_and(k > 1), bool_or(k > 2), string_agg(s, '; ') from t",
      [[1, 2, false, true, 'ab; Ab; é_b; 12']]],
  ]);
});

describe('order and limits', () => {
  // biome-ignore format: a query, and then its rows
  answers([
    ['select id from t order by k desc, id desc', [[5], [3], [2], [1], [4]]],
    ['select id from t order by x nulls first limit 2 offset 1', [[3], [5]]],
    ['select -id as id from t order by id limit 2', [[-5], [-4]]],
    ['select k from t group by k order by count(*) desc, 1 fetch first 2 rows only', [[2], [1]]],
    ['select distinct k from t order by k', [[1], [2], [3], [null]]],
    ['select distinct on (k) k, id from t order by k, id desc',
      [[1, 1], [2, 3], [3, 5], [null, 4]]],
    ['select id from t limit 0', []],
  ]);
});

describe('set operations', () => {
  // biome-ignore format: a query, and then its rows
  answers([
    ['select k from t union select k from u', [[2], [null], [1], [3], [4]]],
    ['select k from t union all select x from t where id = 1 union all select k from e',
      [[1], [2], [2], [null], [3], [1.5]]],
    ['select k from t intersect select k from u', [[2], [null], [1]]],
    ['select k from t intersect all select k from u', [[1], [2], [2], [null]]],
    ['select k from t except select k from u', [[3]]],
    ['select k from t except all select 2', [[3], [2], [null], [1]]],
    ['select k from t union select y from u order by k desc limit 2', [[40], [30]]],
  ]);
});

describe('queries in FROM', () => {
  // biome-ignore format: a query, and then its rows
  answers([
    ['with c(n) as (select k from t where id < 3), d as (select n from c) select * from c, d',
      [[1, 1], [2, 1], [1, 2], [2, 2]]],
    ['with t as (select id from t where id = 1) select * from t', [[1]]],
    ['select b from (select id, id * 2 from t) v(a, b) where a > 3', [[8], [10]]],
    ['select * from (select id from t order by id limit 2) v where id > 1', [[2]]],
    ['select * from (select id, count(*) over () from t) v where id = 1', [[1, 5]]],
    ["values (1, 'a'), (2.5, null)", [[1, 'a'], [2.5, null]]],
    ['select 1 where false', []],
  ]);
});
