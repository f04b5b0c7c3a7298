// @ts-check
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/**
 * The C++ files whose names match, relative to the package's root.
 * @param {RegExp} pattern
 * @returns {string[]}
 */
export function nativeFiles(pattern) {
  return readdirSync(`${root}native`, { recursive: true, encoding: 'utf8' })
    .filter((file) => pattern.test(file))
    .map((file) => `native/${file.replaceAll('\\', '/')}`)
    .sort();
}
