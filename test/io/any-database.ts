// What `readSql` and `toSql` promise with every client.
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { manyLines } from './scratch-folder.js';

/** A client of an empty database. */
export interface Connection {
  readonly client: sb.DatabaseClient;
  exec(text: string): unknown;
  close(): unknown;
}

export type Dialect = 'postgres' | 'sqlite';

/** Gives each test a fresh database. */
export function connected(open: () => Connection | Promise<Connection>) {
  const db = {} as Connection;
  beforeEach(async () => void Object.assign(db, await open()));
  afterEach(() => db.close());
  return Object.assign(db, {
    read: (query: string, options?: sb.ReadSqlOptions) => sb.readSql(query, db.client, options),
    write: (data, options?: sb.ToSqlOptions) =>
      new sb.DataFrame(data).toSql('t', db.client, { index: false, ...options }),
    rows: async () => (await sb.readSqlTable('t', db.client)).values,
  });
}

export const typed = (dtype: string, cells: unknown[]) => new sb.Series(cells).astype(dtype);
export const dtypesOf = (df: sb.DataFrame) => df.dtypes.toArray();
/** With each time's nanoseconds and zone, which a comparison of `Date`s leaves out. */
const exactly = (df: sb.DataFrame) =>
  df.values.map((row) => row.map((cell) => (cell instanceof Date ? String(cell) : cell)));

const ZONED = 'datetime64[us, Europe/Paris]';
const INSTANTS = 'datetime64[us, UTC]';

/** A dtype, cells, and what they read back as from PostgreSQL and, if that differs, from SQLite. */
const COLUMNS: [string, unknown[], string, string?][] = [
  ['bool', [true, false], 'bool'],
  ['int8', [-128, 127], 'int16', 'int64'],
  ['int16', [-32768, 32767], 'int16', 'int64'],
  ['int32', [-(2 ** 31), 2 ** 31 - 1], 'int32', 'int64'],
  ['int64', [-(2n ** 63n), 2n ** 63n - 1n, 2n ** 53n + 1n, 0], 'int64'],
  ['uint8', [0, 255], 'int16', 'int64'],
  ['uint16', [0, 65535], 'int32', 'int64'],
  ['uint32', [0, 2 ** 32 - 1], 'int64'],
  ['uint64', [2n ** 64n - 1n, 2n ** 63n, 2n ** 53n + 1n, 0], 'uint64'],
  ['float32', [0.1, 3.4028235e38, 1e-45, -Infinity, 7.0385307e-26], 'float32', 'float64'],
  ['float64', [0.1 + 0.2, 5e-324, Number.MAX_VALUE, Infinity, -Infinity, 2, 2 ** 63], 'float64'],
  ['decimal(38, 18)', ['-12345678901234567890.123456789012345678', '0'], 'decimal(38, 18)'],
  ['decimal(5, 2)', ['1.50', '-999.99'], 'decimal(5, 2)'],
  ['str', ['', "'); drop table t; --", 'NULL', '007', '1e3', 'é😀\\N\t\n"', '$1 ?'], 'str'],
  ['category', ['low', 'high', 'low'], 'str'],
  ['datetime64[s]', ['0001-01-01', '9999-12-31 23:59:59'], 'datetime64[us]'],
  ['datetime64[ms]', ['1969-12-31 23:59:59.999'], 'datetime64[us]'],
  [
    'datetime64[us]',
    ['2024-03-31 02:30:00.000001', '1582-10-10', '2024-03-10 02:30'],
    'datetime64[us]',
  ],
  ['datetime64[ns]', ['2024-03-01 09:30:00.000001'], 'datetime64[us]', 'datetime64[ns]'],
  [ZONED, ['2024-10-27 02:30+02:00', '2024-10-27 02:30+01:00', '1850-01-01 00:00:00.5'], INSTANTS],
  ['timedelta64[s]', [-1, 86_401], 'timedelta64[us]', 'timedelta64[s]'],
  ['timedelta64[us]', [-1, 0, 2n ** 63n - 1n, 1n - 2n ** 63n], 'timedelta64[us]'],
  ['timedelta64[ns]', [-1000, 3_600_000_001_000], 'timedelta64[us]', 'timedelta64[ns]'],
  ['period[M]', ['2024-03', '1999-12'], 'str'],
  ['object', [Uint8Array.of(0, 255, 39), new Uint8Array(0)], 'object'],
  [
    'object',
    [{ a: [1, null], id: 2n ** 64n, n: '1234567890123456789' }, [], 'one', 1.5, true],
    'object',
  ],
];

const NAMES = [
  'a"b',
  'a.b',
  ' a b ',
  'größe 😀',
  'select',
  "it's",
  '$1',
  '?',
  ':x',
  '__proto__',
  '1',
  'a\\\nb',
  'x"); drop table t; --',
  `${'é'.repeat(31)}x`,
];

export function testAnyDatabase(dialect: Dialect, open: () => Connection | Promise<Connection>) {
  const db = connected(open);
  const mark = (n: number) => (dialect === 'postgres' ? `$${n}` : '?');

  describe('round trips', () => {
    it.each(COLUMNS)('keep each cell of %s', async (dtype, cells, postgres, sqlite = postgres) => {
      const name = NAMES[COLUMNS.findIndex((column) => column[1] === cells) % NAMES.length];
      const df = typed(dtype, [...cells, null]).toFrame(name);
      const found = dialect === 'postgres' ? postgres : sqlite;
      expect(await df.toSql(name, db.client, { index: false })).toBe(cells.length + 1);
      const back = await sb.readSqlTable(name, db.client);
      expect([back.columns.toArray(), dtypesOf(back)]).toEqual([[name], [found]]);
      expect(exactly(back)).toEqual(exactly(df.astype(found)));
      const restored = await sb.readSqlTable(name, db.client, { dtype });
      expect([dtypesOf(restored), exactly(restored)]).toEqual([[dtype], exactly(df)]);

      const empty = await db.read(`select * from "${name.replaceAll('"', '""')}" where 1 = 0`);
      expect([empty.shape, dtypesOf(empty)]).toEqual([[0, 1], [found]]);
    });

    it('keep awkward names side by side', async () => {
      const df = new sb.DataFrame([NAMES.map((_, j) => j)], { columns: NAMES });
      await db.write(df);
      await db.write(df.get(NAMES.toReversed()), { ifExists: 'append' });
      const back = await sb.readSqlTable('t', db.client, { columns: NAMES });
      expect([back.columns.toArray(), back.values]).toEqual([NAMES, [...df.values, ...df.values]]);
    });

    it('cross batches, of which some have only missing cells', async () => {
      const n = Array.from({ length: 40_000 }, (_, i) => i);
      const df = new sb.DataFrame({ n, late: n.map((i) => (i < 20_000 ? null : `k${i % 7}`)) });
      await db.write(df, { chunksize: 1e6 });
      expect((await db.read('select * from t order by n')).equals(df)).toBe(true);
    });

    it('cross batches that are cut short by long text', async () => {
      const df = new sb.DataFrame({ s: [...'abc'].map((letter) => letter.repeat(9e6)) });
      await db.write(df);
      expect((await db.read('t')).equals(df)).toBe(true);
    });

    it('make the table of a frame with no rows', async () => {
      expect(await db.write({ a: typed('float64', []), b: typed('object', []) })).toBe(0);
      expect(dtypesOf(await db.read('t'))).toEqual(['float64', 'str']);
    });

    it('write intervals as text, and objects of one type as that type', async () => {
      await db.write({
        bin: sb.cut(new sb.Series([1, 9]), [0, 5, 10]),
        n: typed('object', [1, 2]),
      });
      expect(await db.rows()).toEqual([
        ['(0, 5]', 1],
        ['(5, 10]', 2],
      ]);
    });

    it("use a file's real types, and not those of its first rows", async () => {
      const csv = Buffer.from(`n\n${manyLines(String, 30_000)}0.5\n`);
      await sb.readCsv(csv).toSql('t', db.client, { index: false });
      expect((await db.read('select n from t where n < 1 order by n')).values).toEqual([
        [0],
        [0.5],
      ]);
    });
  });

  describe('toSql', () => {
    it('writes the index as pandas does', async () => {
      const series = new sb.Series([5], { index: ['x'] });
      const columnsAfter = async (data, options?) => {
        await data.toSql('t', db.client, { ifExists: 'replace', ...options });
        return (await db.read('t')).columns.toArray();
      };
      expect(await columnsAfter(series)).toEqual(['index', '0']);
      expect(await columnsAfter(series.rename('index'))).toEqual(['level_0', 'index']);
      expect(await columnsAfter(series, { indexLabel: 'k' })).toEqual(['k', '0']);
      const levels = new sb.DataFrame({ a: [1], b: [2], c: [3] }).setIndex(['a', 'b']);
      await columnsAfter(levels);
      expect((await db.read('t', { indexCol: ['a', 'b'] })).equals(levels)).toBe(true);
      await expect(columnsAfter(levels, { indexLabel: 'k' })).rejects.toThrow('each of 2 levels');
      await expect(columnsAfter(levels, { indexLabel: ['c', 'd'] })).rejects.toThrow("named 'c'");
    });

    it('follows ifExists', async () => {
      await db.exec("create table t (a integer primary key, b text default 'none')");
      await expect(db.write({ a: [1] })).rejects.toThrow("the table 't' exists");
      await db.write({ a: [1] }, { ifExists: 'append' });
      await db.write({ b: ['x'], a: new Float64Array([2]) }, { ifExists: 'append' });
      expect(await db.rows()).toEqual([
        [1, 'none'],
        [2, 'x'],
      ]);
      await expect(db.write({ c: [1] }, { ifExists: 'append' })).rejects.toThrow("no column 'c'");
      await db.write({ a: [3] }, { ifExists: 'delete_rows' });
      expect(await db.rows()).toEqual([[3, 'none']]);
      await db.write({ c: [4] }, { ifExists: 'replace' });
      expect(await db.rows()).toEqual([[4]]);
    });

    it('writes a date only where there is no time of day', async () => {
      await db.write({ d: typed(ZONED, ['2024-03-01']) }, { dtype: 'date' });
      expect((await db.read('t', { dtype: 'str' })).values).toEqual([['2024-03-01']]);
      const late = db.write({ d: typed(ZONED, ['2024-03-01 09:00']) }, { ifExists: 'append' });
      await expect(late).rejects.toThrow("column 'd': the table keeps only the date");
    });

    it.each([
      [{ 'a\0b': [1] }, {}, 'a character that SQL cannot hold'],
      [{ a: [1] }, { dtype: 'text); drop table u; --' }, 'a SQL type'],
      [{ a: [1] }, { dtype: { b: 'text' } }, 'no such column'],
      [{ a: [{ at: new Date(0) }] }, {}, 'no form in JSON'],
      [{ a: typed('datetime64[s]', [3e11]) }, {}, 'years 1 to 9999'],
      [{}, {}, '0 columns'],
    ])('refuses what it cannot write (%#)', async (data, options, message) => {
      await expect(db.write(data, options)).rejects.toThrow(message);
      await expect(db.rows()).rejects.toThrow(sb.DatabaseError);
    });

    it('keeps calls on one client apart', async () => {
      const failing = db.write({ a: [1, 1] }, { dtype: 'integer unique', chunksize: 1 });
      const other = new sb.Series([1, 2, 3]).toSql('u', db.client, { chunksize: 1 });
      const outcomes = await Promise.allSettled([failing, other]);
      expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
      expect((await db.read('u')).length).toBe(3);
    });
  });

  describe.each(['append', 'replace', 'delete_rows'] as const)('a write to %s', (ifExists) => {
    const options = { ifExists, dtype: 'integer unique', chunksize: 2 };
    beforeEach(() => db.write({ a: [0] }, options));

    it('changes nothing if the database refuses its last row', async () => {
      const error = await db.write({ a: [1, 2, 3, 4, 1] }, options).catch((error) => error);
      expect(error).toBeInstanceOf(sb.DatabaseError);
      expect(error.cause.message).toMatch(/unique/i);
      expect(await db.rows()).toEqual([[0]]);
    });

    it('changes nothing if computing the frame fails', async () => {
      const a = new sb.Series([...Array(40_000).keys(), 2n ** 63n - 1n]).add(1);
      await expect(db.write({ a }, { ifExists })).rejects.toThrow(sb.OverflowError);
      expect(await db.rows()).toEqual([[0]]);
    });

    it('changes nothing if it is aborted', async () => {
      const a = new Int32Array(2e6).map((_, i) => i + 1);
      const write = db.write({ a }, { ...options, signal: AbortSignal.timeout(40) });
      await expect(write).rejects.toThrow(sb.AbortError);
      expect(await db.rows()).toEqual([[0]]);
    });
  });

  describe('readSql', () => {
    it('binds parameters', async () => {
      const cells = {
        s: ["o'clock"],
        n: [2n ** 62n + 1n],
        b: [true],
        at: typed(ZONED, ['2024-03-01 09:30']),
      };
      await db.write(cells);
      const tests = Object.keys(cells).map((name, j) => `${name} = ${mark(j + 1)}`);
      const [params] = new sb.DataFrame(cells).values;
      expect(
        (await db.read(`select s from t where ${tests.join(' and ')}`, { params })).length,
      ).toBe(1);
    });

    it('keeps columns that share a name', async () => {
      const df = await db.read('select 1 as a, 2 as a');
      expect([df.columns.toArray(), df.values]).toEqual([['a', 'a'], [[1, 2]]]);
    });

    it('parses dates, and converts only what loses nothing', async () => {
      const query = "select '2024-03-01' as a, 60 as b, '01/03/24' as c, 1000 as d, 1.5 as e";
      const parseDates = { a: { utc: true }, c: '%d/%m/%y', d: 'ms' };
      expect(exactly(await db.read(query, { parseDates }))).toEqual([
        ['2024-03-01 00:00:00+00:00', 60, '2024-03-01 00:00:00', '1970-01-01 00:00:01', 1.5],
      ]);
      const listed = await db.read(query, { parseDates: ['b'], indexCol: 'b' });
      expect(listed.index.toArray().map(String)).toEqual(['1970-01-01 00:01:00']);
      await expect(db.read(query, { dtype: { e: 'int64' } })).rejects.toThrow("column 'e' has 1.5");
      await expect(db.read(query, { indexCol: 'z' })).rejects.toThrow(sb.KeyError);
    });

    it('runs nothing that gives no columns', async () => {
      await db.write({ a: [1] });
      await expect(db.read('delete from t')).rejects.toThrow('a query that gives columns');
      expect(await db.rows()).toEqual([[1]]);
    });

    it('stops when it is aborted, and leaves the client usable', async () => {
      const endless =
        'with recursive n(i) as (select 1 union all select i + 1 from n) select i from n';
      await expect(db.read(endless, { signal: AbortSignal.timeout(30) })).rejects.toThrow(
        sb.AbortError,
      );
      await expect(db.read(endless, { signal: AbortSignal.abort() })).rejects.toThrow(
        sb.AbortError,
      );
      expect((await db.read('select 1 as a')).values).toEqual([[1]]);
    });
  });
}

/** For a client that is one connection. */
export function testOwnTransaction(open: () => Connection | Promise<Connection>) {
  const db = connected(open);

  it.each([
    ['commit', [[0], [1], [2]]],
    ['rollback', [[0]]],
  ])("leaves the user's transaction open for %s", async (end, rows) => {
    await db.write({ a: [0] });
    await db.exec('begin; insert into t values (1)');
    const failing = db.write({ a: [7, 7] }, { ifExists: 'replace', dtype: 'integer unique' });
    await expect(failing).rejects.toThrow(sb.DatabaseError);
    await expect(db.read('select nothing_here from t')).rejects.toThrow(sb.DatabaseError);
    await db.write({ a: [2] }, { ifExists: 'append' });
    await db.exec(end);
    expect(await db.rows()).toEqual(rows);
  });
}
