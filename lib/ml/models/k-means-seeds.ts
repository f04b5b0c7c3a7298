// Where k-means starts. Each way passes over the rows and holds only a sample of them.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import { arithmetic, compare, ifElse } from '../../algebra/functions.js';
import { filter } from '../../algebra/operators/filter.js';
import { maskSlice } from '../../algebra/operators/mask.js';
import { sortBy } from '../../algebra/operators/sort-by.js';
import { literal, stored, whole } from '../../algebra/primitives.js';
import { tableRows } from '../../algebra/rows.js';
import { pack } from '../../algebra/runs.js';
import { encodeColumn } from '../../columns/encode.js';
import type { Task } from '../../engine/task.js';
import { read } from '../../planner/look.js';
import { FLOAT64 } from '../../types/dtype.js';
import { draws } from '../../verbs/sample.js';
import { inRows, leastDistance, type Matrix, totals, type Vector } from '../core/passes.js';
import { sum } from '../solvers/dense.js';

export interface Cloud {
  readonly x: Frame;
  readonly count: number;
  readonly mean: Vector;
  readonly var: Vector;
}

interface Assignment {
  /** For each center, the sum of the rows that are nearest to it, and their number. */
  readonly sums: number[][];
  readonly counts: number[];
  readonly inertia: number;
}

export function* assign(x: Frame, centers: Matrix): Task<Assignment> {
  const width = x.labels.length;
  const pass = { pass: 'clusters', centers: centers.flat() } as const;
  const rows = inRows(yield* totals(x.columns, pass, centers.length * (width + 2)), width + 2);
  return {
    sums: rows.map((row) => row.slice(0, width)),
    counts: rows.map((row) => row[width]),
    inertia: sum(rows.map((row) => row[width + 1])),
  };
}

function* pointsIn(x: Frame): Task<number[][]> {
  return inRows((yield* read([pack(x.columns)]))[0] as number[], x.labels.length);
}

/** Each row with its own chance. */
function sampled(x: Frame, chance: Expr, seed: number): Frame {
  return filter(x, compare('lt', draws(x.rows, seed), chance));
}

/** The `count` rows that are farthest from all the centers, but for any that lie on one. */
export function farthest(x: Frame, centers: Matrix, count: number): Task<number[][]> {
  const apart = filter(x, compare('gt', leastDistance(x, centers), literal(0)));
  const key = leastDistance(apart, centers);
  return pointsIn(maskSlice(sortBy(apart, [{ key, descending: true }]), 0, count));
}

/** k-means++ on a block whose last column is a weight. */
function* spread(pool: Expr, count: number, seed: number): Task<number[][]> {
  const width = pool.width - 1;
  const centers = whole({ kind: 'seeds', count, seed }, FLOAT64, tableRows(count), [pool], width);
  return inRows((yield* read([centers]))[0] as number[], width);
}

type Seeder = (cloud: Cloud, clusters: number, seed: number) => Task<number[][]>;

const random: Seeder = function* ({ x, count }, clusters, seed) {
  const some = sampled(x, literal((4 * clusters + 64) / count), seed);
  return yield* pointsIn(
    maskSlice(sortBy(some, [{ key: draws(some.rows, seed + 1) }]), 0, clusters),
  );
};

/**
 * Many rows are first thinned to a weighted sample. Half of a row's chance goes by its distance from
 * the mean, so that a small cluster far from the others is not missed.
 */
const plusPlus: Seeder = ({ x, count, mean, var: variances }, clusters, seed) => {
  const half = Math.max(8192, 32 * clusters);
  const weighted = (rows: Frame, weight: Expr): Task<number[][]> =>
    spread(pack(withColumns(rows, [...rows.columns, weight]).columns), clusters, seed);
  const one = literal(1, FLOAT64);
  if (count <= 2 * half) return weighted(x, one);
  const chanceOf = (rows: Frame): Expr => {
    const far = arithmetic('div', leastDistance(rows, [mean]), literal(sum(variances) || 1));
    const chance = arithmetic('mul', arithmetic('add', far, one), literal(half / count));
    return ifElse(compare('lt', chance, one), chance, one);
  };
  const pool = sampled(x, chanceOf(x), seed);
  return weighted(pool, arithmetic('div', one, chanceOf(pool)));
};

const ROUNDS = 5;

/** k-means||: some rounds each draw about twice as many rows as there are clusters, by distance. */
const parallel: Seeder = function* (cloud, clusters, seed) {
  const { x } = cloud;
  const drawn = yield* random(cloud, 1, seed);
  let found = yield* assign(x, drawn);
  for (let round = 0; (round < ROUNDS || drawn.length < clusters) && found.inertia > 0; round++) {
    const share = arithmetic('div', leastDistance(x, drawn), literal(found.inertia));
    const chance = arithmetic('mul', share, literal(2 * clusters));
    for (const point of yield* pointsIn(sampled(x, chance, seed + 2 + round))) drawn.push(point);
    found = yield* assign(x, drawn);
  }
  const pool = drawn.map((point, i) => [...point, found.counts[i]]);
  while (pool.length < clusters) pool.push([...drawn[0], 0]);
  const width = pool[0].length;
  const cells = encodeColumn(pool.flat(), FLOAT64, width);
  return yield* spread(stored(tableRows(pool.length), cells, FLOAT64, width), clusters, seed);
};

export const SEEDERS = { 'k-means++': plusPlus, 'k-means||': parallel, random };
