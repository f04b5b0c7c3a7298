// What a model learns to predict: numbers, or classes.
import type { Aggregator } from '../../algebra/aggregates.js';
import { cast, decategorize } from '../../algebra/cast.js';
import { categoriesIn } from '../../algebra/categories.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { isna } from '../../algebra/functions.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { lookup } from '../../algebra/operators/join.js';
import { fromValues, over, zip } from '../../algebra/primitives.js';
import { refuseLost, refuseWhere } from '../../algebra/refuse.js';
import { DataFrame } from '../../api/dataframe.js';
import { NDFrame } from '../../api/labelled.js';
import { Series } from '../../api/series.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { lengthOf, read } from '../../planner/look.js';
import { OBJECT } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { sameLabel } from '../../values/label-key.js';
import { isList, type Scalar, type TypedArray } from '../../values/value.js';
import { inRows } from './passes.js';

/** A row for each sample and a column for each feature. */
export type Samples = NDFrame | readonly (readonly unknown[] | TypedArray)[];

/** A value for each sample, matched by position. */
export type Targets = NDFrame | readonly unknown[] | TypedArray;

/** A frame as it is, a list of rows as a DataFrame, and another list as a Series. */
export function frameIn(caller: string, name: string, given: unknown): NDFrame {
  if (given instanceof NDFrame) return given;
  if (isList(given)) return isList(given[0]) ? new DataFrame(given) : new Series(given);
  throw new ValueError(
    `${caller}: expected ${name} to be a DataFrame, a Series or a list, found ${quote(given)}`,
  );
}

/** The columns of `other`, on the rows of `frame` by position. */
export function* beside(caller: string, frame: Frame, other: Frame): Task<Expr[]> {
  if (other.rows !== frame.rows) {
    const [expected, found] = [yield* lengthOf(frame.rows), yield* lengthOf(other.rows)];
    if (expected !== found)
      throw new ValueError(`${caller}: expected as many rows, found ${expected} and ${found}`);
  }
  return other.columns.map((run) => zip(frame.rows, run));
}

export function* targetOf(caller: string, x: Frame, y: Frame | undefined): Task<Expr> {
  if (y?.labels.length === 1) return (yield* beside(caller, x, y))[0];
  throw new ValueError(`${caller}: expected one column as y, found ${y?.labels.length ?? 'none'}`);
}

/** A column's values, whose computation fails if one is missing. */
export function present(caller: string, column: Expr, name: string): Expr {
  const values = decategorize(column);
  const missing = isna(values);
  const message = `${caller}: found a missing value in ${name}. Use dropna() or fillna() first.`;
  return refuseWhere(missing, values, { message, culprit: missing });
}

/** The distinct values, sorted. */
export function* distinctIn(values: Expr): Task<Scalar[]> {
  return (yield* read([categoriesIn(values).categories.values]))[0] as Scalar[];
}

/** Each value's position in a list, as int32; missing if it is not there. */
export function codesIn(list: readonly unknown[], values: Expr): Expr {
  return over(rowsOf(values), lookup([values], [fromValues(list)]).positions);
}

/** The same, but a value that is not there is an error, which says `where` it was. */
export function knownCodes(
  caller: string,
  list: readonly unknown[],
  values: Expr,
  where: string,
): Expr {
  const message = `${caller}: found the unknown value {} in ${where}`;
  return refuseLost(values, codesIn(list, values), { message, culprit: cast(values, OBJECT) });
}

/** The position of the positive one of two classes; or -1, if only the other occurs. */
export function positiveAmong(
  caller: string,
  classes: readonly Scalar[],
  posLabel: Scalar = 1,
): number {
  const plain = (value: Scalar): Scalar => (typeof value === 'boolean' ? Number(value) : value);
  const at = classes.findIndex((value) => sameLabel(plain(value), plain(posLabel)));
  if (at >= 0 || classes.length < 2) return at;
  throw new ValueError(
    `${caller}: expected posLabel to be one of ${quote(classes)}, found ${quote(posLabel)}`,
  );
}

export function refuseFractions(caller: string, classes: readonly Scalar[]): void {
  const odd = classes.find((value) => typeof value === 'number' && !Number.isInteger(value));
  if (odd !== undefined)
    throw new ValueError(`${caller}: expected classes, found the continuous value ${odd}`);
}

export function* classesOf(
  caller: string,
  target: Expr,
  least = 1,
): Task<{ classes: Scalar[]; codes: Expr }> {
  const values = present(caller, target, 'y');
  const classes = yield* distinctIn(values);
  refuseFractions(caller, classes);
  if (classes.length >= least) return { classes, codes: codesIn(classes, values) };
  const found = classes.length > 0 ? quote(classes) : 'none';
  throw new ValueError(`${caller}: expected at least ${least} classes in y, found ${found}`);
}

/** Aggregates of the rows of each class: for each, a list with a row of its cells for each code. */
export function* byClass(
  codes: Expr,
  aggregates: (aggregate: Aggregator) => Expr[],
): Task<number[][][]> {
  const { keys, aggregate } = groupby([codes]);
  const results = aggregates(aggregate);
  const [found, ...cells] = (yield* read([keys[0], ...results])) as number[][];
  return cells.map((list, k) => {
    const rows: number[][] = [];
    inRows(list, results[k].width).forEach((row, i) => {
      rows[found[i]] = row;
    });
    return rows;
  });
}

/** The rows in each class. */
export function* countsOf(codes: Expr): Task<number[]> {
  return (yield* byClass(codes, (aggregate) => [aggregate('count', [codes])]))[0].flat();
}
