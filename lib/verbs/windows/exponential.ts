// pandas' exponentially weighted statistics: how `adjust`, `ignoreNa` and `times` set the weights.
import type { Expr } from '../../algebra/expr.js';
import {
  allOf,
  arithmetic,
  coalesce,
  ifElse,
  isna,
  logical,
  math,
} from '../../algebra/functions.js';
import { type Weights, weighted } from '../../algebra/operators/rolling.js';
import { accumulated, type Course, filled, shifted } from '../../algebra/operators/window.js';
import { float, literal, retype, rowNumbers } from '../../algebra/primitives.js';
import { refuseWhere } from '../../algebra/refuse.js';
import { ValueError } from '../../errors.js';
import { NANOSECONDS } from '../../values/time-unit.js';
import type { Timedelta } from '../../values/timedelta.js';
import { asFloats, finite, type Scene } from './scene.js';
import type { Statistician } from './statistics.js';

export interface Decay {
  /** The share of their weight that earlier rows lose at each step. */
  readonly alpha: number;
  /** If given, a step is this long on the scene's clock, and not one row. */
  readonly stepTime?: Timedelta;
  readonly adjust: boolean;
  readonly ignoreNa: boolean;
  readonly minPeriods: number;
}

/** How many steps each row comes after the one before. */
function stepsOf({ stepTime }: Decay, { clock, course, rows }: Scene): Expr {
  if (!stepTime) return float(1);
  if (clock?.type.kind !== 'datetime')
    throw new ValueError(`ewm: expected times to be datetimes, found ${clock?.type.name}`);
  const ticks = refuseWhere(isna(clock), retype(clock), {
    message: 'ewm: expected no missing times, found one at position {}',
    culprit: rowNumbers(rows),
  });
  const elapsed = coalesce(arithmetic('sub', ticks, shifted(ticks, 1, course)), literal(0));
  const ticksInStep = Number(stepTime.value) / Number(NANOSECONDS[clock.type.unit]);
  return arithmetic('div', elapsed, float(ticksInStep));
}

/** `adjust: false`: each cell is averaged with the result so far, which has faded since it was set. */
function recursiveWeights(
  present: Expr,
  steps: Expr,
  alpha: number,
  course: Course,
  complementary: boolean,
): Weights {
  const now = accumulated('sum', steps, course);
  const last = shifted(filled(ifElse(present, now, literal(null)), {}, course), 1, course);
  const faded = arithmetic('pow', float(1 - alpha), arithmetic('sub', now, last));
  const share = complementary
    ? faded
    : arithmetic('div', faded, arithmetic('add', faded, float(alpha)));
  const kept = ifElse(isna(last), float(0), share);
  return { fading: ifElse(present, kept, float(1)), own: arithmetic('sub', float(1), kept) };
}

export function exponentialStatistics(decay: Decay, scene: Scene): Statistician {
  const { alpha, adjust, ignoreNa, minPeriods, stepTime } = decay;
  const { course } = scene;
  const allSteps = stepsOf(decay, scene);

  const weightsFor = (name: string, cells: readonly Expr[]): Weights => {
    const present = allOf(cells.map(finite));
    const steps = ifElse(logical('or', present, literal(!ignoreNa)), allSteps, float(0));
    // pandas' mean takes a half-life of one step for a sign of uneven times.
    if (!adjust)
      return recursiveWeights(present, steps, alpha, course, name === 'mean' && alpha === 0.5);
    const factor = stepTime ? arithmetic('pow', float(1 - alpha), allSteps) : float(1 - alpha);
    return { fading: ignoreNa ? ifElse(present, factor, float(1)) : factor, own: float(1) };
  };

  return (name, runs, { bias }) => {
    if (stepTime && name !== 'mean')
      throw new ValueError(`ewm: with times there is only mean, found ${name}`);
    if (!adjust && name === 'sum') throw new ValueError('ewm: sum needs { adjust: true }');
    const cells = runs.map((run) => asFloats(name, run));
    const weights = weightsFor(name, cells);
    const of = (statistic: Parameters<typeof weighted>[0], args: readonly Expr[]): Expr =>
      weighted(statistic, args, weights, course, minPeriods);

    if (name === 'sum' || name === 'mean') return of(name, cells);
    if (name !== 'corr') {
      const covariance = of(bias ? 'biasedCov' : 'cov', cells);
      return name === 'std' ? math('sqrt', covariance) : covariance;
    }
    const both = allOf(cells.map(finite));
    const [x, y] = cells.map((run) => of('biasedCov', [ifElse(both, run, literal(null))]));
    return arithmetic('div', of('biasedCov', cells), math('sqrt', arithmetic('mul', x, y)));
  };
}
