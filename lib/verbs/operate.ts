// The binary operators, on aligned frames.
import { cast } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import { type Frame, nameOf } from '../algebra/frame.js';
import {
  type Arithmetic,
  arithmetic,
  type Comparison,
  coalesce,
  compare,
  ifElse,
  isna,
  type Logical,
  logical,
} from '../algebra/functions.js';
import { Labels } from '../algebra/labels.js';
import { literal } from '../algebra/primitives.js';
import { isAbsent } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { DTypeError } from '../errors.js';
import { sameLabel } from '../values/label-key.js';
import { isMissing } from '../values/value.js';
import { type Broadcast, broadcast, mapWith, type Other } from './broadcast.js';
import type { Paired } from './pair.js';
import { refuseOtherCategories } from './shared-categories.js';

export interface Operator {
  readonly cells: (a: Expr, b: Expr) => Expr;
  /** The same for cells that were aligned, where a label that one side lacks needs a rule of its own. */
  readonly aligned?: (a: Expr, b: Expr, sides: Pick<Paired, 'hasLeft' | 'hasRight'>) => Expr;
  /** Refuses two Series for what only their data shows. */
  readonly check?: (a: Expr, b: Expr) => Task<void>;
}

function arithmeticOperator(fn: Arithmetic): Operator {
  const cells = (a: Expr, b: Expr): Expr => {
    const result = arithmetic(fn, a, b);
    if (a.type.kind !== 'bool' || b.type.kind !== 'bool') return result;
    // As in NumPy, two booleans add as `or`, multiply as `and`, and do not subtract.
    if (fn === 'sub')
      throw new DTypeError("sub is not defined for two booleans. Use xor, or astype('int64').");
    return fn === 'add' || fn === 'mul' ? cast(result, a.type) : result;
  };
  // A column that one side lacks is missing whatever the other holds; but 1 ** x and x ** 0 are 1.
  const aligned = (a: Expr, b: Expr): Expr =>
    fn !== 'pow' && (isAbsent(a) || isAbsent(b)) ? literal(null) : cells(a, b);
  return { cells, aligned };
}

function comparisonOperator(fn: Comparison): Operator {
  return { cells: (a, b) => compare(fn, a, b), check: refuseOtherCategories };
}

/** As in pandas, a label that the right lacks counts as false, and one that the left lacks gives false. */
function logicalOperator(fn: Logical): Operator {
  const orFalse = (has: Expr | undefined, cells: Expr): Expr =>
    has && cells.type.kind === 'bool' ? logical('and', has, cells) : cells;
  return {
    cells: (a, b) => logical(fn, a, b),
    aligned: (a, b, { hasLeft, hasRight }) =>
      isAbsent(a) || isAbsent(b)
        ? literal(null)
        : orFalse(hasLeft, logical(fn, a, orFalse(hasRight, b))),
  };
}

/** The operator with its operands swapped. */
export function reflected({ cells, aligned }: Operator): Operator {
  return {
    cells: (a, b) => cells(b, a),
    aligned:
      aligned &&
      ((a, b, { hasLeft, hasRight }) => aligned(b, a, { hasLeft: hasRight, hasRight: hasLeft })),
  };
}

function byName<Name extends string>(
  names: readonly Name[],
  make: (name: Name) => Operator,
): Record<string, Operator> {
  return Object.fromEntries(names.map((name) => [name, make(name)]));
}

const FORWARD = byName(['add', 'sub', 'mul', 'div', 'floordiv', 'mod', 'pow'], arithmeticOperator);

export const ARITHMETIC = {
  ...FORWARD,
  ...byName(
    Object.keys(FORWARD).map((name) => `r${name}`),
    (name) => reflected(FORWARD[name.slice(1)]),
  ),
};
export const COMPARISONS = byName(['eq', 'ne', 'lt', 'le', 'gt', 'ge'], comparisonOperator);
export const LOGIC = byName(['and', 'or', 'xor'], logicalOperator);

/** @param fillValue Stands in for a missing cell, unless both are missing. */
export function* operate(
  frame: Frame,
  other: Other,
  { cells, aligned = cells, check }: Operator,
  how: Broadcast,
  fillValue?: unknown,
): Task<Frame> {
  if (check && other.shape === 'series' && frame.columns.length === 1)
    yield* check(frame.columns[0], other.frame.columns[0]);
  const paired = yield* broadcast(frame, other, { ...how, grows: true });
  const filled = (own: Expr, beside: Expr): Expr =>
    ifElse(isna(beside), own, coalesce(own, literal(fillValue)));
  return mapWith(paired.left, [paired.right], (a, b) =>
    isMissing(fillValue) ? aligned(a, b, paired) : cells(filled(a, b), filled(b, a)),
  );
}

/** What is made of two Series keeps their name only if they agree on it. */
export function withSharedName(result: Frame, other: Other): Frame {
  if (other.shape !== 'series' || sameLabel(nameOf(result), nameOf(other.frame))) return result;
  return { ...result, labels: Labels.of([null]) };
}
