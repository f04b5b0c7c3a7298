// sunbear/graph: algorithms on a frame of edges.
import '../index.js';
import { frameArgument } from '../api/data-arguments.js';
import type { DataFrame } from '../api/dataframe.js';
import { CONTROL, type CollectOptions } from '../api/execution.js';
import { wrap } from '../api/labelled.js';
import {
  anything,
  aPositiveCount,
  type Check,
  orAbsent,
  parseOptions,
  satisfying,
} from '../api/options.js';
import { Series } from '../api/series.js';
import { runAsync } from '../engine/task.js';
import { Recipe } from '../planner/recipe.js';
import { isPlainObject, type Label } from '../values/value.js';
import { pageRanks } from './pagerank.js';

/** A weight for each of some nodes. The others have none. */
export type NodeWeights = Series | ReadonlyMap<Label, number> | Readonly<Record<string, number>>;

/** The options of `pagerank`, with NetworkX's meanings. */
export interface PagerankOptions extends CollectOptions {
  /** The column of the nodes that edges leave: `'source'` by default. */
  source?: Label;
  /** The column of the nodes that they reach: `'target'` by default. */
  target?: Label;
  /** A column of weights. By default, each edge weighs 1. */
  weight?: Label;
  /** The chance of following an edge, and not jumping: 0.85 by default. */
  alpha?: number;
  /** Where a jump lands. By default, anywhere. */
  personalization?: NodeWeights;
  /** Where a node with no way out leads. By default, where a jump does. */
  dangling?: NodeWeights;
  /** The ranks to start from. */
  nstart?: NodeWeights;
  /** It is an error not to converge in so many steps: 100 by default. */
  maxIter?: number;
  /** It stops once the ranks move by less, on average. By default 1e-6, or 1e-3 / nodes if less. */
  tol?: number;
}

const nodeWeights: Check<Series | undefined> = orAbsent((value, reject) => {
  if (value === undefined || value instanceof Series) return value;
  if (value instanceof Map || isPlainObject(value)) return new Series(value);
  return reject('a Series, a Map or an object of weights by node');
});

const isWithin = (low: number, high: number) => (value: unknown) =>
  typeof value === 'number' && value >= low && value <= high;

/**
 * The PageRank of each node of a directed graph, in order of first appearance. An edge that is
 * listed twice counts twice.
 * @example (await graph.pagerank(new sb.DataFrame({ source: ['a', 'b'], target: ['b', 'a'] }))).round(9).toDict() // ({ a: 0.5, b: 0.5 })
 */
export async function pagerank(
  edges: DataFrame<unknown>,
  options?: PagerankOptions,
): Promise<Series<number>> {
  const given = parseOptions('pagerank', options, {
    ...CONTROL,
    source: anything<Label>(),
    target: anything<Label>(),
    weight: orAbsent(anything<Label>()),
    alpha: satisfying<number, number>('from 0 to 1', isWithin(0, 1), 0.85),
    personalization: nodeWeights,
    dangling: nodeWeights,
    nstart: nodeWeights,
    maxIter: aPositiveCount(),
    tol: satisfying<number>('a positive number', isWithin(Number.MIN_VALUE, Infinity)),
  });
  const { source = 'source', target = 'target', maxIter = 100, engine, signal, onProgress } = given;
  const walk = { ...given, source, target, maxIter };
  const names = (['personalization', 'dangling', 'nstart'] as const).filter((name) => given[name]);
  const inputs = [
    frameArgument('pagerank', 'edges', edges),
    ...names.map((it) => given[it] as Series),
  ];
  const ranks = Recipe.look(
    inputs.map(({ recipe }) => recipe),
    (frame, ...weights) => pageRanks(frame, walk, new Map(names.map((it, i) => [it, weights[i]]))),
  );
  return wrap<Series<number>>(
    Series,
    Recipe.of(await runAsync(ranks, { engine, signal, onProgress })),
  );
}
