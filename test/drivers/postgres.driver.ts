// .ci/postgres starts the server, and names it in SUNBEAR_TEST_SERVER.
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import {
  connected,
  dtypesOf,
  testAnyDatabase,
  testOwnTransaction,
  typed,
} from '../io/any-database.js';

if (!process.env.SUNBEAR_TEST_SERVER) throw new Error('these tests drop tables: run .ci/postgres');
const SERVER = {
  host: process.env.SUNBEAR_TEST_SERVER,
  port: 5432,
  user: 'sunbear',
  database: 'postgres',
  ssl: false,
};
const UNUSUAL =
  '-c TimeZone=Asia/Kathmandu -c DateStyle=German -c IntervalStyle=sql_standard -c extra_float_digits=-3 -c bytea_output=escape';

const opener = (Client, options?: object) => async () => {
  const client = new Client({ ...SERVER, ...options });
  if (Client === pg.Client) await client.connect();
  await client.query('drop schema if exists public, "my.schema" cascade; create schema public');
  return { client, exec: (text: string) => client.query(text), close: () => client.end() };
};

describe('a client', () => testAnyDatabase('postgres', opener(pg.Client)));
describe('a pool', () =>
  testAnyDatabase('postgres', opener(pg.Pool, { max: 2, query_timeout: 60_000 })));
describe('a session with unusual settings', () =>
  testAnyDatabase('postgres', opener(pg.Client, { options: UNUSUAL })));
describe('one connection', () => testOwnTransaction(opener(pg.Client)));

describe('PostgreSQL', () => {
  const db = connected(opener(pg.Client, { options: UNUSUAL }));

  it.each([
    [{ ['é'.repeat(32)]: [1] }, {}, 'has 64. Rename it'],
    [{ a: [1] }, { schema: 'x'.repeat(64) }, 'has 64. Rename it'],
    [{ '': [1] }, {}, '1 to 63 bytes'],
    [{ a: ['a\0b'] }, {}, "column 'a': PostgreSQL's text cannot hold the NUL"],
    [{ a: typed('datetime64[ns]', [1]) }, {}, 'would round 1970-01-01 00:00:00.000000001'],
    [{ a: typed('timedelta64[ns]', [1]) }, {}, 'keeps 6 decimals'],
    [{ a: typed('datetime64[ms]', [1]) }, { dtype: 'timestamp(0)' }, 'keeps 0 decimals'],
    [{ a: typed('decimal(5, 3)', ['1.005']) }, { dtype: 'numeric(5, 2)' }, 'would round 1.005'],
    [{ a: ['four'] }, { dtype: 'varchar(3)' }, 'too long'],
    [{ a: [1.5] }, { dtype: 'integer' }, '"1.5"'],
    [{ a: [Uint8Array.of(1), 'text'] }, {}, 'expected bytes'],
  ])('refuses what it would change (%#)', async (data, options, message) => {
    await expect(db.write(data, options)).rejects.toThrow(message);
    await expect(db.rows()).rejects.toThrow('does not exist');
  });

  it('does not read another table whose name is the start of a long one', async () => {
    await new sb.Series([1]).toSql('x'.repeat(63), db.client);
    await expect(sb.readSqlTable('x'.repeat(64), db.client)).rejects.toThrow('has 64');
  });

  it('keeps nanoseconds as text or integers, the sign of zero, and names that differ in case', async () => {
    const df = new sb.DataFrame({
      a: typed('datetime64[ns]', [1]),
      A: typed('timedelta64[ns]', [1]),
      zero: new Float64Array([-0]),
    });
    await db.write(df, { dtype: { a: 'text', A: 'bigint' } });
    const back = await db.read('t', { dtype: { a: 'datetime64[ns]', A: 'timedelta64[ns]' } });
    expect(back.equals(df)).toBe(true);
    expect(back.iat(0, 2)).toBe(-0);
  });

  it("appends to the table's own types, and takes a time with no zone as UTC", async () => {
    await db.exec(`create type mood as enum ('calm'); create domain moment as timestamptz;
      create table t (id serial, m mood, at moment, tags text[], doc json, u uuid)`);
    const u = '00000000-0000-0000-0000-000000000001';
    await db.write(
      { m: ['calm'], at: [new Date(0)], tags: [['a,"b"', null]], doc: ['{"k": 1}'], u: [u] },
      { ifExists: 'append' },
    );
    expect(await db.rows()).toEqual([[1, 'calm', new Date(0), ['a,"b"', null], { k: 1 }, u]]);
  });

  it('does not cut text to fit a domain, an array or a fixed length', async () => {
    await db.exec(
      'create domain code as varchar(3); create table t (a code, b varchar(3)[], c char(3))',
    );
    for (const data of [{ a: ['four'] }, { b: [['four']] }, { c: ['four'] }])
      await expect(db.write(data, { ifExists: 'append' })).rejects.toThrow('too long');
    await db.write({ a: ['one'], b: [[['\\'], ['{']]], c: ['two'] }, { ifExists: 'append' });
    expect(await db.rows()).toEqual([['one', [['\\'], ['{']], 'two']]);
  });

  it('writes as many columns as a table can have, and binds a list', async () => {
    await db.write([[...Array(1600).keys()].map((j) => j % 2 === 0)]);
    const df = await db.read('select * from t where 2 = any($1)', { params: [[1, 2n, null]] });
    expect(df.shape).toEqual([1, 1600]);
  });

  it('replaces a table in the schema where it is', async () => {
    await db.exec('create schema "my.schema"; set search_path = public, "my.schema"');
    await db.write({ a: [1] }, { schema: 'my.schema' });
    await db.write({ b: [2] }, { ifExists: 'replace' });
    expect((await sb.readSqlTable('t', db.client, { schema: 'my.schema' })).values).toEqual([[2]]);
  });

  it.each([
    ['sum(9007199254740993::bigint)', 'int64', 2n ** 53n + 1n],
    ['1.50', 'float64', 1.5],
    ['1 / 3.0', 'decimal(38, 20)', '0.33333333333333333333'],
    ['1e40 + 1', 'str', `1${'0'.repeat(39)}1`],
    ["'-Infinity'::numeric", 'float64', -Infinity],
    ["'NaN'::numeric(5, 2)", 'decimal(5, 2)', null],
    ['(-1)::numeric(20, 0)', 'decimal(20, 0)', '-1'],
    ["date '2024-03-01'", 'datetime64[ms]', new Date('2024-03-01')],
    ["interval '-1 day +2 hours'", 'timedelta64[us]', new sb.Timedelta('-22h')],
    ['array[[9007199254740993, null]]', 'object', [[2n ** 53n + 1n, null]]],
    ["time '09:30'", 'str', '09:30:00'],
  ])('reads %s as %s', async (expression, dtype, value) => {
    const df = await db.read(`select ${expression} as a`);
    expect([dtypesOf(df), df.values]).toEqual([[dtype], [[value]]]);
  });

  it.each([
    ['timestamp', 'infinity'],
    ['date', '0044-03-15 BC'],
    ['timestamp', '0044-03-15 00:00:00 BC'],
    ['date', '12345-01-01'],
    ['interval', '1 mon'],
  ])('reads the %s %s only as text', async (type, text) => {
    const query = `select ${type} '${text}' as a`;
    await expect(db.read(query)).rejects.toThrow(/column 'a'.*dtype 'str'/);
    expect((await db.read(query, { dtype: 'str' })).values).toEqual([[text]]);
  });

  it("leaves the session's settings as they were, and its transaction usable after an abort", async () => {
    await db.exec('begin');
    await db.read('select 1');
    const sleep = db.read('select pg_sleep(600)', { signal: AbortSignal.timeout(50) });
    await expect(sleep).rejects.toThrow(sb.AbortError);
    expect((await db.exec('show DateStyle')).rows).toEqual([{ DateStyle: 'German, DMY' }]);
  });

  it('runs one statement, and needs a client that is connected', async () => {
    await expect(db.read('select 1; select 2')).rejects.toThrow('multiple commands');
    await expect(db.read('select $1', { params: { a: 1 } })).rejects.toThrow('no named parameters');
    await expect(sb.readSql('select 1', new pg.Client(SERVER))).rejects.toThrow('not connected');
  });
});

describe("a pool's connection", () => {
  const db = connected(opener(pg.Pool, { max: 1 }));

  it('is given back if the wait for it is aborted', async () => {
    const held = await db.client.connect();
    await expect(db.read('select 1', { signal: AbortSignal.timeout(20) })).rejects.toThrow(
      sb.AbortError,
    );
    held.release();
    expect((await db.read('select 1')).length).toBe(1);
  });

  it('may drop in the middle of a write, which then changes nothing', async () => {
    await db.write({ a: [0] });
    const [{ pid }] = (await db.read('select pg_backend_pid() as pid')).toRecords();
    const other = new pg.Pool(SERVER);
    const write = db.write({ a: new Int32Array(2e6) }, { ifExists: 'replace', chunksize: 10 });
    const outcome = expect(write).rejects.toThrow(sb.DatabaseError);
    await setTimeout(100);
    await other.query('select pg_terminate_backend($1)', [pid]).finally(() => other.end());
    await outcome;
    expect(await db.rows()).toEqual([[0]]);
  });
});
