import { type Frame, nameOf } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { ValueError } from '../errors.js';
import { Recipe } from '../planner/recipe.js';
import { quote } from '../values/describe.js';
import type { Label } from '../values/value.js';
import { concatFrames, concatSeries, concatSideBySide } from '../verbs/concat.js';
import { columnLabelsIn, entriesOf, type IndexLike } from './construct.js';
import { DataFrame } from './dataframe.js';
import { NDFrame, wrap } from './labelled.js';
import {
  type AxisName,
  aFlag,
  anAxis,
  anything,
  oneOf,
  orNull,
  parseOptions,
  satisfying,
} from './options.js';
import { Series } from './series.js';

export interface ConcatOptions {
  /** 0, the default, stacks rows; 1 puts columns side by side. */
  axis?: AxisName;
  /** Whether the other axis gets the union of the labels, or only those that all have. */
  join?: 'outer' | 'inner';
  /** With `'position'`, the other axis is matched in order and gets the first object's labels. */
  by?: 'label' | 'position';
  /** Sorts the labels of the other axis. */
  sort?: boolean;
  /** A label for each object, which becomes an outer level. */
  keys?: IndexLike | null;
  /** The names of the levels, with `keys`. */
  names?: readonly Label[] | null;
  /** Numbers the result from 0 along `axis`. */
  ignoreIndex?: boolean;
  /** Makes a repeated label along `axis` an error. */
  verifyIntegrity?: boolean;
}

type Several<T> =
  | readonly (T | null | undefined)[]
  | Readonly<Record<string, T | null>>
  | ReadonlyMap<Label, T | null>;
type Down = ConcatOptions & { axis?: 0 | 'index' | 'rows' };

/** The objects that are there, and their keys. */
function piecesOf(objects: unknown, given: unknown): { pieces: NDFrame[]; keys?: Labels } {
  const entries = entriesOf(objects);
  if (!entries && !Array.isArray(objects))
    throw new ValueError(
      `concat: expected a list of Series or DataFrames, found ${quote(objects)}`,
    );
  const listed = given ?? entries?.map(([key]) => key);
  const keys = listed === undefined ? undefined : columnLabelsIn(listed);
  let all = entries?.map(([, piece]) => piece) ?? (objects as unknown[]);
  if (entries && keys && given) {
    const own = Labels.of(entries.map(([key]) => key));
    all = keys.values.map((key) => entries[own.positionsOf(key)[0]]?.[1] ?? key);
  }
  if (keys && keys.length !== all.length)
    throw new ValueError(
      `concat: expected ${all.length} keys, one for each object, found ${keys.length}`,
    );
  const present = all.flatMap((piece, i) => {
    if (piece === null || piece === undefined) return [];
    if (piece instanceof NDFrame) return [i];
    throw new ValueError(`concat: expected a Series or a DataFrame, found ${quote(piece)}`);
  });
  if (present.length === 0)
    throw new ValueError('concat: expected at least one Series or DataFrame, found none');
  return { pieces: present.map((i) => all[i] as NDFrame), keys: keys?.take(present) };
}

/**
 * Stacks Series or DataFrames, matching columns by label; with `axis: 1`, puts them side by side,
 * matching rows. The keys of a dict become an outer level.
 * @example sb.concat([new sb.Series([1]), new sb.Series([2, 3])]).toArray() // [1, 2, 3]
 */
export function concat<T>(objects: Several<Series<T>>, options?: Down): Series<T>;
export function concat(objects: Several<Series>, options?: Down): Series;
export function concat<Row>(
  objects: Several<DataFrame<Row>>,
  options?: Down & { join?: 'outer' },
): DataFrame<Row>;
export function concat(objects: Several<NDFrame>, options?: ConcatOptions): DataFrame;
export function concat(objects: unknown, options?: unknown): NDFrame {
  const { axis, ...given } = parseOptions('concat', options, {
    axis: anAxis(),
    join: oneOf(['outer', 'inner'], 'outer'),
    by: oneOf(['label', 'position'], 'label'),
    sort: aFlag(),
    keys: anything(),
    names: orNull(satisfying<Label[]>('a list of names', Array.isArray)),
    ignoreIndex: aFlag(false),
    verifyIntegrity: aFlag(false),
  });
  const { pieces, keys } = piecesOf(objects, given.keys);
  if (keys && given.ignoreIndex)
    throw new ValueError('concat: ignoreIndex would drop the keys. Give one or the other.');
  if (given.names && !keys)
    throw new ValueError(
      'concat: names are for the levels that keys add. Give keys, or use renameAxis.',
    );
  const settings = { ...given, keys, names: given.names?.slice() };
  const recipes = pieces.map(({ recipe }) => recipe);
  const isSeries = pieces.map(({ ndim }) => ndim === 1);
  const allSeries = isSeries.every(Boolean);
  if (allSeries && axis === 0)
    return wrap(
      Series,
      Recipe.fromList(recipes, (series) => concatSeries(series, settings)),
    );

  const keysAreLabels = allSeries && keys?.withNames(settings.names ?? keys.names);
  const verb = (inputs: Frame[]) => {
    let unnamed = 0;
    const frames = inputs.map((frame, i) => {
      if (keysAreLabels) return { ...frame, labels: keysAreLabels.take([i]) };
      if (!isSeries[i] || nameOf(frame) !== null) return frame;
      return { ...frame, labels: Labels.of([axis === 1 ? unnamed++ : 0]) };
    });
    if (axis === 0) return concatFrames(frames, settings);
    return concatSideBySide(frames, keysAreLabels ? { ...settings, keys: undefined } : settings);
  };
  return wrap(DataFrame, Recipe.fromList(recipes, verb));
}
