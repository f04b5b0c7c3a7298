// One row becomes many.

import { cast, decategorize } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { type Frame, seriesOver } from '../../algebra/frame.js';
import { allOf, arithmetic, compare, not, notna } from '../../algebra/functions.js';
import { explode } from '../../algebra/operators/explode.js';
import { call, gather, literal, whole } from '../../algebra/primitives.js';
import { refuseWhere } from '../../algebra/refuse.js';
import { columnAt } from '../../algebra/runs.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { lengthOf } from '../../planner/look.js';
import { INT64, isNumber, OBJECT } from '../../types/dtype.js';
import { replaceColumnAt } from '../columns.js';
import { byPosition } from '../conform.js';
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

/** Each row as many times as a Series says, by position. A lone count is for every row. */
export function* repeatRows(frame: Frame, repeats: Frame): Task<Frame> {
  const length = yield* lengthOf(repeats.rows);
  const [given] = (yield* inferObjects(repeats)).columns;
  const cells = length === 0 ? cast(given, INT64) : decategorize(given);
  const message = 'repeat: expected repeats to be integers that are not negative, found {}';
  if (!isNumber(cells.type)) throw new ValueError(message.replace('{}', cells.type.name));
  const isWhole = compare('eq', arithmetic('mod', cells, literal(1)), literal(0));
  const isCount = allOf([notna(cells), isWhole, compare('ge', cells, literal(0))]);
  const counts = refuseWhere(not(isCount), cells, { message, culprit: cells });
  const each = length === 1 ? gather(counts, literal(0)) : yield* byPosition(counts, frame);
  return explode(frame, each).frame;
}
