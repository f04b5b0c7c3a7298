import { join } from 'node:path';
import { expect, it } from 'vitest';
import { divideModules, lib } from '../../scripts/deferred-modules.js';

it('no reader or writer is loaded with the package', () => {
  const { eager } = divideModules(join(lib, 'index.ts'));
  expect([...eager].filter((path) => path.startsWith(join(lib, 'io')))).toEqual([]);
});
