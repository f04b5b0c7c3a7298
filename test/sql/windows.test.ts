import { describe } from 'vitest';
import { answers } from './tables.js';

describe('ranks and offsets', () => {
  // biome-ignore format: a query, and then its rows
  answers([
    ['select id, row_number() over (order by x desc), rank() over (order by k), dense_rank() over (order by k) from t',
      [[1, 2, 1, 1], [3, 4, 2, 2], [2, 5, 2, 2], [5, 3, 4, 3], [4, 1, 5, 4]]],
    ['select id, percent_rank() over w, cume_dist() over w, ntile(3) over (order by id) from t window w as (order by k)',
      [[1, 0, 0.2, 1], [2, 0.25, 0.6, 1], [3, 0.25, 0.6, 2], [4, 1, 1, 2], [5, 0.75, 0.8, 3]]],
    ['select id, lag(s) over w, lead(k, 2, 0) over w, lag(id) over (partition by k order by id) from t window w as (order by id)',
      [[5, 'é_b', 0, null], [1, null, 2, null], [2, 'ab', null, null], [3, 'Ab', 3, 2], [4, null, 0, null]]],
    ['select id, first_value(x) over w, last_value(s) over w, nth_value(id, 2) over w from t window w as (order by id rows 1 preceding)',
      [[1, 1.5, 'ab', null], [2, 1.5, 'Ab', 2], [3, null, null, 3], [4, -2.5, 'é_b', 4], [5, 4, '12', 5]]],
    ['select k, rank() over (order by sum(y) desc) from u group by k',
      [[4, 1], [null, 2], [2, 2], [1, 4]]],
    ['select row_number() over (order by y), sum(y) over (order by y) from e', []],
  ]);
});

describe('aggregates', () => {
  // biome-ignore format: a query, and then its rows
  answers([
    ['select id, sum(x) over (partition by k), count(distinct k) over () from t',
      [[5, 0.5, 3], [1, 1.5, 3], [2, -2.5, 3], [3, -2.5, 3], [4, 4, 3]]],
    ['select id, sum(id) over (order by k), count(x) over (order by k range current row) from t',
      [[1, 1, 1], [2, 6, 1], [3, 6, 1], [5, 11, 1], [4, 15, 1]]],
    ['select id, avg(x) over w, min(s) over w, max(k) over w from t window w as (order by id rows between 1 preceding and 1 following)',
      [[1, 1.5, 'Ab', 2], [2, -0.5, 'Ab', 2], [3, 0.75, 'Ab', 2], [4, 0.6666666666666666, '12', 3], [5, 2.25, '12', 3]]],
    ['select id, sum(id) over w, count(*) over w from t window w as (order by id rows between 2 following and unbounded following)',
      [[1, 12, 3], [2, 9, 2], [3, 5, 1], [4, null, 0], [5, null, 0]]],
    ['select id, sum(id) filter (where k = 2) over (partition by id % 2 order by id) from t',
      [[1, null], [3, 3], [5, 3], [2, 2], [4, 2]]],
  ]);
});
