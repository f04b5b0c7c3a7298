// pandas' statistics of rolling and expanding windows, by name.
import { cast } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { arithmetic, math, notna } from '../../algebra/functions.js';
import { rolled, type Statistic, type Windows } from '../../algebra/operators/rolling.js';
import type { Params } from '../../engine/stage.js';
import { FLOAT64 } from '../../types/dtype.js';
import { type WindowShape, windowsOf } from './extents.js';
import { asFloats, type Scene } from './scene.js';

/** Computes a statistic of one run, or of two, over a scene's windows. Its options are complete. */
export type Statistician = (name: string, runs: readonly Expr[], options: Params) => Expr;

type Definition = (cells: readonly Expr[], windows: Windows, options: Params) => Expr;

/** Its `minPeriods` is of rows, present or not. */
function count(run: Expr, windows: Windows): Expr {
  return rolled('sum', [cast(notna(run), FLOAT64)], windows);
}

const std: Definition = (...given) => math('sqrt', rolled('var', ...given));

/** Those that are not one native statistic of the same name. */
const COMPOSED: Record<string, Definition | undefined> = {
  std,
  sem: (cells, windows, options) =>
    arithmetic('div', std(cells, windows, options), math('sqrt', count(cells[0], windows))),
  median: (cells, windows) =>
    rolled('quantile', cells, windows, { q: 0.5, interpolation: 'linear' }),
};

export function rollingStatistics(shape: WindowShape, scene: Scene): Statistician {
  const windows = windowsOf(shape, scene);
  return (name, runs, options) => {
    if (name === 'count') return count(runs[0], windows);
    const cells = runs.map((run) => asFloats(name, run));
    return (
      COMPOSED[name]?.(cells, windows, options) ??
      rolled(name as Statistic, cells, windows, options)
    );
  };
}
