// Which of a frame's columns a chart shows.
import type { Expr } from '../algebra/expr.js';
import { type Frame, withColumns } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { maskColumns } from '../algebra/operators/mask.js';
import { rowNumbers } from '../algebra/primitives.js';
import { singleColumns } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { DTypeError, ValueError } from '../errors.js';
import { confirmTypes } from '../planner/guesses.js';
import { type DType, FLOAT64, isInteger, isQuantity, valueType } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import type { Label } from '../values/value.js';
import { columnPositions, dropColumnsAt, keyNamed, selectByType } from '../verbs/columns.js';
import { colorOf } from './colors.js';
import type { Request } from './request.js';

const MOST_SERIES = 200;

/** Where a label is. As in pandas, an integer that is no label is a position. */
function positionsFor(frame: Frame, label: unknown): readonly number[] {
  const { labels } = frame;
  const isPosition = Number.isInteger(label) && labels.positionsOf(label).length === 0;
  const hasIntegers = isPosition && isInteger(labels.levels[0].type);
  if (isPosition && !hasIntegers && (label as number) >= 0 && (label as number) < labels.length)
    return [label as number];
  return columnPositions(frame, label);
}

/** One column, or else a level of the row labels, with its own label. */
function keyFor(frame: Frame, given: unknown): [Expr, Label] {
  const label = typeof given === 'number' ? frame.labels.at(positionsFor(frame, given)[0]) : given;
  return [keyNamed(frame, label), label as Label];
}

/** Whether a scatter plot's `c` names a column. If it does not, it is a colour. */
function isColorColumn(frame: Frame, c: unknown): boolean {
  return c !== undefined && (frame.labels.positionsOf(c).length > 0 || colorOf(c) === undefined);
}

/** The columns x, y, c and s. Those that are not given are the row numbers, labelled `null`. */
function scatterColumns(frame: Frame, { x, y = [], c, s }: Request): Frame {
  if (x === undefined || y.length !== 1)
    throw new ValueError('plot: a scatter plot needs one column as x, and one as y');
  const named = [
    x,
    y[0],
    isColorColumn(frame, c) ? c : undefined,
    typeof s === 'number' ? undefined : s,
  ];
  const keys = named.map((it): [Expr, Label] =>
    it === undefined ? [rowNumbers(frame.rows), null] : keyFor(frame, it),
  );
  const columns = keys.map(([column]) => column);
  const numbered = { ...frame, index: [rowNumbers(frame.rows)], indexNames: [null] };
  return withColumns(numbered, columns, Labels.of(keys.map(([, label]) => label)));
}

/** The columns that may be drawn, with what goes along the other axis as the row labels. */
export function plotted(frame: Frame, request: Request): Frame {
  const { kind, x, y, useIndex } = request;
  if (kind === 'scatter') return scatterColumns(frame, request);
  const [key, name] = x === undefined ? [] : keyFor(frame, x);
  const chosen = y
    ? maskColumns(
        frame,
        y.flatMap((label) => positionsFor(frame, label)),
      )
    : dropColumnsAt(frame, key ? frame.labels.positionsOf(name) : []);
  if (!useIndex) return { ...chosen, index: [rowNumbers(frame.rows)], indexNames: [null] };
  return key ? { ...chosen, index: [key], indexNames: [name as Label] } : chosen;
}

/** Types that can share an axis. A frame's columns of the first family that it has are drawn. */
const FAMILIES: readonly ((type: DType) => boolean)[] = [
  (type) => isQuantity(type) && type.kind !== 'bool',
  ({ kind }) => kind === 'timedelta',
  ({ kind }) => kind === 'datetime' || kind === 'period',
  (type) => isQuantity(valueType(type)) || type.kind === 'object',
];

/** The series of a frame that `plotted` made, each as a run of its own. */
export function* seriesOf(frame: Frame, { y }: Request): Task<Frame> {
  const [isNumber, , , mayBeNumber] = FAMILIES;
  const types = frame.columns.map(({ type }) => type);
  if (!types.every(isNumber)) yield* confirmTypes(frame.columns);
  const best = FAMILIES.find((family) => types.some(family));
  if (!best) {
    const found = [...new Set(types.map(({ name }) => name))].join(', ') || 'no columns';
    throw new DTypeError(`plot: expected numbers, times or durations to draw, found ${found}`);
  }
  const family = y && best === isNumber ? mayBeNumber : best;
  const stray = singleColumns(y ? frame.columns : []).findIndex(({ type }) => !family(type));
  if (stray >= 0) {
    throw new DTypeError(
      `plot: column ${quote(frame.labels.at(stray))} is ${singleColumns(frame.columns)[stray].type.name}, ` +
        `which cannot share an axis with ${types.find(best)?.name}`,
    );
  }
  const series = types.every(family) ? frame : yield* selectByType(frame, family);
  if (series.labels.length > MOST_SERIES) {
    throw new ValueError(
      `plot: expected at most ${MOST_SERIES} columns, found ${series.labels.length}. Choose some with y`,
    );
  }
  return { ...series, columns: singleColumns(series.columns) };
}

/** The type that the axis of some series is marked by. */
export function axisTypeOf({ columns }: Frame): DType {
  const { type } = columns[0];
  return isInteger(type) && !columns.every((it) => isInteger(it.type)) ? FLOAT64 : type;
}

/** For a kind of plot that does arithmetic which times have none of. */
export function refuseTimes({ columns: [{ type }] }: Frame, what: string, durations = false): void {
  if (
    type.kind === 'datetime' ||
    type.kind === 'period' ||
    (type.kind === 'timedelta' && !durations)
  )
    throw new DTypeError(`plot: ${what} needs numbers, found ${type.name}`);
}
