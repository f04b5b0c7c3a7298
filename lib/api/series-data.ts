// What `new Series` accepts, which is also what a DataFrame's column may be.

import { type Frame, newFrame, seriesOver } from '../algebra/frame.js';
import { arithmetic, compare } from '../algebra/functions.js';
import { isInMemory } from '../algebra/in-memory.js';
import { Labels } from '../algebra/labels.js';
import { map } from '../algebra/operators/map.js';
import { literal } from '../algebra/primitives.js';
import { refuseWhere } from '../algebra/refuse.js';
import { type Rows, tableRows } from '../algebra/rows.js';
import { runSync, type Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { collect } from '../planner/look.js';
import { Recipe } from '../planner/recipe.js';
import { isInteger } from '../types/dtype.js';
import { isList, type Label, Tuple } from '../values/value.js';
import { astype, type Target } from '../verbs/astype.js';
import { conform } from '../verbs/conform.js';
import { columnOfList } from '../verbs/construct.js';
import { withRowLabels } from '../verbs/relabel.js';
import { rowLabelValues } from '../verbs/values.js';
import { entriesOf, labelsIn } from './construct.js';
import { aDType } from './dtypes.js';
import { Labelled, NDFrame } from './labelled.js';
import { anything, parseOptions } from './options.js';

/** The options that both constructors have, checked. */
export interface Shape {
  /** The row labels, if they were given. */
  readonly axis?: Recipe;
  readonly dtype?: Target;
}

export function anAxisOfLabels(index: unknown): Recipe | undefined {
  return index === undefined || index === null ? undefined : labelsIn(index);
}

/** Rows for `length` cells: those of the labels if it can be, so that nothing has to be lined up. */
export function rowsFor(length: number, axis?: Recipe): Rows {
  const rows = axis?.known?.rows;
  return rows?.op === 'table' && rows.length === length ? rows : tableRows(length);
}

export function labelledBy(data: Recipe, axis?: Recipe): Recipe {
  return axis ? Recipe.from([data, axis], withRowLabels) : data;
}

/** A list, or anything else that can be iterated and is not one value; otherwise nothing. */
export function listIn(data: unknown): ArrayLike<unknown> | undefined {
  if (isList(data)) return data;
  if (data instanceof Labelled || data instanceof Map || data instanceof Tuple) return undefined;
  const iterable = typeof data === 'object' && data !== null && Symbol.iterator in data;
  return iterable ? [...(data as Iterable<unknown>)] : undefined;
}

/** Unlike `astype`, a constructor drops no fraction. */
function* converted(frame: Frame, dtype: Target): Task<Frame> {
  const whole = dtype.kind !== 'categories' && isInteger(dtype);
  const checked = map(frame, (run) => {
    if (!whole || run.type.kind !== 'float') return run;
    const fraction = compare('gt', arithmetic('mod', run, literal(1)), literal(0));
    return refuseWhere(fraction, run, { message: `cannot hold {} as ${dtype.name}`, culprit: run });
  });
  return yield* astype(checked, dtype);
}

/** JavaScript values are converted at the call, so that one that does not fit is an error there. */
export function withDType(recipe: Recipe, dtype: Target | undefined): Recipe {
  if (!dtype) return recipe;
  const result = Recipe.from([recipe], (frame) => converted(frame, dtype));
  const { known } = recipe;
  if (!known || ![...known.columns, ...known.index].every(isInMemory)) return result;
  return Recipe.of(runSync(Recipe.look([result], (frame) => collect([frame])))[0]);
}

function fromList(list: ArrayLike<unknown>, { axis, dtype }: Shape): Recipe {
  const rows = rowsFor(list.length, axis);
  return labelledBy(
    Recipe.of(newFrame(rows, [columnOfList(list, { rows, dtype })], Labels.of([null]))),
    axis,
  );
}

/** An Index or a Categorical, by position. Labels of several levels become lists. */
function fromLabelled(data: Labelled, shape: Shape): Recipe {
  if (data.recipe.known?.index.length !== 1 && data.frame.index.length > 1)
    return fromList(data.look(rowLabelValues), shape);
  const series = Recipe.from([data.recipe], ({ rows, index, indexNames }) =>
    newFrame(rows, index, Labels.of(indexNames)),
  );
  return labelledBy(series, shape.axis);
}

/** One column. Labelled data is aligned with the axis, if there is one, and a value is repeated. */
export function columnRecipe(data: unknown, shape: Shape): Recipe {
  const { axis, dtype } = shape;
  const aligned = (series: Recipe): Recipe =>
    axis ? Recipe.from([series, axis], conform) : series;
  if (data instanceof NDFrame) {
    if (data.ndim === 1) return aligned(data.recipe);
    throw new ValueError('expected one column, found a DataFrame. Pick one with get.');
  }
  if (data instanceof Labelled) return fromLabelled(data, shape);
  const entries = entriesOf(data);
  if (entries) {
    const keys = labelsIn(entries.map(([label]) => label));
    return aligned(
      fromList(
        entries.map(([, value]) => value),
        { axis: keys, dtype },
      ),
    );
  }
  const list = listIn(data);
  if (list) return fromList(list, shape);
  if (!axis) return fromList(data === undefined || data === null ? [] : [data], shape);
  const value = literal(data);
  return Recipe.from([axis], (labels) => seriesOver(labels, value));
}

export function seriesRecipe(data: unknown, options: unknown): Recipe {
  const {
    index: axis,
    name,
    dtype,
  } = parseOptions('Series', options, {
    index: anAxisOfLabels,
    name: anything<Label>(),
    dtype: aDType,
  });
  const series = withDType(columnRecipe(data, { axis, dtype }), dtype);
  return name === undefined
    ? series
    : Recipe.from([series], (frame) => ({ ...frame, labels: Labels.of([name]) }));
}
