// What `rolling`, `expanding` and `ewm` run over.
import { countsAsFloat } from '../../algebra/aggregates.js';
import { cast } from '../../algebra/cast.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { arithmetic, compare, notna, unsupported } from '../../algebra/functions.js';
import { filter } from '../../algebra/operators/filter.js';
import { maskRows } from '../../algebra/operators/mask.js';
import { type Course, DOWN } from '../../algebra/operators/window.js';
import { gather, literal, rowNumbers } from '../../algebra/primitives.js';
import type { Rows } from '../../algebra/rows.js';
import { FLOAT64, isNumeric } from '../../types/dtype.js';
import type { Label } from '../../values/value.js';
import { setColumn } from '../columns.js';
import { type Grouping, groupNumbers, groupsOf } from '../groupby/groups.js';
import { groupOrder } from '../groupby/split.js';

export interface Scene {
  /** The rows of the result. */
  readonly rows: Rows;
  readonly course: Course;
  /** What a window by time goes by. Undefined for labels of several levels. */
  readonly clock: Expr | undefined;
  /** Brings a frame from the rows that were given to these, under the result's labels. */
  bring(frame: Frame): Frame;
}

/** With a grouping, the rows come group by group, and the keys lead their labels. */
export function sceneOf({ rows, index }: Frame, on?: Expr, grouping?: Grouping): Scene {
  const clock = on ?? (index.length === 1 ? index[0] : undefined);
  if (!grouping) return { rows, course: DOWN, clock, bring: (frame) => frame };

  const groups = groupsOf({ ...grouping, observed: true });
  const numbers = groupNumbers(grouping, groups);
  const order = groupOrder(numbers);
  const partitions = gather(numbers, order);
  const keys = groups.axis.index.map((key) => gather(key, partitions));
  return {
    rows: rowsOf(order),
    course: { axis: 0, partitions },
    clock: clock && gather(clock, order),
    bring(frame) {
      const sorted = maskRows(frame, order);
      const indexNames = [...grouping.names, ...sorted.indexNames];
      return { ...sorted, index: [...keys, ...sorted.index], indexNames };
    },
  };
}

/** Windows work in float64, whatever the cells are. */
export function asFloats(method: string, run: Expr): Expr {
  if (isNumeric(run.type) || countsAsFloat(run.type)) return cast(run, FLOAT64);
  throw unsupported(`a window's ${method}`, run);
}

/** Whether each float counts in a window. */
export function finite(cells: Expr): Expr {
  return notna(arithmetic('sub', cells, cells));
}

/** Rows 0, `step`, twice that and so on. */
export function stepped(frame: Frame, step = 1): Frame {
  if (step === 1) return frame;
  const phase = arithmetic('mod', rowNumbers(frame.rows), literal(step));
  return filter(frame, compare('eq', phase, literal(0)));
}

/**
 * `compute` of every column but the clock's, which stays where it is or else comes last.
 * @param label The clock's label, if it is to be kept.
 */
export function besideClock(
  frame: Frame,
  { clock }: Scene,
  label: Label | undefined,
  compute: (cells: Frame) => Frame,
): Frame {
  if (label === undefined || !clock) return compute(frame);
  const blanked = frame.labels.positionsOf(label).length > 0;
  return setColumn(compute(blanked ? setColumn(frame, label, literal(null)) : frame), label, clock);
}
