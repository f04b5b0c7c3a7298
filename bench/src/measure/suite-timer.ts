import type { Suite } from '../catalog.js';
import { type DataSet, folderOf } from '../data/data-set.js';
import { ensureData } from '../data/generate.js';
import type { Queries } from '../engines/engine.js';
import { sunbearEngine } from '../engines/sunbear.js';
import { typicalMs } from './timing.js';

/** Loads one of sunbear's suites, and returns a function that times a query of it. */
export async function suiteTimer<S extends Suite>(data: DataSet, suite: S) {
  await ensureData(data, suite);
  const queries: Queries<S> = await sunbearEngine({ data, scratch: folderOf(data) }).suites[
    suite
  ]();
  return (name: keyof Queries<S>): Promise<number> => {
    const query = queries[name];
    if (!query) throw new Error(`sunbear does not support ${suite} ${String(name)}`);
    return typicalMs(query);
  };
}
