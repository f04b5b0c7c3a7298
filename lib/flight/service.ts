// What a server answers to each of Flight's methods, and to whom.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { Server, ServerDuplexStream, ServerInterceptor, StatusObject } from '@grpc/grpc-js';
import { MemoryError, ParserError } from '../errors.js';
import { type Catalogue, nameIn } from './catalogue.js';
import { FlightError } from './errors.js';
import { grpc } from './libraries.js';
import { sendFrame, written } from './outgoing.js';
import {
  definitionOf,
  MESSAGE_BYTES,
  type Method,
  type Request,
  type Response,
  TRANSPORT,
} from './protocol.js';
import { Puts } from './puts.js';

interface Call<M extends Method> {
  /** For a put, the stream of them. */
  readonly request: M extends 'DoPut' ? AsyncIterable<Request<M>> : Request<M>;
  /** Aborts when the client goes away. */
  readonly signal: AbortSignal;
  reply(response: Response<M>): Promise<void>;
}

type Handlers = { [M in Method]: (call: Call<M>) => Promise<void> };

function handlersOf(catalogue: Catalogue, puts: Puts | undefined): Handlers {
  return {
    async ListFlights({ reply, signal }) {
      for await (const info of catalogue.list(signal)) await reply(info);
    },
    GetFlightInfo: async ({ request, reply, signal }) =>
      reply(await catalogue.describe(nameIn(request), signal)),
    GetSchema: async ({ request, reply, signal }) =>
      reply({ schema: (await catalogue.describe(nameIn(request), signal)).schema }),
    async DoGet({ request, reply, signal }) {
      const { frame, span } = catalogue.redeem(String(request.bytes));
      await sendFrame('serveFlight', frame.recipe, reply, { span, signal });
    },
    async DoPut({ request, signal }) {
      if (puts) return puts.receive(request, signal);
      throw new FlightError('PERMISSION_DENIED', 'this server takes no puts (allowPut is off)');
    },
  };
}

/** It travels in a header, at up to three characters a byte, and clients take 8 KB of those. */
const LONGEST_REASON = 2000;

function codeOf(error: Error): string {
  if (error instanceof FlightError) return error.code;
  if (error instanceof MemoryError) return 'RESOURCE_EXHAUSTED';
  return error instanceof ParserError ? 'DATA_LOSS' : 'INTERNAL';
}

function statusOf(error: Error): Pick<StatusObject, 'code' | 'details'> {
  return {
    code: grpc().status[codeOf(error) as 'INTERNAL'],
    details: Buffer.from(String(error?.message ?? error)).toString('utf8', 0, LONGEST_REASON),
  };
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Refuses a call on its headers, before any message is read. */
function requiring(token: string): ServerInterceptor {
  const { ServerInterceptingCall } = grpc();
  const wanted = digest(token);
  return (_, call) =>
    new ServerInterceptingCall(call, {
      start: (listen) =>
        listen({
          onReceiveMetadata(metadata, accept) {
            const [, given] = /^bearer +(.+)$/i.exec(String(metadata.get('authorization'))) ?? [];
            if (given && timingSafeEqual(digest(given), wanted)) return accept(metadata);
            const reason = given ? 'the token is wrong' : 'this server needs a bearer token';
            call.sendStatus(statusOf(new FlightError('UNAUTHENTICATED', reason)));
          },
        }),
    });
}

export interface Policy {
  readonly token: string | undefined;
  /** With none, puts are refused. */
  readonly maxPutBytes: number | undefined;
}

type Stream = ServerDuplexStream<object, object> & { readonly request?: object };

export class Service {
  readonly server: Server;
  readonly #running = new Map<AbortController, Promise<void>>();

  constructor(catalogue: Catalogue, { token, maxPutBytes }: Policy) {
    this.server = new (grpc().Server)({
      ...TRANSPORT,
      'grpc.max_receive_message_length': MESSAGE_BYTES + (maxPutBytes ?? 0),
      interceptors: token === undefined ? [] : [requiring(token)],
    });
    const puts = maxPutBytes === undefined ? undefined : new Puts(catalogue, maxPutBytes);
    for (const [method, handle] of Object.entries(handlersOf(catalogue, puts))) {
      this.server.addService(
        { [method]: definitionOf(method as Method) },
        { [method]: (stream: Stream) => this.#answer(stream, handle as Handlers[Method]) },
      );
    }
  }

  #answer(stream: Stream, handle: (call: never) => Promise<void>): void {
    const stop = new AbortController();
    const { signal } = stop;
    stream.on('cancelled', () => stop.abort());
    const call = {
      request: stream.request ?? stream.iterator({ destroyOnReturn: false }),
      signal,
      reply: (response: object) => written(stream, response, signal),
    };
    const answered = handle(call as never).then(
      () => void stream.end(),
      (error) => void stream.emit('error', statusOf(error)),
    );
    this.#running.set(
      stop,
      answered.finally(() => this.#running.delete(stop)),
    );
  }

  /** Resolves once every query has stopped. */
  async close(): Promise<void> {
    this.server.forceShutdown();
    for (const stop of this.#running.keys()) stop.abort();
    await Promise.all(this.#running.values());
  }
}
