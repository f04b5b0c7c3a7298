// The sinks that fit models: native/stage/sinks/learning.h. Their outputs are blocks of float64, or
// where it says so, vectors: see native/kernels/learn/vectors.h.

/** Vectors, one after another. */
type Vectors = readonly number[];

export type LossName = 'squared' | 'logistic' | 'softmax' | 'squaredHinge';

/** A pass over the rows. Its totals on ranges of them add up to those on all. */
export type Pass =
  /** The lower triangle of the products of every two of: the columns less `origin`, and a 1. */
  | { pass: 'moments'; origin: Vectors }
  /** From vectors: the sum at each position, the sum of squares at each, and the rows. */
  | { pass: 'entries'; size: number }
  /** For each center: the sum of the rows nearest to it, their number, and their squared distances. */
  | { pass: 'clusters'; centers: Vectors }
  /**
   * From features or vectors, a target and each row's weight: a linear model's loss, its gradient and, with
   * `hessian`, a square of second derivatives. Of that, only the lower triangle of blocks is filled,
   * with a block for every two vectors of `weights`, and only the lower triangle of each block.
   */
  | { pass: 'loss'; loss: LossName; origin: Vectors; weights: Vectors; hessian: boolean };

export type LearningSink =
  /** One row, which is a block of the totals. It holds none of its input. */
  | ({ kind: 'totals' } & Pass)
  /** From one block whose last column is a weight: `count` of its rows, by k-means++. */
  | { kind: 'seeds'; count: number; seed: number }
  /** From vectors of items and a count of each: for each frequent set, its count, size and items. */
  | { kind: 'itemsets'; items: number; least: number; longest: number; limit: number }
  /** From one block: one cell that holds a k-d tree of its rows, for the function `neighbors`. */
  | { kind: 'tree' }
  /** From one block: each row's cluster and whether it is a core point, as a block of int32. */
  | { kind: 'dbscan'; radius: number; least: number };
