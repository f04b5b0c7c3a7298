import { aggregateAcross, summable } from '../algebra/aggregates.js';
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { collated } from '../algebra/operators/sort-by.js';
import { type Course, window } from '../algebra/operators/window.js';
import { whole } from '../algebra/primitives.js';
import { FLOAT64 } from '../types/dtype.js';
import { orderable } from './sort.js';

export const RANK_METHODS = ['average', 'min', 'max', 'first', 'dense'] as const;
export const NA_OPTIONS = ['keep', 'top', 'bottom'] as const;

export interface Ranking {
  readonly method: (typeof RANK_METHODS)[number];
  readonly naOption: (typeof NA_OPTIONS)[number];
  readonly ascending: boolean;
  readonly pct: boolean;
}

const firstInRow = (run: Expr): Expr => aggregateAcross('first', [run]);

/** Each cell's rank, from 1, among those on its course: its column, its partition, or its row. */
export function rank(frame: Frame, course: Course, ranking: Ranking): Frame {
  const across = course.axis === 1;
  const sink = {
    kind: 'rank',
    method: ranking.method,
    missing: ranking.naOption,
    descending: !ranking.ascending,
    fraction: ranking.pct,
    across,
  } as const;
  const partitions = course.partitions ? [course.partitions] : [];
  const cells = across ? { ...frame, columns: summable(frame.columns) } : frame;
  return window(cells, course, (run) => {
    const key = collated(orderable(run, across ? firstInRow : undefined));
    return whole(sink, FLOAT64, frame.rows, [key, ...partitions], run.width);
  });
}
