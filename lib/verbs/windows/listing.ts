// The windows as frames of their own, for callbacks.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import { arithmetic, ifElse, notna } from '../../algebra/functions.js';
import { valuesOf } from '../../algebra/in-memory.js';
import { rolled } from '../../algebra/operators/rolling.js';
import { literal } from '../../algebra/primitives.js';
import type { Task } from '../../engine/task.js';
import { collect } from '../../planner/look.js';
import { boundsOf, type WindowShape, windowsOf } from './extents.js';
import { asFloats, finite, type Scene } from './scene.js';

/** All in memory. */
export interface Listing {
  /** The cells, as float64, in the scene's order and under their own labels. */
  readonly cells: Frame;
  /** Each row's window in `cells`. */
  readonly begins: readonly number[];
  readonly ends: readonly number[];
  /** Whether it has `minPeriods` cells. */
  readonly enough: readonly boolean[];
}

export function* listWindows(series: Frame, scene: Scene, shape: WindowShape): Task<Listing> {
  const brought = scene.bring(series);
  const floats = asFloats('apply', brought.columns[0]);
  const windows = windowsOf(shape, scene);
  // Counts zeros, since a sum of the cells might overflow.
  const enough = notna(rolled('sum', [arithmetic('sub', floats, floats)], windows));
  const columns: Expr[] = [
    ifElse(finite(floats), floats, literal(null)),
    ...boundsOf(windows, scene),
    enough,
  ];
  const index = brought.index.slice(-series.index.length);
  const [all] = yield* collect([{ ...brought, columns, index, indexNames: series.indexNames }]);
  const [cells, begins, ends, flags] = all.columns;
  return {
    cells: withColumns(all, [cells]),
    begins: valuesOf(begins) as number[],
    ends: valuesOf(ends) as number[],
    enough: valuesOf(flags) as boolean[],
  };
}
