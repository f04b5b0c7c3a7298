// Giving a frame other labels: the cells follow their labels, and new labels get missing cells.

import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, indexFrame, labelsFrame } from '../algebra/frame.js';
import { allOf, compare, ifElse, isna, logical, not, notna } from '../algebra/functions.js';
import type { Labels } from '../algebra/labels.js';
import { filter } from '../algebra/operators/filter.js';
import { maskRows, maskSlice } from '../algebra/operators/mask.js';
import { sortBy } from '../algebra/operators/sort-by.js';
import { accumulated, DOWN, positionIn, shifted, within } from '../algebra/operators/window.js';
import { periodsAt } from '../algebra/periods.js';
import { gather, literal } from '../algebra/primitives.js';
import { datetimeTypeOf } from '../algebra/time-fields.js';
import { runSync, type Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { type DType, isTemporal } from '../types/dtype.js';
import { columnNumbers, columnsAt, fillAdded } from './align.js';
import { mapDistinct } from './astype.js';
import {
  conform,
  holdsEverywhere,
  identical,
  positionsByLabel,
  rowLabelsEqual,
} from './conform.js';
import { parsedLabel } from './date-labels.js';
import { isMonotonic, labelsAreUnique } from './label-facts.js';
import { levelPosition } from './levels.js';
import {
  adjacentRows,
  type Direction,
  nearerOf,
  type Ordered,
  withinTolerance,
} from './nearest.js';
import { isoTimes, toTimedelta } from './times.js';

export interface Reindex {
  readonly fillValue?: unknown;
  readonly level?: unknown;
  /** Where a new label gets its cells: from the row before it, the row after it, or the nearer. */
  readonly method?: 'ffill' | 'bfill' | 'nearest';
  /** How many new labels in a row one old label may fill. */
  readonly limit?: number;
  /** How far from its label a row may be taken. */
  readonly tolerance?: unknown;
}

/** `adjacentRows`, where one old row fills at most `limit` new ones besides its own. */
export function positionsToward(
  wanted: Ordered,
  old: Ordered,
  direction: Direction,
  limit?: number,
): Expr {
  const positions = adjacentRows(wanted, old, direction);
  if (limit === undefined) return positions;
  const isExact = compare('eq', wanted.key, gather(old.key, positions));
  const place = positionIn({ rows: rowsOf(positions) }, within([positions, isExact]), {
    backward: direction === 'forward',
  });
  const isNear = logical('or', isExact, compare('lt', place, literal(limit)));
  return ifElse(isNear, positions, literal(null));
}

function* filledPositions(
  frame: Frame,
  target: Frame,
  { method, limit, tolerance }: Reindex,
): Task<Expr> {
  if (frame.index.length > 1 || target.index.length > 1)
    throw new ValueError('reindex: method needs labels of one level');
  const [[old], [wanted]] = [frame.index, target.index];
  const rises = yield* isMonotonic([old], 'increasing');
  const isOrdered = rises || (yield* isMonotonic([old], 'decreasing'));
  if (!isOrdered || !(yield* labelsAreUnique([old])))
    throw new ValueError(
      'reindex: method needs labels that are unique and in order. Call sortIndex first.',
    );
  if (limit !== undefined && !(rises && (yield* isMonotonic([wanted], 'increasing'))))
    throw new ValueError('reindex: limit needs the old and the new labels in rising order');

  const toward = (direction: Direction): Expr =>
    positionsToward({ key: wanted }, { key: old }, direction, limit);
  const positions =
    method === 'nearest'
      ? nearerOf(wanted, old, toward('forward'), toward('backward'))
      : toward((method === 'ffill') === rises ? 'backward' : 'forward');
  return withinTolerance(wanted, old, positions, tolerance);
}

/** The rows whose label at one level is among `wanted`, in that order within each outer label. */
function* alongLevel(frame: Frame, wanted: Frame, level: number): Task<Frame> {
  const place = yield* positionsByLabel(wanted, indexFrame([frame.index[level]], [null]));
  const outer = frame.index
    .slice(0, level)
    .map((cells) => identical(cells, shifted(cells, 1, DOWN)));
  const keys = level === 0 ? [place] : [accumulated('sum', not(allOf(outer)), DOWN), place];
  const sorted = sortBy(
    { ...frame, index: [place, ...frame.index] },
    keys.map((key) => ({ key })),
  );
  return filter({ ...sorted, index: sorted.index.slice(1) }, notna(sorted.index[0]));
}

/** What the kernels read of some text, as labels of `type`. A quarter may be fiscal, so none of those. */
function* readAs(type: DType, text: Expr): Task<Expr | undefined> {
  if (type.kind === 'timedelta') return yield* toTimedelta(text, { errors: 'coerce' });
  if (type.kind === 'datetime') return yield* isoTimes(text, type.tz);
  if (type.kind !== 'period' || type.unit.span === 'Q') return undefined;
  const times = yield* isoTimes(text, null);
  return times && periodsAt(times, datetimeTypeOf(times), type.unit);
}

/** The new labels as they are looked for: text among times is a time. Other text makes them objects. */
function* likeLabelsOf(frame: Frame, target: Frame): Task<Frame> {
  const [[{ type }], [text]] = [frame.index, target.index];
  if (!(isTemporal(type) || type.kind === 'period') || text.type.kind !== 'str') return target;
  const times = yield* readAs(type, text);
  const parsed =
    times && (yield* holdsEverywhere(logical('or', notna(times), isna(text))))
      ? times
      : yield* mapDistinct(text, (label) => parsedLabel(type, label));
  return { ...target, index: target.index.with(0, parsed) };
}

export function* reindexRows(frame: Frame, labels: Frame, options: Reindex = {}): Task<Frame> {
  if (options.level !== undefined && frame.index.length > 1 && labels.index.length === 1)
    return yield* alongLevel(frame, labels, levelPosition(frame.indexNames, options.level));
  // An empty list has no type and no levels to give.
  if (labels.rows.length === 0 && labels.index[0].type.kind === 'object')
    return maskSlice(frame, 0, 0);
  if (yield* rowLabelsEqual(frame, labels)) return yield* conform(frame, labels);
  const { index, indexNames } = labels;
  const target = yield* likeLabelsOf(frame, labels);
  const positions = options.method
    ? yield* filledPositions(frame, target, options)
    : yield* positionsByLabel(frame, target, options.level);
  return fillAdded(
    { ...maskRows(frame, positions), index, indexNames },
    notna(positions),
    options.fillValue,
  );
}

export function reindexColumns(frame: Frame, labels: Labels, options: Reindex = {}): Frame {
  const numbers = reindexRows(columnNumbers(frame), labelsFrame(labels), {
    ...options,
    fillValue: null,
  });
  return columnsAt(frame, runSync(numbers), options.fillValue);
}
