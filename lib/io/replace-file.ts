import { createReadStream, promises as fs } from 'node:fs';
import { dirname, join } from 'node:path';
import { addon, native } from '../engine/addon.js';
import { OpenFile } from './open-file.js';
import { fileError, type Place } from './paths.js';

/** These may lead to a plain file, to which other output goes as well. */
const OWN_STREAM = /^\/dev\/(stdout|stderr|fd\/\d+)$/;

export const DRAFT_PREFIX = '.sunbear-';

let drafts = 0;

/** A hidden name in `folder` that nothing else has. */
export function draftPath(folder: string): string {
  return join(
    folder,
    `${DRAFT_PREFIX}${process.pid}-${drafts++}-${Math.random().toString(36).slice(2)}`,
  );
}

/** Calls `use` on such a name. What it puts there is removed if this worker is terminated meanwhile. */
export async function withDraftPath<T>(
  folder: string,
  use: (path: string) => Promise<T>,
): Promise<T> {
  const path = draftPath(folder);
  const id = native(() => addon.watchDraft(path));
  try {
    return await use(path);
  } finally {
    addon.forgetDraft(id);
  }
}

/** Calls `use` on the path of a new, empty file in `folder`, which is gone afterwards. */
function withDraft(
  folder: string,
  mode: number | undefined,
  use: (path: string, file: OpenFile) => Promise<void>,
): Promise<void> {
  return withDraftPath(folder, async (path) => {
    const file = new OpenFile(path, 'wx+', mode);
    try {
      await use(path, file);
    } finally {
      await file.close();
      await fs.rm(path, { force: true });
    }
  });
}

/**
 * Has `write` fill a draft, which then takes the file's place at one stroke. A failure, even of the
 * power, leaves the old file whole; and `write` may read it.
 */
export async function replaceFile(
  place: Place,
  write: (draft: string) => Promise<void>,
): Promise<void> {
  try {
    const old = await fs.stat(place.path).catch(() => undefined);
    if (old && (!old.isFile() || OWN_STREAM.test(place.path))) {
      // A pipe or a device must be written to, and not replaced.
      const { tmpdir } = await import('node:os');
      return await withDraft(tmpdir(), 0o600, async (draft) => {
        await write(draft);
        const bytes = createReadStream(draft, { fd: new OpenFile(draft, 'r').fd });
        await fs.writeFile(place.path, bytes, { flag: 'a' }).finally(() => bytes.destroy());
      });
    }
    if (old) await fs.access(place.path, fs.constants.W_OK);
    const target = old ? await fs.realpath(place.path) : place.path;
    await withDraft(dirname(target), old && 0o600, async (draft, file) => {
      await write(draft);
      if (old) await file.chmod(old.mode);
      await file.sync();
      await fs.rename(draft, target);
    });
  } catch (error) {
    throw fileError('write', place, error);
  }
}
