import type { Matrix } from 'ml-matrix';
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { DataFrame } from '../api/dataframe.js';
import { wrap } from '../api/labelled.js';
import { Series } from '../api/series.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { lengthOf } from '../planner/look.js';
import { Recipe } from '../planner/recipe.js';
import { finiteFloats } from '../verbs/finite.js';
import { frameOf, library } from './dense.js';

/** A frame of results, whose cells are floats. */
export type Floats = DataFrame<Record<string, number>>;

export interface Operand {
  readonly runs: readonly Expr[];
  readonly height: number;
  readonly width: number;
}

export function* operandOf(method: string, frame: Frame): Task<Operand> {
  const runs = finiteFloats(method, frame);
  const [height, width] = [yield* lengthOf(frame.rows), frame.labels.length];
  if (height === 0 || width === 0)
    throw new ValueError(`${method}: expected a matrix with cells, found ${height} x ${width}`);
  return { runs, height, width };
}

export function asFloats(matrix: Matrix, labels: Labels, index?: Labels): Floats {
  return wrap<Floats>(DataFrame, Recipe.of(frameOf(matrix, labels, index)));
}

export function asSeries(values: readonly number[]): Series<number> {
  const frame = frameOf(library().Matrix.columnVector(values), Labels.of([null]));
  return wrap<Series<number>>(Series, Recipe.of(frame));
}
