// A client's calls to one server.
import { isIP } from 'node:net';
import { checkServerIdentity } from 'node:tls';
import type { ChannelOptions, Client, ClientDuplexStream, ServiceError } from '@grpc/grpc-js';
import { FlightError } from './errors.js';
import { grpc } from './libraries.js';
import type { Location } from './location.js';
import { definitionOf, type Method, type Request, type Response, TRANSPORT } from './protocol.js';

export interface Secrets {
  readonly token?: string;
  /** The certificates to trust, in place of Node's. */
  readonly ca?: string | Uint8Array;
}

/** By default gRPC takes a proxy from the environment, and settings from TXT records. */
const DIRECT: ChannelOptions = {
  ...TRANSPORT,
  'grpc.enable_http_proxy': 0,
  'grpc.service_config_disable_resolution': 1,
  'grpc.use_local_subchannel_pool': 1,
  'grpc.enable_retries': 0,
  'grpc.max_receive_message_length': -1,
};

function clientOf({ host, port, tls }: Location, { ca }: Secrets): Client {
  const { Client, credentials } = grpc();
  const target = `dns:${host}:${port}`;
  if (!tls) return new Client(target, credentials.createInsecure(), DIRECT);
  const bare = host.replace(/[[\]]/g, '');
  const secure = credentials.createSsl(ca === undefined ? null : Buffer.from(ca), null, null, {
    checkServerIdentity: (_, certificate) => checkServerIdentity(bare, certificate),
  });
  // gRPC always sends a server name, and TLS forbids an address there.
  const name = isIP(bare) ? { 'grpc.ssl_target_name_override': 'address.invalid' } : {};
  return new Client(target, secure, { ...DIRECT, ...name });
}

export interface Exchange<M extends Method> {
  readonly stream: ClientDuplexStream<Request<M>, Response<M>>;
  /** Resolves only if the server says that it has given, or taken, everything. */
  readonly done: Promise<void>;
}

export class Connection {
  readonly #url: string;
  readonly #token: string | undefined;
  readonly #client: Client;
  readonly #calls = new Set<{ cancel(): void }>();

  constructor(location: Location, secrets: Secrets) {
    this.#url = location.url;
    this.#token = secrets.token;
    this.#client = clientOf(location, secrets);
  }

  /** Starts a call. If `receive` throws, that ends it. */
  open<M extends Method>(method: M, receive: (response: Response<M>) => void): Exchange<M> {
    const { Metadata, status } = grpc();
    const { path, requestSerialize, responseDeserialize } = definitionOf(method);
    const headers = new Metadata();
    if (this.#token !== undefined) headers.set('authorization', `Bearer ${this.#token}`);
    const stream = this.#client.makeBidiStreamRequest(
      path,
      requestSerialize,
      responseDeserialize,
      headers,
    );
    this.#calls.add(stream);
    const done = new Promise<void>((resolve, reject) => {
      stream.on('data', (response) => {
        try {
          receive(response);
        } catch (error) {
          reject(error);
          stream.cancel();
        }
      });
      stream.on('error', (cause: ServiceError) => {
        const code = status[cause.code] ?? 'UNKNOWN';
        const reason = cause.details || cause.message;
        reject(new FlightError(code, `${method} on ${this.#url}: ${reason} (${code})`, { cause }));
      });
      stream.on('end', resolve);
    });
    return { stream, done: done.finally(() => this.#calls.delete(stream)) };
  }

  /** All the replies to one request. `inspect` sees each as it comes. */
  async ask<M extends Method>(
    method: M,
    request: Request<M>,
    inspect?: (response: Response<M>) => void,
  ): Promise<Response<M>[]> {
    const responses: Response<M>[] = [];
    const { stream, done } = this.open(method, (response) => {
      inspect?.(response);
      responses.push(response);
    });
    stream.end(request);
    await done;
    return responses;
  }

  close(): void {
    for (const call of this.#calls) call.cancel();
    this.#client.close();
  }
}
