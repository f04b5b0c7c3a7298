// What sunbear/flight is given, checked. No error repeats a secret.
import { type Check, checked, satisfying } from '../api/options.js';
import { ValueError } from '../errors.js';
import { isPlainObject } from '../values/value.js';
import { type Location, locationOf } from './location.js';
import { DESCRIPTOR, type Descriptor } from './protocol.js';

/** A table's name; or, as other servers may want, a path of several parts or a command. */
export type FlightName = string | readonly string[] | { readonly command: string | Uint8Array };

const A_URL = "a URL such as 'grpc://host:port' or 'grpc+tls://host:port'";

export const isBytes = (value: unknown): value is string | Uint8Array =>
  typeof value === 'string' || value instanceof Uint8Array;

const aLocation: Check<Location> = (value, reject) =>
  ((typeof value === 'string' || value instanceof URL) && locationOf(String(value))) ||
  reject(A_URL);

export const someLocations: Check<Location[]> = (value = [], reject) =>
  Array.isArray(value) ? value.map((it) => aLocation(it, reject)) : reject(`a list, of ${A_URL}`);

/** Like `satisfying`, but the error leaves the value out. */
export function aSecret<T>(
  method: string,
  expected: string,
  test: (value: unknown) => boolean,
): Check<T | undefined> {
  return (value) => {
    if (value === undefined || test(value)) return value as T | undefined;
    throw new ValueError(`${method}: expected ${expected}`);
  };
}

export const aToken = (method: string) =>
  aSecret<string>(
    method,
    'token to be text of visible ASCII characters, with no spaces or line ends',
    (value) => typeof value === 'string' && /^[!-~]+$/.test(value),
  );

export const aCertificate = () =>
  satisfying<string | Uint8Array>(
    'certificates in PEM, and not a path',
    (value) => isBytes(value) && Buffer.from(value).includes('-----BEGIN '),
  );

export function homeOf(method: string, url: unknown, { ca }: { ca?: unknown }): Location {
  const location = checked(method, 'url', url, aLocation);
  if (ca === undefined || location.tls) return location;
  throw new ValueError(`${method}: ca is for a grpc+tls:// URL, and ${location.url} has no TLS`);
}

/** The bytes of `{ [key]: bytes }`. */
export function bytesUnder(key: string, given: unknown): Buffer | undefined {
  const isAlone = isPlainObject(given) && Object.keys(given).length === 1;
  return isAlone && isBytes(given[key]) ? Buffer.from(given[key]) : undefined;
}

export function descriptorOf(method: string, name: unknown): Descriptor {
  return checked<Descriptor>(method, 'name', name, (_, reject) => {
    const command = bytesUnder('command', name);
    if (command) return { kind: DESCRIPTOR.command, command };
    const path = [name].flat();
    const isPath = path.length > 0 && path.every((part) => typeof part === 'string');
    return isPath ? { kind: DESCRIPTOR.path, path } : reject('text, a list of it, or { command }');
  });
}
