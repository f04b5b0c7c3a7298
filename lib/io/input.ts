import { closeSync, openSync, readSync } from 'node:fs';
import type { Handle } from '../engine/addon.js';
import type { CsvBytes } from '../engine/csv.js';
import type { Task } from '../engine/task.js';
import type { Content } from './content.js';
import { toNative } from './large-bytes.js';
import { fileError } from './paths.js';

/** The bytes of a binary file, to be read at any offset: here, and by each of its scans. */
export class Input {
  readonly content: Content;
  #imported: Handle | undefined;

  constructor(content: Content) {
    this.content = content;
  }

  /** Calls `use` with a function that gives any range within the content's `size`. */
  inspect<T>(use: (at: (offset: number, count: number) => Buffer) => T): T {
    const { name, path, size } = this.content;
    if (path === undefined) {
      const { bytes } = this.content.head(size);
      return use((offset, count) => bytes.subarray(offset, offset + count));
    }
    let file: number | undefined;
    try {
      file = openSync(path, 'r');
      return use((offset, count) => {
        const bytes = Buffer.alloc(count);
        readSync(file as number, bytes, 0, count, offset);
        return bytes;
      });
    } catch (error) {
      throw fileError('read', { name, path }, error);
    } finally {
      if (file !== undefined) closeSync(file);
      this.content.verify();
    }
  }

  *locate(slot: (input: Handle) => number): Task<CsvBytes> {
    const { path, size } = this.content;
    this.content.verify();
    if (path !== undefined) return { path, size };
    this.#imported ??= yield* toNative(yield* this.content.read());
    return { input: slot(this.#imported) };
  }
}
