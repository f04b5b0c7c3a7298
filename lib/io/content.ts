// Where a reader's bytes come from. Only their start is read at the call.
import {
  type BigIntStats,
  closeSync,
  openSync,
  promises,
  readFileSync,
  readSync,
  statSync,
} from 'node:fs';
import type { Column } from '../engine/addon.js';
import { perform, type Task } from '../engine/task.js';
import { FileError } from '../errors.js';
import { fileError, type Place, placeOf } from './paths.js';
import type { ScratchFile } from './scratch-file.js';

export interface Head {
  readonly bytes: Buffer;
  /** Whether that is all there is. */
  readonly whole: boolean;
}

/** Bytes in native memory; or in a file, which lasts as long as this does. */
export type Held = Column | { readonly file: ScratchFile; readonly size: number };

export interface Content {
  /** What errors call it. */
  readonly name: string;
  /** In bytes; only a rough figure if they are compressed or have been decoded. */
  readonly size: number;
  /** A file that holds exactly these bytes, for native code to read by itself. */
  readonly path?: string;
  /** If these bytes are unpacked from others: does so, to where native code can read them. */
  unpack?(): Task<Held>;
  /** About `count` of the first bytes, or more. */
  head(count: number): Head;
  read(): Task<Buffer>;
  /** Throws unless the bytes are still what they were at the call. */
  verify(): void;
}

export function contentInMemory(name: string, bytes: Buffer): Content {
  return {
    name,
    size: bytes.length,
    head: (count) => ({ bytes: bytes.subarray(0, count), whole: count >= bytes.length }),
    read: () => perform({ run: () => bytes, start: async () => bytes }),
    verify() {},
  };
}

/** A file's bytes as they are now, with no check that it has stayed the same. */
export function* readWhole(place: Place): Task<Buffer> {
  try {
    return yield* perform({
      run: () => readFileSync(place.path),
      start: (signal) => promises.readFile(place.path, { signal }),
    });
  } catch (error) {
    throw fileError('read', place, error);
  }
}

/** A file's times move only every few milliseconds, so this much of its start is compared too. */
const COMPARED = 2 ** 16;

/** Of any file system's times. */
const COARSEST_TICK_MS = 2000;

const stampOf = ({ ino, size, mtimeNs, ctimeNs }: BigIntStats): string =>
  [ino, size, mtimeNs, ctimeNs].join();

class FileContent implements Content {
  readonly name: string;
  readonly path: string;
  readonly size: number;
  readonly #stamp: string;
  readonly #start: Buffer;
  /** Whether it had changed so lately that its times might not show another change. */
  readonly #wasFresh: boolean;

  constructor({ name, path }: Place, stats: BigIntStats, compared: number) {
    this.name = name;
    this.path = path;
    this.size = Number(stats.size);
    this.#stamp = stampOf(stats);
    this.#wasFresh = Date.now() - Number(stats.ctimeMs) < COARSEST_TICK_MS;
    this.#start = this.#readStart(compared);
  }

  #readStart(count: number): Buffer {
    const bytes = Buffer.allocUnsafe(Math.min(count, this.size));
    const file = openSync(this.path, 'r');
    try {
      return bytes.subarray(0, readSync(file, bytes));
    } finally {
      closeSync(file);
    }
  }

  head(count: number): Head {
    try {
      const bytes =
        Math.min(count, this.size) <= this.#start.length ? this.#start : this.#readStart(count);
      return { bytes, whole: Math.max(count, this.#start.length) >= this.size };
    } catch (error) {
      throw fileError('read', this, error);
    }
  }

  *read(): Task<Buffer> {
    try {
      return yield* readWhole(this);
    } finally {
      this.verify();
    }
  }

  verify(): void {
    let happened = 'has changed';
    try {
      const stamp = stampOf(statSync(this.path, { bigint: true }));
      const startsAlike = (): boolean => this.#readStart(this.#start.length).equals(this.#start);
      if (stamp === this.#stamp && (!this.#wasFresh || startsAlike())) return;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw fileError('read', this, error);
      happened = 'has gone';
    }
    throw new FileError(
      `${this.name} ${happened} since it was opened, and its rows had not been read. ` +
        'To keep them, collect() first; or read the file again.',
    );
  }
}

/** Content that is open already, as one of our own callers passes it to a reader. */
const opened = new WeakSet<object>();

export function asSource(content: Content): object {
  opened.add(content);
  return content;
}

export function isOpened(source: unknown): source is Content {
  return opened.has(source as object);
}

/** From a path, a file URL or bytes, which are copied. */
export function contentOf(method: string, source: unknown): Content {
  if (isOpened(source)) return source;
  if (source instanceof Uint8Array) return contentInMemory('the given bytes', Buffer.from(source));
  return contentOfFile(placeOf(method, source, 'a path, a file URL or a Uint8Array'));
}

/** @param compared How much of its start is kept, to tell whether it has changed. */
export function contentOfFile(place: Place, compared = COMPARED): Content {
  try {
    const stats = statSync(place.path, { bigint: true });
    if (stats.isFile() && stats.size > 0) return new FileContent(place, stats, compared);
    // A pipe can be read only once, and it does not know its size.
    return contentInMemory(place.name, readFileSync(place.path));
  } catch (error) {
    throw fileError('read', place, error);
  }
}
