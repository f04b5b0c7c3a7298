import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';

/** A folder that is removed after the tests, and a way to put files in it. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'sunbear-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  let count = 0;
  const file = (contents: string | Uint8Array, name = `${count++}.csv`): string => {
    writeFileSync(join(folder, name), contents);
    return join(folder, name);
  };
  const fresh = (): string => mkdtempSync(join(folder, 'set-'));
  /** A new folder with these files, by their paths within it. */
  const tree = (files: Record<string, string | Uint8Array>): string => {
    const root = fresh();
    for (const [path, contents] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), contents);
    }
    return root;
  };
  return { folder, file, fresh, tree };
}

/** More lines than the reader samples. */
export function manyLines(line: (i: number) => string, count = 20_000): string {
  return Array.from({ length: count }, (_, i) => `${line(i)}\n`).join('');
}
