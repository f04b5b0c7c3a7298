import { frameArgument } from '../api/data-arguments.js';
import type { DataFrame } from '../api/dataframe.js';
import { CONTROL } from '../api/execution.js';
import { aCount, parseOptions } from '../api/options.js';
import type { AnyRow } from '../api/typing.js';
import { settings } from '../engine/settings.js';
import { abortError } from '../engine/task.js';
import {
  aCertificate,
  aToken,
  bytesUnder,
  descriptorOf,
  type FlightName,
  homeOf,
  someLocations,
} from './arguments.js';
import { Connection } from './connection.js';
import { Download } from './download.js';
import { DESCRIPTOR, type Descriptor } from './protocol.js';
import { upload } from './upload.js';

/** The options of every call to a server. */
export interface FlightOptions {
  /** Sent as `authorization: Bearer <token>`, to the server that is named and no other. */
  token?: string;
  /** For a `grpc+tls://` URL: the certificates to trust, in PEM. By default, Node's. */
  ca?: string | Uint8Array;
  /** Aborts the call, which then rejects with an `AbortError`. */
  signal?: AbortSignal;
}

/** The options of `readFlight`. */
export interface ReadFlightOptions extends FlightOptions {
  /** The URLs of other servers that get the token too, if the first says that they have rows. */
  trustedLocations?: readonly string[];
  /** The largest table that is accepted; by default, `memoryLimit`. */
  maxBytes?: number;
}

/** A table that a server offers. */
export interface FlightListing {
  /** As `readFlight` takes it. */
  readonly name: FlightName;
  /** `null` if the server does not know. */
  readonly rows: number | null;
}

const checksFor = (method: string) => ({
  token: aToken(method),
  ca: aCertificate(),
  signal: CONTROL.signal,
});

/**
 * Reads a table from a Flight server, and resolves to a frame in memory. Its endpoints are fetched in
 * parallel, and keep their order. With a `ticket` for a name, it reads that one stream.
 * @example const server = await flight.serveFlight({ t: new sb.DataFrame({ a: [1, 2] }) }); (await flight.readFlight(server.url, 't').finally(server.close)).values // [[1], [2]]
 */
export async function readFlight<Row = AnyRow>(
  url: string | URL,
  name: FlightName | { readonly ticket: string | Uint8Array },
  options?: ReadFlightOptions,
): Promise<DataFrame<Row>> {
  const terms = parseOptions('readFlight', options, {
    ...checksFor('readFlight'),
    trustedLocations: someLocations,
    maxBytes: aCount(settings.memoryLimit),
  });
  const download = new Download(homeOf('readFlight', url, terms), terms);
  return download.read(bytesUnder('ticket', name) ?? descriptorOf('readFlight', name));
}

/**
 * Puts a frame on a Flight server, computing it no faster than the server takes it.
 * @example const server = await flight.serveFlight({}, { allowPut: true }); (await flight.writeFlight(server.url, 't', new sb.DataFrame({ a: [1] })).finally(server.close), server.get('t').values) // [[1]]
 */
export async function writeFlight(
  url: string | URL,
  name: FlightName,
  frame: DataFrame<unknown>,
  options?: FlightOptions,
): Promise<void> {
  const given = parseOptions('writeFlight', options, checksFor('writeFlight'));
  const descriptor = descriptorOf('writeFlight', name);
  const { recipe } = frameArgument('writeFlight', 'frame', frame);
  const connection = new Connection(homeOf('writeFlight', url, given), given);
  await upload(connection, descriptor, recipe, given.signal).finally(() => connection.close());
}

function nameOf({ kind, command = Buffer.alloc(0), path = [] }: Descriptor): FlightName {
  if (kind === DESCRIPTOR.command) return { command: new Uint8Array(command) };
  return path.length === 1 ? path[0] : path;
}

/**
 * The tables that a Flight server offers.
 * @example const server = await flight.serveFlight({ t: new sb.DataFrame({ a: [1, 2] }) }); await flight.listFlights(server.url).finally(server.close) // [{ name: 't', rows: 2 }]
 */
export async function listFlights(
  url: string | URL,
  options?: FlightOptions,
): Promise<FlightListing[]> {
  const { signal, ...secrets } = parseOptions('listFlights', options, checksFor('listFlights'));
  const connection = new Connection(homeOf('listFlights', url, secrets), secrets);
  const close = (): void => connection.close();
  signal?.addEventListener('abort', close);
  try {
    signal?.throwIfAborted();
    return (await connection.ask('ListFlights', {})).map(({ descriptor, rows }) => ({
      name: descriptor ? nameOf(descriptor) : [],
      rows: rows < 0 ? null : rows,
    }));
  } catch (error) {
    throw signal?.aborted ? abortError(signal) : error;
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}
