// Finding one label, or a list of them, among some levels of an axis.
import { decategorize } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, indexFrame } from '../algebra/frame.js';
import { allOf, compare, isna, notna } from '../algebra/functions.js';
import { valuesOf } from '../algebra/in-memory.js';
import { Labels } from '../algebra/labels.js';
import { filter } from '../algebra/operators/filter.js';
import { joinFound, type Lookup, lookup } from '../algebra/operators/join.js';
import { maskSlice } from '../algebra/operators/mask.js';
import { fromValues, gather, literal, match, over } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import type { Task } from '../engine/task.js';
import { KeyError } from '../errors.js';
import { glance, lengthOf, materialize } from '../planner/look.js';
import { sameType, valueType } from '../types/dtype.js';
import { holds } from '../types/infer.js';
import { quote } from '../values/describe.js';
import { isMissing } from '../values/value.js';
import { parsedLabel } from './date-labels.js';
import { factsAbout, labelsAreUnique, repeatsOf, tableOf } from './label-facts.js';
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
  // Never true; but it reads the labels, whose type may be a guess.
  return constant ? compare('eq', level, constant) : allOf([isna(level), notna(level)]);
}

/** The positions where `predicate` holds, in memory; or undefined if there are none. */
export function* placesWhere(predicate: Expr): Task<Places | undefined> {
  const axis = numbered(indexFrame([predicate], [null]));
  const [positions] = yield* materialize(filter(axis, predicate).columns);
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

/** The first row that has these parts, from the labels' hash table; and whether others have too. */
function* probe(levels: readonly Expr[], parts: readonly unknown[]): Task<unknown[]> {
  const keys = levels.map((level, k) => constantFor(level, parts[k]));
  if (!keys.every((key) => key !== undefined)) return [null];
  const [table, rows] = [tableOf(levels), tableRows(1)];
  const first = match(
    table,
    keys.map((key) => over(rows, key)),
  );
  const isUnique = table.unique ?? (yield* labelsAreUnique(levels));
  return yield* glance(rows, isUnique ? [first] : [first, gather(repeatsOf(levels), first)]);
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
  if (factsAbout(levels).scans++ >= SCANS) {
    const [position, isRepeated] = yield* probe(levels, parts);
    if (!isRepeated) return placeAt(position as number | null);
  }
  return yield* placesWhere(allOf(levels.map((level, k) => hasLabel(level, parts[k]))));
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
  const labels = items.values.map((item) => partsOf(item, levels.length));
  const depth = labels[0]?.length ?? levels.length;
  const other = labels.find(({ length }) => length !== depth);
  if (other) throw new KeyError(`expected ${depth} levels in each label, found ${quote(other)}`);
  const rows = tableRows(labels.length);
  const index = levels.slice(0, depth).map((level, k) => {
    const [type, parts] = [
      valueType(level.type),
      labels.map((it) => parsedLabel(level.type, it[k])),
    ];
    // In the level's own type they can be looked up in its table, which is built only once.
    return fromValues(parts, parts.every((part) => holds(type, part)) ? type : undefined, rows);
  });
  return indexFrame(index, new Array(depth).fill(null));
}

/** Each item's first row among the levels that it names. */
export function lookupItems(levels: readonly Expr[], { index }: Frame): Lookup {
  const named = levels.slice(0, index.length);
  const [table, keys] = [tableOf(named), index.map(decategorize)];
  if (!keys.every((key, k) => sameType(key.type, table.from[k].type))) return lookup(index, named);
  return { positions: match(table, keys), table };
}

/** Whether each row's label is among the items. */
export function isAmong(levels: readonly Expr[], { index }: Frame): Expr {
  return notna(lookup(levels.slice(0, index.length), index).positions);
}

/** Throws if some items were not found. */
export function* expectFound(items: Frame, positions: Expr): Task<void> {
  const absent = yield* rowLabelValues(maskSlice(filter(items, isna(positions)), 0, 11));
  if (absent.length > 0) throw new KeyError(`these labels are not there: ${quote(absent)}`);
}
