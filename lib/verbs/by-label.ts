// Finding rows by label: `loc`, `at`, `xs` and `get`.
import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, withColumns } from '../algebra/frame.js';
import { allOf, compare, not, notna } from '../algebra/functions.js';
import { filter } from '../algebra/operators/filter.js';
import { lookup } from '../algebra/operators/join.js';
import { sortBy } from '../algebra/operators/sort-by.js';
import { literal, over, rowNumbers } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { IndexError, KeyError, ValueError } from '../errors.js';
import { valueType } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { Timedelta } from '../values/timedelta.js';
import { Timestamp } from '../values/timestamp.js';
import {
  byPosition,
  conform,
  holdsEverywhere,
  isFrame,
  type Operand,
  rowLabelsEqual,
} from './conform.js';
import { isRangeAmong, isWithin, type LabelSpan, spanAmong } from './date-labels.js';
import {
  allMatches,
  expectFound,
  findLabel,
  hasLabel,
  isAmong,
  itemsAmong,
  lookupItems,
  partsOf,
  placesWhere,
} from './find-labels.js';
import { holdsPoint } from './intervals.js';
import { isMonotonic, labelsAreUnique } from './label-facts.js';
import { isBetween, placesOfSlice } from './label-slices.js';
import { firstLevels } from './levels.js';
import { between, isEverything, type Key, type Selection } from './selection.js';

export function noLabel(label: unknown): KeyError {
  return new KeyError(`no label ${quote(label)}`);
}

/** The times that a label stands for, if it is a partial date. */
function* rangeOfTimes(level: Expr, label: unknown): Task<LabelSpan | undefined> {
  const span = spanAmong(level.type, label);
  return span && (yield* isRangeAmong(level, span)) ? span : undefined;
}

/** A partial date that no row has gives no rows, unless it is beyond the ends of sorted times. */
function* isBeyond(level: Expr, { first, next }: LabelSpan): Task<boolean> {
  if (!(yield* isMonotonic([level], 'increasing')) || rowsOf(level).length === 0) return false;
  if (yield* holdsEverywhere(compare('lt', level, literal(first)))) return true;
  return yield* holdsEverywhere(compare('ge', level, literal(next)));
}

/** The rows that have one label in each of some levels. Undefined if there are none. */
export function* crossSection(
  { index }: Frame,
  positions: readonly number[],
  parts: readonly unknown[],
): Task<Selection | undefined> {
  const levels = positions.map((k) => index[k]);
  const spans: (LabelSpan | undefined)[] = [];
  for (const [k, level] of levels.entries()) spans.push(yield* rangeOfTimes(level, parts[k]));
  const spent = positions.filter((_, k) => !spans[k]);

  if (spent.length < positions.length) {
    const tests = spans.map((span, k) =>
      span ? isWithin(levels[k], span) : hasLabel(levels[k], parts[k]),
    );
    const places = yield* placesWhere(allOf(tests));
    if (places) return { places, spent };
    const isAbsent = index.length > 1 || (yield* isBeyond(levels[0], spans[0] as LabelSpan));
    return isAbsent ? undefined : { places: between(0, 0) };
  }
  const places = yield* findLabel(levels, parts);
  if (!places || spent.length < index.length) return places && { places, spent };
  // With several levels, pandas gives one row only if no label at all is repeated.
  const single = places.by === 'slice' && (index.length === 1 || (yield* labelsAreUnique(levels)));
  return { places, single };
}

/** The rows of a whole label, of its first levels, or of the intervals that hold it. Undefined if there are none. */
export function* rowsLabelled(axis: Frame, label: unknown): Task<Selection | undefined> {
  const parts = partsOf(label, axis.index.length);
  const found = yield* crossSection(axis, firstLevels(parts.length), parts);
  const isPoint =
    typeof label === 'number' || label instanceof Timestamp || label instanceof Timedelta;
  if (found || !isPoint || axis.index.length > 1 || valueType(axis.index[0].type).kind !== 'object')
    return found;
  const places = yield* placesWhere(holdsPoint(axis.index[0], label));
  return places && { places, single: places.by === 'slice' };
}

/** A mask as a predicate over an axis' rows. A Series is aligned, and must have all their labels. */
export function* predicateFor(mask: Operand, axis: Frame): Task<Expr> {
  if (!isFrame(mask)) return yield* byPosition(mask, axis);
  if (yield* rowLabelsEqual(axis, mask)) return yield* byPosition(mask.columns[0], axis);
  const marked = withColumns(mask, [mask.columns[0], literal(true)]);
  const [predicate, present] = (yield* conform(marked, axis)).columns;
  if (yield* holdsEverywhere(notna(present))) return predicate;
  throw new IndexError('the mask lacks some of the labels that it is to select among');
}

/** The rows that a key keeps of one level, and the order that it asks for, if any. */
interface LevelTest {
  readonly predicate: Expr;
  readonly order?: Expr;
  /** Whether that order is needed even if the labels are sorted. */
  readonly reorders?: boolean;
}

function* testOfLevel(axis: Frame, level: Expr, key: Key): Task<LevelTest> {
  const order = rowNumbers(axis.rows);
  switch (key.kind) {
    case 'one': {
      const span = yield* rangeOfTimes(level, key.value);
      const predicate = span ? isWithin(level, span) : hasLabel(level, key.value);
      if (!(yield* isVoid(predicate))) return { predicate };
      throw noLabel(key.value);
    }
    case 'slice': {
      const { start, stop, step } = key.slice;
      if (step === -1) {
        const backwards = rowNumbers(axis.rows, 0, -1);
        return { predicate: isBetween(level, stop, start), order: backwards, reorders: true };
      }
      if (step !== 1) throw new ValueError(`expected a step of 1 or -1 in a level, found ${step}`);
      return {
        predicate: isBetween(level, start, stop),
        order: isEverything(key) ? undefined : order,
      };
    }
    case 'list': {
      const items = itemsAmong([level], key.items);
      yield* expectFound(items, lookupItems([level], items).positions);
      const predicate = isAmong([level], items);
      if ((items.rows.length ?? 2) < 2) return { predicate };
      const sorted =
        (yield* isMonotonic(items.index, 'increasing')) &&
        (yield* isMonotonic(axis.index, 'increasing'));
      return { predicate, order: lookup([level], items.index).positions, reorders: !sorted };
    }
    case 'mask':
      return { predicate: yield* predicateFor(key.mask, axis), order };
    case 'levels':
      throw new KeyError('expected a label, a slice, a list or a mask for a level, found a tuple');
  }
}

function isVoid(predicate: Expr): Task<boolean> {
  return holdsEverywhere(not(predicate));
}

function* someIsVoid(tests: readonly LevelTest[]): Task<boolean> {
  for (const { predicate } of tests) if (yield* isVoid(predicate)) return true;
  return false;
}

function* locateByLevels(axis: Frame, parts: readonly Key[]): Task<Selection> {
  const { index, rows } = axis;
  if (parts.length === 0 || parts.length > index.length) {
    throw new KeyError(`expected keys for 1 to ${index.length} levels, found ${parts.length}`);
  }
  const tests: LevelTest[] = [];
  for (const [k, part] of parts.entries()) tests.push(yield* testOfLevel(axis, index[k], part));
  const predicate = over(rows, allOf(tests.map((test) => test.predicate)));
  const names = parts.some(({ kind }) => kind === 'one' || kind === 'list');
  if (names && (yield* isVoid(predicate)) && !(yield* someIsVoid(tests))) {
    throw new KeyError('each level has its labels, but no row has them together');
  }
  if (!tests.some(({ reorders }) => reorders)) return { places: { by: 'mask', predicate } };
  const orders = tests.flatMap(({ order }) => order ?? []);
  const kept = filter({ ...axis, columns: [rowNumbers(rows)], index: orders }, predicate);
  const [positions] = sortBy(
    kept,
    kept.index.map((key) => ({ key })),
  ).columns;
  return { places: { by: 'positions', positions } };
}

export function* locateLabels(axis: Frame, key: Key): Task<Selection> {
  switch (key.kind) {
    case 'one': {
      const found = yield* rowsLabelled(axis, key.value);
      if (found) return found;
      throw noLabel(key.value);
    }
    case 'slice':
      return { places: yield* placesOfSlice(axis.index, key.slice) };
    case 'list': {
      const items = itemsAmong(axis.index, key.items);
      const found = lookupItems(axis.index, items);
      yield* expectFound(items, found.positions);
      return { places: { by: 'positions', positions: allMatches(items, found) } };
    }
    case 'mask':
      return { places: { by: 'mask', predicate: yield* predicateFor(key.mask, axis) } };
    case 'levels':
      return yield* locateByLevels(axis, key.parts);
  }
}
