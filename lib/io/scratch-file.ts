import { closeSync, openSync, unlinkSync } from 'node:fs';
import { settings } from '../engine/settings.js';
import { fileError } from './paths.js';
import { draftPath } from './replace-file.js';

const DESCRIPTORS = '/dev/fd/';

/** Whether a path means nothing to another process. */
export const isScratchPath = (path: string): boolean => path.startsWith(DESCRIPTORS);

const dropped = new FinalizationRegistry(closeSync);

/** A file with no name, which no kill can leave behind. It lasts until it is closed or dropped. */
export class ScratchFile {
  readonly name: string;
  readonly path: string;
  readonly #descriptor: number;

  /** @param purpose What errors say that it is for. */
  constructor(purpose: string) {
    this.name = `a temporary file in ${settings.spillFolder} for ${purpose}`;
    const path = draftPath(settings.spillFolder);
    try {
      this.#descriptor = openSync(path, 'wx+', 0o600);
      unlinkSync(path);
    } catch (error) {
      throw fileError('write', { name: this.name, path: this.name }, error);
    }
    this.path = DESCRIPTORS + this.#descriptor;
    dropped.register(this, this.#descriptor, this);
  }

  close(): void {
    if (dropped.unregister(this)) closeSync(this.#descriptor);
  }
}
