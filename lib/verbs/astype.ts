import { cast, decategorize } from '../algebra/cast.js';
import { categorize } from '../algebra/categories.js';
import { convert } from '../algebra/convert.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, newFrame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { groupby } from '../algebra/operators/groupby.js';
import { map } from '../algebra/operators/map.js';
import { maskColumns } from '../algebra/operators/mask.js';
import { fromValues, gather, groupIds } from '../algebra/primitives.js';
import { singleColumns } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { read } from '../planner/look.js';
import { BOOL, type DType, STR, timedelta, valueType } from '../types/dtype.js';
import { pythonText, pythonTruth } from '../values/python-text.js';
import { Timedelta } from '../values/timedelta.js';
import type { Label } from '../values/value.js';
import { columnPositions, replaceColumnAt } from './columns.js';
import { toPeriods } from './frequencies/to-periods.js';

/** A type, or a categorical whose categories are to be found. With no `ordered`, one keeps its own. */
export type Target = DType | { readonly kind: 'categories'; readonly ordered?: boolean };

/** `fn` of each value of a single column, called once for each that is distinct and not missing. */
export function* mapDistinct(
  column: Expr,
  fn: (value: unknown) => unknown,
  type?: DType,
): Task<Expr> {
  const [values] = yield* read(groupby([column]).keys);
  const results = values.map((value) => (value === null ? null : fn(value)));
  return gather(fromValues(results, type), groupIds([column]));
}

/** The conversions that only JavaScript can do, each with the type that it gives. */
function inJavaScript(from: DType, to: DType): [(value: unknown) => unknown, DType] | undefined {
  if (from.kind !== 'object') return undefined;
  if (to.kind === 'timedelta') {
    const unit = (value: unknown) => (typeof value === 'number' ? { unit: to.unit } : undefined);
    const fine = timedelta(to.unit === 'ns' ? 'ns' : 'us');
    return [(value) => new Timedelta(value as string, unit(value)), fine];
  }
  if (to.kind === 'bool') return [pythonTruth, BOOL];
  return to.kind === 'str' || to.kind === 'decimal' ? [pythonText, STR] : undefined;
}

/** It needs data only for the conversions that JavaScript does. */
export function* astype(frame: Frame, target: Target): Task<Frame> {
  if (target.kind === 'categories') {
    const columns = singleColumns(frame.columns).map((column) =>
      categorize(column, target.ordered),
    );
    return { ...frame, columns };
  }
  const columns: Expr[] = [];
  for (const run of frame.columns) {
    const conversion = inJavaScript(valueType(run.type), target);
    if (target.kind === 'period')
      for (const column of singleColumns([run]))
        columns.push(yield* toPeriods(decategorize(column), target.unit));
    else if (!conversion) columns.push(run);
    else
      for (const column of singleColumns([run]))
        columns.push(cast(yield* mapDistinct(decategorize(column), ...conversion), target));
  }
  return map({ ...frame, columns }, (run) => convert(run, target));
}

/** A run as text, in one run or several. */
export function* asText(run: Expr): Task<readonly Expr[]> {
  return (yield* astype(newFrame(rowsOf(run), [run], Labels.range(run.width)), STR)).columns;
}

export function* astypeByLabel(
  frame: Frame,
  targets: readonly (readonly [Label, Target])[],
): Task<Frame> {
  const positions = targets.map(([label]) => columnPositions(frame, label));
  let result = frame;
  for (const [i, [, target]] of targets.entries()) {
    for (const at of positions[i]) {
      const { columns } = yield* astype(maskColumns(frame, [at]), target);
      result = replaceColumnAt(result, at, columns[0]);
    }
  }
  return result;
}
