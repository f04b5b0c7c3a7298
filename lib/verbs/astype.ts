import { cast } from '../algebra/cast.js';
import { categorize } from '../algebra/categories.js';
import type { Frame } from '../algebra/frame.js';
import { map } from '../algebra/operators/map.js';
import { columnAt, singleColumns } from '../algebra/runs.js';
import type { DType } from '../types/dtype.js';
import type { Label } from '../values/value.js';
import { columnPositions, replaceColumnAt } from './columns.js';

/** A type, or a categorical whose categories are to be found. */
export type Target = DType | 'category';

export function astype(frame: Frame, target: Target): Frame {
  if (target === 'category')
    return { ...frame, columns: singleColumns(frame.columns).map(categorize) };
  return map(frame, (run) => cast(run, target));
}

export function astypeByLabel(frame: Frame, targets: readonly (readonly [Label, Target])[]): Frame {
  let result = frame;
  for (const [label, target] of targets) {
    for (const at of columnPositions(frame, label)) {
      const one = {
        ...frame,
        columns: [columnAt(frame.columns, at)],
        labels: frame.labels.take([at]),
      };
      result = replaceColumnAt(result, at, astype(one, target).columns[0]);
    }
  }
  return result;
}
