import { closeSync, constants, openSync, rmSync, unlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { settings } from '../engine/settings.js';
import { fileError } from './paths.js';
import { DRAFT_PREFIX, draftPath } from './replace-file.js';

const DESCRIPTORS = '/dev/fd/';

/** Whether a path means nothing to another machine, or even to another process. */
export const isScratchPath = (path: string): boolean =>
  path.startsWith(DESCRIPTORS) || basename(path).startsWith(DRAFT_PREFIX);

interface Opened {
  readonly path: string;
  close(): void;
}

const NEW = constants.O_RDWR | constants.O_CREAT | constants.O_EXCL;
/** Windows' flag for a file that goes when it is closed, however the process ends. */
const O_TEMPORARY = 0x40;

function openNameless(name: string): Opened {
  const descriptor = openSync(name, NEW, 0o600);
  unlinkSync(name);
  return { path: DESCRIPTORS + descriptor, close: () => closeSync(descriptor) };
}

function openTemporary(path: string): Opened {
  const descriptor = openSync(path, NEW | O_TEMPORARY);
  return { path, close: () => closeSync(descriptor) };
}

const named = new Set<string>();
const removeNamed = (): void => named.forEach((path) => rmSync(path, { force: true }));

/** On macOS all who open a path in /dev/fd share one position, so the file must keep its name. */
function openNamed(path: string): Opened {
  closeSync(openSync(path, NEW, 0o600));
  process.off('exit', removeNamed).on('exit', removeNamed);
  named.add(path);
  return { path, close: () => named.delete(path) && rmSync(path, { force: true }) };
}

const OPENERS: Partial<Record<NodeJS.Platform, (path: string) => Opened>> = {
  linux: openNameless,
  win32: openTemporary,
};

const dropped = new FinalizationRegistry((opened: Opened) => opened.close());

/** A private file, which lasts until it is closed or dropped. Only on macOS can a kill leave it behind. */
export class ScratchFile {
  readonly name: string;
  readonly path: string;
  readonly #opened: Opened;

  /** @param purpose What errors say that it is for. */
  constructor(purpose: string) {
    this.name = `a temporary file in ${settings.spillFolder} for ${purpose}`;
    try {
      this.#opened = (OPENERS[process.platform] ?? openNamed)(draftPath(settings.spillFolder));
    } catch (error) {
      throw fileError('write', { name: this.name, path: this.name }, error);
    }
    this.path = this.#opened.path;
    dropped.register(this, this.#opened, this);
  }

  close(): void {
    if (dropped.unregister(this)) this.#opened.close();
  }
}
