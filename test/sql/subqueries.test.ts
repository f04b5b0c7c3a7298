import { describe } from 'vitest';
import { answers } from './tables.js';

describe('with no outer columns', () => {
  // biome-ignore format: a query, and then its rows
  answers([
    ['select id, (select max(y) from u), (select y from e) from t where id = 1', [[1, 40, null]]],
    ['select k in (select k from u), k not in (select k from u where y > 30) from t',
      [[true, true], [true, true], [true, true], [null, null], [null, true]]],
    ['select id from t where k not in (select k from u)', []],
    ['select id from t where k not in (select k from e)', [[1], [2], [3], [4], [5]]],
    ['select k > any (select k from u), k < all (select k from u where y > 30), k <> any (select k from e) from t',
      [[null, true, false], [true, true, false], [true, true, false], [null, null, false], [true, true, false]]],
    ['select exists (select * from u), exists (select * from e)', [[true, false]]],
  ]);
});

describe('correlated', () => {
  // biome-ignore format: a query, and then its rows
  answers([
    ['select id from t where exists (select * from u where u.k = t.k)', [[1], [2], [3]]],
    ['select id from t where not exists (select * from u where u.k = t.k and y > id * 5)',
      [[1], [4], [5]]],
    ['select id, (select count(*) from u where u.k = t.k), (select sum(y) from u where u.k < t.k) from t',
      [[1, 1, null], [2, 2, null], [3, 2, null], [4, 0, null], [5, 0, 30]]],
    ['select id, (select y from u where u.k >= t.k order by y desc limit 1 offset 1) from t',
      [[1, 20], [2, 20], [3, 20], [4, null], [5, null]]],
    ['select id, id * 10 not in (select y from u where u.k = t.k) from t',
      [[1, null], [2, false], [3, true], [4, true], [5, true]]],
    ['select id, (select count(*) from u where t.k is null) from t',
      [[1, 0], [2, 0], [3, 0], [4, 5], [5, 0]]],
    ['select k, (select max(y) from u where u.k = t.k) from t group by k',
      [[null, null], [1, null], [2, 20], [3, null]]],
    ['select id from t where exists (select * from u where exists (select * from t w where w.k = u.k and w.id > t.id))',
      [[1], [2]]],
    ['select id, (select count(*) from (select k from u where k > t.k union select 1) v) from t',
      [[1, 3], [2, 2], [3, 2], [4, 1], [5, 2]]],
    ['select id, (select count(w.id) from u left join (select * from t z where z.id > t.id) w using (k)) from t',
      [[1, 4], [2, 2], [3, 0], [4, 0], [5, 0]]],
    ['select id, (select max(r) from (select rank() over (order by y) r from u where u.k = t.k) v) from t',
      [[1, 1], [2, 2], [3, 2], [4, null], [5, null]]],
  ]);
});
