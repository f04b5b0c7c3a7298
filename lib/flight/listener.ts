// A server's port. The sockets are ours and not gRPC's, so that closing ends even a silent one.
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { type AddressInfo, BlockList, createServer, isIPv6, type Socket } from 'node:net';
import { createSecureContext } from 'node:tls';
import type { Server, ServerCredentials } from '@grpc/grpc-js';
import { ValueError } from '../errors.js';
import { FlightError } from './errors.js';
import { grpc } from './libraries.js';

/** A certificate chain and its private key, in PEM. */
export interface Identity {
  readonly cert: string | Uint8Array;
  readonly key: string | Uint8Array;
}

export interface Listener {
  readonly url: string;
  readonly port: number;
  close(): Promise<void>;
}

function credentialsOf(tls: Identity | undefined): ServerCredentials {
  const { ServerCredentials } = grpc();
  if (!tls) return ServerCredentials.createInsecure();
  try {
    const [cert, key] = [Buffer.from(tls.cert), Buffer.from(tls.key)];
    // gRPC would only log the fault, and then drop each connection.
    createSecureContext({ cert, key });
    return ServerCredentials.createSsl(null, [{ cert_chain: cert, private_key: key }]);
  } catch (cause) {
    const expected = 'expected tls to be { cert, key }, which match and are in PEM';
    throw new ValueError(`serveFlight: ${expected}: ${(cause as Error).message}`, { cause });
  }
}

function isLoopback(address: string): boolean {
  const loopback = new BlockList();
  loopback.addSubnet('127.0.0.0', 8);
  loopback.addAddress('::1', 'ipv6');
  return loopback.check(address, isIPv6(address) ? 'ipv6' : 'ipv4');
}

export async function listen(
  server: Server,
  { host, port, tls, token }: { host: string; port: number; tls?: Identity; token?: string },
): Promise<Listener> {
  const unavailable = (cause: Error): never => {
    const message = `serveFlight: cannot listen on ${host}, port ${port}: ${cause.message}`;
    throw new FlightError('UNAVAILABLE', message, { cause });
  };
  const { address } = await lookup(host).catch(unavailable);
  if (token === undefined && !isLoopback(address))
    throw new ValueError(`serveFlight: other machines can reach ${host}, so it needs a token`);

  const injector = server.createConnectionInjector(credentialsOf(tls));
  const sockets = new Set<Socket>();
  const door = createServer((socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    injector.injectConnection(socket);
  });
  await once(door.listen(port, address), 'listening').catch(unavailable);
  // A connection that cannot be accepted, for want of descriptors, is only its client's loss.
  door.on('error', () => {});

  const bound = (door.address() as AddressInfo).port;
  const name = host === '0.0.0.0' || host === '::' ? 'localhost' : host;
  return {
    url: `${tls ? 'grpc+tls' : 'grpc'}://${isIPv6(name) ? `[${name}]` : name}:${bound}`,
    port: bound,
    close() {
      for (const socket of sockets) socket.destroy();
      return new Promise((resolve) => door.close(() => resolve()));
    },
  };
}
