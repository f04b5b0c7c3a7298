// What `new DataFrame`, `fromDict` and `fromRecords` accept.

import type { Expr } from '../algebra/expr.js';
import { type Frame, NO_LABELS, nameOf, newFrame, withColumns } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { transpose } from '../algebra/operators/transpose.js';
import { fromValues, literal, over } from '../algebra/primitives.js';
import { after, runSync, type Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { rowLabelsOf } from '../planner/look.js';
import { Recipe } from '../planner/recipe.js';
import { FLOAT64, OBJECT } from '../types/dtype.js';
import { typeOfValue } from '../types/infer.js';
import { quote } from '../values/describe.js';
import { labelKey } from '../values/label-key.js';
import { isList, isPlainObject, type Label, listOf } from '../values/value.js';
import { alignMany } from '../verbs/align.js';
import { columnPositions, dropColumnsAt } from '../verbs/columns.js';
import { byPosition, conform } from '../verbs/conform.js';
import { columnOfList, frameOfRecords, frameOfRows } from '../verbs/construct.js';
import { inferObjects } from '../verbs/infer.js';
import { reindexColumns } from '../verbs/reindex.js';
import { setIndex, withColumnLabels } from '../verbs/relabel.js';
import { checkSize } from '../verbs/room.js';
import { columnLabelsIn, entriesOf, labelsOfList } from './construct.js';
import { aDType } from './dtypes.js';
import { Labelled, NDFrame } from './labelled.js';
import { anything, oneOf, parseOptions } from './options.js';
import {
  anAxisOfLabels,
  columnRecipe,
  labelledBy,
  listIn,
  rowsFor,
  type Shape,
  withDType,
} from './series-data.js';

interface FrameShape extends Shape {
  readonly labels?: Labels;
}

function someColumnLabels(columns: unknown): Labels | undefined {
  return columns === undefined || columns === null ? undefined : columnLabelsIn(columns);
}

function hasLabels(value: unknown): boolean {
  return value instanceof NDFrame || value instanceof Map || isPlainObject(value);
}

/** The entries with these labels, in their order. One that is not there has no cells. */
function chosen(entries: readonly [Label, unknown][], labels: Labels): [Label, unknown][] {
  const byLabel = new Map(entries.map(([label, value]) => [labelKey(label), value]));
  return labels.values.map((label) => [label, byLabel.get(labelKey(label))]);
}

/** Series and dicts are aligned by label, lists are placed by position, and values are repeated. */
function fromColumns(
  given: readonly [Label, unknown][],
  { axis, dtype, labels: wanted }: FrameShape,
): Recipe {
  const entries = wanted ? chosen(given, wanted) : given;
  const labels = wanted ?? labelsOfList(entries.map(([label]) => label));
  const lists = entries.map(([, value]) => listIn(value));
  const length = lists.find((list) => list)?.length;
  const rows = rowsFor(length ?? 0, axis);
  const inputs: Recipe[] = [];
  const labelled: number[] = [];
  const cells = entries.map(([label, value], j): Expr | number => {
    const list = lists[j];
    if (list && list.length !== length) {
      throw new ValueError(
        `expected ${length} values in column ${quote(label)}, as in the first, found ${list.length}`,
      );
    }
    if (Array.isArray(list) && length === 0) return fromValues(list, FLOAT64, rows);
    if (list) return columnOfList(list, { rows, dtype });
    if (value === undefined || value === null) return literal(null, OBJECT);
    if (!hasLabels(value) && !(value instanceof Labelled)) return literal(value);
    if (hasLabels(value)) labelled.push(inputs.length);
    return (
      inputs.push(columnRecipe(value, { dtype, axis: hasLabels(value) ? axis : undefined })) - 1
    );
  });
  if (
    !axis &&
    length === undefined &&
    inputs.length === 0 &&
    entries.some(([, value]) => value !== undefined)
  ) {
    throw new ValueError(
      'every column is a single value: give an index, or make one of them a list',
    );
  }
  const sort = entries.some(([, value]) => value instanceof NDFrame);
  return Recipe.fromList(
    [axis ?? Recipe.of(newFrame(rows, [], NO_LABELS)), ...inputs],
    ([base, ...series]) => {
      const assemble = (target: Frame): Task<Frame> =>
        withCells(
          target,
          cells.map((cell) => (typeof cell === 'number' ? series[cell].columns[0] : cell)),
          labels,
        );
      if (axis || labelled.length === 0)
        return assemble(axis || length !== undefined ? base : (series[0] ?? base));
      return after(
        alignMany(
          labelled.map((k) => series[k]),
          { sort },
        ),
        (aligned) => {
          for (const [i, k] of labelled.entries()) series[k] = aligned[i];
          return assemble(aligned[0]);
        },
      );
    },
  );
}

function* withCells(target: Frame, cells: readonly Expr[], labels: Labels): Task<Frame> {
  const columns: Expr[] = [];
  for (const cell of cells) columns.push(yield* byPosition(cell, target));
  return withColumns(target, columns, labels);
}

/** Each Series is a row, labelled by its name if any has one. */
function* stackedSeries(series: Frame[]): Task<Frame> {
  const aligned = yield* alignMany(series, { sort: false });
  const names = series.map(nameOf);
  let unnamed = 0;
  const labels = names.some((name) => name !== null)
    ? Labels.of(names.map((name) => name ?? `Unnamed ${unnamed++}`))
    : Labels.range(names.length);
  const sideBySide = withColumns(
    aligned[0],
    aligned.map(({ columns }) => columns[0]),
    labels,
  );
  return yield* inferObjects(transpose(sideBySide, yield* rowLabelsOf(sideBySide)));
}

function withOnly(recipe: Recipe, labels: Labels | undefined): Recipe {
  return labels ? Recipe.from([recipe], (frame) => reindexColumns(frame, labels)) : recipe;
}

function isRecord(value: unknown): boolean {
  const tag = Object.prototype.toString.call(value);
  return value instanceof Map || (tag === '[object Object]' && typeOfValue(value) === OBJECT);
}

function fromRows(list: ArrayLike<unknown>, { axis, dtype, labels }: FrameShape): Recipe {
  const first = list[0];
  const all = list as readonly unknown[];
  if (first instanceof NDFrame) {
    const series = all.map((row) => columnRecipe(row, {}));
    return labelledBy(withOnly(Recipe.fromList(series, stackedSeries), labels), axis);
  }
  if (list.length === 0 && axis) return fromColumns([], { axis, labels });
  const placement = { rows: rowsFor(list.length, axis), dtype };
  if (isRecord(first))
    return labelledBy(withOnly(Recipe.of(frameOfRecords(all, placement)), labels), axis);
  const frame =
    list.length === 0 || Array.isArray(first) || isList(first)
      ? frameOfRows(all as unknown[][], labels, placement)
      : withColumnLabels(
          newFrame(placement.rows, [columnOfList(list, placement)], Labels.range(1)),
          labels ?? Labels.range(1),
        );
  return labelledBy(Recipe.of(frame), axis);
}

function fromLabelled(data: Labelled, { axis, labels }: FrameShape): Recipe {
  if (data instanceof NDFrame && data.ndim === 2) {
    return withOnly(axis ? Recipe.from([data.recipe, axis], conform) : data.recipe, labels);
  }
  return Recipe.from([columnRecipe(data, { axis })], (series) => {
    if (nameOf(series) === null) return withColumnLabels(series, labels ?? Labels.range(1));
    return labels ? reindexColumns(series, labels) : series;
  });
}

function filledWith(axis: Frame, value: Expr, labels: Labels): Frame {
  const { length: width } = labels;
  checkSize(axis.rows.length ?? 1, { width, cellBytes: 8 }, 'Ask for fewer rows or columns.');
  return withColumns(axis, width > 0 ? [over(axis.rows, value, width)] : [], labels);
}

function untyped(data: unknown, shape: FrameShape): Recipe {
  if (data instanceof Labelled) return fromLabelled(data, shape);
  const entries = entriesOf(data ?? {});
  if (entries) return fromColumns(entries, shape);
  const list = listIn(data);
  if (list) return fromRows(list, shape);
  const { axis, labels } = shape;
  if (!axis || !labels)
    throw new ValueError(
      `DataFrame: expected columns by name or a list of rows, found ${quote(data)}`,
    );
  const value = literal(data);
  return Recipe.from([axis], (frame) => filledWith(frame, value, labels));
}

export function dataFrameRecipe(data: unknown, options: unknown): Recipe {
  const {
    index: axis,
    columns: labels,
    dtype,
  } = parseOptions('DataFrame', options, {
    index: anAxisOfLabels,
    columns: someColumnLabels,
    dtype: aDType,
  });
  return withDType(untyped(data, { axis, labels, dtype }), dtype);
}

export function fromDictRecipe(data: unknown, options: unknown): Recipe {
  const { orient, dtype, columns } = parseOptions('fromDict', options, {
    orient: oneOf(['columns', 'index'], 'columns'),
    dtype: anything(),
    columns: anything(),
  });
  const entries = entriesOf(data);
  if (!entries) throw new ValueError(`fromDict: expected an object or a Map, found ${quote(data)}`);
  if (orient === 'index') {
    const [index, rows] = [0, 1].map((part) => entries.map((entry) => entry[part]));
    return dataFrameRecipe(rows, { index, columns, dtype });
  }
  if (columns !== undefined) throw new ValueError("fromDict: columns needs { orient: 'index' }");
  return dataFrameRecipe(data, { dtype });
}

export function fromRecordsRecipe(data: unknown, options: unknown): Recipe {
  const { index, exclude, columns } = parseOptions('fromRecords', options, {
    index: anything(),
    exclude: anything(),
    columns: anything(),
  });
  const records = dataFrameRecipe(data, { columns });
  const keys = index instanceof Labelled ? [] : (listOf(index ?? []) as Label[]);
  const excluded = listOf(exclude ?? []);
  // As in pandas, a list is of columns if it can be, and otherwise of row labels.
  const { labels } = runSync(Recipe.look([records], (frame) => frame));
  const named =
    !(index instanceof Labelled) &&
    (!isList(index) || keys.every((key) => labels.positionsOf(key).length > 0));
  const indexed =
    named && keys.length > 0
      ? Recipe.from([records], (frame) =>
          setIndex(
            frame,
            keys.map((label) => ({ label })),
          ),
        )
      : labelledBy(records, named ? undefined : anAxisOfLabels(index));
  return Recipe.from([indexed], (frame) =>
    dropColumnsAt(
      frame,
      excluded.flatMap((label) => columnPositions(frame, label)),
    ),
  );
}
