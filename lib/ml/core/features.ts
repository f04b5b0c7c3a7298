// A frame as an estimator's input: the right columns, as finite floats.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import { arithmetic, coalesce } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import { listLength, structField } from '../../algebra/lists.js';
import { unbox } from '../../algebra/objects.js';
import { maskColumns } from '../../algebra/operators/mask.js';
import { reductionOf } from '../../algebra/operators/reduce.js';
import { call, callAcross, fromValues, gather, literal, over } from '../../algebra/primitives.js';
import { singleColumns } from '../../algebra/runs.js';
import type { Params } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { DTypeError, ValueError } from '../../errors.js';
import { read } from '../../planner/look.js';
import { FLOAT64, INT64, OBJECT } from '../../types/dtype.js';
import { quote, suggestion } from '../../values/describe.js';
import { pythonText } from '../../values/python-text.js';
import { type Label, tuple } from '../../values/value.js';
import { finiteRun } from '../../verbs/finite.js';

export const columnName = (label: Label): string =>
  label === null ? 'unnamed column' : `column ${quote(label)}`;

/** A label as a part of a new feature's. */
export const featureName = (label: Label): string =>
  typeof label === 'number' || label === null ? `x${label ?? 0}` : pythonText(label);

/** `fn` of each run, and of the range of the frame's columns that it holds. */
export function mapRuns(frame: Frame, fn: (run: Expr, start: number, stop: number) => Expr): Frame {
  let stop = 0;
  const columns = frame.columns.map((run) => {
    stop += run.width;
    return fn(run, stop - run.width, stop);
  });
  return withColumns(frame, columns);
}

/** One number for each column of a run, the same on every row. */
export function eachRow({ rows }: Frame, values: readonly number[]): Expr {
  if (values.length === 1) return literal(values[0], FLOAT64);
  return gather(fromValues(values, FLOAT64), over(rows, literal(0)), values.length);
}

/** Each row less `origin`. */
export function shifted(x: Frame, origin: readonly number[]): Frame {
  return mapRuns(x, (run, start, stop) =>
    arithmetic('sub', run, eachRow(x, origin.slice(start, stop))),
  );
}

/** A run as floats, whose computation fails on a cell that is not a finite number. */
export function finiteFloats(model: string, run: Expr, names: readonly string[]): Expr {
  const remedy = 'Leave it out, or encode it with OneHotEncoder or StringIndexer.';
  return finiteRun(model, run, names, remedy);
}

/** Each has a label, and a weight in JavaScript. */
const MOST_FEATURES = 2 ** 22;

export function featureCount(model: string, sizes: readonly number[]): number {
  const count = sizes.reduce((sum, size) => sum + Math.max(size, 1), 0);
  if (count <= MOST_FEATURES) return count;
  throw new ValueError(`${model}: expected at most ${MOST_FEATURES} features, found ${count}`);
}

/** For each column: the size of its vectors, which are lists or sparse; or 0 if it holds none. */
export function* vectorSizes(model: string, { rows, columns, labels }: Frame): Task<number[]> {
  const { aggregate } = reductionOf(rows);
  const objects = columns.filter(({ type }) => type.kind === 'object');
  if (objects.length === 0) return new Array(labels.length).fill(0);
  const sizeOf = (run: Expr) => coalesce(listLength(run), unbox(structField(run, 'size'), INT64));
  const longest = yield* read(objects.map((run) => aggregate('max', [sizeOf(run)])));
  const sizes = columns.flatMap(
    (run) =>
      longest[objects.indexOf(run)]?.map((size) => Math.max(Number(size), 0)) ??
      new Array(run.width).fill(0),
  );
  featureCount(model, sizes);
  return sizes;
}

export function itemLabels(labels: readonly Label[], sizes: readonly number[]): Label[] {
  return labels.flatMap((label, j) =>
    sizes[j] === 0
      ? [label]
      : Array.from({ length: sizes[j] }, (_, item) => `${featureName(label)}[${item}]`),
  );
}

/** The parameters of a native function that reads vectors, and refuses any other cell. */
function vectorCheck(model: string, column: Expr, label: Label, size: number): Params {
  const expected = `${model}: expected vectors of ${size} finite numbers in ${columnName(label)}`;
  if (column.type.kind !== 'object') throw new DTypeError(`${expected}, found ${column.type.name}`);
  return { size, message: `${expected}, found one that is missing or differs` };
}

/** A linear model reads longer vectors as they are, at the cost of their entries alone. */
const MOST_UNPACKED = 700;

/** For one column of long vectors: a frame with a label for each feature, and that as its only run. */
export function packedFeatures(
  model: string,
  frame: Frame,
  [size, ...others]: readonly number[],
): Frame | undefined {
  if (size <= MOST_UNPACKED || others.length > 0) return undefined;
  const check = vectorCheck(model, frame.columns[0], frame.labels.at(0), size);
  return withColumns(
    frame,
    [call('checkedVectors', OBJECT, frame.columns, check)],
    Labels.range(size),
  );
}

export const isPacked = ({ columns }: Frame): boolean => columns[0].type.kind === 'object';

function withItems(model: string, frame: Frame, sizes: readonly number[]): Frame {
  const columns = singleColumns(frame.columns).map((column, j) => {
    if (sizes[j] === 0) return column;
    const check = vectorCheck(model, column, frame.labels.at(j), sizes[j]);
    return callAcross('denseVectors', FLOAT64, sizes[j], [column], check);
  });
  return withColumns(frame, columns, Labels.of(itemLabels(frame.labels.values, sizes)));
}

const isChecked = (run: Expr): boolean =>
  run.op === 'call' && (run.fn === 'finite' || run.fn === 'denseVectors');

/** Finite floats. A column with a size in `sizes` holds vectors, and each item becomes a column. */
export function featuresOf(model: string, frame: Frame, sizes: readonly number[] = []): Frame {
  const flat = sizes.some(Boolean) ? withItems(model, frame, sizes) : frame;
  const names = flat.labels.values.map(columnName);
  return mapRuns(flat, (run, start, stop) =>
    isChecked(run) ? run : finiteFloats(model, run, names.slice(start, stop)),
  );
}

/** A label of several levels is read back, and saved, as a list. */
const asLabel = (label: Label): Label => (Array.isArray(label) ? tuple(...label) : label);

export function labelsOf(values: readonly Label[]): Labels {
  const levels = Array.isArray(values[0]) ? values[0] : [null];
  return Labels.of(
    values.map(asLabel),
    levels.map(() => null),
  );
}

export function positionsOf(model: string, { labels }: Frame, wanted: readonly Label[]): number[] {
  return wanted.map((label) => {
    const found = labels.positionsOf(asLabel(label));
    if (found.length === 1) return found[0];
    const hint = suggestion(label, labels.values);
    throw new ValueError(
      `${model}: expected one ${columnName(label)}, found ${found.length || 'none'}.${hint}`,
    );
  });
}

/** Whether these are the labels that a plain list gets. */
const areDefault = (labels: readonly Label[]): boolean =>
  labels.every((label, j) => (label ?? 0) === j);

/**
 * The columns with these labels, in this order. Unless `amongOthers`, there must be no more; and if
 * either side was a plain list, they go by position.
 */
export function fittedColumns(
  model: string,
  frame: Frame,
  wanted: readonly Label[],
  amongOthers: boolean,
): Frame {
  const [given, fitted] = [frame.labels.values, labelsOf(wanted)];
  if (labelsOf(given).equals(fitted)) return frame;
  const extra = given.filter((label) => fitted.positionsOf(asLabel(label)).length === 0);
  const isAlike = !amongOthers && extra.length === wanted.length && given.length === wanted.length;
  if (isAlike && (areDefault(given) || areDefault(wanted))) return { ...frame, labels: fitted };
  const chosen = maskColumns(frame, positionsOf(model, frame, wanted));
  if (amongOthers || extra.length === 0) return chosen;
  throw new ValueError(
    `${model}: expected only the columns that it was fitted on, found also ${quote(extra)}`,
  );
}
