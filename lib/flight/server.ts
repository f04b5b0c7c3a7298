import { frameArgument } from '../api/data-arguments.js';
import type { DataFrame } from '../api/dataframe.js';
import { aFlag, aPositiveCount, parseOptions, satisfying } from '../api/options.js';
import { KeyError, ValueError } from '../errors.js';
import { quote, suggestion } from '../values/describe.js';
import { isPlainObject } from '../values/value.js';
import { aSecret, aToken, isBytes } from './arguments.js';
import { Catalogue } from './catalogue.js';
import { listen } from './listener.js';
import { Service } from './service.js';

/** The options of `serveFlight`. */
export interface ServeFlightOptions {
  /** `'127.0.0.1'` by default. Any but a loopback address needs a `token`. */
  host?: string;
  /** By default, any that is free. */
  port?: number;
  /** What every call must bring, as `authorization: Bearer <token>`. */
  token?: string;
  /** A certificate chain and its private key, in PEM. */
  tls?: { cert: string | Uint8Array; key: string | Uint8Array };
  /**
   * How many ranges of rows a table of known length is offered in. By default, a table in memory has
   * one for each 100,000 rows, up to 8, and a lazy one has one.
   */
  endpoints?: number;
  /** Whether clients may add tables. By default they may not. */
  allowPut?: boolean;
  /** The most that the tables they add may take together: 256 MiB by default. */
  maxPutBytes?: number;
}

/** A server that is listening. */
export interface FlightServer {
  /** Such as `grpc://127.0.0.1:8815`. */
  readonly url: string;
  /** The one that was asked for, or else the one that it was given. */
  readonly port: number;
  /** The names of its tables, with those that clients have put. */
  names(): string[];
  /** One of its tables. */
  get(name: string): DataFrame;
  /** Stops listening, fails the calls that are under way, and resolves once their queries have stopped. */
  close(): Promise<void>;
}

type Tables =
  Readonly<Record<string, DataFrame<unknown>>> | ReadonlyMap<string, DataFrame<unknown>>;

const PUT_BYTES = 2 ** 28;
const MOST_ENDPOINTS = 1024;

const isWithin = (low: number, high: number) => (value: unknown) =>
  Number.isInteger(value) && (value as number) >= low && (value as number) <= high;

const isIdentity = (value: unknown): boolean =>
  isPlainObject(value) &&
  Object.keys(value).length === 2 &&
  [value.cert, value.key].every((pem) => isBytes(pem) && pem.length > 0);

function framesIn(tables: unknown): Map<string, DataFrame> {
  const given = isPlainObject(tables) ? new Map(Object.entries(tables)) : tables;
  if (!(given instanceof Map) || [...given.keys()].some((name) => typeof name !== 'string'))
    throw new ValueError(`serveFlight: expected frames by name, found ${quote(tables)}`);
  return new Map(
    Array.from(given, ([name, frame]) => [name, frameArgument('serveFlight', quote(name), frame)]),
  );
}

/**
 * Serves frames over Arrow Flight. A lazy one is computed for each reader, on other threads and no
 * faster than it reads.
 * @example const server = await flight.serveFlight({ t: new sb.DataFrame({ a: [1] }) }); (await server.close(), server.names()) // ['t']
 */
export async function serveFlight(
  tables: Tables,
  options?: ServeFlightOptions,
): Promise<FlightServer> {
  const given = parseOptions('serveFlight', options, {
    host: satisfying<string, string>(
      'a name or an address',
      (value) => typeof value === 'string' && value !== '',
      '127.0.0.1',
    ),
    port: satisfying<number, number>('from 0 to 65535', isWithin(0, 65_535), 0),
    token: aToken('serveFlight'),
    tls: aSecret<ServeFlightOptions['tls']>('serveFlight', 'tls to be { cert, key }', isIdentity),
    endpoints: satisfying<number>(`from 1 to ${MOST_ENDPOINTS}`, isWithin(1, MOST_ENDPOINTS)),
    allowPut: aFlag(false),
    maxPutBytes: aPositiveCount(),
  });
  if (given.maxPutBytes !== undefined && !given.allowPut)
    throw new ValueError('serveFlight: maxPutBytes is for a server with { allowPut: true }');

  const catalogue = new Catalogue(framesIn(tables), given.endpoints);
  const maxPutBytes = given.allowPut ? (given.maxPutBytes ?? PUT_BYTES) : undefined;
  const service = new Service(catalogue, { token: given.token, maxPutBytes });
  const { url, port, close } = await listen(service.server, given);
  return {
    url,
    port,
    names: () => catalogue.names(),
    get(name) {
      const entry = catalogue.find(name);
      if (entry) return entry.frame;
      throw new KeyError(`no table ${quote(name)}.${suggestion(name, catalogue.names())}`);
    },
    close: async () => void (await Promise.all([close(), service.close()])),
  };
}
