// Models that answer from the nearest of the rows that they were fitted on, found by a k-d tree.
import { aggregateAcross } from '../../algebra/aggregates.js';
import { cast } from '../../algebra/cast.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, newFrame, withColumns } from '../../algebra/frame.js';
import { arithmetic, compare, ifElse } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import { callAcross, gather, literal, over, whole } from '../../algebra/primitives.js';
import { tableRows } from '../../algebra/rows.js';
import { columnAt, pack, sliceRun, sliceRuns } from '../../algebra/runs.js';
import { DataFrame } from '../../api/dataframe.js';
import { wrap } from '../../api/labelled.js';
import { oneOf, parseOptions } from '../../api/options.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { collect, prefetch } from '../../planner/look.js';
import { Recipe } from '../../planner/recipe.js';
import { FLOAT64, INT32, STR } from '../../types/dtype.js';
import { atLeastOne, type Checks, hasShape, lengthIn, type Settled } from '../core/checks.js';
import { Estimator, type InputOptions } from '../core/estimator.js';
import { featuresOf, finiteFloats } from '../core/features.js';
import { CLASSES, type Classes, Classifier, Regressor } from '../core/predictors.js';
import { classesOf, type Samples, targetOf } from '../core/targets.js';

interface Memory {
  /** The features of the fitted rows, and then any target. */
  readonly rows: DataFrame;
}

const trees = new WeakMap<Memory, Expr>();

function treeOf(memory: Memory, width: number): Expr {
  if (!trees.has(memory)) {
    const points = pack(sliceRuns(featuresOf('load', memory.rows.frame).columns, 0, width));
    trees.set(memory, whole({ kind: 'tree' }, STR, tableRows(1), [points]));
  }
  return trees.get(memory) as Expr;
}

function checkEnough(model: string, { rows }: Memory, count: number): number {
  if (count <= rows.length) return rows.length;
  throw new ValueError(`${model}: expected at least ${count} rows to fit on, found ${rows.length}`);
}

function* memorize<More>(model: string, x: Frame, count: number, targets: Expr[], more: More) {
  const labels = Labels.range(x.labels.length + targets.length);
  const [held] = yield* collect([newFrame(x.rows, [...x.columns, ...targets], labels)]);
  const memory = { ...more, rows: wrap<DataFrame>(DataFrame, Recipe.of(held)) };
  checkEnough(model, memory, count);
  const tree = treeOf(memory, x.labels.length);
  yield* prefetch(rowsOf(tree), [tree]);
  return memory;
}

/** Two blocks, nearest first: the positions of each row's neighbours, and their distances. */
function search(model: string, x: Frame, memory: Memory, count: number): [Expr, Expr] {
  const tree = gather(treeOf(memory, x.labels.length), literal(0));
  const params = { count, points: checkEnough(model, memory, count) };
  const found = callAcross('neighbors', FLOAT64, 2 * count, [pack(x.columns), tree], params);
  return [cast(sliceRun(found, 0, count), INT32), sliceRun(found, count, count)];
}

/** Rows of finite numbers. With `classes`, the last of each is the position of one of those. */
const aTableOf = (width: number, classes?: number): Checks => ({
  rows(value, reject) {
    const rows = value instanceof DataFrame ? (value.values as number[][]) : [];
    const isClass = (code: number) => Number.isInteger(code) && code >= 0 && code < (classes ?? 0);
    const fits =
      hasShape(rows, [null, width]) && (!classes || rows.every((row) => isClass(row[width - 1])));
    return fits ? value : reject(`rows of ${width} finite numbers`);
  },
});

/** Each row's neighbours, nearest first. */
export interface Neighbors {
  distances: DataFrame;
  /** Their positions in what was fitted. */
  indices: DataFrame;
}

type SearchOptions = Pick<NearestNeighborsOptions, 'nNeighbors'>;

/** @param applied Records a verb on the rows to search from. */
function neighborsOf(
  model: { readonly name: string; readonly options: { readonly nNeighbors: number } },
  options: unknown,
  applied: (verb: (x: Frame, memory: Memory) => Frame) => DataFrame,
): Neighbors {
  const checks = { nNeighbors: atLeastOne(model.options.nNeighbors) };
  const { nNeighbors } = parseOptions('kneighbors', options, checks);
  const both = applied((x, memory) =>
    withColumns(x, search(model.name, x, memory, nNeighbors), Labels.range(2 * nNeighbors)),
  );
  const [indices, distances] = [0, 1].map((run) =>
    both.derive((frame) => withColumns(frame, [frame.columns[run]], Labels.range(nNeighbors))),
  );
  return { distances, indices };
}

export interface NearestNeighborsOptions extends InputOptions {
  /** By default 5. */
  nNeighbors?: number;
}

const SEARCH = { nNeighbors: atLeastOne(5) };

/**
 * Finds the nearest rows by Euclidean distance. Of two that are as near, the earlier comes first.
 * @example (await new ml.NearestNeighbors({ nNeighbors: 1 }).fit([[0], [5]])).kneighbors([[4]]).indices.values // [[1]]
 */
export class NearestNeighbors extends Estimator<typeof SEARCH, Memory> {
  constructor(options?: NearestNeighborsOptions) {
    super('NearestNeighbors', options, SEARCH);
  }

  /**
   * Each row's neighbours, nearest first: their distances, and their positions in what was fitted. Lazy.
   * @example (await new ml.NearestNeighbors({ nNeighbors: 2 }).fit([[0], [5]])).kneighbors([[4]]).distances.values // [[1, 4]]
   */
  kneighbors(X: Samples, options?: SearchOptions): Neighbors {
    return neighborsOf(this, options, (verb) => this.applied<DataFrame>(DataFrame, X, verb));
  }

  /** @internal */
  protected learn(x: Frame): Task<Memory> {
    return memorize(this.name, x, 1, [], {});
  }

  /** @internal */
  protected layout(features: number): Checks {
    return aTableOf(features);
  }
}

export interface KNeighborsOptions extends NearestNeighborsOptions {
  /** Neighbours count alike by default, or else by one over their distance. */
  weights?: 'uniform' | 'distance';
}

const VOTE = { ...SEARCH, weights: oneOf(['uniform', 'distance'], 'uniform') };

/** The neighbours' targets, and their weights. At no distance, only those that are there count. */
function ballots(model: string, x: Frame, memory: Memory, options: Settled<typeof VOTE>): Expr[] {
  const [positions, distances] = search(model, x, memory, options.nNeighbors);
  const targets = gather(columnAt(memory.rows.frame.columns, x.labels.length), positions);
  const [zero, one] = [literal(0, FLOAT64), literal(1, FLOAT64)];
  if (options.weights === 'uniform') return [targets, over(x.rows, one, targets.width)];
  const coincides = compare('eq', sliceRun(distances, 0, 1), zero);
  const there = cast(compare('eq', distances, zero), FLOAT64);
  return [targets, ifElse(coincides, there, arithmetic('div', one, distances))];
}

/**
 * Predicts the class that most of the nearest rows have; in a tie, the first.
 * @example (await new ml.KNeighborsClassifier({ nNeighbors: 1 }).fit([[0], [5]], ['a', 'b'])).predict([[4]]).toArray() // ['b']
 */
export class KNeighborsClassifier extends Classifier<typeof VOTE, Memory & Classes> {
  constructor(options?: KNeighborsOptions) {
    super('KNeighborsClassifier', options, VOTE);
  }

  /**
   * The neighbours that each row's prediction comes from. Lazy.
   * @example (await new ml.KNeighborsClassifier({ nNeighbors: 1 }).fit([[0], [5]], [0, 1])).kneighbors([[4]]).indices.values // [[1]]
   */
  kneighbors(X: Samples, options?: SearchOptions): Neighbors {
    return neighborsOf(this, options, (verb) => this.applied<DataFrame>(DataFrame, X, verb));
  }

  /**
   * Each class's share of each row's votes. Lazy.
   * @example (await new ml.KNeighborsClassifier({ nNeighbors: 2 }).fit([[0], [5]], [0, 1])).predictProba([[4]]).values // [[0.5, 0.5]]
   */
  predictProba(X: Samples): DataFrame {
    return this.chances(X);
  }

  /** @internal */
  protected *learn(x: Frame, y: Frame | undefined): Task<Memory & Classes> {
    const { classes, codes } = yield* classesOf(this.name, yield* targetOf(this.name, x, y));
    return yield* memorize(this.name, x, this.options.nNeighbors, [codes], { classes });
  }

  /** @internal */
  protected scores(x: Frame, memory: Memory & Classes): Expr[] {
    const [codes, weights] = ballots(this.name, x, memory, this.options);
    return memory.classes.map((_, code) =>
      aggregateAcross('sum', [ifElse(compare('eq', codes, literal(code)), weights, literal(0))]),
    );
  }

  /** @internal */
  protected layout(features: number, saved: Record<string, unknown>): Checks {
    return { ...CLASSES, ...aTableOf(features + 1, lengthIn(saved.classes)) };
  }
}

/**
 * Predicts the mean target of the nearest rows.
 * @example (await new ml.KNeighborsRegressor({ nNeighbors: 2 }).fit([[0], [5], [6]], [0, 1, 2])).predict([[4]]).toArray() // [1.5]
 */
export class KNeighborsRegressor extends Regressor<typeof VOTE, Memory> {
  constructor(options?: KNeighborsOptions) {
    super('KNeighborsRegressor', options, VOTE);
  }

  /**
   * The neighbours that each row's prediction comes from. Lazy.
   * @example (await new ml.KNeighborsRegressor({ nNeighbors: 1 }).fit([[0], [5]], [0, 1])).kneighbors([[4]]).indices.values // [[1]]
   */
  kneighbors(X: Samples, options?: SearchOptions): Neighbors {
    return neighborsOf(this, options, (verb) => this.applied<DataFrame>(DataFrame, X, verb));
  }

  /** @internal */
  protected *learn(x: Frame, y: Frame | undefined): Task<Memory> {
    const target = finiteFloats(this.name, yield* targetOf(this.name, x, y), ['y']);
    return yield* memorize(this.name, x, this.options.nNeighbors, [target], {});
  }

  /** @internal */
  protected estimate(x: Frame, memory: Memory): Expr {
    const [targets, weights] = ballots(this.name, x, memory, this.options);
    const total = aggregateAcross('sum', [arithmetic('mul', targets, weights)]);
    return arithmetic('div', total, aggregateAcross('sum', [weights]));
  }

  /** @internal */
  protected layout(features: number): Checks {
    return aTableOf(features + 1);
  }
}
