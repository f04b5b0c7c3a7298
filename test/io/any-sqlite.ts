// What `readSql` and `toSql` promise with every client of SQLite.
import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { connected, dtypesOf, testAnyDatabase, testOwnTransaction, typed } from './any-database.js';

export function testSqlite(Driver) {
  const open = () => {
    const client = new Driver(':memory:');
    return { client, exec: (text: string) => client.exec(text), close: () => client.close() };
  };
  describe('as any database', () => testAnyDatabase('sqlite', open));
  describe('as one connection', () => testOwnTransaction(open));

  describe('as SQLite', () => {
    const db = connected(open);

    it('keeps nanoseconds, NUL and long names', async () => {
      const df = new sb.DataFrame({
        at: typed('datetime64[ns, UTC]', ['2024-03-01 09:30:00.123456789']),
        took: typed('timedelta64[ns]', [1]),
        ['x'.repeat(200)]: ['a\0b'],
      });
      await db.write(df);
      expect((await db.read('t')).equals(df)).toBe(true);
    });

    it('refuses names that differ only in the case of ASCII letters', async () => {
      await expect(db.write({ a: [1], A: [2] })).rejects.toThrow("takes 'a' and 'A' for one name");
      await db.write({ é: [1], É: [2], b: [3] });
      await db.write({ B: [4] }, { ifExists: 'append' });
      expect(await db.rows()).toEqual([
        [1, 2, 3],
        [null, null, 4],
      ]);
    });

    it.each([
      ['integer', "1, 'one'", 'object', [1, 'one']],
      ['numeric', '1, 1.5', 'float64', [1, 1.5]],
      ['numeric', '9007199254740993, 1.5', 'object', [2n ** 53n + 1n, 1.5]],
      ['boolean', '1, 2', 'int64', [1, 2]],
      ['datetime', '1700000000', 'int64', [1_700_000_000]],
      ['datetime', "'2024-03-01', 'never'", 'str', ['2024-03-01', 'never']],
      [
        'datetime',
        "'2024-03-01T09:30:00.5Z'",
        'datetime64[us, UTC]',
        [new Date('2024-03-01T09:30:00.5Z')],
      ],
      ['timestamp', "'1970-01-01 00:00:00.000000001'", 'datetime64[ns]', [new Date(0)]],
    ])('types a column of %s by all its cells: %s', async (type, cells, dtype, values) => {
      await db.exec(
        `create table t (a ${type}); insert into t values (${cells.replaceAll(', ', '), (')})`,
      );
      for (const chunkRows of [1, 16_384]) {
        sb.setOption('chunkRows', chunkRows);
        const df = await db.read('t').finally(() => sb.resetOption('chunkRows'));
        expect([dtypesOf(df), df.values.flat()]).toEqual([[dtype], values]);
      }
    });

    it('appends nothing that a column would round', async () => {
      await db.write({ n: [1], took: typed('timedelta64[ms]', [1]) });
      const append = (data) => db.write(data, { ifExists: 'append' });
      await expect(append({ n: [2n ** 63n] })).rejects.toThrow('would round 9223372036854775808');
      await expect(append({ took: typed('timedelta64[us]', [1]) })).rejects.toThrow(
        "counts in 'ms'",
      );
      await append({ n: typed('uint64', [2n ** 62n + 1n]), took: typed('timedelta64[s]', [1]) });
      expect((await db.rows())[1]).toEqual([2n ** 62n + 1n, new sb.Timedelta('1s')]);
    });

    it('takes named parameters, and attached databases', async () => {
      await db.exec(`attach ':memory:' as "other.db"`);
      await db.write({ a: [1, 2] }, { schema: 'other.db' });
      expect((await sb.readSqlTable('t', db.client, { schema: 'other.db' })).length).toBe(2);
      expect(
        (await db.read('select a from t where a > :least', { params: { least: 1 } })).values,
      ).toEqual([[2]]);
    });

    it('refuses a missing parameter and a second statement', async () => {
      await expect(db.read('select ?, ?', { params: [1] })).rejects.toThrow('no value for ?');
      await expect(db.read('select :a, :b', { params: { a: 1 } })).rejects.toThrow(
        'no value for :b',
      );
      await expect(db.read('select 1; select 2')).rejects.toThrow('one statement, found 2');
      const query = `select 'it''s ?;' as "a;:b", ? as [c?], 2 as d$e /* ?; */; -- why?`;
      expect((await db.read(query, { params: [1] })).values).toEqual([["it's ?;", 1, 2]]);
    });

    it('does not delete the rows of another table by replacing one', async () => {
      await db.exec(`pragma foreign_keys = on; create table t (a integer primary key);
        create table u (a references t on delete cascade); insert into t values (1); insert into u values (1)`);
      await expect(db.write({ a: [1] }, { ifExists: 'replace' })).rejects.toThrow(
        "the rows of 'u'",
      );
      expect((await db.read('u')).length).toBe(1);
    });

    it("does not undo the program's other writes, and leaves no table behind", async () => {
      await db.exec('create table log (a)');
      const stop = new AbortController();
      const write = db.write({ a: new Int32Array(2e6) }, { signal: stop.signal, chunksize: 10 });
      await setTimeout(30);
      await db.exec('insert into log values (1)');
      stop.abort();
      await expect(write).rejects.toThrow(sb.AbortError);
      expect((await db.read('log')).values).toEqual([[1]]);
      expect((await db.read('select name from sqlite_temp_schema')).length).toBe(0);
    });
  });
}
