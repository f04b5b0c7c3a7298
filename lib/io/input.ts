import { closeSync, openSync, readSync } from 'node:fs';
import type { Handle } from '../engine/addon.js';
import type { CsvBytes } from '../engine/csv.js';
import { after, type Task } from '../engine/task.js';
import type { Content, Held } from './content.js';
import { toNative } from './large-bytes.js';
import { fileError } from './paths.js';

/** Some content's bytes, to be read at any offset: here, and by each of its scans. */
export class Input {
  readonly content: Content;
  #held: Held | undefined;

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

  /** Where a stage finds them. Bytes that are not in a file as they are, are made once and kept. */
  *locate(slot: (input: Handle) => number): Task<CsvBytes> {
    const { content } = this;
    const { path, size } = content;
    this.verify();
    if (path !== undefined) return { path, size };
    const made = this.#held ?? (yield* content.unpack?.() ?? after(content.read(), toNative));
    // Another query may have made them meanwhile, and be reading those.
    this.#held ??= made;
    const held = this.#held;
    return 'file' in held ? { path: held.file.path, size: held.size } : { input: slot(held) };
  }

  /** Throws if native code reads from a file, and that has changed. */
  verify(): void {
    if (!this.#held) this.content.verify();
  }
}
