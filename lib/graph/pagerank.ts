// Power iteration. Each step streams the edges once, and only what is known of each node is in memory.
import { cast } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, indexFrame, seriesOver } from '../algebra/frame.js';
import { arithmetic, coalesce, compare, ifElse } from '../algebra/functions.js';
import { lookup } from '../algebra/operators/join.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { gather, literal, over, whole, zip } from '../algebra/primitives.js';
import { FLOW_UNIT } from '../engine/science.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { collect, glance } from '../planner/look.js';
import { Pinned } from '../planner/pinned.js';
import { FLOAT64, INT64 } from '../types/dtype.js';
import { finiteFloats } from '../verbs/finite.js';
import { abs } from '../verbs/maths.js';
import { type EdgeColumns, type Graph, graphOf } from './graph.js';

export interface Walk extends EdgeColumns {
  readonly alpha: number;
  readonly maxIter: number;
  readonly tol?: number;
}

/** The options that weigh the nodes, each as a Series by node. */
type Weighings = ReadonlyMap<string, Frame>;

const float = (value: number): Expr => literal(value, FLOAT64);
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
  const { outflow, from, to, share } = graph;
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

  /** The ranks, and what each edge takes of its source's. */
  function* settled(ranks: Expr): Task<Expr[]> {
    const columns = share ? [ranks] : [ranks, arithmetic('div', ranks, outflow)];
    return (yield* pinned.compute([columns], { inMemory: true }))[0];
  }
  let state = yield* settled(nstart);
  let [stuck] = yield* sumsOf([ifElse(isStuck, nstart, float(0))]);
  let change = Infinity;
  for (let step = 0; step < maxIter; step++) {
    const sent = gather(state[state.length - 1], from);
    const flows = [to, share ? arithmetic('mul', sent, share) : sent];
    const inflow = cast(whole({ kind: 'inflow', size }, INT64, rows, flows), FLOAT64);
    const jumps = arithmetic(
      'add',
      times(dangling, alpha * stuck),
      times(personalization, 1 - alpha),
    );
    const next = yield* settled(arithmetic('add', times(inflow, alpha * FLOW_UNIT), jumps));
    const [before, after] = [state, next].map(([ranks]) => zip(rows, ranks));
    [change, stuck] = yield* sumsOf([
      abs(arithmetic('sub', after, before)),
      ifElse(isStuck, after, float(0)),
    ]);
    if (change < size * tol) return after;
    pinned.free(state);
    state = next;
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
    const isEmpty = nodes.rows.length === 0;
    const ranks = isEmpty ? graph.outflow : yield* ranksOf(graph, walk, weighings, pinned);
    return (yield* collect([seriesOver(nodes, ranks, 'pagerank')]))[0];
  } finally {
    pinned.close();
  }
}
