import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { tables } from './tables.js';

const { t } = tables();
const namesOf = (query: string, frames: Record<string, sb.DataFrame> = { t }) =>
  sb.sql(query, frames).columns.toArray();

describe('names', () => {
  const long = 'n'.repeat(80);
  const odd = new sb.DataFrame({
    Year: [1],
    'Trip "Count"': [2],
    a: [3],
    A: [4],
    [long]: [5],
    user: [6],
  });

  it('match in any case, unless they are quoted or one matches exactly', () => {
    const query = `select YEAR, "Trip ""Count""", a, A, ${long}, user from ODD`;
    expect(sb.sql(query, { odd }).toRecords()).toEqual(odd.toRecords());
    expect(() => sb.sql('select "year" from odd', { odd })).toThrow("Did you mean 'Year'?");
  });

  it('are kept as written, and an expression is named by its text', () => {
    expect(namesOf('select k as Year, x Total, id + 1, (select 1) from t')).toEqual([
      'Year',
      'Total',
      'id + 1',
      '(select 1)',
    ]);
    expect(namesOf('select * from (values (1, 2)) v(Name, B)')).toEqual(['Name', 'B']);
  });

  it('include the named levels of the index', () => {
    expect(namesOf('select * from t', { t: t.setIndex('s') })).toEqual(['s', 'id', 'k', 'x']);
  });
});

describe('parameters', () => {
  it('are values, and never text of the query', () => {
    const text = "' or 1 = 1 --";
    expect(sb.sql('select $1, count(*) from t where s = $1', { t }, [text]).values).toEqual([
      [text, 0],
    ]);
    expect(sb.sql('select id from t order by $1, id limit $2', { t }, [9, 1]).values).toEqual([
      [1],
    ]);
  });

  it('may be lists, and are copied at the call', () => {
    const [ids, when] = [[2, 4], new Date(0)];
    const query = sb.sql('select id, year($2) from t where id = any($1)', { t }, [ids, when]);
    ids.pop();
    when.setUTCFullYear(2000);
    expect(query.values).toEqual([
      [2, 1970],
      [4, 1970],
    ]);
    expect(sb.sql('select id from t where k <> all($1)', { t }, [[]]).length).toBe(5);
  });
});

describe('types', () => {
  it('sums and compares decimals exactly, and does other arithmetic in floats', () => {
    const m = new sb.DataFrame({ p: ['12345678901234567890.12', '0.25', null] }).astype(
      'decimal(30, 2)',
    );
    expect(sb.sql('select sum(p), min(p * 2) from m', { m }).values).toEqual([
      ['12345678901234567890.37', 0.5],
    ]);
    expect(sb.sql('select p > 12345678901234567890.11, p + 0 from m', { m }).values).toEqual([
      [true, 1.2345678901234567e19],
      [false, 0.25],
      [null, null],
    ]);
  });

  it("moves and compares times on their zone's clocks", () => {
    const z = new sb.DataFrame({
      d: [new sb.Timestamp('2024-03-30 12:00', { tz: 'Europe/Paris' })],
    });
    const query = `select hour(d + interval '1 day'), hour(d + interval '24 hours'),
      d = timestamp '2024-03-30 12:00', hour(date_trunc('day', d)) from z`;
    expect(sb.sql(query, { z }).values).toEqual([[12, 13, true, 0]]);
  });

  it('takes a Date for an instant, and counts the hours that pass', () => {
    const d = new sb.Timestamp('2024-03-31 00:30', { tz: 'Europe/Paris' });
    const z = new sb.DataFrame({ d: [d], naive: [d.tzConvert(null)] });
    const query = `select d = $1, naive = $1, d = any($2), date_diff('day', $1, d),
      date_diff('hour', d, d + interval '5 hours') from z`;
    const instant = new Date(d.getTime());
    expect(sb.sql(query, { z }, [instant, [instant, new Date(0)]]).values).toEqual([
      [true, true, true, 0, 5],
    ]);
  });

  it('compares times with a computed constant, whichever has a zone', () => {
    const d = new sb.Timestamp('2024-03-01', { tz: 'Europe/Paris' });
    const z = new sb.DataFrame({ d: [d], naive: [d.tzLocalize(null)] });
    const query = `select date_trunc('month', now()) > naive, d < current_date - 7,
      d = date_trunc('month', date '2024-03-09') from z`;
    expect(sb.sql(query, { z }).values).toEqual([[true, true, true]]);
  });

  it('refuses more pairs than could be held, and says why', () => {
    const a = new sb.DataFrame({ x: Int32Array.from({ length: 300_000 }, (_, i) => i) });
    const query = sb.sql('select count(*) from a, a b where a.x < b.x', { a });
    expect(() => query.values).toThrow('with no equality every row with every other');
  });

  it('sorts categoricals by value, unless they are ordered', () => {
    const sorted = (ordered: boolean) => {
      const c = new sb.DataFrame({
        c: new sb.Categorical(['hi', 'lo'], { categories: ['lo', 'hi'], ordered }),
      });
      return sb.sql('select c from c order by c', { c }).values.flat();
    };
    expect([sorted(false), sorted(true)]).toEqual([
      ['hi', 'lo'],
      ['lo', 'hi'],
    ]);
  });

  it('keeps infinities and large integers in moving sums', () => {
    const w = new sb.DataFrame({ x: [Infinity, 1, 2], n: [2n ** 60n, 1n, 1n] });
    expect(
      sb.sql('select sum(x) over w, sum(n) over w from w window w as (rows 1 preceding)', { w })
        .values,
    ).toEqual([
      [Infinity, 2n ** 60n],
      [Infinity, 2n ** 60n + 1n],
      [3, 2],
    ]);
  });

  it('knows that a row of values may be in a subquery whose NULLs hide it', () => {
    const query = 'select (k, id) not in (select * from (values (2, null), (3, 1)) v) from t';
    expect(sb.sql(query, { t }).values.flat()).toEqual([true, null, null, null, true]);
  });

  it("is planned again when a file's type was a wrong guess", () => {
    const csv = sb.readCsv(Buffer.from(`a\n${'1\n'.repeat(100_000)}x\n`));
    expect(sb.sql("select count(*) from csv where a like 'x'", { csv }).values).toEqual([[1]]);
  });

  it("takes the standard's precision on an interval", () => {
    expect(sb.sql("select day(date '1998-12-01' - interval '90' day (3))").values).toEqual([[2]]);
  });
});
