// Giving a frame other labels: the cells follow their labels, and new labels get missing cells.
import type { Expr } from '../algebra/expr.js';
import { type Frame, labelsFrame } from '../algebra/frame.js';
import { compare, ifElse, isna, logical, notna } from '../algebra/functions.js';
import type { Labels } from '../algebra/labels.js';
import { maskRows } from '../algebra/operators/mask.js';
import { DOWN, positionIn, shifted, within } from '../algebra/operators/window.js';
import { gather, literal } from '../algebra/primitives.js';
import { runSync, type Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { columnNumbers, columnsAt, fillAdded } from './align.js';
import { conform, holdsEverywhere, positionsByLabel, rowLabelsEqual } from './conform.js';
import { adjacentRows, type Direction, nearerOf, withinTolerance } from './nearest.js';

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

/** Whether no cell is missing, and each stands in `order` to the one before it. */
export function isOrdered(key: Expr, order: 'gt' | 'ge' | 'lt'): Task<boolean> {
  const previous = shifted(key, 1, DOWN);
  const follows = logical('or', compare(order, key, previous), isna(previous));
  return holdsEverywhere(logical('and', notna(key), follows));
}

function* filledPositions(
  frame: Frame,
  target: Frame,
  { method, limit, tolerance }: Reindex,
): Task<Expr> {
  if (frame.index.length > 1 || target.index.length > 1)
    throw new ValueError('reindex: method needs labels of one level');
  const [[old], [wanted]] = [frame.index, target.index];
  const rises = yield* isOrdered(old, 'gt');
  if (!rises && !(yield* isOrdered(old, 'lt')))
    throw new ValueError(
      'reindex: method needs labels that are unique and in order. Call sortIndex first.',
    );
  if (limit !== undefined && !(rises && (yield* isOrdered(wanted, 'ge'))))
    throw new ValueError('reindex: limit needs the old and the new labels in rising order');

  const toward = (direction: Direction): Expr => {
    const positions = adjacentRows({ key: wanted }, { key: old }, direction);
    if (limit === undefined) return positions;
    const isExact = compare('eq', wanted, gather(old, positions));
    const place = positionIn(target, within([positions, isExact]), {
      backward: direction === 'forward',
    });
    return ifElse(
      logical('or', isExact, compare('lt', place, literal(limit))),
      positions,
      literal(null),
    );
  };
  const positions =
    method === 'nearest'
      ? nearerOf(wanted, old, toward('forward'), toward('backward'))
      : toward((method === 'ffill') === rises ? 'backward' : 'forward');
  return withinTolerance(wanted, old, positions, tolerance);
}

export function* reindexRows(frame: Frame, target: Frame, options: Reindex = {}): Task<Frame> {
  if (yield* rowLabelsEqual(frame, target)) return yield* conform(frame, target);
  const { index, indexNames } = target;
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
