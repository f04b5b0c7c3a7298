// pandas' reductions by name. Each is written once, and serves both axes, groupby and pivot tables.
import { cast, decategorize } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import {
  arithmetic,
  coalesce,
  compare,
  ifElse,
  isna,
  logical,
  math,
  notna,
  unsupported,
} from '../algebra/functions.js';
import { call, literal, over, retype } from '../algebra/primitives.js';
import { type DType, FLOAT64, INT64, isTemporal, timedelta } from '../types/dtype.js';
import type { Cells, Reducer } from './reduce.js';

export const INTERPOLATIONS = ['linear', 'lower', 'higher', 'midpoint', 'nearest'] as const;

export type Interpolation = (typeof INTERPOLATIONS)[number];

/** Each reduction reads the ones that it has. The defaults are pandas'. */
export interface ReducerOptions {
  readonly skipna?: boolean;
  readonly minCount?: number;
  readonly ddof?: number;
  readonly dropna?: boolean;
  readonly q?: number;
  readonly interpolation?: Interpolation;
}

type Definition = (cells: Cells, options: ReducerOptions) => Expr;

function missingIf(condition: Expr, result: Expr): Expr {
  return ifElse(condition, literal(null), result);
}

function withMinCount(cells: Cells, result: Expr, minCount = 0): Expr {
  if (minCount <= 0) return result;
  return missingIf(compare('lt', cells.aggregate('count'), literal(minCount)), result);
}

/** Gives a reduction `minCount` and `skipna`. With their defaults, nothing more is computed. */
function skipping(definition: Definition): Definition {
  return (cells, options) => {
    const result = withMinCount(cells, definition(cells, options), options.minCount);
    return options.skipna === false ? missingIf(cells.aggregate('max', {}, isna), result) : result;
  };
}

/** Without `skipna`, the cell at that end is the answer even if it is missing. */
function atEnd(end: 'first' | 'last'): Definition {
  return (cells, { skipna = true, minCount }) => {
    const result = cells.aggregate(end);
    if (skipna) return withMinCount(cells, result, minCount);
    return missingIf(cells.aggregate(end, {}, isna), result);
  };
}

/** A root of the variance, which for times is a duration. */
function deviation(scale: (variance: Expr, cells: Cells) => Expr): Definition {
  return skipping((cells, { ddof = 1 }) => {
    const { type } = cells;
    const variance = cells.aggregate('var', { ddof }, isTemporal(type) ? retype : undefined);
    const root = math('sqrt', scale(variance, cells));
    if (!isTemporal(type)) return root;
    return retype(cast(call('floor', root.type, [root]), INT64), timedelta(type.unit));
  });
}

/** The one value of each type that Python takes for false. */
const FALSY: Partial<Record<DType['kind'], unknown>> = {
  bool: false,
  int: 0,
  uint: 0,
  decimal: 0,
  float: 0,
  str: '',
};

/** Python's truth of each cell. A missing one is true, as NaN is. */
function truthOf(column: Expr): Expr {
  const run = column.type.kind === 'timedelta' ? retype(column) : decategorize(column);
  if (run.type.kind === 'object') {
    const tests = [0, '', false].map((falsy) => compare('ne', run, literal(falsy)));
    return tests.reduce((a, b) => logical('and', a, b));
  }
  if (run.type.kind === 'decimal') return truthOf(cast(run, FLOAT64));
  if (!(run.type.kind in FALSY)) throw unsupported('a test of truth', run);
  return compare('ne', run, literal(FALSY[run.type.kind]));
}

const quantile: Definition = (cells, { q = 0.5, interpolation = 'linear' }) =>
  cells.aggregate('quantile', { q, interpolation });

const REDUCERS = {
  sum: skipping((cells) => cells.aggregate('sum')),
  prod: skipping((cells) => cells.aggregate('prod')),
  mean: skipping((cells) => cells.aggregate('mean')),
  median: skipping((cells) => quantile(cells, {})),
  quantile,
  min: skipping((cells) => cells.aggregate('min')),
  max: skipping((cells) => cells.aggregate('max')),
  count: (cells) => cells.aggregate('count'),
  // Counts a constant, so that the column itself is never computed.
  size: (cells) =>
    cells.aggregate('count', {}, (run) => over(rowsOf(run), literal(true), run.width)),
  nunique: (cells, { dropna = true }) => cells.aggregate('nunique', { dropna }),
  var: skipping((cells, { ddof = 1 }) => cells.aggregate('var', { ddof })),
  std: deviation((variance) => variance),
  sem: deviation((variance, cells) =>
    cast(arithmetic('div', variance, cells.aggregate('count')), variance.type),
  ),
  skew: skipping((cells) => cells.aggregate('skew')),
  kurt: skipping((cells) => cells.aggregate('kurt')),
  any(cells, { skipna = true }) {
    const test = skipna ? (run: Expr) => logical('and', truthOf(run), notna(run)) : truthOf;
    return coalesce(cells.aggregate('max', {}, test), literal(false));
  },
  all: (cells) => coalesce(cells.aggregate('min', {}, truthOf), literal(true)),
  first: atEnd('first'),
  last: atEnd('last'),
} satisfies Record<string, Definition>;

export type ReducerName = keyof typeof REDUCERS;

export const REDUCER_NAMES = Object.keys(REDUCERS) as readonly ReducerName[];

export function isReducerName(name: unknown): name is ReducerName {
  return typeof name === 'string' && Object.hasOwn(REDUCERS, name);
}

/** @example reducerNamed('std', { ddof: 0 })(cellsDown(aggregate, run)) */
export function reducerNamed(name: ReducerName, options: ReducerOptions = {}): Reducer {
  const definition: Definition = REDUCERS[name];
  return (cells) => definition(cells, options);
}
