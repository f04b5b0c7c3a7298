// A list of edges, with its nodes numbered.
import { cast } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, NO_LABELS, newFrame } from '../algebra/frame.js';
import { arithmetic, compare, isna } from '../algebra/functions.js';
import { concatenation } from '../algebra/operators/concat.js';
import { groupby } from '../algebra/operators/groupby.js';
import { lookup } from '../algebra/operators/join.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { sortBy } from '../algebra/operators/sort-by.js';
import { gather, literal, over, rowNumbers } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { glance } from '../planner/look.js';
import type { Pinned } from '../planner/pinned.js';
import { FLOAT64 } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import type { Label } from '../values/value.js';
import { columnNamed, selectColumns } from '../verbs/columns.js';
import { finiteFloats } from '../verbs/finite.js';

export interface EdgeColumns {
  readonly source: Label;
  readonly target: Label;
  readonly weight?: Label;
}

export interface Graph {
  /** In memory, in order of first appearance, with an edge's source before its target. */
  readonly nodes: Expr;
  /** For each node, the weight of the edges that leave it. */
  readonly outflow: Expr;
  /** For each edge, the positions of its nodes. They need not be in memory. */
  readonly from: Expr;
  readonly to: Expr;
  /** If there are weights, each edge's share of its source's outflow; missing if that is zero. */
  readonly share?: Expr;
}

/** Each node, and its outflow. */
function nodesOf(ends: readonly Expr[], weights: Expr | undefined): readonly Expr[] {
  const rows = rowsOf(ends[0]);
  const [sources, targets] = ends.map((end) => groupby([end]));
  const { stack } = concatenation([sources.rows, targets.rows]);
  const all = groupby([stack([...sources.keys, ...targets.keys])]);
  const firsts = [sources, targets].map(({ aggregate }, side) =>
    aggregate('min', [rowNumbers(rows, side, 2)]),
  );
  const outflow = weights
    ? sources.aggregate('sum', [weights])
    : cast(sources.aggregate('count', [over(rows, literal(true))]), FLOAT64);
  const columns = [...all.keys, all.aggregate('sum', [stack([outflow, literal(0, FLOAT64)])])];
  const order = [{ key: all.aggregate('min', [stack(firsts)]) }];
  return sortBy(newFrame(all.rows, columns, NO_LABELS), order).columns;
}

function* anyIs(condition: Expr): Task<boolean> {
  const { rows, aggregate } = reductionOf(rowsOf(condition));
  return (yield* glance(rows, [aggregate('max', [condition])]))[0] === true;
}

export function* graphOf(
  method: string,
  edges: Frame,
  names: EdgeColumns,
  pinned: Pinned,
): Task<Graph> {
  const { source, target, weight } = names;
  const ends = [source, target].map((label) => columnNamed(edges, label));
  const [weights] =
    weight === undefined ? [] : finiteFloats(method, selectColumns(edges, [weight]));
  if (weights && (yield* anyIs(compare('lt', weights, literal(0)))))
    throw new ValueError(`${method}: expected no negative weight in column ${quote(weight)}`);
  const [[nodes, outflow]] = yield* pinned.compute([nodesOf(ends, weights)], { inMemory: true });
  if (yield* anyIs(isna(nodes))) {
    throw new ValueError(
      `${method}: expected nodes in columns ${quote(source)} and ${quote(target)}, found a missing value. Use dropna() first.`,
    );
  }
  const positions = ends.map((end) => lookup([end], [nodes]).positions);
  const shares = weights ? [arithmetic('div', weights, gather(outflow, positions[0]))] : [];
  const [[from, to, share]] = yield* pinned.compute([[...positions, ...shares]]);
  return { nodes, outflow, from, to, share };
}
