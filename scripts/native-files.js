// @ts-check
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/**
 * The files whose names match. They and the folder are relative to the package's root.
 * @param {string} folder
 * @param {RegExp} pattern
 * @returns {string[]}
 */
export function filesUnder(folder, pattern) {
  return readdirSync(root + folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => pattern.test(file))
    .map((file) => `${folder}/${file.replaceAll('\\', '/')}`)
    .sort();
}

/**
 * Those of the main addon, which leaves native/cuda to `npm run build:cuda`.
 * @param {RegExp} pattern
 */
export const nativeFiles = (pattern) =>
  filesUnder('native', pattern).filter((file) => !file.startsWith('native/cuda/'));
