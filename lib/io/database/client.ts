// Borrowing the user's client. sunbear imports no driver, and knows each by its methods.
import { abortError } from '../../engine/task.js';
import { DatabaseError, SunbearError, ValueError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import type { Database } from './database.js';
import { Postgres } from './postgres.js';
import { type PgClient, PostgresSession } from './postgres-session.js';
import { Sqlite, type SqliteDriver } from './sqlite.js';

interface PgPool {
  connect(): Promise<PgClient & { release(destroy: boolean): void }>;
}

interface Lease {
  readonly database: Database;
  release(): void;
}

/** For each connection, the end of the last call that has asked for it. */
const queues = new WeakMap<object, Promise<void>>();

/** Waits for the calls before this one, so that no two share a transaction. Gives what lets the next go. */
async function turnOn(connection: object): Promise<() => void> {
  const before = queues.get(connection);
  let leave = (): void => {};
  queues.set(
    connection,
    new Promise((resolve) => {
      leave = resolve;
    }),
  );
  await before;
  return leave;
}

async function lease(method: string, client: object, signal?: AbortSignal): Promise<Lease> {
  const has = (name: string): boolean => name in Object(client);
  if (has('connect') && has('totalCount')) {
    const pooled = await (client as PgPool).connect();
    const session = new PostgresSession(pooled, signal);
    return { database: new Postgres(session), release: () => pooled.release(!session.close()) };
  }
  if (has('query') && has('getTypeParser')) {
    // pg would wait for ever.
    if (Object(client)._connecting === false && Object(client)._connected === false)
      throw new DatabaseError(`${method}: the client is not connected. Call its connect() first`);
    const leave = await turnOn(client);
    const session = new PostgresSession(client as PgClient, signal);
    return { database: new Postgres(session), release: () => void [session.close(), leave()] };
  }
  if (has('prepare') && (has('inTransaction') || has('isTransaction')))
    return { database: new Sqlite(client as SqliteDriver, signal), release: await turnOn(client) };
  // A client is not quoted, as its settings may hold a password.
  const found = Object(client) === client ? `a ${client.constructor?.name}` : `a ${typeof client}`;
  throw new ValueError(
    `${method}: expected a Client or Pool of pg, a Database of better-sqlite3, or a DatabaseSync of Node 22.16 or later; found ${client ? found : quote(client)}`,
  );
}

/** A lease that comes after the abort is given back at once. */
function unlessAborted(pending: Promise<Lease>, signal: AbortSignal | undefined): Promise<Lease> {
  if (!signal) return pending;
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(abortError(signal));
    signal.addEventListener('abort', stop);
    pending
      .then((lease) => (signal.aborted ? lease.release() : resolve(lease)), reject)
      .finally(() => signal.removeEventListener('abort', stop));
  });
}

/** Runs `work` with a connection to itself. A driver's error becomes the cause of a `DatabaseError`. */
export async function withDatabase<T>(
  method: string,
  client: object,
  signal: AbortSignal | undefined,
  work: (database: Database) => Promise<T>,
): Promise<T> {
  let held: Lease | undefined;
  try {
    signal?.throwIfAborted();
    held = await unlessAborted(lease(method, client, signal), signal);
    return await work(held.database);
  } catch (cause) {
    if (signal?.aborted) throw abortError(signal);
    if (cause instanceof SunbearError) throw cause;
    const { message, code } = Object(cause);
    throw new DatabaseError(`${method}: ${message || code}`, { cause });
  } finally {
    held?.release();
  }
}
