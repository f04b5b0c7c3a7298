import { type Frame, indexFrame } from '../algebra/frame.js';
import { join } from '../algebra/operators/join.js';
import { singleColumns } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { Recipe } from '../planner/recipe.js';
import { quote } from '../values/describe.js';
import { isList, type Label } from '../values/value.js';
import { withLevelNames, withRowLabels } from '../verbs/relabel.js';
import { type IndexLike, labelsIn } from './construct.js';
import { DataFrame } from './dataframe.js';
import { Index } from './index-class.js';
import { wrap } from './labelled.js';
import { aList, parseOptions } from './options.js';

export interface MultiIndexOptions {
  /** One for each level. */
  names?: readonly Label[];
}

/** The levels of `a` and then those of `b`, which is over the same rows. */
function beside(a: Frame, b: Frame): Frame {
  return indexFrame([...a.index, ...b.index], [...a.indexNames, ...b.indexNames]);
}

function* zipped(first: Frame, ...others: Frame[]): Task<Frame> {
  let result = first;
  for (const other of others) result = beside(result, yield* withRowLabels(first, other));
  return result;
}

function product(...axes: Frame[]): Frame {
  return axes.reduce((outer, inner) => {
    const { left, right } = join(outer, inner, [], [], 'inner');
    return beside(left, right);
  });
}

function listsIn(method: string, lists: unknown): Recipe[] {
  if (Array.isArray(lists) && lists.length > 0) return lists.map(labelsIn);
  throw new ValueError(
    `${method}: expected a list of labels for each level, found ${quote(lists)}`,
  );
}

function named(method: string, labels: Recipe, options: unknown): MultiIndex {
  const { names } = parseOptions(method, options, { names: aList<Label>() });
  return wrap(
    MultiIndex,
    names ? Recipe.from([labels], (axis) => withLevelNames(axis, names)) : labels,
  );
}

/**
 * Labels of several levels. Each reads as an array, and is given as `sb.tuple(...)`.
 * @example sb.MultiIndex.fromProduct([['a', 'b'], [1]]).toArray() // [['a', 1], ['b', 1]]
 */
export class MultiIndex extends Index {
  /** How many levels a lazy index has may depend on data, so its prototype cannot say. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Index && value.frame.index.length > 1;
  }

  /**
   * From the labels of each level.
   * @example sb.MultiIndex.fromArrays([['a', 'b'], [1, 2]]).toArray() // [['a', 1], ['b', 2]]
   */
  static fromArrays(arrays: readonly IndexLike[], options?: MultiIndexOptions): MultiIndex {
    return named('fromArrays', Recipe.from(listsIn('fromArrays', arrays), zipped), options);
  }

  /**
   * From the parts of each label.
   * @example sb.MultiIndex.fromTuples([['a', 1]], { names: ['k', 'n'] }).names // ['k', 'n']
   */
  static fromTuples(
    tuples: readonly (readonly Label[])[],
    options?: MultiIndexOptions,
  ): MultiIndex {
    if (!isList(tuples) || !tuples.every(Array.isArray)) {
      throw new ValueError(`fromTuples: expected a list of tuples, found ${quote(tuples)}`);
    }
    const depth = tuples.reduce((most, { length }) => Math.max(most, length), 0);
    const length = depth || options?.names?.length;
    if (!length) throw new ValueError('fromTuples: with no labels, give the names of the levels');
    const arrays = Array.from({ length }, (_, k) => tuples.map((parts) => parts[k]));
    return MultiIndex.fromArrays(arrays, options);
  }

  /**
   * Every combination of one label from each list. The last level changes fastest.
   * @example sb.MultiIndex.fromProduct([['a'], [1, 2]]).toArray() // [['a', 1], ['a', 2]]
   */
  static fromProduct(lists: readonly IndexLike[], options?: MultiIndexOptions): MultiIndex {
    return named('fromProduct', Recipe.from(listsIn('fromProduct', lists), product), options);
  }

  /**
   * A level for each column.
   * @example sb.MultiIndex.fromFrame(new sb.DataFrame({ k: ['a'], n: [1] })).names // ['k', 'n']
   */
  static fromFrame<Row>(frame: DataFrame<Row>, options?: MultiIndexOptions): MultiIndex {
    if (!(frame instanceof DataFrame) || frame.frame.labels.length === 0) {
      throw new ValueError(`fromFrame: expected a DataFrame with columns, found ${quote(frame)}`);
    }
    const levels = ({ columns, labels }: Frame): Frame =>
      indexFrame(singleColumns(columns), labels.values);
    return named('fromFrame', Recipe.from([frame.recipe], levels), options);
  }
}
