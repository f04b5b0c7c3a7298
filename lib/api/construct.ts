// What the constructors accept.
import {
  type Frame,
  indexFrame,
  labelsFrame,
  NO_LABELS,
  newFrame,
  withColumns,
  zipFrame,
} from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { fromValues } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import { runSync, type Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { lengthOf, rowLabelsOf } from '../planner/look.js';
import { Recipe } from '../planner/recipe.js';
import { quote } from '../values/describe.js';
import { isList, isPlainObject, type Label, Tuple, type TypedArray } from '../values/value.js';
import { columnFor, isFrame } from '../verbs/conform.js';
import { frameOfRecords, frameOfRows } from '../verbs/construct.js';
import type { Index } from './index-class.js';
import { Labelled, NDFrame } from './labelled.js';
import { operandsOf } from './operands.js';
import { anything, parseOptions } from './options.js';
import type { Series } from './series.js';

export type IndexLike = readonly (Label | undefined)[] | TypedArray | Index | Series;

/** A dict: a plain object or a Map. */
export function entriesOf(value: unknown): [Label, unknown][] | undefined {
  if (value instanceof Map) return [...value];
  return isPlainObject(value) ? Object.entries(value) : undefined;
}

/** A list of tuples has a level for each of their parts. */
export function labelsOfList(list: ArrayLike<unknown>): Labels {
  const values = Array.from(list, (label) => label ?? null) as Label[];
  const [first] = values;
  const levelled =
    first instanceof Tuple &&
    values.every((it) => it instanceof Tuple && it.length === first.length);
  if (!levelled || first.length < 2) return Labels.of(values);
  return Labels.of(
    values.map((label) => [...(label as Label[])]),
    first.map(() => null),
  );
}

/** A frame whose row labels are those given. */
export function labelsIn(data: unknown): Recipe {
  if (data instanceof NDFrame)
    return Recipe.from([data.recipe], ({ columns, labels }) => indexFrame(columns, labels.values));
  if (data instanceof Labelled) return data.recipe;
  if (!isList(data)) throw new ValueError(`expected a list of labels, found ${quote(data)}`);
  return Recipe.of(
    data[0] instanceof Tuple
      ? labelsFrame(labelsOfList(data))
      : indexFrame([fromValues(data)], [null]),
  );
}

/** Column labels, which are needed at the call. */
export function columnLabelsIn(data: unknown): Labels {
  return isList(data) ? labelsOfList(data) : runSync(Recipe.look([labelsIn(data)], rowLabelsOf));
}

function* labelled(frame: Frame, axis: Frame): Task<Frame> {
  const [expected, found] = [yield* lengthOf(frame.rows), yield* lengthOf(axis.rows)];
  if (expected !== found) throw new ValueError(`expected ${expected} row labels, found ${found}`);
  const { index, indexNames } = zipFrame(axis, frame.rows);
  return { ...frame, index, indexNames };
}

function withIndex(frame: Frame, index: unknown): Recipe {
  return index === undefined
    ? Recipe.of(frame)
    : Recipe.from([labelsIn(index)], (axis) => labelled(frame, axis));
}

function fromColumns(entries: readonly [Label, unknown][], index: unknown): Recipe {
  const labels = labelsOfList(entries.map(([label]) => label));
  const { inputs, verb } = operandsOf(...entries.map(([, value]) => value));
  const axis =
    index === undefined ? Recipe.of(newFrame(tableRows(0), [], NO_LABELS)) : labelsIn(index);
  const build = verb(function* (given, ...operands) {
    const rows = operands.find((operand) => operand.rows)?.rows;
    if (index === undefined && !rows && operands.length > 0) {
      throw new ValueError(
        'every column is a single value: give an index, or make one of them a list',
      );
    }
    const target =
      index === undefined && rows
        ? (operands.find(isFrame) ?? newFrame(rows, [], NO_LABELS))
        : given;
    const columns = [];
    for (const operand of operands) columns.push(yield* columnFor(operand, target));
    return withColumns(target, columns, labels);
  });
  return Recipe.from([axis, ...inputs.map(({ recipe }) => recipe)], build);
}

export function dataFrameRecipe(data: unknown, options: unknown): Recipe {
  const { index, columns } = parseOptions('DataFrame', options, {
    index: anything(),
    columns: anything(),
  });
  const entries = entriesOf(data ?? {});
  if (entries) return fromColumns(entries, index);
  if (!Array.isArray(data))
    throw new ValueError(
      `DataFrame: expected columns by name or a list of rows, found ${quote(data)}`,
    );
  const labels = columns === undefined ? undefined : columnLabelsIn(columns);
  return withIndex(
    data.length === 0 || isList(data[0]) ? frameOfRows(data, labels) : frameOfRecords(data),
    index,
  );
}

export function seriesRecipe(data: unknown, options: unknown): Recipe {
  const { index, name = null } = parseOptions('Series', options, {
    index: anything(),
    name: anything<Label>(),
  });
  const entries = entriesOf(data);
  const values = fromValues(
    entries?.map(([, value]) => value) ?? (data as unknown[] | undefined) ?? [],
  );
  const frame = newFrame(values.rows ?? tableRows(0), [values], Labels.of([name]));
  return withIndex(frame, index ?? entries?.map(([label]) => label));
}
