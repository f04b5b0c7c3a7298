// What users put beside a frame, cell by cell, as something that `broadcast` can take.

import type { Frame } from '../algebra/frame.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { Recipe } from '../planner/recipe.js';
import type { BaseOffset } from '../values/frequencies/offset.js';
import {
  isList,
  isPlainObject,
  type Label,
  type Scalar,
  type TypedArray,
} from '../values/value.js';
import type { Other } from '../verbs/broadcast.js';
import { isFrame, type Operand } from '../verbs/conform.js';
import { frameOfRows } from '../verbs/construct.js';
import { DataFrame } from './dataframe.js';
import type { Index } from './index-class.js';
import { Labelled, NDFrame, wrap } from './labelled.js';
import { operandsOf } from './operands.js';
import { Series } from './series.js';

/** One value for all cells; or a list, by position; or a Series, a DataFrame or a dict, by label. */
export type Beside =
  | Scalar
  | Date
  | BaseOffset
  | readonly unknown[]
  | TypedArray
  | Index
  | NDFrame
  | ReadonlyMap<Label, unknown>
  | Readonly<Record<string, unknown>>;

function shapeOf(self: NDFrame, value: unknown): Other['shape'] {
  if (value instanceof NDFrame) {
    if (value.ndim <= self.ndim) return value.ndim === 1 ? 'series' : 'frame';
    throw new ValueError(
      'expected a Series, a list or one value beside a Series, found a DataFrame. Select one of its columns.',
    );
  }
  if (!isList(value)) return value instanceof Labelled ? 'list' : 'scalar';
  const hasRows = isList(value[0]) && Array.from<unknown>(value).every(isList);
  return self.ndim === 2 && hasRows ? 'grid' : 'list';
}

/** `operandsOf`, where a dict is a Series, and each operand comes with its shape. */
export function deriveBeside<T extends NDFrame>(
  self: T,
  values: readonly unknown[],
  use: (frame: Frame, ...others: Other[]) => Frame | Task<Frame>,
): T {
  const given = values.map((value) =>
    isPlainObject(value) || value instanceof Map
      ? new Series(value as Record<string, unknown>)
      : value,
  );
  const shapes = given.map((value) => shapeOf(self, value));
  const { inputs, verb } = operandsOf(
    ...given.map((value, k) =>
      shapes[k] === 'grid' ? wrap(DataFrame, Recipe.of(frameOfRows(value as unknown[][]))) : value,
    ),
  );
  const shaped = (operand: Operand, k: number) =>
    ({ shape: shapes[k], [isFrame(operand) ? 'frame' : 'values']: operand }) as Other;
  return self.derive(
    verb((frame, ...operands) => use(frame, ...operands.map(shaped))),
    ...inputs,
  );
}
