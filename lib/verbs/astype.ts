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
import { Interval } from '../values/interval.js';
import { pythonText, pythonTruth } from '../values/python-text.js';
import { Timedelta } from '../values/timedelta.js';
import type { Label } from '../values/value.js';
import { columnPositions, replaceColumnAt } from './columns.js';
import { toPeriods } from './frequencies/to-periods.js';

/** A type, or a categorical whose categories are to be found. With no `ordered`, one keeps its own. */
export type Target = DType | { readonly kind: 'categories'; readonly ordered?: boolean };

type Mapper = (value: unknown) => unknown;

/** @param mapperFor Given the distinct values of a single column, what to make of each that is not missing. */
function* mapDistinctBy(
  column: Expr,
  mapperFor: (values: readonly unknown[]) => Mapper,
  type?: DType,
): Task<Expr> {
  const [values] = yield* read(groupby([column]).keys);
  const fn = mapperFor(values);
  const results = values.map((value) => (value === null ? null : fn(value)));
  return gather(fromValues(results, type), groupIds([column]));
}

/** `fn` of each value of a single column, called once for each that is distinct and not missing. */
export function mapDistinct(column: Expr, fn: Mapper, type?: DType): Task<Expr> {
  return mapDistinctBy(column, () => fn, type);
}

/** pandas holds the ends of all a column's intervals as floats if one has a fraction or is missing. */
function needsFloats(value: unknown): boolean {
  if (!(value instanceof Interval)) return value === null;
  return [value.left, value.right].some((end) => typeof end === 'number' && !Number.isInteger(end));
}

function withFloatEnds(value: unknown): string {
  const text = pythonText(value);
  return value instanceof Interval
    ? text.replace(/(?<=^.-?\d+)(?=, )|(?<=, -?\d+)(?=.$)/g, '.0')
    : text;
}

function* objectsAsText(column: Expr): Task<Expr> {
  const { type } = column;
  const [unused] = type.kind === 'category' ? yield* read([type.categories.values]) : [[]];
  return yield* mapDistinctBy(
    decategorize(column),
    (values) => (values.some(needsFloats) || unused.some(needsFloats) ? withFloatEnds : pythonText),
    STR,
  );
}

/** The conversions that only JavaScript can do. */
function inJavaScript(from: DType, to: DType): ((column: Expr) => Task<Expr>) | undefined {
  if (from.kind !== 'object') return undefined;
  const each = (fn: Mapper, type: DType) => (column: Expr) =>
    mapDistinct(decategorize(column), fn, type);
  if (to.kind === 'timedelta') {
    const unit = (value: unknown) => (typeof value === 'number' ? { unit: to.unit } : undefined);
    const fine = timedelta(to.unit === 'ns' ? 'ns' : 'us');
    return each((value) => new Timedelta(value as string, unit(value)), fine);
  }
  if (to.kind === 'bool') return each(pythonTruth, BOOL);
  return to.kind === 'str' || to.kind === 'decimal' ? objectsAsText : undefined;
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
        columns.push(cast(yield* conversion(column), target));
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
