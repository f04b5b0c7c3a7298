// What users put beside a frame, cell by cell, as something that `broadcast` can take.

import type { Frame } from '../algebra/frame.js';
import { fromValues, literal } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import type { BaseOffset } from '../values/frequencies/offset.js';
import {
  isList,
  isPlainObject,
  type Label,
  type Scalar,
  type TypedArray,
} from '../values/value.js';
import type { Other } from '../verbs/broadcast.js';
import { frameOfRows } from '../verbs/construct.js';
import type { Index } from './index-class.js';
import { Labelled, NDFrame } from './labelled.js';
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

type Reader = (frames: readonly Frame[]) => Other;

function readerOf(self: NDFrame, value: unknown, inputs: Labelled[]): Reader {
  if (isPlainObject(value) || value instanceof Map)
    return readerOf(self, new Series(value as Record<string, unknown>), inputs);
  if (value instanceof Labelled) {
    const place = inputs.push(value) - 1;
    if (!(value instanceof NDFrame))
      return (frames) => ({ shape: 'list', values: frames[place].index[0] });
    if (value.ndim > self.ndim)
      throw new ValueError(
        'expected a Series, a list or one value beside a Series, found a DataFrame. Select one of its columns.',
      );
    const shape = value.ndim === 1 ? 'series' : 'frame';
    return (frames) => ({ shape, frame: frames[place] });
  }
  let other: Other;
  if (!isList(value)) other = { shape: 'scalar', values: literal(value) };
  else if (self.ndim === 2 && isList(value[0]) && Array.from<unknown>(value).every(isList))
    other = { shape: 'grid', frame: frameOfRows(value as unknown[][]) };
  else other = { shape: 'list', values: fromValues(value) };
  return () => other;
}

/** Records a verb on an object's frame and on `values`. Lists are copied now. */
export function deriveBeside<T extends NDFrame>(
  self: T,
  values: readonly unknown[],
  verb: (frame: Frame, ...others: Other[]) => Frame | Task<Frame>,
): T {
  const inputs: Labelled[] = [];
  const readers = values.map((value) => readerOf(self, value, inputs));
  return self.derive(
    (frame, ...frames) => verb(frame, ...readers.map((read) => read(frames))),
    ...inputs,
  );
}
