// Statements and transactions on one connection of pg's, which a signal can interrupt.

import type { EventEmitter } from 'node:events';
import { connect, type Socket } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { SAVEPOINT } from './statements.js';

export interface PgField {
  readonly name: string;
  readonly dataTypeID: number;
  readonly dataTypeModifier: number;
  readonly format: string;
}

type Row = (string | null)[];

export interface PgResult {
  readonly command: string;
  readonly fields: readonly PgField[];
  readonly rows: Row[];
}

export interface PgClient extends EventEmitter {
  readonly host: string;
  readonly port: number;
  readonly processID: number;
  readonly secretKey: number;
  readonly connection?: { readonly stream: Socket };
  query(query: EventEmitter): unknown;
  getTypeParser(oid: number, format: 'text'): (text: string) => unknown;
}

type QueryClass = new (config: object) => EventEmitter;

/** Rows as arrays of the server's own text, whatever parsers the user has set. */
const AS_TEXT = { rowMode: 'array', types: { getTypeParser: () => String } };

/** The settings under which the server's text loses nothing, and the values that are as good. */
const OUTPUT = [
  { name: 'DateStyle', wanted: 'ISO', good: /^ISO/ },
  { name: 'IntervalStyle', wanted: 'postgres', good: /^postgres$/ },
  { name: 'extra_float_digits', wanted: '3', good: /^[1-3]$/ },
  { name: 'bytea_output', wanted: 'hex', good: /^hex$/ },
];

/** The two times are equal only in the first command of a transaction. */
const STATE = `SELECT transaction_timestamp() <> statement_timestamp(), ${OUTPUT.map(
  ({ name }) => `current_setting('${name}')`,
)}`;

const TRANSACTION = { begin: 'BEGIN', commit: 'COMMIT', undo: 'ROLLBACK' };

const CANCEL_REQUEST = 80_877_102;
const CANCEL_WAIT_MS = 2000;
const CANCEL_AGAIN_MS = 100;

/** Sends the protocol's cancel request. The server hangs up once it has passed that on. */
function requestCancel({ connection, host, port, processID, secretKey }: PgClient): Promise<void> {
  const { remoteAddress, remotePort } = connection?.stream ?? {};
  const place = remotePort
    ? { host: remoteAddress, port: remotePort }
    : host.startsWith('/') && { path: `${host}/.s.PGSQL.${port}` };
  if (!place) return Promise.resolve();
  const request = Buffer.alloc(16);
  [16, CANCEL_REQUEST, processID, secretKey].forEach((word, i) =>
    request.writeInt32BE(word, 4 * i),
  );
  return new Promise((resolve) => {
    const socket = connect({ ...place, timeout: CANCEL_WAIT_MS }, () => socket.write(request));
    const hangUp = () => socket.destroy();
    socket.on('timeout', hangUp).on('error', hangUp).on('close', resolve).resume();
  });
}

export class PostgresSession {
  readonly client: PgClient;
  readonly #signal: AbortSignal | undefined;
  #isSound = true;

  /** It is a listener too: with none, a connection that drops would end the process. */
  readonly #spoil = (): void => {
    this.#isSound = false;
  };

  constructor(client: PgClient, signal: AbortSignal | undefined) {
    this.client = client.on('error', this.#spoil);
    this.#signal = signal;
  }

  /** Gives whether the connection is fit to be used again. */
  close(): boolean {
    this.client.off('error', this.#spoil);
    return this.#isSound;
  }

  /** One statement. With `onRow`, its rows are not kept, and it is cancelled if that throws. */
  async run(
    text: string,
    values: unknown[] = [],
    onRow?: (row: Row, result: PgResult) => void,
  ): Promise<PgResult> {
    this.#signal?.throwIfAborted();
    let isRunning = true;
    let failure: { reason: unknown; cancelled: Promise<void> } | undefined;
    // A request that arrives before the statement has started does nothing.
    const cancel = async (): Promise<void> => {
      while (isRunning) {
        await requestCancel(this.client);
        await Promise.race([setTimeout(CANCEL_AGAIN_MS), settled]);
      }
    };
    const fail = (reason: unknown): void => {
      failure ??= { reason, cancelled: cancel() };
    };
    const abort = (): void => fail(this.#signal?.reason);
    const outcome = this.#send({ text, values, queryMode: 'extended' }, (row, result) => {
      if (!onRow) return;
      result.rows.length = 0;
      try {
        if (!failure) onRow(row, result);
      } catch (error) {
        fail(error);
      }
    });
    const settled = Promise.allSettled([outcome]).then(() => {
      isRunning = false;
    });
    this.#signal?.addEventListener('abort', abort);
    await settled;
    this.#signal?.removeEventListener('abort', abort);
    if (!failure) return outcome;
    // Or else the request could fall on the next statement.
    await failure.cancelled;
    throw failure.reason;
  }

  /** All of `work` or none of it. Inside the user's transaction, that stays open and usable. */
  async atomically<T>(work: () => Promise<T>): Promise<T> {
    const [isNested, ...settings] = (await this.#send({ text: STATE })).rows[0] as string[];
    const { begin, commit, undo } = isNested === 't' ? SAVEPOINT : TRANSACTION;
    const changed = OUTPUT.map((setting, i) => ({ ...setting, own: settings[i] })).filter(
      ({ good, own }) => !good.test(own),
    );
    const set = async (which: 'wanted' | 'own'): Promise<void> => {
      for (const setting of changed)
        await this.run('SELECT set_config($1, $2, true)', [setting.name, setting[which]]);
    };
    await this.#send({ text: begin });
    try {
      await set('wanted');
      const result = await work();
      await set('own');
      this.#signal?.throwIfAborted();
      if ((await this.#send({ text: commit })).command !== 'ROLLBACK') return result;
      throw new Error('another statement on this connection failed, and ended the transaction');
    } catch (error) {
      await this.#send({ text: undo }).catch(this.#spoil);
      throw error;
    }
  }

  #send(config: object, onRow?: (row: Row, result: PgResult) => void): Promise<PgResult> {
    const { Query } = this.client.constructor as unknown as { Query: QueryClass };
    return new Promise((resolve, reject) => {
      const callback = (error: unknown, result: PgResult) =>
        error ? reject(error) : resolve(result);
      const query = new Query({ ...config, ...AS_TEXT, callback });
      this.client.query(onRow ? query.on('row', onRow) : query);
    });
  }
}
