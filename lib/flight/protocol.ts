// The part of Arrow Flight that we speak: its messages' fields by number, and its methods.
import type { ChannelOptions, MethodDefinition } from '@grpc/grpc-js';
import type { IField, Root } from 'protobufjs';
import { protobuf } from './libraries.js';

export const DESCRIPTOR = { path: 1, command: 2 } as const;

export interface Descriptor {
  readonly kind: number;
  readonly command?: Buffer;
  readonly path?: readonly string[];
}

export interface Endpoint {
  readonly ticket?: { readonly bytes: Buffer } | null;
  /** Any of them has it. With none, the server that was asked does. */
  readonly locations: readonly { readonly uri: string }[];
}

export interface Info {
  /** As the message that starts a stream. */
  readonly schema: Buffer;
  readonly descriptor: Descriptor | null;
  readonly endpoints: readonly Endpoint[];
  /** Either is -1 if it is not known. */
  readonly rows: number;
  readonly bytes: number;
  readonly ordered: boolean;
}

/** One IPC message. */
export interface Data {
  /** In the first of a put. */
  readonly descriptor?: Descriptor | null;
  readonly header: Buffer;
  readonly body: Buffer;
}

interface Messages {
  Nothing: object;
  Descriptor: Descriptor;
  Ticket: { readonly bytes: Buffer };
  Location: { readonly uri: string };
  Endpoint: Endpoint;
  Info: Info;
  Schema: { readonly schema: Buffer };
  Data: Data;
}

const one = (id: number, type: string): IField => ({ id, type });
const many = (id: number, type: string): IField => ({ id, type, rule: 'repeated' });

const FIELDS: { [Name in keyof Messages]: Record<keyof Messages[Name], IField> } = {
  Nothing: {},
  Descriptor: { kind: one(1, 'int32'), command: one(2, 'bytes'), path: many(3, 'string') },
  Ticket: { bytes: one(1, 'bytes') },
  Location: { uri: one(1, 'string') },
  Endpoint: { ticket: one(1, 'Ticket'), locations: many(2, 'Location') },
  Info: {
    schema: one(1, 'bytes'),
    descriptor: one(2, 'Descriptor'),
    endpoints: many(3, 'Endpoint'),
    rows: one(4, 'int64'),
    bytes: one(5, 'int64'),
    ordered: one(6, 'bool'),
  },
  Schema: { schema: one(1, 'bytes') },
  Data: { descriptor: one(1, 'Descriptor'), header: one(2, 'bytes'), body: one(1000, 'bytes') },
};

/** What each takes and gives. */
const METHODS = {
  ListFlights: ['Nothing', 'Info'],
  GetFlightInfo: ['Descriptor', 'Info'],
  GetSchema: ['Descriptor', 'Schema'],
  DoGet: ['Ticket', 'Data'],
  DoPut: ['Data', 'Nothing'],
} as const;

export type Method = keyof typeof METHODS;
export type Request<M extends Method> = Messages[(typeof METHODS)[M][0]];
export type Response<M extends Method> = Messages[(typeof METHODS)[M][1]];

let root: Root | undefined;

function codecOf<T extends object>(name: keyof Messages) {
  root ??= protobuf().Root.fromJSON({
    nested: Object.fromEntries(Object.entries(FIELDS).map(([it, fields]) => [it, { fields }])),
  });
  const type = root.lookupType(name);
  return {
    encode: (message: T) => type.encode(message).finish() as Buffer,
    decode: (bytes: Buffer) =>
      type.toObject(type.decode(bytes), { defaults: true, longs: Number }) as T,
  };
}

/** On the wire, a single reply is a stream of one. */
export function definitionOf<M extends Method>(
  method: M,
): MethodDefinition<Request<M>, Response<M>> {
  const request = codecOf<Request<M>>(METHODS[method][0]);
  const response = codecOf<Response<M>>(METHODS[method][1]);
  return {
    path: `/arrow.flight.protocol.FlightService/${method}`,
    requestStream: method === 'DoPut',
    responseStream: true,
    requestSerialize: request.encode,
    requestDeserialize: request.decode,
    responseSerialize: response.encode,
    responseDeserialize: response.decode,
  };
}

/** The largest message that gRPC takes by default. */
export const MESSAGE_BYTES = 2 ** 22;

/** For both ends. Pings find a peer that has vanished; servers refuse two within five minutes. */
export const TRANSPORT: ChannelOptions = {
  'grpc.enable_channelz': 0,
  'grpc.keepalive_time_ms': 360_000,
  'grpc.keepalive_timeout_ms': 60_000,
  'grpc-node.flow_control_window': MESSAGE_BYTES,
};
