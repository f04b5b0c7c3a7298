// Finding one label, or a list of them, among some levels of an axis.
import { decategorize } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, indexFrame, labelsFrame } from '../algebra/frame.js';
import { allOf, compare, isna, notna } from '../algebra/functions.js';
import { valuesOf } from '../algebra/in-memory.js';
import { Labels } from '../algebra/labels.js';
import { filter } from '../algebra/operators/filter.js';
import { joinFound, type Lookup, lookup } from '../algebra/operators/join.js';
import { maskSlice } from '../algebra/operators/mask.js';
import { literal, match, over, rowNumbers } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import type { Task } from '../engine/task.js';
import { KeyError } from '../errors.js';
import { lengthOf, materialize, readScalar } from '../planner/look.js';
import { isTemporal, sameType, valueType } from '../types/dtype.js';
import { holds } from '../types/infer.js';
import { quote } from '../values/describe.js';
import { isMissing, type Label } from '../values/value.js';
import { parsedLabel } from './date-labels.js';
import { factsAbout, labelsAreUnique, tableOf } from './label-facts.js';
import { between, numbered, type Places } from './selection.js';
import { rowLabelValues } from './values.js';

/** Labels that are looked for by reading them all, before it pays to hash them. */
const SCANS = 2;

/** A label as a constant of a level's type. Undefined if no label of that type equals it. */
function constantFor(level: Expr, label: unknown): Expr | undefined {
  const [type, value] = [valueType(level.type), parsedLabel(level.type, label)];
  return holds(type, value) ? literal(value, type) : undefined;
}

/** Whether each row has this label. Here a missing label equals a missing one. */
export function hasLabel(level: Expr, label: unknown): Expr {
  if (isMissing(label)) return isna(level);
  const constant = constantFor(level, label);
  return constant ? compare('eq', level, constant) : over(rowsOf(level), literal(false));
}

/** The positions where `predicate` holds, in memory; or undefined if there are none. */
export function* placesWhere(predicate: Expr): Task<Places | undefined> {
  const axis = numbered(indexFrame([predicate], [null]));
  return yield* placesAt(filter(axis, predicate).columns[0]);
}

function* placesAt(planned: Expr): Task<Places | undefined> {
  const [positions] = yield* materialize([planned]);
  const count = rowsOf(positions).length;
  if (count !== 1) return count === 0 ? undefined : { by: 'positions', positions };
  return placeAt(valuesOf(positions)[0] as number);
}

function placeAt(position: number | null): Places | undefined {
  return position === null ? undefined : between(position, position + 1);
}

function* placeInRange(level: Expr<'range'>, label: unknown): Task<Places | undefined> {
  const isNumber = typeof label === 'number' || typeof label === 'bigint';
  const position = isNumber ? (Number(label) - level.start) / level.step + 0 : -1;
  const found =
    Number.isInteger(position) && position >= 0 && position < (yield* lengthOf(rowsOf(level)));
  return placeAt(found ? position : null);
}

/** Every row that each item matches, item by item. */
export function allMatches(items: Frame, found: Lookup, how: 'inner' | 'left' = 'inner'): Expr {
  return joinFound(items, indexFrame(found.table.from, []), found, how).positions;
}

/**
 * The rows that have these parts in these levels: a slice if it is one row, and undefined if none.
 * They refer to no plan, and so may be applied to a frame that is planned again.
 */
export function* findLabel(
  levels: readonly Expr[],
  parts: readonly unknown[],
): Task<Places | undefined> {
  const [first] = levels;
  if (levels.length === 1 && first.op === 'range') return yield* placeInRange(first, parts[0]);
  if (factsAbout(levels).scans++ < SCANS) {
    return yield* placesWhere(allOf(levels.map((level, k) => hasLabel(level, parts[k]))));
  }
  const constants = levels.map((level, k) => constantFor(level, parts[k]));
  if (!constants.every((constant) => constant !== undefined)) return undefined;
  const [table, rows] = [tableOf(levels), tableRows(1)];
  const keys = constants.map((constant) => over(rows, constant));
  const positions = match(table, keys);
  if (yield* labelsAreUnique(levels))
    return placeAt((yield* readScalar(positions)) as number | null);
  return yield* placesAt(allMatches(indexFrame([rowNumbers(rows)], []), { positions, table }));
}

/** A label's parts, for an axis of `depth` levels. */
export function partsOf(label: unknown, depth: number): readonly unknown[] {
  const parts = depth > 1 && Array.isArray(label) ? label : [label];
  if (parts.length >= 1 && parts.length <= depth) return parts;
  throw new KeyError(`expected a label of up to ${depth} levels, found ${quote(label)}`);
}

/** A list's items as row labels, with a level for each of the first `levels` that they name. */
export function itemsAmong(levels: readonly Expr[], items: Labels | Frame): Frame {
  if (!(items instanceof Labels)) {
    if (items.index.length <= levels.length) return items;
    throw new KeyError(`expected labels of ${levels.length} levels, found ${items.index.length}`);
  }
  if (levels.length === 1 && !isTemporal(valueType(levels[0].type))) return labelsFrame(items);
  const labels = items.values.map((item) => partsOf(item, levels.length));
  const depth = labels[0]?.length ?? 1;
  const parsed = labels.map((parts) => {
    if (parts.length !== depth) {
      throw new KeyError(`expected ${depth} levels in each label, found ${quote(parts)}`);
    }
    const label = parts.map((part, k) => parsedLabel(levels[k].type, part));
    return (depth === 1 ? label[0] : label) as Label;
  });
  return labelsFrame(Labels.of(parsed, new Array(depth).fill(null)));
}

/** Each item's first row among the levels that it names. */
export function lookupItems(levels: readonly Expr[], { index, rows }: Frame): Lookup {
  const named = levels.slice(0, index.length);
  const table = tableOf(named);
  const keys = index.map((key, k) =>
    rows.length === 0 ? over(rows, literal(null, table.from[k].type)) : decategorize(key),
  );
  if (!keys.every((key, k) => sameType(key.type, table.from[k].type))) return lookup(index, named);
  return { positions: match(table, keys), table };
}

/** Whether each row's label is among the items. */
export function isAmong(levels: readonly Expr[], { index, rows }: Frame): Expr {
  if (rows.length === 0) return over(rowsOf(levels[0]), literal(false));
  return notna(lookup(levels.slice(0, index.length), index).positions);
}

/** Throws if some items were not found. */
export function* expectFound(items: Frame, positions: Expr): Task<void> {
  const absent = yield* rowLabelValues(maskSlice(filter(items, isna(positions)), 0, 11));
  if (absent.length > 0) throw new KeyError(`these labels are not there: ${quote(absent)}`);
}
