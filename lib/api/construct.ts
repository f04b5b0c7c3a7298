// Labels and dicts, as users give them.
import { indexFrame, labelsFrame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { fromValues } from '../algebra/primitives.js';
import { runBlocking } from '../engine/blocking.js';
import { ValueError } from '../errors.js';
import { rowLabelsOf } from '../planner/look.js';
import { Recipe } from '../planner/recipe.js';
import { quote } from '../values/describe.js';
import {
  copyIfDate,
  isList,
  isPlainObject,
  type Label,
  Tuple,
  type TypedArray,
} from '../values/value.js';
import { zipLevels } from '../verbs/relabel.js';
import type { Categorical } from './categorical.js';
import type { Index } from './index-class.js';
import { Labelled, NDFrame } from './labelled.js';
import type { Series } from './series.js';

export type IndexLike = readonly (Label | undefined)[] | TypedArray | Index | Series | Categorical;

/** A dict: a plain object or a Map. */
export function entriesOf(value: unknown): [Label, unknown][] | undefined {
  if (!(value instanceof Map) && !isPlainObject(value)) return undefined;
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return entries.map(([key, item]) => [copyIfDate(key), copyIfDate(item)]);
}

/** A dict, or a Series, whose labels are then the keys. */
export function itemsOf(value: unknown): [Label, unknown][] | undefined {
  const isSeries = value instanceof NDFrame && value.ndim === 1;
  return isSeries ? [...(value as Series).items()] : entriesOf(value);
}

/** A list of tuples has a level for each of their parts. */
export function labelsOfList(list: ArrayLike<unknown>): Labels {
  const values = Array.from(list, (label) => copyIfDate(label ?? null)) as Label[];
  const [first] = values;
  const levelled =
    first instanceof Tuple &&
    values.every((it) => it instanceof Tuple && it.length === first.length);
  if (!levelled || first.length < 2) return Labels.of(values);
  return Labels.of(
    values.map((label) => [...(label as Label[])]),
    first.map(() => null),
  );
}

/** As in pandas, a list of lists has the labels of each level. */
function isListOfLevels(data: unknown): data is unknown[] {
  return (
    Array.isArray(data) &&
    data.length > 0 &&
    data.every((it) => isList(it) || it instanceof Labelled)
  );
}

/** A frame whose row labels are those given. */
export function labelsIn(data: unknown): Recipe {
  if (data instanceof NDFrame)
    return Recipe.from([data.recipe], ({ columns, labels }) => indexFrame(columns, labels.values));
  if (data instanceof Labelled) return data.recipe;
  if (!isList(data)) throw new ValueError(`expected a list of labels, found ${quote(data)}`);
  if (isListOfLevels(data)) return Recipe.from(data.map(labelsIn), zipLevels);
  return Recipe.of(
    data[0] instanceof Tuple
      ? labelsFrame(labelsOfList(data))
      : indexFrame([fromValues(data)], [null]),
  );
}

/** Column labels, which are needed at the call. */
export function columnLabelsIn(data: unknown): Labels {
  return isList(data) && !isListOfLevels(data)
    ? labelsOfList(data)
    : runBlocking(Recipe.look([labelsIn(data)], rowLabelsOf));
}
