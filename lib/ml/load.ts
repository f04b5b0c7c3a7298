import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import type { Step } from './core/estimator.js';
import { readSaved, type SavedModel, type Unpacked, unpack } from './core/saved.js';
import * as kinds from './estimators.js';

/**
 * Any estimator, from what its `toJSON` gave or from that as text.
 * @example ml.fromJSON(JSON.stringify(new ml.Binarizer())) instanceof ml.Binarizer // true
 */
export function fromJSON(json: SavedModel | string): Step {
  const saved = unpack(json);
  const { model } = saved;
  if (typeof model !== 'string' || !Object.hasOwn(kinds, model))
    throw new ValueError(`expected the name of an estimator, found ${quote(model)}`);
  return (kinds as Record<string, { restore(saved: Unpacked): Step }>)[model].restore(saved);
}

/**
 * Any estimator, from a file that its `save` wrote.
 * @example const done = await new ml.Binarizer().save('a.json'); (await ml.load('a.json')).transform([[2]]).values // [[1]]
 */
export async function load(path: string | URL): Promise<Step> {
  return fromJSON(await readSaved(path));
}
