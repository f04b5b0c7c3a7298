import { describe } from 'vitest';
import { answers } from './tables.js';

describe('a NULL key matches nothing', () => {
  // biome-ignore format: a query, and then its rows
  answers([
    ['select id, y from t join u on t.k = u.k', [[1, null], [2, 20], [3, 20], [2, 10], [3, 10]]],
    ['select id, y from t left join u using (k)',
      [[1, null], [2, 20], [3, 20], [2, 10], [3, 10], [4, null], [5, null]]],
    ['select k, id, y from t right join u using (k)',
      [[1, 1, null], [2, 2, 20], [2, 3, 20], [2, 2, 10], [2, 3, 10], [null, null, 30], [4, null, 40]]],
    ['select k, id, y from t natural full join u',
      [[1, 1, null], [2, 2, 20], [2, 3, 20], [2, 2, 10], [2, 3, 10], [null, 4, null], [3, 5, null], [null, null, 30], [4, null, 40]]],
    ['select id, y from t join u on t.k is not distinct from u.k',
      [[1, null], [2, 20], [3, 20], [4, 30], [2, 10], [3, 10]]],
    ['select id, y from t full join e using (k)',
      [[1, null], [2, null], [3, null], [4, null], [5, null]]],
  ]);
});

describe('other conditions', () => {
  // biome-ignore format: a query, and then its rows
  answers([
    ['select id, y from t join u on t.k > u.k and y > 10', [[5, 20]]],
    ['select id, y from t left join u on t.k = u.k and y > 10 and id = 2',
      [[1, null], [2, 20], [3, null], [4, null], [5, null]]],
    ['select id, y from t full join u on t.k = u.k and id * 10 = y',
      [[2, 20], [1, null], [3, null], [4, null], [5, null], [null, 40], [null, null], [null, 10], [null, 30]]],
    ['select id from t left join u using (k) where y is null', [[1], [4], [5]]],
    ['select id, c from t left join (select k, 7 as c from u) v using (k) where id > 3',
      [[4, null], [5, null]]],
    ['select count(*) from t cross join u, t w', [[125]]],
  ]);
});

describe('conditions in WHERE', () => {
  // biome-ignore format: a query, and then its rows
  answers([
    ['select t.id, y, w.id from t, u, t w where t.k = u.k and w.id * 10 = y',
      [[3, 10, 1], [3, 20, 2], [2, 10, 1], [2, 20, 2]]],
    ['select id, y from t, u where (t.k = u.k and id = 2 and y = 10) or (id = 1 and t.k = u.k)',
      [[2, 10], [1, null]]],
    ['select id, y from t, u where t.k = u.k and t.id = u.k', [[2, 10], [2, 20], [1, null]]],
    ['select t.id, w.id from t, u, t w where t.k + w.k = u.k and y = 40',
      [[5, 1], [2, 2], [3, 2], [2, 3], [3, 3], [1, 5]]],
  ]);
});
