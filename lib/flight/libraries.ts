// gRPC and protobuf are optional peers, which load on first use.
import { createRequire } from 'node:module';
import { SunbearError } from '../errors.js';

function load(name: string) {
  try {
    return createRequire(import.meta.url)(name);
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw cause;
    const remedy = 'npm install @grpc/grpc-js protobufjs';
    throw new SunbearError(`sunbear/flight needs ${name}. Run: ${remedy}`, { cause });
  }
}

export const grpc = (): typeof import('@grpc/grpc-js') => load('@grpc/grpc-js');
export const protobuf = (): typeof import('protobufjs') => load('protobufjs');
