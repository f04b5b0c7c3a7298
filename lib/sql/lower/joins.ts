// Joins of two relations, in which a NULL key matches nothing.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { allOf, coalesce, isna, notna } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import { concatenation } from '../../algebra/operators/concat.js';
import { filter } from '../../algebra/operators/filter.js';
import { joinFound, lookup } from '../../algebra/operators/join.js';
import { carry, gather, literal, over, rowNumbers } from '../../algebra/primitives.js';
import { HAS, isCall, newColumn, type Term } from '../terms.js';
import { isOver, restricted } from './conditions.js';
import { Evaluator } from './evaluator.js';
import { mayBeMissing } from './missing.js';
import { related } from './operands.js';
import type { Planning } from './planning.js';
import {
  carried,
  filtered,
  frameOver,
  gathered,
  type Relation,
  type Sized,
  tagsOf,
  withCells,
} from './relation.js';

/** A term over the left side that must equal one over the right, and whether NULL equals NULL. */
export type KeyPair = readonly [left: Term, right: Term, nullsMatch?: boolean];

/** The sides of a condition that a lookup could answer. */
export function sidesOf(term: Term, fn = '='): readonly Term[] | undefined {
  const isPlain = isCall(term, fn) && !(term.has & HAS.subquery);
  return isPlain && term.args.every(({ columns }) => columns.size > 0) ? term.args : undefined;
}

export function keyPairIn(term: Term, left: Relation, right: Relation): KeyPair | undefined {
  const nullsMatch = isCall(term, 'is same');
  const [a, b] = sidesOf(term, nullsMatch ? 'is same' : '=') ?? [];
  if (a && isOver(left.cells, a) && isOver(right.cells, b)) return [a, b, nullsMatch];
  return a && isOver(left.cells, b) && isOver(right.cells, a) ? [b, a, nullsMatch] : undefined;
}

/** Its width lets the operator refuse a result that is too large before making it. */
function frameOf({ rows, cells }: Relation): Frame {
  return { ...frameOver(rows), labels: Labels.range(cells.size + 1) };
}

function sideBySide(left: Relation, right: Relation): Relation {
  return { ...withCells(right, left.cells), tag: left.tag, size: left.size, whole: left.whole };
}

interface Joining {
  readonly how: 'inner' | 'left';
  readonly keys: readonly KeyPair[];
  /** Drops the left rows that have no match before pairing the others, which needs them in memory. */
  readonly thin?: boolean;
}

/** The right side is built into a table, and the left goes past it. Tags must be equal too. */
export function joined(
  left: Relation,
  right: Relation,
  { how, keys, thin }: Joining,
  planning: Planning,
): Relation {
  const [a, b] = [left, right].map((side) => new Evaluator(side, planning));
  const pairs = keys.map(([x, y]) => {
    const cells = [a.column(x), b.column(y)];
    return cells.every(({ type }) => type.kind === 'category')
      ? cells
      : x.at.blame(() => related(cells));
  });
  if (left.tag && right.tag) pairs.push([left.tag, right.tag]);
  if (pairs.length === 0) pairs.push([left, right].map(({ rows }) => over(rows, literal(0))));

  // The operator matches NULL with NULL. It is enough that one side has none.
  const unsafe = pairs.filter((pair, k) => !keys[k]?.[2] && pair.every(mayBeMissing));
  const build =
    unsafe.length > 0 ? filtered(right, allOf(unsafe.map(([, key]) => notna(key)))) : right;
  const { table, positions } = lookup(
    pairs.map(([key]) => key),
    pairs.map(([, key]) => (build === right ? key : carry(build.rows, key))),
  );
  const probe = thin ? filtered(left, notna(positions)) : left;
  const found = { table, positions: thin ? carry(probe.rows, positions) : positions };
  const matches = joinFound(frameOf(probe), frameOf(build), found, how).positions;
  return sideBySide(carried(probe, rowsOf(matches)), gathered(build, matches));
}

/** The pairs that pass are found first. Then each side's rows that are in none are put back. */
export function outerJoined(
  kind: 'left' | 'full',
  left: Relation,
  right: Relation,
  on: readonly Term[],
  planning: Planning,
): Relation {
  const keys = on.map((term) => keyPairIn(term, left, right));
  const others = on.filter((_, k) => !keys[k]);
  const joining = { keys: keys.filter((pair) => pair !== undefined) };
  const estimate: Sized = {
    size: Math.max(left.size, right.size),
    whole: Math.max(left.whole, right.whole),
  };
  if (kind === 'left' && others.length === 0)
    return { ...joined(left, right, { ...joining, how: 'left' }, planning), ...estimate };

  const at = planning.context.statement.start;
  const [leftNumbers, rightNumbers] = [left, right].map(({ rows }) => rowNumbers(rows));
  const [i, j] = ['left', 'right'].map((name) => newColumn(name, at));
  const [a, b] = [withCells(left, [[i, leftNumbers]]), withCells(right, [[j, rightNumbers]])];
  const passed = restricted(joined(a, b, { ...joining, how: 'inner' }, planning), others, planning);
  const [lefts, rights] = [i, j].map((column) => passed.cells.get(column) as Expr);
  const matches = joinFound(
    frameOf(left),
    frameOf(right),
    lookup([leftNumbers], [lefts]),
    'left',
  ).positions;
  let positions = [carry(rowsOf(matches), leftNumbers), gather(rights, matches)];
  if (kind === 'full') {
    const lone = filter(
      frameOver(right.rows),
      isna(lookup([rightNumbers], [rights]).positions),
    ).rows;
    const { stack } = concatenation([rowsOf(matches), lone]);
    positions = [
      stack([positions[0], literal(null)]),
      stack([positions[1], carry(lone, rightNumbers)]),
    ];
  }
  const sides = [gathered(left, positions[0]), gathered(right, positions[1])];
  const tag = left.tag && sides.flatMap(tagsOf).reduce((x, y) => coalesce(x, y));
  return { ...sideBySide(sides[0], sides[1]), ...estimate, tag };
}
