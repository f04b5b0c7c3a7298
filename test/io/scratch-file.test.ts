import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { isScratchPath, ScratchFile } from '../../lib/io/scratch-file.js';
import { withOptions } from '../configurations.js';
import { scratchFolder } from './scratch-folder.js';

const { fresh } = scratchFolder();
afterEach(() => void vi.restoreAllMocks());

// macOS's way works anywhere.
test.each([process.platform, 'darwin'] as const)(
  'on %s, a scratch file is read by its path from the start, and is gone once closed',
  (platform) => {
    const spillFolder = fresh();
    vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
    const file = withOptions({ spillFolder }, () => new ScratchFile('a test'));
    appendFileSync(file.path, 'a');
    appendFileSync(file.path, 'b');
    expect([readFileSync(file.path, 'utf8'), readFileSync(file.path, 'utf8')]).toEqual([
      'ab',
      'ab',
    ]);
    expect(isScratchPath(file.path)).toBe(true);
    file.close();
    expect(readdirSync(spillFolder)).toEqual([]);
  },
);
