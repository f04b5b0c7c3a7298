// A list of edges, with its nodes numbered.
import { cast } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { arithmetic, coalesce, compare, isna } from '../algebra/functions.js';
import { concatenation } from '../algebra/operators/concat.js';
import { groupby } from '../algebra/operators/groupby.js';
import { lookup } from '../algebra/operators/join.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { gather, literal, over, rowNumbers, whole, zip } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import { FLOW_UNIT } from '../engine/graph.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { glance } from '../planner/look.js';
import type { Pinned } from '../planner/pinned.js';
import { FLOAT64, INT64, STR } from '../types/dtype.js';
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
  /** In memory. */
  readonly nodes: Expr;
  /** For each edge, the positions of its nodes. They need not be in memory. */
  readonly from: Expr;
  readonly to: Expr;
  /** For each node, the weight of the edges that leave it. */
  readonly outflow: Expr;
  /** If there are weights, each edge's share of its source's outflow; missing if that is zero. */
  readonly share?: Expr;
}

type Links = Pick<Graph, 'nodes' | 'from' | 'to' | 'share'>;

function passOver({ nodes, from, to }: Links, kind: 'earliest' | 'inflow', more: Expr[]): Expr {
  const rows = rowsOf(nodes);
  return whole({ kind, size: rows.length as number }, INT64, rows, [from, to, ...more]);
}

/** For each node, the `FLOW_UNIT`s that it gets if each edge brings its share of what its source `holds`. */
export function inflowOf(graph: Links, holds: Expr): Expr {
  const { from, share } = graph;
  const all = gather(whole({ kind: 'shared' }, STR, tableRows(1), [holds]), literal(0));
  const sent = over(rowsOf(from), all);
  return cast(passOver(graph, 'inflow', share ? [sent, share] : [sent]), FLOAT64);
}

/** A key that sorts the nodes by first appearance, with an edge's source before its target. */
export function appearanceOf(graph: Links): Expr {
  return passOver(graph, 'earliest', [rowNumbers(rowsOf(graph.from))]);
}

function nodesOf(ends: readonly Expr[]): Expr {
  const sides = ends.map((end) => groupby([end]));
  const { stackKeys } = concatenation(sides.map(({ rows }) => rows));
  return groupby([stackKeys(sides.flatMap(({ keys }) => keys))]).keys[0];
}

/** Each node's edges are counted by sending a unit back along them all. */
function outDegreeOf({ nodes, from, to }: Links): Expr {
  return inflowOf({ nodes, from: to, to: from }, over(rowsOf(nodes), literal(FLOW_UNIT, FLOAT64)));
}

function outWeightOf({ nodes, from }: Links, weights: Expr): Expr {
  const { keys, aggregate } = groupby([from]);
  const { positions } = lookup([rowNumbers(rowsOf(nodes))], keys);
  return coalesce(gather(aggregate('sum', [weights]), positions), literal(0, FLOAT64));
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
  const [[nodes]] = yield* pinned.compute([[nodesOf(ends)]], { inMemory: true });
  if (yield* anyIs(isna(nodes))) {
    throw new ValueError(
      `${method}: expected nodes in columns ${quote(source)} and ${quote(target)}, found a missing value. Use dropna() first.`,
    );
  }
  const positions = ends.map((end) => lookup([end], [nodes]).positions);
  const [[from, to, heft]] = yield* pinned.compute([weights ? [...positions, weights] : positions]);
  const links = { nodes, from, to };
  if (rowsOf(nodes).length === 0)
    return { ...links, outflow: over(rowsOf(nodes), literal(0, FLOAT64)) };
  const leaving = heft ? outWeightOf(links, heft) : outDegreeOf(links);
  const [[totals]] = yield* pinned.compute([[leaving]], { inMemory: true });
  const outflow = zip(rowsOf(nodes), totals);
  if (!heft) return { ...links, outflow };
  if (yield* anyIs(compare('eq', outflow, literal(Infinity))))
    throw new ValueError(`${method}: the weights are so large that their sums overflow`);
  const [edgeColumns] = yield* pinned.compute([
    [from, to, arithmetic('div', heft, gather(outflow, from))],
  ]);
  pinned.free([from, to, heft]);
  return { nodes, outflow, from: edgeColumns[0], to: edgeColumns[1], share: edgeColumns[2] };
}
