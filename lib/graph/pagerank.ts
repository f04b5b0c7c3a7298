// Power iteration. Each step streams the edges once, and only what is known of each node is in memory.
import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, indexFrame, seriesOver } from '../algebra/frame.js';
import { arithmetic, coalesce, compare, ifElse } from '../algebra/functions.js';
import { lookup } from '../algebra/operators/join.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { sortBy } from '../algebra/operators/sort-by.js';
import { float, gather, over, zip } from '../algebra/primitives.js';
import { FLOW_UNIT } from '../engine/graph.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { collect, glance } from '../planner/look.js';
import { Pinned } from '../planner/pinned.js';
import { finiteFloats } from '../verbs/finite.js';
import { abs } from '../verbs/maths.js';
import { appearanceOf, type EdgeColumns, type Graph, graphOf, inflowOf } from './graph.js';

export interface Walk extends EdgeColumns {
  readonly alpha: number;
  readonly maxIter: number;
  readonly tol?: number;
}

/** The options that weigh the nodes, each as a Series by node. */
type Weighings = ReadonlyMap<string, Frame>;

const times = (cells: Expr, factor: number): Expr => arithmetic('mul', cells, float(factor));

function* sumsOf(columns: readonly Expr[]): Task<number[]> {
  const { rows, aggregate } = reductionOf(rowsOf(columns[0]));
  const sums = columns.map((column) => aggregate('sum', [column]));
  return (yield* glance(rows, sums)) as number[];
}

/** A weight for each node, which add up to 1. A node that is not named has none. */
function* distribution(name: string, given: Frame, { nodes }: Graph, pinned: Pinned): Task<Expr> {
  const [cells] = finiteFloats(`pagerank's ${name}`, given);
  const weights = coalesce(gather(cells, lookup([nodes], [given.index[0]]).positions), float(0));
  const [total, negatives] = yield* sumsOf([weights, compare('lt', weights, float(0))]);
  if (!(total > 0) || negatives > 0)
    throw new ValueError(`pagerank: expected ${name} to weigh some node above 0, and none below`);
  const [[shares]] = yield* pinned.compute([[times(weights, 1 / total)]], { inMemory: true });
  return zip(rowsOf(nodes), shares);
}

function* ranksOf(graph: Graph, walk: Walk, weighings: Weighings, pinned: Pinned): Task<Expr> {
  const { outflow, share } = graph;
  const rows = rowsOf(outflow);
  const size = rows.length as number;
  const given: Record<string, Expr | undefined> = {};
  for (const [name, frame] of weighings)
    given[name] = yield* distribution(name, frame, graph, pinned);
  const even = over(rows, float(1 / size));
  const { personalization = even, dangling = personalization, nstart = even } = given;
  // NetworkX's limit grows with the graph, until a million nodes would stop after one step.
  const { alpha, maxIter, tol = Math.min(1e-6, 1e-3 / size) } = walk;
  const isStuck = compare('eq', outflow, float(0));

  let ranks = nstart;
  let held: Expr[] = [];
  let [stuck] = yield* sumsOf([ifElse(isStuck, ranks, float(0))]);
  let change = Infinity;
  for (let step = 0; step < maxIter; step++) {
    const inflow = inflowOf(graph, share ? ranks : arithmetic('div', ranks, outflow));
    const jumps = arithmetic(
      'add',
      times(dangling, alpha * stuck),
      times(personalization, 1 - alpha),
    );
    const moved = arithmetic('add', times(inflow, alpha * FLOW_UNIT), jumps);
    const [computed] = yield* pinned.compute([[moved]], { inMemory: true });
    const next = zip(rows, computed[0]);
    [change, stuck] = yield* sumsOf([
      abs(arithmetic('sub', next, ranks)),
      ifElse(isStuck, next, float(0)),
    ]);
    if (change < size * tol) return next;
    pinned.free(held);
    [ranks, held] = [next, computed];
  }
  throw new ValueError(
    `pagerank did not converge in ${maxIter} iterations: the ranks still moved by ${change.toPrecision(3)}. Raise maxIter or tol.`,
  );
}

/** A Series in memory. */
export function* pageRanks(edges: Frame, walk: Walk, weighings: Weighings): Task<Frame> {
  const pinned = new Pinned();
  try {
    const graph = yield* graphOf('pagerank', edges, walk, pinned);
    const nodes = indexFrame([graph.nodes], [null]);
    const named = (ranks: Expr): Frame => seriesOver(nodes, ranks, 'pagerank');
    if (nodes.rows.length === 0) return (yield* collect([named(graph.outflow)]))[0];
    const ranks = named(yield* ranksOf(graph, walk, weighings, pinned));
    return (yield* collect([sortBy(ranks, [{ key: appearanceOf(graph) }])]))[0];
  } finally {
    pinned.close();
  }
}
