// The aggregates, with their typing rules. One definition serves reduce, groupby and the rows.
import type { Params } from '../engine/stage.js';
import {
  BOOL,
  type DType,
  decimal,
  FLOAT64,
  INT32,
  INT64,
  isInteger,
  isNumeric,
  isTemporal,
  MOST_DIGITS,
} from '../types/dtype.js';
import { arithmeticType, fractionType } from '../types/promote.js';
import { cast, commonTypeOf } from './cast.js';
import { type Expr, newExpr } from './expr.js';
import { notna, unsupported } from './functions.js';
import { callAcross, over, retype } from './primitives.js';
import type { Rows } from './rows.js';

/** A call of a native aggregate, and how to turn its result into the answer. */
interface Plan {
  /** By default, the aggregate's own name. */
  readonly fn?: string;
  /** The type that the cells are cast to first. By default, their own. */
  readonly input?: DType;
  /** The type that the kernel returns. */
  readonly output: DType;
  /** For the kernel, besides the caller's. */
  readonly params?: Params;
  readonly finish?: (result: Expr) => Expr;
}

/** Kernels take no booleans and no narrow numbers. */
function kernelType(type: DType): DType {
  if (type.kind === 'float') return FLOAT64;
  if (type.kind === 'bool') return INT32;
  if (isInteger(type) && type.bits < 64) return type.name === 'uint32' ? INT64 : INT32;
  return type;
}

/** An aggregate that gives one of its cells. */
function choice(type: DType): Plan {
  const input = kernelType(type);
  return { input, output: input, finish: (result) => cast(result, type) };
}

function extreme(type: DType): Plan | undefined {
  return type.kind === 'category' && !type.ordered ? undefined : choice(type);
}

function place(type: DType): Plan | undefined {
  return extreme(type) && { input: kernelType(type), output: INT64 };
}

/** Decimals, and objects whose real type is not known, are aggregated as floats. */
export function countsAsFloat(type: DType): boolean {
  return type.kind === 'decimal' || type.kind === 'object';
}

function numberType(type: DType): DType {
  return countsAsFloat(type) ? FLOAT64 : kernelType(type);
}

function total(type: DType): Plan | undefined {
  if (countsAsFloat(type)) return { input: FLOAT64, output: FLOAT64 };
  if (!isNumeric(type)) return undefined;
  const input = kernelType(type);
  return { input, output: arithmeticType(input), finish: (sum) => cast(sum, arithmeticType(type)) };
}

function statistic(type: DType): Plan | undefined {
  if (!isNumeric(type) && !countsAsFloat(type)) return undefined;
  return { input: FLOAT64, output: FLOAT64, finish: (result) => cast(result, fractionType(type)) };
}

/** Times stay times, and integers stay integers if the answer is always one of the cells. */
function quantile(type: DType, { interpolation }: Params): Plan | undefined {
  const chooses = interpolation !== 'linear' && interpolation !== 'midpoint';
  if (isTemporal(type) || type.kind === 'period' || (isInteger(type) && chooses)) {
    return { ...choice(type), params: { keepsType: true } };
  }
  const plan = statistic(type);
  return plan && { ...plan, input: numberType(type) };
}

/** For each aggregate, its plan for cells of a type; undefined where it has no meaning. */
const AGGREGATES = {
  count: () => ({ output: INT64 }),
  /** Takes `dropna`. */
  nunique: () => ({ output: INT64 }),
  sum(type) {
    if (type.kind === 'decimal')
      return { fn: 'decimalSum', output: decimal(MOST_DIGITS, type.scale) };
    return type.kind === 'str' || type.kind === 'timedelta' ? { output: type } : total(type);
  },
  prod: total,
  mean(type) {
    if (isTemporal(type)) return { fn: 'wholeMean', output: type };
    const plan = statistic(type);
    return plan && { ...plan, input: numberType(type) };
  },
  min: extreme,
  max: extreme,
  first: choice,
  last: choice,
  /** The second argument, an int64, where the first has its extreme. */
  argmin: place,
  argmax: place,
  /** `var` and `cov` take `ddof`. `cov` and `corr` have two arguments. */
  var: statistic,
  skew: statistic,
  kurt: statistic,
  /** Takes `q` and `interpolation`. */
  quantile,
  cov: statistic,
  corr: statistic,
  /** The bits that any int32 cell has set. */
  union: () => ({ output: INT32 }),
} satisfies Record<string, (type: DType, params: Params) => Plan | undefined>;

export type AggregateName = keyof typeof AGGREGATES;

/**
 * Applies an aggregate to something: the rows of a groupby or a reduce, or each row's cells.
 * Verbs such as `std` or `any` are written once, against this.
 */
export type Aggregator = (fn: AggregateName, args: readonly Expr[], params?: Params) => Expr;

function planOf(fn: AggregateName, cells: Expr, params: Params): Plan {
  const plan: Plan | undefined = AGGREGATES[fn](cells.type, params);
  if (!plan) throw unsupported(fn, cells);
  return plan;
}

function finished(plan: Plan, result: Expr): Expr {
  return plan.finish?.(result) ?? result;
}

/**
 * Aggregates runs over the input of a groupby or a reduce, each of their columns by itself.
 * @param spread Makes each aggregate of single columns a block: `by`, an int32 that is never
 *   missing, says which of its columns a row goes to.
 */
export function aggregatorOver(
  rows: Rows<'reduce' | 'groupby'>,
  spread?: { readonly by: Expr; readonly width: number },
): Aggregator {
  return (fn, [cells, ...others], params = {}) => {
    const plan = planOf(fn, cells, params);
    const rest =
      fn === 'cov' || fn === 'corr' ? others.map((other) => cast(other, FLOAT64)) : others;
    const args = [cast(cells, plan.input ?? cells.type), ...rest];
    const from = args.map((arg) => over(rows.input, arg, cells.width));
    const form = {
      op: 'aggregate',
      fn: plan.fn ?? fn,
      params: { ...params, ...plan.params },
      spread: spread !== undefined,
    } as const;
    const operands = spread
      ? { from: [...from, spread.by], width: spread.width }
      : { from, width: cells.width };
    return finished(plan, newExpr(form, plan.output, rows, operands));
  };
}

/** Runs that are to be aggregated together: booleans count as 0 and 1 beside numbers. */
export function summable(runs: readonly Expr[]): readonly Expr[] {
  const isFlag = ({ type }: Expr): boolean => type === BOOL;
  const mixed =
    runs.some(isFlag) && !runs.every(isFlag) && runs.every(({ type }) => isNumeric(type));
  return mixed ? runs.map((run) => (isFlag(run) ? cast(run, INT32) : run)) : runs;
}

/** Aggregates each row's cells in some runs. `argmin` and `argmax` give a column's position. */
export function aggregateAcross(
  fn: AggregateName,
  runs: readonly Expr[],
  params: Params = {},
): Expr {
  if (fn === 'count' && runs.some(({ type }) => type.storage !== runs[0].type.storage))
    return aggregateAcross('sum', runs.map(notna));
  const operands = fn === 'count' ? runs.map((run) => retype(run)) : summable(runs);
  const type = commonTypeOf(operands);
  const unrelated = type.kind === 'object' && operands.every((run) => run.type.kind !== 'object');
  if (unrelated && fn !== 'count' && fn !== 'nunique')
    throw unsupported(fn, ...new Map(operands.map((run) => [run.type.name, run])).values());
  const plan = planOf(fn, cast(operands[0], type), params);
  const cells = operands.map((run) => cast(cast(run, type), plan.input ?? type));
  const aggregate = { ...params, ...plan.params, fn: plan.fn ?? fn };
  const numbered = fn === 'argmin' || fn === 'argmax';
  return finished(plan, callAcross('across', plan.output, 1, cells, { aggregate, numbered }));
}
