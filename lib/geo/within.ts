import { cast } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { compare, ifElse } from '../algebra/functions.js';
import { explode } from '../algebra/operators/explode.js';
import { maskRows } from '../algebra/operators/mask.js';
import { callAcross, gather, literal, over, whole } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import { columnAt } from '../algebra/runs.js';
import { DTypeError } from '../errors.js';
import { FLOAT64, INT32, isNumber, STR } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import type { Label } from '../values/value.js';
import { columnNamed, columnPosition, dropColumnsAt } from '../verbs/columns.js';
import { type Suffixes, sideBySide } from '../verbs/merge-layout.js';
import { outlinesOf } from './outlines.js';

export interface Placement {
  readonly x: Label;
  readonly y: Label;
  readonly geometry: Label;
  readonly suffixes: Suffixes;
}

function coordinate(points: Frame, label: Label): Expr {
  const cells = columnNamed(points, label);
  if (isNumber(cells.type) || cells.type.kind === 'decimal') return cast(cells, FLOAT64);
  throw new DTypeError(
    `within: expected numbers in column ${quote(label)}, found ${cells.type.name}`,
  );
}

/** A row for each point and each shape that holds it, in the order of the points. */
export function pointsWithin(points: Frame, shapes: Frame, placement: Placement): Frame {
  const { x, y, geometry, suffixes } = placement;
  const outlines = outlinesOf(columnNamed(shapes, geometry));
  const regions = gather(whole({ kind: 'regions' }, STR, tableRows(1), [outlines]), literal(0));
  /** How many shapes hold each point, and the nth of them. */
  const search = (frame: Frame, nth: Expr): Expr[] => {
    const args = [coordinate(frame, x), coordinate(frame, y), over(frame.rows, nth), regions];
    const found = callAcross('enclosing', INT32, 2, args);
    return [columnAt([found], 0), columnAt([found], 1)];
  };
  const [counts, first] = search(points, literal(0, INT32));
  const { frame, origin, copy } = explode(points, counts);
  // Only where shapes overlap is a point looked for again.
  const isLater = compare('gt', copy, literal(0));
  const [, later] = search(frame, ifElse(isLater, copy, literal(-1, INT32)));
  const attributes = dropColumnsAt(shapes, [columnPosition(shapes, geometry)]);
  const found = maskRows(attributes, ifElse(isLater, later, gather(first, origin)));
  return sideBySide(frame, found, suffixes);
}
