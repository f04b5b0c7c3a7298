import { decategorize } from '../algebra/cast.js';
import { type Frame, indexFrame } from '../algebra/frame.js';
import { join } from '../algebra/operators/join.js';
import { singleColumns } from '../algebra/runs.js';
import { ValueError } from '../errors.js';
import { Recipe } from '../planner/recipe.js';
import { quote } from '../values/describe.js';
import { isList, type Label, type TypedArray } from '../values/value.js';
import { withLevelNames, zipLevels } from '../verbs/relabel.js';
import { Categorical } from './categorical.js';
import { type IndexLike, labelsIn } from './construct.js';
import { DataFrame } from './dataframe.js';
import { Index } from './index-class.js';
import { wrap } from './labelled.js';
import { aList, parseOptions } from './options.js';

export interface MultiIndexOptions {
  /** One for each level. */
  names?: readonly Label[];
}

function product(...axes: Frame[]): Frame {
  return axes.reduce((outer, inner) => {
    const { left, right } = join(outer, inner, [], [], 'inner');
    return indexFrame([...left.index, ...right.index], [...left.indexNames, ...right.indexNames]);
  });
}

export type Codes = readonly number[] | TypedArray;

/** The labels at some places of a level. */
export function decoded(level: IndexLike, codes: Codes): Index {
  const labels = new Index(Categorical.fromCodes(codes, { categories: level }));
  return labels.derive(({ index }) => indexFrame(index.map(decategorize), [null]));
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

  /** From each level's distinct labels, and each row's places among them; -1 is missing. */
  constructor(
    parts: MultiIndexOptions & { levels: readonly IndexLike[]; codes: readonly Codes[] },
  ) {
    const {
      levels = [],
      codes = [],
      ...options
    } = parseOptions('MultiIndex', parts, {
      levels: aList<IndexLike>(),
      codes: aList<Codes>(),
      names: aList<Label>(),
    });
    if (levels.length !== codes.length) {
      throw new ValueError(
        `MultiIndex: expected ${levels.length} lists of codes, one for each level, found ${codes.length}`,
      );
    }
    super(
      MultiIndex.fromArrays(
        levels.map((level, k) => decoded(level, codes[k])),
        options,
      ),
    );
  }

  /**
   * From the labels of each level.
   * @example sb.MultiIndex.fromArrays([['a', 'b'], [1, 2]]).toArray() // [['a', 1], ['b', 2]]
   */
  static fromArrays(arrays: readonly IndexLike[], options?: MultiIndexOptions): MultiIndex {
    return named('fromArrays', Recipe.from(listsIn('fromArrays', arrays), zipLevels), options);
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
