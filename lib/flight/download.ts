// Reading a flight: its endpoints are fetched side by side, and joined in their order.
import type { DataFrame } from '../api/dataframe.js';
import { abortError } from '../engine/task.js';
import { MemoryError, ParserError } from '../errors.js';
import { CONTINUATION } from '../io/ipc/schema.js';
import { quote } from '../values/describe.js';
import { Connection, type Secrets } from './connection.js';
import { FlightError } from './errors.js';
import { frameOf, sizeOf } from './incoming.js';
import { isHere, type Location, locationOf } from './location.js';
import type { Data, Descriptor, Endpoint, Info } from './protocol.js';

/** Endpoints that are under way at a time. */
const AT_ONCE = 8;

export interface Terms extends Secrets {
  /** Other servers that may have the token. */
  readonly trustedLocations: readonly Location[];
  readonly maxBytes: number;
  readonly signal: AbortSignal | undefined;
}

/** Each result in turn. The first failure is thrown at once, whichever is being waited for. */
async function* inOrder<T, R>(items: readonly T[], start: (item: T) => Promise<R>) {
  const running: Promise<R>[] = [];
  let failure: { error: unknown } | undefined;
  let interrupt = (_: unknown): void => {};
  for (let next = 0; next < items.length || running.length > 0; ) {
    if (failure) throw failure.error;
    while (next < items.length && running.length < AT_ONCE) {
      running.push(start(items[next++]));
      running.at(-1)?.catch((error) => {
        failure ??= { error };
        interrupt(error);
      });
    }
    yield await new Promise<R>((resolve, reject) => {
      interrupt = reject;
      running.shift()?.then(resolve, reject);
    });
  }
}

/** Hands each message on and forgets it, so that a table is not held twice. */
function* spending(messages: Data[]): Generator<Data> {
  for (messages.reverse(); messages.length > 0; ) yield messages.pop() as Data;
}

function schemaAlone({ schema }: Info): Data {
  const isMarked = schema.length >= 4 && schema.readInt32LE() === CONTINUATION;
  return { header: Buffer.from(schema).subarray(isMarked ? 8 : 4), body: Buffer.alloc(0) };
}

export class Download {
  readonly #home: Location;
  readonly #terms: Terms;
  readonly #connections = new Map<string, Connection>();
  #bytes = 0;
  #isOver = false;

  constructor(home: Location, terms: Terms) {
    this.#home = home;
    this.#terms = terms;
  }

  #isTrusted({ url }: Location): boolean {
    return [this.#home, ...this.#terms.trustedLocations].some((it) => it.url === url);
  }

  #connection(location: Location): Connection {
    if (this.#isOver) throw new FlightError('CANCELLED', 'the read is over');
    const { ca, token } = this.#terms;
    const connection =
      this.#connections.get(location.url) ??
      new Connection(location, { ca, token: this.#isTrusted(location) ? token : undefined });
    this.#connections.set(location.url, connection);
    return connection;
  }

  /** The trusted come first. A read that began under TLS leaves it only for one of those. */
  #locationsOf({ locations }: Endpoint): Location[] {
    const uris = locations.map(({ uri }) => uri);
    if (uris.length === 0) return [this.#home];
    const known = uris.flatMap((uri) => (isHere(uri) ? this.#home : (locationOf(uri) ?? [])));
    const usable = [
      ...known.filter((it) => this.#isTrusted(it)),
      ...known.filter((it) => !this.#isTrusted(it) && (it.tls || !this.#home.tls)),
    ];
    if (usable.length > 0) return usable;
    const reason =
      known.length > 0
        ? 'which has no TLS. To allow that, list it in trustedLocations'
        : 'which is not gRPC over TCP or TLS';
    const message = `${this.#home.url} has rows at ${quote(uris[0])}, ${reason}`;
    throw new FlightError('FAILED_PRECONDITION', message);
  }

  async #fetchFrom(location: Location, bytes: Buffer): Promise<Data[]> {
    const { maxBytes, token } = this.#terms;
    let own = 0;
    try {
      return await this.#connection(location).ask('DoGet', { bytes }, (data) => {
        const size = sizeOf(data);
        [own, this.#bytes] = [own + size, this.#bytes + size];
        if (this.#bytes > maxBytes)
          throw new MemoryError(`readFlight: the table has more than maxBytes, ${maxBytes} bytes`);
      });
    } catch (error) {
      this.#bytes -= own;
      const isRefusal = error instanceof FlightError && error.code === 'UNAUTHENTICATED';
      if (isRefusal && token !== undefined && !this.#isTrusted(location))
        error.message += '. The token was not sent there. To send it, use trustedLocations';
      throw error;
    }
  }

  /** From the first of its locations that stays within reach. */
  async #fetch(endpoint: Endpoint): Promise<Iterable<Data>> {
    const ticket = endpoint.ticket?.bytes ?? Buffer.alloc(0);
    let failure: unknown;
    for (const location of this.#locationsOf(endpoint)) {
      try {
        return spending(await this.#fetchFrom(location, ticket));
      } catch (error) {
        if (!(error instanceof FlightError && error.code === 'UNAVAILABLE')) throw error;
        failure = error;
      }
    }
    throw failure;
  }

  async #whole<Row>(descriptor: Descriptor): Promise<DataFrame<Row>> {
    const [info] = await this.#connection(this.#home).ask('GetFlightInfo', descriptor);
    if (!info) throw new ParserError('expected a reply to GetFlightInfo');
    const { endpoints, rows } = info;
    const parts =
      endpoints.length > 0 ? inOrder(endpoints, (it) => this.#fetch(it)) : [[schemaAlone(info)]];
    const frame = await frameOf<Row>(parts, this.#terms.signal);
    if (frame.length >= rows) return frame;
    const message = `${this.#home.url} promised ${rows} rows, and gave ${frame.length}`;
    throw new FlightError('DATA_LOSS', message);
  }

  /** All of a flight, or the one stream that a ticket is for. It may be called once. */
  async read<Row>(wanted: Descriptor | Buffer): Promise<DataFrame<Row>> {
    const { signal } = this.#terms;
    const close = (): void => {
      this.#isOver = true;
      for (const connection of this.#connections.values()) connection.close();
    };
    signal?.addEventListener('abort', close);
    try {
      signal?.throwIfAborted();
      if (!Buffer.isBuffer(wanted)) return await this.#whole(wanted);
      return await frameOf([spending(await this.#fetchFrom(this.#home, wanted))], signal);
    } catch (cause) {
      if (signal?.aborted) throw abortError(signal);
      if (!(cause instanceof ParserError)) throw cause;
      throw new ParserError(`${this.#home.url}: ${cause.message}`, { cause });
    } finally {
      signal?.removeEventListener('abort', close);
      close();
    }
  }
}
