import { cast, commonTypeOf, decategorize } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { indexFrame } from '../algebra/frame.js';
import { compare, ifElse } from '../algebra/functions.js';
import { groupby } from '../algebra/operators/groupby.js';
import { type Reduction, reductionOf } from '../algebra/operators/reduce.js';
import { sortBy } from '../algebra/operators/sort-by.js';
import { gather, literal, rowNumbers, zip } from '../algebra/primitives.js';
import { singleColumns } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { type DType, FLOAT64, isNumber, isTemporal, OBJECT } from '../types/dtype.js';
import { selectByType } from './columns.js';
import { cellsDown } from './reduce.js';
import { type ReducerName, reducerNamed } from './reducers.js';
import { namesIn, type Results, type Summary, tabulate } from './summaries.js';

/** With just enough decimals to tell each from its neighbours, and from 0% and 100%. */
function percentLabels(fractions: readonly number[]): string[] {
  const edges = [...new Set([0, ...fractions, 1])].map((fraction) => 100 * fraction);
  const gap = Math.min(...edges.slice(1).map((edge, i) => edge - edges[i]));
  const decimals = Math.min(Math.max(1, -Math.floor(Math.log10(gap))), 100);
  return fractions.map((fraction) => `${Number((100 * fraction).toFixed(decimals))}%`);
}

export function isMeasure(type: DType): boolean {
  return isNumber(type) || isTemporal(type) || type.kind === 'decimal';
}

export function measures(
  { aggregate }: Pick<Reduction, 'aggregate'>,
  run: Expr,
  percentiles: readonly number[],
): Results {
  const named = (name: ReducerName): Summary => [name, reducerNamed(name)];
  const labels = percentLabels(percentiles);
  const summaries = [
    named('count'),
    named('mean'),
    ...(run.type.kind === 'datetime' ? [] : [named('std')]),
    named('min'),
    ...percentiles.map((q, i): Summary => [labels[i], reducerNamed('quantile', { q })]),
    named('max'),
  ];
  const cells = cellsDown(aggregate, run);
  const type = isTemporal(run.type) ? OBJECT : FLOAT64;
  return summaries.map(([name, reducer]) => [name, cast(reducer(cells), type)]);
}

/** Of values that are as frequent, the top is the first to appear, or the first category. */
function frequencies({ rows }: Reduction, column: Expr): Results {
  const groups = groupby([column]);
  const counted = indexFrame([groups.keys[0], groups.aggregate('count', [column])], [null, null]);
  const ordered =
    column.type.kind === 'category' ? sortBy(counted, [{ key: counted.index[0] }]) : counted;
  const [values, counts] = ordered.index;
  const { aggregate } = reductionOf(ordered.rows);
  const most = aggregate('max', [counts]);
  const results = {
    count: aggregate('sum', [counts]),
    unique: aggregate('count', [values]),
    top: decategorize(gather(values, aggregate('argmax', [counts, rowNumbers(ordered.rows)]))),
    freq: ifElse(compare('gt', most, literal(0)), most, literal(null)),
  };
  const type = isNumber(results.top.type) ? commonTypeOf([results.top, results.count]) : OBJECT;
  return Object.entries(results).map(([name, result]) => [name, zip(rows, cast(result, type))]);
}

/** The columns whose type is `wanted`. By default numbers and times, or if there are none, all. */
export function* described(frame: Frame, wanted?: (type: DType) => boolean): Task<Frame> {
  const chosen = yield* selectByType(frame, wanted ?? isMeasure);
  const result = wanted || chosen.columns.length > 0 ? chosen : frame;
  if (result.columns.length > 0) return result;
  throw new ValueError('describe: expected a column to describe, found none');
}

/** @param percentiles In order, and all different. */
export function* describe(
  frame: Frame,
  percentiles: readonly number[],
  wanted?: (type: DType) => boolean,
): Task<Frame> {
  const { columns, labels } = yield* described(frame, wanted);
  const reduction = reductionOf(frame.rows);
  const results = columns.flatMap((run) =>
    isMeasure(run.type)
      ? [measures(reduction, run, percentiles)]
      : singleColumns([run]).map((column) => frequencies(reduction, column)),
  );
  const names = namesIn(results.toSorted((a, b) => a.length - b.length));
  return tabulate(reduction.rows, results, labels, names);
}
