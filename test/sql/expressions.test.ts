import { describe } from 'vitest';
import { answers } from './tables.js';

describe('NULL is unknown', () => {
  // biome-ignore format: a query, and then its rows
  answers([
    ['select k = 2, k <> 2, not (k < 2) from t',
      [[false, true, false], [true, false, true], [true, false, true], [null, null, null], [false, true, true]]],
    ['select k > 1 and x > 0, k > 1 or x > 0 from t',
      [[false, true], [null, true], [false, true], [null, true], [true, true]]],
    ['select id from t where not (k = 2 or x > 1)', [[5]]],
    ['select k in (1, 3), k not in (1, 3), k not in (1, 3, null), k in (id, 3) from t',
      [[true, false, false, true], [false, true, null, true], [false, true, null, false], [null, null, null, null], [true, false, false, true]]],
    ['select k is distinct from 2, (k > 1) is not true, k between 2 and x from t',
      [[true, true, false], [false, false, null], [false, false, false], [true, true, null], [true, false, false]]],
    ['select coalesce(k, x), nullif(k, 2), greatest(k, x), least(k, null) from t',
      [[1, 1, 1.5, 1], [2, null, 2, 2], [2, null, 2, 2], [4, null, 4, null], [3, 3, 3, 3]]],
    ["select case k when 2 then 'two' when 1 then 'one' end from t",
      [['one'], ['two'], ['two'], [null], [null]]],
    ['select (k, id) in ((2, 3), (1, 4)), (k, id) <> (2, 3) from t',
      [[false, true], [false, true], [true, false], [null, true], [false, true]]],
  ]);
});

describe('numbers', () => {
  // biome-ignore format: a query, and then its rows
  answers([
    ['select 7 / 2, -7 % 3, 7 % -3, 7 % 0, 2 ^ 3, 0.06 + 0.01',
      [[3.5, -1, 1, null, 8, 0.07]]],
    ['select round(x), trunc(x), round(id * 25, -1), sign(x), pow(k, 0) from t',
      [[2, 1, 30, 1, 1], [null, null, 50, null, 1], [-3, -2, 80, -1, 1], [4, 4, 100, 1, null], [1, 0, 130, 1, 1]]],
    ["select round(m, 2), trunc(m, 2), round(m, 5) from (select s::decimal(9, 3) from (values ('1.005'), ('0.29'), ('-0.299'), (null)) v(s)) w(m)",
      [[1.01, 1, 1.005], [0.29, 0.29, 0.29], [-0.3, -0.29, -0.299], [null, null, null]]],
    ['select round(1.005, 2), trunc(0.29, 2), round(-2.5), round(0.4), round(1.5, 3), round(100.0), round(15.5, -1)',
      [[1.01, 0.29, -3, 0, 1.5, 100, 20]]],
    ['select cast(2.5 as int), cast(cast(2.5 as double) as int), cast(-0.5 as int)',
      [[3, 2, -1]]],
    ["select cast(x as int), cast(k > 1 as text), cast('yes' as boolean), k = '2' from t",
      [[2, 'false', true, false], [null, 'true', true, true], [-2, 'true', true, true], [4, null, true, null], [0, 'true', true, false]]],
  ]);
});

describe('a branch sees only its own rows', () => {
  // biome-ignore format: a query, and then its rows
  answers([
    ["select case when s like '1%' then cast(s as int) end from t",
      [[null], [null], [null], [null], [12]]],
    ['select case when id = 1 then id * 9223372036854775807 > 0 end from t',
      [[true], [null], [null], [null], [null]]],
    ['select coalesce(id, cast(s as int)) from t', [[1], [2], [3], [4], [5]]],
    ["select id from t where s like '1%' and cast(s as int) = 12", [[5]]],
    ["select sum(cast(s as int)) filter (where s like '1%') from t",
      [[12]]],
    ['select case when id = 1 then (select y from u where u.k = t.k) end from t',
      [[null], [null], [null], [null], [null]]],
  ]);
});

describe('text', () => {
  // biome-ignore format: a query, and then its rows
  answers([
    ["select s like '%b', s ilike 'a_', s like '_!_%' escape '!', s not like 'a%b' from t",
      [[true, true, false, false], [true, true, false, true], [null, null, null, null], [true, false, true, true], [false, false, false, true]]],
    ["select 'abab' like '%ab%ab', 'aba' like 'ab%ba', 'ab' like '%b%a%', '' like '%%'",
      [[true, false, false, true]]],
    ["select s like left(s, 1) || '%', strpos(s, right(s, 1)), ends_with('cab', s) from t",
      [[true, 2, true], [true, 2, false], [null, null, null], [true, 3, false], [true, 2, false]]],
    ['select substring(s from 2 for 1), substring(s, k), substr(s, -1), substr(s, 0, 2) from t',
      [['b', 'ab', 'b', 'a'], ['b', 'b', 'b', 'A'], [null, null, null, null], ['_', null, 'b', 'é'], ['2', '', '2', '1']]],
    ["select s || k, concat(s, k), concat_ws('-', s, k), upper(s), length(s) from t",
      [['ab1', 'ab1', 'ab-1', 'AB', 2], ['Ab2', 'Ab2', 'Ab-2', 'AB', 2], [null, '2', '2', null, null], [null, 'é_b', 'é_b', 'É_B', 3], ['123', '123', '12-3', '12', 2]]],
    ["select trim(leading 'a' from s), lpad(s, 2, '*'), replace(s, 'b', 'xy') from t",
      [['b', 'ab', 'axy'], ['Ab', 'Ab', 'Axy'], [null, null, null], ['é_b', 'é_', 'é_xy'], ['12', '12', '12']]],
    ["select split_part('a,b', ',', 2), split_part('a,b', ',', 3), regexp_matches('a1', '[0-9]')",
      [['b', '', true]]],
  ]);
});

describe('times', () => {
  // biome-ignore format: a query, and then its rows
  answers([
    ["select date '2024-01-31' + interval '1' month, date '1998-12-01' - interval '90' day",
      [['2024-02-29T00:00:00.000Z', '1998-09-02T00:00:00.000Z']]],
    ["select date '2024-03-01' - date '2024-02-01', 1 + date '2024-03-01' - 2 - '2024-02-01', current_date - (current_date - id) from t where id = 3",
      [[29, 28, 3]]],
    ["with v as (select date '2024-01-01' + k as d from t union all select null) select max(d) - min(d), (select min(d) from v) - coalesce(max(d), current_date) from v",
      [[2, -2]]],
    ["select d - lag(d) over (order by d), d + interval '1' hour - d from (values (date '2024-01-01'), (date '2024-01-09')) v(d)",
      [[null, '0 days 01:00:00'], [8, '0 days 01:00:00']]],
    ["select b::date - a::date, extract(day from a - b), extract(hour from b - a) from (values (timestamp '2024-01-01 23:00', timestamp '2024-01-03 01:00')) v(a, b)",
      [[2, -1, 2]]],
    ["select d + interval '1 year 2 hours', date_trunc('week', d), cast(d as date) + 1 from (values (timestamp '2024-02-29 10:30')) v(d)",
      [['2025-02-28T12:30:00.000Z', '2024-02-26T00:00:00.000Z', '2024-03-01T00:00:00.000Z']]],
    ["select extract(year from d), extract(dow from d), date_diff('month', date '2023-12-31', d), strftime(d, '%d/%m') from (values (date '2024-03-03')) v(d)",
      [[2024, 0, 3, '03/03']]],
  ]);
});
