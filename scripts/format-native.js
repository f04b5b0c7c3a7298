// @ts-check
// Formats the C++, or with --check fails if it is not formatted.
import { spawnSync } from 'node:child_process';
import { filesUnder, root } from './native-files.js';

const mode = process.argv.includes('--check') ? ['--dry-run', '--Werror'] : ['-i'];
const folders = ['native', 'test/native', 'fuzz/native'];
const files = folders.flatMap((folder) => filesUnder(folder, /\.(cc|cu|h)$/));
const { status } = spawnSync('clang-format', [...mode, ...files], { cwd: root, stdio: 'inherit' });
process.exitCode = status ?? 1;
