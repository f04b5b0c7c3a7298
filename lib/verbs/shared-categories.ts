// Types tell categories apart by identity. Where equal ones must count as the same, they are read.
import { cast } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import { isna, logical, notna } from '../algebra/functions.js';
import { isAbsent } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { DTypeError } from '../errors.js';
import { read } from '../planner/look.js';
import { type CategoryType, sameType, valueType } from '../types/dtype.js';
import { labelKey } from '../values/label-key.js';
import { holdsEverywhere } from './conform.js';

/** The same values, and if they are ordered, in the same order. */
function* areEquivalent(a: CategoryType, b: CategoryType): Task<boolean> {
  if (a.ordered !== b.ordered) return false;
  const [[first], [second]] = [
    yield* read([a.categories.values]),
    yield* read([b.categories.values]),
  ];
  if (first.length !== second.length) return false;
  const places = new Map(first.map((value, i) => [labelKey(value), i]));
  return second.every((value, i) =>
    a.ordered ? places.get(labelKey(value)) === i : places.has(labelKey(value)),
  );
}

/** The runs as the first one's type, if all are categorical with equal categories; else as they are. */
export function* withSharedCategories(runs: readonly Expr[]): Task<readonly Expr[]> {
  const first = runs.at(0)?.type;
  if (first?.kind !== 'category') return runs;
  for (const run of runs) {
    if (isAbsent(run) || sameType(run.type, first)) continue;
    if (run.type.kind !== 'category' || !(yield* areEquivalent(first, run.type))) return runs;
  }
  return runs.map((run) => cast(run, first));
}

/** Two categoricals can be compared only if they have the same categories. */
export function* refuseOtherCategories({ type: a }: Expr, { type: b }: Expr): Task<void> {
  if (a.kind !== 'category' || b.kind !== 'category' || sameType(a, b)) return;
  if (yield* areEquivalent(a, b)) return;
  throw new DTypeError(
    "categoricals can be compared only if they have the same categories. Use cat.setCategories, or astype('str').",
  );
}

/** What a function made of a categorical's cells is of their type, if all of it is among the categories. */
export function* categoricalLike({ type }: Expr, results: Expr): Task<Expr> {
  if (type.kind !== 'category' || results.type.kind !== valueType(type).kind) return results;
  const coded = cast(results, type);
  return (yield* holdsEverywhere(logical('or', isna(results), notna(coded)))) ? coded : results;
}
