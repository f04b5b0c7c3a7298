// One row becomes many.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, seriesOver } from '../../algebra/frame.js';
import { compare } from '../../algebra/functions.js';
import { explode } from '../../algebra/operators/explode.js';
import { call, literal, whole } from '../../algebra/primitives.js';
import { refuseWhere } from '../../algebra/refuse.js';
import { columnAt } from '../../algebra/runs.js';
import type { Task } from '../../engine/task.js';
import { INT64, OBJECT } from '../../types/dtype.js';
import { replaceColumnAt } from '../columns.js';
import { inferObjects } from '../infer.js';

/** An empty list has one item, which is missing; and a cell that is not a list is its own. */
function itemCounts(column: Expr): Expr {
  return column.type.kind === 'object' ? call('itemCounts', INT64, [column]) : literal(1);
}

/** A row for each item of the lists in some columns, which must be as long as each other. */
export function* explodeLists(frame: Frame, positions: readonly number[]): Task<Frame> {
  const lists = positions.map((at) => columnAt(frame.columns, at));
  const [counts, ...others] = lists.map(itemCounts);
  // Whichever column is read makes the check.
  const checked = (expr: Expr): Expr =>
    others.reduce(
      (result, found) =>
        refuseWhere(compare('ne', counts, found), result, {
          message:
            "explode: expected a row's lists to be of one length, found one of {} that differs",
          culprit: found,
        }),
      expr,
    );
  let result = explode(frame, checked(counts)).frame;
  for (const [i, list] of lists.entries()) {
    if (list.type.kind !== 'object') continue;
    const items = whole({ kind: 'unnest' }, OBJECT, result.rows, [checked(list)]);
    const { columns } = yield* inferObjects(seriesOver(result, items));
    result = replaceColumnAt(result, positions[i], columns[0]);
  }
  return result;
}
