import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { FileError, ValueError } from '../errors.js';
import { quote } from '../values/describe.js';

export interface Place {
  /** Absolute, so that it means the same file after a change of folder. */
  readonly path: string;
  /** As the user wrote it. */
  readonly name: string;
}

/** @param expected What `method` takes, for the error if this is not a path or a file URL. */
export function placeOf(method: string, given: unknown, expected: string): Place {
  const isLocal = given instanceof URL && given.protocol === 'file:' && given.host === '';
  const name = isLocal ? fileURLToPath(given) : given;
  if (typeof name === 'string' && name !== '') return { path: resolve(name), name };
  const found = quote(given instanceof URL ? given.href : given);
  throw new ValueError(`${method}: expected ${expected}, found ${found}`);
}

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  EISDIR: 'it is a folder, not a file',
  EACCES: 'permission denied',
  ENOSPC: 'the disk is full',
};

/** A failure of the file system as a `FileError`. Any other error is given back as it is. */
export function fileError(
  action: 'read' | 'write',
  { name, path }: Place,
  cause: unknown,
): unknown {
  const { code, message } = cause as NodeJS.ErrnoException;
  if (typeof code !== 'string') return cause;
  let hint = code === 'ENOENT' && name !== path ? ` (at ${path})` : '';
  if (name.includes('\n')) hint = '. A string is always a path: pass text as Buffer.from(text).';
  else if (/^\w+:\/\//.test(name)) hint = '. A string is always a path: pass bytes, or a file URL.';
  const shown = name.includes('\n') ? quote(name) : name;
  return new FileError(`cannot ${action} ${shown}: ${REASONS[code] ?? message}${hint}`, { cause });
}
