// Whether cells, or whole rows, are among others.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { compare, ifElse, isna, logical, notna } from '../algebra/functions.js';
import { filter } from '../algebra/operators/filter.js';
import { lookup } from '../algebra/operators/join.js';
import { positionIn, within } from '../algebra/operators/window.js';
import { fromValues, gather, literal, retype } from '../algebra/primitives.js';
import { singleColumns } from '../algebra/runs.js';
import { ValueError } from '../errors.js';
import { type DType, FLOAT64, isInteger, isNumber } from '../types/dtype.js';
import { holds } from '../types/infer.js';
import { quote } from '../values/describe.js';
import { isMissing } from '../values/value.js';
import { selectColumns } from './columns.js';

/** Whether each cell is in a single column over any rows. Missing is in it if it has a missing cell. */
export function isInColumn(cells: Expr, column: Expr): Expr {
  return notna(lookup([cells], [column]).positions);
}

/** A value as a cell of `type` would have to be to equal it: true is 1, and 2 ** 60 an integer. */
function asCellOf(type: DType, value: unknown): unknown {
  if (type.kind === 'bool') return value === 0 || value === 1 ? value === 1 : value;
  if (isNumber(type) && typeof value === 'boolean') return Number(value);
  return isInteger(type) && Number.isInteger(value) ? BigInt(value as number) : value;
}

/** Whether each cell is in a list. Values that no cell could equal are dropped, so none is converted. */
export function isInList(cells: Expr, values: readonly unknown[]): Expr {
  if (cells.type.kind === 'category') {
    const byCode = gather(isInList(cells.type.categories.values, values), retype(cells));
    return ifElse(isna(cells), literal(values.some(isMissing)), byCode);
  }
  const type = cells.type.kind === 'float' ? FLOAT64 : cells.type;
  const candidates = values
    .map((value) => asCellOf(type, value))
    .filter((value) => holds(type, value));
  return isInColumn(cells, fromValues(candidates, type));
}

/**
 * The rows that `other` has too or, without `shared`, that it lacks. Columns are matched by label, and
 * missing equals missing. With `all`, each row of `other` answers for one copy; else rows are distinct.
 */
export function rowsAgainst(frame: Frame, other: Frame, shared: boolean, all: boolean): Frame {
  const { labels } = frame;
  if (labels.length === 0 || labels.length !== other.labels.length)
    throw new ValueError(
      `expected the same columns on both sides, found ${quote(labels.values)} and ${quote(other.labels.values)}`,
    );
  const sides = [frame, labels.equals(other.labels) ? other : selectColumns(other, labels.values)];
  const [own, others] = sides.map(({ columns }) => singleColumns(columns));
  const copy = positionIn(frame, within(own));
  const { positions } = all
    ? lookup([...own, copy], [...others, positionIn(other, within(others))])
    : lookup(own, others);
  const kept = shared ? notna(positions) : isna(positions);
  return filter(frame, all ? kept : logical('and', kept, compare('eq', copy, literal(0))));
}
