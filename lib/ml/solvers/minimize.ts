// Minimizing a smooth convex function, each of whose values costs a pass over the rows.
import type { Task } from '../../engine/task.js';
import type { Matrix, Vector } from '../core/passes.js';
import { dot, largest, plus, solveDamped } from './dense.js';

export interface Evaluation {
  readonly value: number;
  readonly gradient: Vector;
  /** With it, steps are Newton's. Without, L-BFGS estimates it from the recent gradients. */
  readonly hessian?: Matrix;
}

type Objective = (point: Vector) => Task<Evaluation>;

export interface Limits {
  readonly tol: number;
  readonly maxIter: number;
}

export interface Progress {
  readonly nIter: number;
  readonly converged: boolean;
}

/** A step, and how the gradient changed along it. */
type Move = { readonly step: Vector; readonly change: Vector };

const MOVES_KEPT = 20;
const SHORTEST_STEP = 2 ** -40;

function quasiNewton(gradient: Vector, moves: readonly Move[]): Vector {
  const last = moves.at(-1);
  if (!last) return gradient.map((x) => x / Math.max(Math.sqrt(dot(gradient, gradient)), 1));
  let direction = gradient;
  const shares = moves.toReversed().map(({ step, change }) => {
    const share = dot(step, direction) / dot(step, change);
    direction = plus(direction, -share, change);
    return share;
  });
  const scale = dot(last.step, last.change) / dot(last.change, last.change);
  return moves.reduce(
    (sofar, { step, change }) =>
      plus(sofar, (shares.pop() as number) - dot(change, sofar) / dot(step, change), step),
    direction.map((x) => x * scale),
  );
}

/** Halves a step against `uphill` until the value falls as it should, but for rounding. */
function* descendFrom(objective: Objective, point: Vector, here: Evaluation, uphill: Vector) {
  const slope = dot(here.gradient, uphill);
  for (let length = 1; length >= SHORTEST_STEP; length /= 2) {
    const next = plus(point, -length, uphill);
    const there = yield* objective(next);
    if (there.value <= here.value * (1 + 1e-14) - 1e-4 * length * slope) return { next, there };
  }
  return undefined;
}

/**
 * It has converged once no part of the gradient exceeds `tol`, and goes on while iterations are left
 * until the point itself is right to about `tol` squared.
 */
export function* minimize(
  objective: Objective,
  start: Vector,
  { tol, maxIter }: Limits,
): Task<Progress & { point: Vector }> {
  let [point, here, nIter] = [start, yield* objective(start), 0];
  let moves: Move[] = [];
  while (nIter < maxIter && largest(here.gradient) > (here.hessian ? 0 : tol * tol)) {
    const { gradient, hessian } = here;
    const uphill = hessian ? solveDamped(hessian, gradient) : quasiNewton(gradient, moves);
    nIter++;
    // Newton's method squares the error, so this last step needs no check.
    if (hessian && Math.max(largest(uphill), largest(gradient)) <= tol)
      return { point: plus(point, -1, uphill), nIter, converged: true };
    const found = yield* descendFrom(objective, point, here, uphill);
    if (!found) break;
    const [step, change] = [plus(found.next, -1, point), plus(found.there.gradient, -1, gradient)];
    if (dot(step, change) > 0) moves = [...moves.slice(1 - MOVES_KEPT), { step, change }];
    [point, here] = [found.next, found.there];
    if (largest(step) <= Number.EPSILON * largest(point)) break;
  }
  return { point, nIter, converged: largest(here.gradient) <= tol };
}
