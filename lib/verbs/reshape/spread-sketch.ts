import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { valueType } from '../../types/dtype.js';
import type { Label } from '../../values/value.js';
import { columnNamed } from '../columns.js';

/** Labels of these kinds are found only whole: a year may stand for many times, but not for words. */
const FOUND_WHOLE = ['str', 'int', 'float', 'bool'];

/** The sketch of a frame whose one column is spread by a level of its row labels. */
export function spreadSketch(frame: Frame, level: number): Frame | undefined {
  const key: Expr | undefined = frame.index[level];
  if (!key || !FOUND_WHOLE.includes(valueType(key.type).kind)) return undefined;
  const rest = toLabels(
    frame,
    frame.index.toSpliced(level, 1),
    frame.indexNames.toSpliced(level, 1),
  );
  return { ...rest, columns: [], labels: Labels.of([]) };
}

/** The same, for one that is spread by a column, and labelled by others if any are given. */
export function pivotSketch(frame: Frame, index: readonly Label[], by: Label): Frame | undefined {
  const own = index.length > 0 ? index.map((label) => columnNamed(frame, label)) : frame.index;
  const names = index.length > 0 ? index : frame.indexNames;
  return spreadSketch(
    toLabels(frame, [...own, columnNamed(frame, by)], [...names, by]),
    own.length,
  );
}
