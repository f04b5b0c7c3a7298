// Adding a version to a table. Of writers that want the same one, exactly one gets it.
import { promises as fs } from 'node:fs';
import { dirname } from 'node:path';
import { flushFolder } from '../dataset/write.js';
import { fileError } from '../paths.js';
import { withDraftPath } from '../replace-file.js';
import { commitOf, type Snapshot } from './snapshot.js';

/** Writes the version after a snapshot's. False if another writer was first. */
export async function tryCommit(
  { root, version }: Snapshot,
  actions: readonly object[],
): Promise<boolean> {
  const commit = commitOf(root, version + 1);
  const log = dirname(commit.path);
  return withDraftPath(log, async (draft) => {
    try {
      await fs.mkdir(log, { recursive: true });
      const lines = actions.map((action) => `${JSON.stringify(action)}\n`);
      await fs.writeFile(draft, lines.join(''), { flag: 'wx', flush: true });
      // Unlike a rename, a link replaces nothing; and no reader can see half a commit.
      await fs.link(draft, commit.path);
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (code === 'EEXIST' && syscall === 'link') return false;
      throw fileError('write', commit, error);
    } finally {
      await fs.rm(draft, { force: true }).catch(() => {});
    }
    // The commit is there for all to see, so nothing from here on may be reported as its failure.
    await flushFolder(log).catch(() => {});
    return true;
  });
}
