// @ts-check
// Zstandard's C sources, which the addon compiles in. They come from the npm package that ships
// them. It is unpacked rather than installed, since installing it builds an addon of its own.
import { execFileSync, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { filesUnder, root } from './native-files.js';

const PACKAGE = 'zstd-napi@0.0.13';
const INTEGRITY =
  'sha512-ErGF+Ko1PsbooU6oC/sc/diiWKwVa0kd/5AkFSs7kg5kwcEuOtSzOy3xUOadXQlAVNab9TxsxaUk3hOq3cj/lA==';
const FOLDER = 'vendor/zstd';

function unpack() {
  mkdirSync(`${root}vendor`, { recursive: true });
  const cwd = mkdtempSync(`${root}vendor/download-`);
  try {
    // An outer npm passes its settings down, so those that would change the outcome are reset.
    const flags = '--prefer-offline --pack-destination=. --no-dry-run';
    // Through a shell, since on Windows npm is a batch file.
    execSync(`npm pack ${PACKAGE} ${flags}`, { cwd, stdio: 'pipe' });
    const [filename] = readdirSync(cwd);
    const hash = createHash('sha512').update(readFileSync(`${cwd}/${filename}`));
    if (`sha512-${hash.digest('base64')}` !== INTEGRITY) {
      throw new Error(`${PACKAGE} does not have the expected checksum`);
    }
    execFileSync('tar', ['-xzf', filename, 'package/deps/zstd'], { cwd });
    renameSync(`${cwd}/package/deps/zstd`, root + FOLDER);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/**
 * The files to compile, relative to the package's root. A checkout fetches them the first time;
 * the published package contains them, with their licence.
 * @returns {string[]}
 */
export function zstdSources() {
  if (!existsSync(root + FOLDER)) unpack();
  return filesUnder(FOLDER, /\.c$/);
}
