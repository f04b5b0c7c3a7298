// Servers and clients on loopback, which are closed after the test that made them.
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { Client, credentials, Server } from '@grpc/grpc-js';
import { expect, onTestFinished } from 'vitest';
import { serveFlight } from '../../lib/flight/index.js';
import { listen } from '../../lib/flight/listener.js';
import { sendFrame } from '../../lib/flight/outgoing.js';
import { type Data, definitionOf, type Method } from '../../lib/flight/protocol.js';
import * as sb from '../../lib/index.js';

export async function serve(...given: Parameters<typeof serveFlight>) {
  const server = await serveFlight(...given);
  onTestFinished(() => server.close());
  return server;
}

/** A lazy frame of one column, `n`, that counts from 0. It takes no memory. */
export const counting = (rows: number) =>
  new sb.DataFrame({}, { index: new sb.RangeIndex(rows) }).resetIndex({ names: 'n' });

export async function messagesOf(frame: sb.DataFrame): Promise<Data[]> {
  const messages: Data[] = [];
  const { signal } = new AbortController();
  await sendFrame('test', frame.recipe, async (data) => void messages.push(data), { signal });
  return messages;
}

/** Someone else's server. Each handler gets gRPC's stream. */
export async function scripted(handlers: Partial<Record<Method, (call) => unknown>>, tls?) {
  const server = new Server();
  for (const [method, handler] of Object.entries(handlers))
    server.addService({ [method]: definitionOf(method as Method) }, { [method]: handler });
  const listener = await listen(server, { host: '127.0.0.1', port: 0, tls });
  onTestFinished(() => {
    server.forceShutdown();
    return listener.close();
  });
  return listener.url;
}

/** A handler that gives these replies. */
export const replying =
  (...replies: object[]) =>
  (call) => {
    for (const reply of replies) call.write(reply);
    call.end();
  };

export const endpoint = (ticket: string, ...uris: string[]) => ({
  ticket: { bytes: Buffer.from(ticket) },
  locations: uris.map((uri) => ({ uri })),
});

/** A call from someone else's client, with gRPC's default limits. */
export function call(port: number, method: Method) {
  const options = { 'grpc.enable_http_proxy': 0 };
  const client = new Client(`127.0.0.1:${port}`, credentials.createInsecure(), options);
  const { path, requestSerialize, responseDeserialize } = definitionOf(method);
  const stream = client.makeBidiStreamRequest(path, requestSerialize, responseDeserialize);
  onTestFinished(() => {
    stream.cancel();
    client.close();
  });
  return stream.on('error', () => {});
}

/** A way to a port that is cut after so many bytes, in either direction. */
export async function cutAfter(port: number, bytes: number) {
  const sockets: Socket[] = [];
  const relay = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    let passed = 0;
    const count = ({ length }: Buffer): void => {
      passed += length;
      if (passed > bytes) for (const socket of sockets) socket.destroy();
    };
    for (const socket of [near, far]) sockets.push(socket.on('data', count).on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  return { url: `grpc://127.0.0.1:${relay.address().port}`, sockets };
}

export const failure = (code: string, message: RegExp | string = '') => ({
  name: 'FlightError',
  code,
  message: expect.stringMatching(message),
});
