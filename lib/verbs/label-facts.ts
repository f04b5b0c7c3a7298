// What has been learnt about an axis' labels. Expressions never change, so it holds for good.
import { decategorize } from '../algebra/cast.js';
import { type Expr, type KeyTable, newKeyTable, rowsOf } from '../algebra/expr.js';
import { indexFrame } from '../algebra/frame.js';
import { allOf, compare, logical, notna } from '../algebra/functions.js';
import { maskSlice } from '../algebra/operators/mask.js';
import { retype, zip } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { isUnique, lengthOf } from '../planner/look.js';
import { holdsEverywhere } from './conform.js';
import { duplicated } from './duplicates.js';

export type Direction = 'increasing' | 'decreasing';

interface Facts extends Partial<Record<Direction, boolean>> {
  readonly levels: readonly Expr[];
  table?: KeyTable;
  repeats?: Expr;
  /** How often one label has been looked for by reading them all. */
  scans: number;
}

const known = new WeakMap<Expr, Facts[]>();

export function factsAbout(levels: readonly Expr[]): Facts {
  const all = known.get(levels[0]) ?? [];
  const found = all.find(
    (facts) =>
      facts.levels.length === levels.length && levels.every((it, k) => it === facts.levels[k]),
  );
  if (found) return found;
  const facts = { levels, scans: 0 };
  known.set(levels[0], [...all, facts]);
  return facts;
}

/** The same table each time, so that the planner keeps it. Its keys are values, never codes. */
export function tableOf(levels: readonly Expr[]): KeyTable {
  const facts = factsAbout(levels);
  facts.table ??= newKeyTable(rowsOf(levels[0]), levels.map(decategorize));
  return facts.table;
}

/** Whether each row's label is also another's. The same expression each time, like the table. */
export function repeatsOf(levels: readonly Expr[]): Expr {
  const facts = factsAbout(levels);
  facts.repeats ??= duplicated(indexFrame(levels, []), levels, false);
  return facts.repeats;
}

export function* labelsAreUnique(levels: readonly Expr[]): Task<boolean> {
  return levels.some(({ op }) => op === 'range') || (yield* isUnique(tableOf(levels)));
}

/** Categorical labels are in the order of their categories, even if those are not `ordered`. */
export function ordinal(level: Expr): Expr {
  return level.type.kind === 'category' ? retype(level) : level;
}

/** Whether the parts `a` come before the parts `b`, the first that differ deciding. */
export function precedes(a: readonly Expr[], b: readonly Expr[], last: 'lt' | 'le'): Expr {
  if (a.length === 1) return compare(last, a[0], b[0]);
  const later = logical('and', compare('eq', a[0], b[0]), precedes(a.slice(1), b.slice(1), last));
  return logical('or', compare('lt', a[0], b[0]), later);
}

function* checkOrder(levels: readonly Expr[], direction: Direction): Task<boolean> {
  const [first] = levels;
  const length = yield* lengthOf(rowsOf(first));
  if (first.op === 'range') return length < 2 || first.step > 0 === (direction === 'increasing');
  if (!(yield* holdsEverywhere(allOf(levels.map(notna))))) return false;
  const axis = indexFrame(levels.map(ordinal), []);
  const earlier = maskSlice(axis, 0, -1);
  const later = maskSlice(axis, 1, null).index.map((level) => zip(earlier.rows, level));
  const [low, high] = direction === 'increasing' ? [earlier.index, later] : [later, earlier.index];
  return length < 2 || (yield* holdsEverywhere(precedes(low, high, 'le')));
}

/** Whether single columns are in order, ties allowed, and none of their cells is missing. */
export function* isMonotonic(levels: readonly Expr[], direction: Direction): Task<boolean> {
  const facts = factsAbout(levels);
  facts[direction] ??= yield* checkOrder(levels, direction);
  return facts[direction];
}
