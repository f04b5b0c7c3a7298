import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { tables } from './tables.js';

const frames = tables();

describe('syntax that we lack', () => {
  it.each([
    ['delete from t', 'DELETE'],
    ['with recursive r as (select 1) select * from r', 'WITH RECURSIVE'],
    ['select k from t group by rollup (k)', 'GROUPING SETS, ROLLUP or CUBE'],
    ['select * from t for update', 'FOR UPDATE or FOR SHARE'],
    ['select * into v from t', 'SELECT INTO'],
    ['select * from t, lateral (select 1) v', 'LATERAL'],
    ['select * from t tablesample system (1)', 'TABLESAMPLE'],
    ['select * from public.t', 'a name with a schema'],
    ['select * from t anti join u using (k)', 'ANTI JOIN'],
    ['select * from t qualify rank() over () = 1', 'QUALIFY'],
    ['select * from t order by k fetch first 1 row with ties', 'WITH TIES'],
    ["select string_agg(s, ',' order by k) from t", 'ORDER BY within an aggregate'],
    ['select sum(x) over (order by k range 1 preceding) from t', 'a RANGE frame with an offset'],
    ['select sum(x) over (rows 1 preceding exclude current row) from t', 'EXCLUDE in a frame'],
    ['select s collate "C" from t', 'COLLATE'],
    ["select s similar to 'a' from t", 'SIMILAR TO'],
    ['select k << 1 from t', 'the operator <<'],
    ['select cast(s as json) from t', 'the type json'],
    ['select k from t group by all', 'GROUP BY ALL'],
    ['select lag(k) ignore nulls over () from t', 'IGNORE NULLS'],
    ['select `a b` from t', 'a name in backticks or brackets'],
    ['select [a b] from t', 'a name in backticks or brackets'],
    ['select k from t where k = ?', 'a parameter such as ? or :name'],
    ['select k from t where k = :k', 'a parameter such as ? or :name'],
    ["select now() at time zone 'UTC'", 'AT TIME ZONE'],
    ['select percentile_cont(0.5) within group (order by x) from t', 'WITHIN GROUP'],
    ['select constructor(1)', 'the function constructor'],
  ])('is refused by name: %s', (query, name) => {
    expect(() => sb.sql(query, frames)).toThrow(sb.ParserError);
    expect(() => sb.sql(query, frames)).toThrow(`${name} is not supported`);
  });
});

describe('a mistake', () => {
  it.each([
    [
      "select 'é',\n  i_d from t",
      sb.KeyError,
      "line 2, column 3: no column 'i_d'. Did you mean 'id'?",
    ],
    ['select * from v', sb.KeyError, "column 15: no table 'v'. Found 't', 'u', 'e'."],
    ['select k from t, u', sb.KeyError, "the column 'k' is ambiguous"],
    ["select 'é' from t t t", sb.ParserError, "column 21: syntax error at 't'"],
    ['select k, from t', sb.ParserError, 'column 9: found a comma before FROM'],
    ['select order from t', sb.ParserError, "syntax error at 'order'. If it is a name"],
    ["select interval '1' day > 1", sb.DTypeError, 'count days with a::date - b::date'],
    ['select k,', sb.ParserError, 'column 10: the query ends too soon'],
    ["select 'k", sb.ParserError, 'column 8: unterminated quoted string'],
    ['', sb.ParserError, 'expected one statement, found 0'],
    ['select 1; select 2', sb.ParserError, 'expected one statement, found 2'],
    ['select summ(x) from t', sb.ParserError, "Did you mean 'sum'?"],
    ['select x from t group by k', sb.ParserError, "the column 'x' must be in GROUP BY"],
    [
      'select k from t where sum(x) > 1',
      sb.ParserError,
      'column 23: an aggregate cannot be used in WHERE',
    ],
    ['select k from t order by 2', sb.ParserError, 'a place in the SELECT list from 1 to 1'],
    ['select k from t union select * from u', sb.ParserError, 'on each side of UNION, found 2'],
    ['select * from t where s = 1', sb.DTypeError, 'column 25: cannot mix str and int64'],
    ['select $1', sb.ValueError, 'no value for $1'],
  ])('is found at the call: %s', (query, kind, message) => {
    expect(() => sb.sql(query, frames)).toThrow(kind);
    expect(() => sb.sql(query, frames)).toThrow(message);
  });

  it.each([
    ['select cast(s as int) from t', "column 8: cannot convert 'ab' to int32"],
    [
      'select (select y from u where u.k = t.k) from t',
      'at most one row from the subquery, found 2',
    ],
  ])('in the cells is found by looking: %s', (query, message) => {
    const result = sb.sql(query, frames);
    expect(() => result.values).toThrow(message);
  });

  it('in the arguments is named', () => {
    expect(() => sb.sql('select 1', { t: [] as never })).toThrow("a DataFrame for the table 't'");
    expect(() => sb.sql('select $1', {}, [{} as never])).toThrow('for $1, found {}');
    expect(() => sb.sql('select $1', {}, [1, 2])).toThrow('$2, which the query does not use');
  });
});

describe('a query past a limit', () => {
  const list = (count: number, item: (k: number) => string) =>
    Array.from({ length: count }, (_, k) => item(k)).join();

  it.each([
    ['at most 200000 characters', `select 1${' '.repeat(200_000)}`],
    ['at most 300 levels', `select ${'1+'.repeat(400)}1`],
    ['at most 300 levels', `select ${'1+'.repeat(20_000)}1`],
    ['at most 300 levels', `select ${'('.repeat(11_000)}1`],
    ['at most 500 tables and SELECTs', `select ${list(500, () => '(select 1)')}`],
    ['at most 64 tables', `select 1 from ${list(65, (k) => `t t${k}`)}`],
  ])('is refused, and the next one runs: %s', (message, query) => {
    expect(() => sb.sql(query, frames)).toThrow(message);
    expect(sb.sql(`select ${'1+'.repeat(290)}1`).values).toEqual([[291]]);
  });
});
