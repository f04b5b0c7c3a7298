// PostgreSQL, through pg.
import { ValueError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import { Timedelta } from '../../values/timedelta.js';
import { isMissing } from '../../values/value.js';
import type { Database, Load, RowSink, TableName } from './database.js';
import { toJsonText } from './json-text.js';
import { readerOf } from './postgres-readers.js';
import type { PgResult, PostgresSession } from './postgres-session.js';
import { intervalText, slotOf, typeFor } from './postgres-types.js';
import { insertInto, preparation, qualified, targetsOf } from './statements.js';
import { utcText } from './time-text.js';

/** The server cuts a longer name short, and says so only in a notice. */
const NAME_BYTES = 63;

/**
 * A table's schema, and each column's name, type, modifier and the type as a cast to it is spelt.
 * A domain counts as its base type.
 */
const DESCRIPTION = `
  SELECT nspname, attname, base.typname, greatest(atttypmod, own.typtypmod),
    format_type(base.oid, -1)
  FROM pg_catalog.pg_class class
  JOIN pg_catalog.pg_namespace space ON space.oid = relnamespace
  LEFT JOIN pg_catalog.pg_attribute ON attrelid = class.oid AND attnum > 0 AND NOT attisdropped
  LEFT JOIN pg_catalog.pg_type own ON own.oid = atttypid
  LEFT JOIN pg_catalog.pg_type base ON base.oid = coalesce(nullif(own.typbasetype, 0), own.oid)
  WHERE class.oid = to_regclass($1)
  ORDER BY attnum`;

export class Postgres implements Database {
  readonly #session: PostgresSession;
  readonly typeFor = typeFor;

  constructor(session: PostgresSession) {
    this.#session = session;
  }

  checkNames(names: readonly string[]): void {
    const unfit = names.find((name) => name === '' || Buffer.byteLength(name) > NAME_BYTES);
    if (unfit === undefined) return;
    throw new ValueError(
      `a name in PostgreSQL has 1 to ${NAME_BYTES} bytes, and ${quote(unfit)} has ${Buffer.byteLength(unfit)}. Rename it`,
    );
  }

  bound(value: unknown): unknown {
    if (typeof value === 'string' && value.includes('\0'))
      throw new ValueError(`PostgreSQL's text cannot hold the NUL character in ${quote(value)}`);
    if (typeof value !== 'object') return Object.is(value, -0) ? '-0' : value;
    if (value instanceof Date) return `${utcText(value)}+00:00`;
    if (value instanceof Timedelta) return intervalText(value.value);
    return Array.isArray(value) ? this.#arrayText(value) : value;
  }

  #arrayText(items: readonly unknown[]): string {
    const texts = items.map((item) => {
      if (isMissing(item)) return 'NULL';
      if (Array.isArray(item)) return this.#arrayText(item);
      const value =
        item instanceof Uint8Array ? `\\x${Buffer.from(item).toString('hex')}` : this.bound(item);
      const text = typeof value === 'object' ? toJsonText(value) : String(value);
      return `"${text.replace(/["\\]/g, '\\$&')}"`;
    });
    return `{${texts}}`;
  }

  async query(text: string, params: object | undefined, sink: RowSink): Promise<void> {
    if (params && !Array.isArray(params))
      throw new ValueError('PostgreSQL has no named parameters. Write $1, $2... and pass an array');
    const session = this.#session;
    const open = ({ fields }: PgResult) =>
      sink(
        fields.map((field) => ({
          name: field.name,
          reader: (verbatim) => readerOf(field, verbatim, session.client),
        })),
      );
    await session.atomically(async () => {
      let take: ReturnType<RowSink> | undefined;
      const result = await session.run(text, params as unknown[], (row, result) => {
        take ??= open(result);
        take(row);
      });
      take ??= open(result);
    });
  }

  load(given: Load): Promise<number> {
    const session = this.#session;
    return session.atomically(async () => {
      const found = await this.#describe(given.table);
      // A table that is replaced stays in its schema, wherever on the search path that is.
      const schema = found[0]?.schema ?? given.table.schema;
      const load = { ...given, table: { ...given.table, schema } };
      for (const statement of preparation(load, found.length > 0)) await session.run(statement);
      const targets = targetsOf(load, await this.#describe(load.table));
      // An array for each column is several times faster than a parameter for each cell. The casts
      // have no length, so that text that is too long is refused and not cut.
      const casts = targets.map(({ spelling }, j) => `c${j}::${spelling}`);
      const arrays = `unnest(${targets.map((_, j) => `$${j + 1}::text[]`)})`;
      const text = `${insertInto(load)} SELECT ${casts} FROM ${arrays} AS t(${targets.map((_, j) => `c${j}`)})`;
      return load.feed(
        targets.map(({ type, modifier }) => slotOf(type, Number(modifier))),
        async (columns) => void (await session.run(text, columns)),
      );
    });
  }

  /** Empty if there is no such table. */
  async #describe(table: TableName) {
    const { rows } = await this.#session.run(DESCRIPTION, [qualified(table)]);
    return (rows as string[][]).map(([schema, name, type, modifier, spelling]) => ({
      schema,
      name,
      type,
      modifier,
      spelling,
    }));
  }
}
