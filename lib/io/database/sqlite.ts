// SQLite, through better-sqlite3 or node:sqlite. Both are synchronous, and a program usually has one
// connection for all its work. So no transaction of ours is ever open across an `await`: it would
// take in others' statements, and undo them if it failed.
import { randomUUID } from 'node:crypto';
import { spentTurn } from '../../engine/event-loop.js';
import { ValueError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import { Timestamp } from '../../values/timestamp.js';
import type { Database, Load, RowSink, TableName } from './database.js';
import { checkStatement } from './sqlite-marks.js';
import { readerOf, slotOf, typeFor } from './sqlite-types.js';
import {
  insertInto,
  keepsColumns,
  preparation,
  qualified,
  SAVEPOINT,
  targetsOf,
} from './statements.js';
import { utcText } from './time-text.js';

interface Statement {
  /** better-sqlite3's. */
  readonly reader?: boolean;
  raw?(): Statement;
  safeIntegers?(): Statement;
  /** node:sqlite's. */
  setReturnArrays?(enabled: boolean): void;
  setReadBigInts?(enabled: boolean): void;

  columns(): { name: string; type: string | null }[];
  iterate(...params: unknown[]): Iterable<unknown[]>;
  run(...params: unknown[]): { changes: number | bigint };
}

export interface SqliteDriver {
  readonly inTransaction?: boolean;
  readonly isTransaction?: boolean;
  prepare(text: string): Statement;
  exec(text: string): unknown;
}

const TRANSACTION = { begin: 'BEGIN IMMEDIATE', commit: 'COMMIT', undo: 'ROLLBACK' };

/** Where a name leads. SQLite looks among temporary tables first. */
const SCHEMA_OF = `
  SELECT schema FROM pragma_table_list(?) WHERE schema = coalesce(?, schema) COLLATE NOCASE
  ORDER BY schema <> 'temp'`;

/** The other tables whose rows would be deleted or changed by dropping one. */
const DEPENDENTS = `
  SELECT t.name FROM pragma_table_list t, pragma_foreign_key_list(t.name, t.schema) k
  WHERE (SELECT * FROM pragma_foreign_keys) AND k.on_delete NOT IN ('NO ACTION', 'RESTRICT')
    AND t.schema = ? AND k."table" = ? COLLATE NOCASE AND k."table" <> t.name COLLATE NOCASE`;

const ROWS_BETWEEN_TURNS = 1024;

/** SQLite ignores the case of ASCII letters alone. */
const folded = (name: string): string => name.replace(/[A-Z]+/g, (run) => run.toLowerCase());

export class Sqlite implements Database {
  readonly #driver: SqliteDriver;
  readonly #signal: AbortSignal | undefined;
  readonly typeFor = typeFor;

  constructor(driver: SqliteDriver, signal: AbortSignal | undefined) {
    this.#driver = driver;
    this.#signal = signal;
  }

  checkNames(names: readonly string[]): void {
    const spellings = new Map<string, string>();
    for (const name of names) {
      const other = spellings.get(folded(name)) ?? name;
      if (other !== name)
        throw new ValueError(`SQLite takes ${quote(other)} and ${quote(name)} for one name`);
      spellings.set(folded(name), name);
    }
  }

  /** The drivers would bind every number as a float. */
  bound(value: unknown): unknown {
    if (typeof value === 'boolean' || Number.isSafeInteger(value)) return BigInt(value as number);
    if (typeof value === 'bigint') return BigInt.asIntN(64, value) === value ? value : `${value}`;
    if (!(value instanceof Date)) return value;
    return utcText(value) + (value instanceof Timestamp && value.tz !== null ? '+00:00' : '');
  }

  async query(text: string, params: object | undefined, sink: RowSink): Promise<void> {
    checkStatement(text, params);
    const statement = this.#prepare(text);
    const columns = statement.reader === false ? [] : statement.columns();
    const take = sink(
      columns.map(({ name, type }) => ({ name, reader: (verbatim) => readerOf(type, verbatim) })),
    );
    let count = 0;
    for (const row of statement.iterate(
      ...(Array.isArray(params) ? params : params ? [params] : []),
    )) {
      take(row);
      // better-sqlite3 refuses to write while a read is open, so this gives way only if it must.
      if (this.#signal && ++count % ROWS_BETWEEN_TURNS === 0) await this.#giveWay();
    }
  }

  /** The rows gather in a temporary table, and one synchronous transaction moves them. */
  async load(given: Load): Promise<number> {
    const { targets } = this.#plan(given);
    const stage = qualified({ schema: 'temp', name: `sunbear ${randomUUID()}` });
    this.#driver.exec(`CREATE TABLE ${stage} (${targets.map((_, j) => `c${j}`)})`);
    try {
      const inserts = new Map<number, Statement>();
      const count = await given.feed(
        targets.map(({ type }) => slotOf(type)),
        async (columns) => {
          const { length } = columns[0];
          const values = () => Array(length).fill(`(${columns.map(() => '?')})`);
          const insert =
            inserts.get(length) ?? this.#driver.prepare(`INSERT INTO ${stage} VALUES ${values()}`);
          inserts.set(length, insert);
          const cells: unknown[] = [];
          for (let i = 0; i < length; i++) for (const column of columns) cells.push(column[i]);
          insert.run(...cells);
          await this.#giveWay();
        },
      );
      this.#signal?.throwIfAborted();
      this.#atomically(() => {
        if (Number(this.#rows(`SELECT count(*) FROM ${stage}`)[0][0]) !== count)
          throw new Error('a rollback elsewhere on this connection undid some of the rows');
        const { load, statements } = this.#plan(given);
        for (const statement of statements) this.#driver.exec(statement);
        this.#driver.exec(`${insertInto(load)} SELECT * FROM ${stage} ORDER BY rowid`);
      });
      return count;
    } finally {
      this.#discard(stage);
    }
  }

  /** What a load comes to, with the database as it is now. */
  #plan(given: Load) {
    const { name } = given.table;
    const schema = this.#rows(SCHEMA_OF, name, given.table.schema ?? null)[0]?.[0] as
      | string
      | undefined;
    const load = schema === undefined ? given : { ...given, table: { name, schema } };
    const statements = preparation(load, schema !== undefined);
    if (schema === undefined || !keepsColumns(load)) {
      if (schema !== undefined) this.#checkDependents(load.table);
      return { load, statements, targets: load.columns };
    }
    const columns = this.#rows('SELECT name, type FROM pragma_table_info(?, ?)', name, schema);
    const existing = (columns as string[][]).map(([name, type]) => ({ name, type }));
    return { load, statements, targets: targetsOf(load, existing, folded) };
  }

  #checkDependents({ name, schema }: TableName): void {
    const [dependent] = this.#rows(DEPENDENTS, schema, name);
    if (!dependent) return;
    throw new ValueError(
      `toSql: replacing ${quote(name)} would change the rows of ${quote(dependent[0])}, whose foreign key refers to it`,
    );
  }

  #atomically(work: () => void): void {
    const driver = this.#driver;
    const isOpen = () => driver.inTransaction ?? driver.isTransaction;
    const { begin, commit, undo } = isOpen() ? SAVEPOINT : TRANSACTION;
    driver.exec(begin);
    try {
      work();
      driver.exec(commit);
    } catch (error) {
      // After some errors, such as a full disk, SQLite has rolled back by itself.
      if (isOpen()) driver.exec(undo);
      throw error;
    }
  }

  #discard(stage: string): void {
    try {
      this.#driver.exec(`DROP TABLE IF EXISTS ${stage}`);
    } catch {
      // It goes with the connection, and the outcome of the write stands.
    }
  }

  async #giveWay(): Promise<void> {
    await spentTurn();
    this.#signal?.throwIfAborted();
  }

  /** Its rows are arrays, and its integers `bigint`. */
  #prepare(text: string): Statement {
    const statement = this.#driver.prepare(text);
    if (statement.reader) statement.raw?.().safeIntegers?.();
    statement.setReturnArrays?.(true);
    statement.setReadBigInts?.(true);
    return statement;
  }

  #rows(text: string, ...params: unknown[]): unknown[][] {
    return [...this.#prepare(text).iterate(...params)];
  }
}
