// SQL's aggregates. They skip NULLs, and all but the counts are NULL if nothing is left.
import type { AggregateName, Aggregator } from '../../algebra/aggregates.js';
import { cast } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { compare, math } from '../../algebra/functions.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { reductionOf } from '../../algebra/operators/reduce.js';
import { call, literal, over } from '../../algebra/primitives.js';
import type { Rows } from '../../algebra/rows.js';
import { bare } from '../../algebra/runs.js';
import { sliceText } from '../../algebra/strings.js';
import { ValueError } from '../../errors.js';
import { BOOL, INT32, isTemporal, STR } from '../../types/dtype.js';
import { duplicated } from '../../verbs/duplicates.js';
import type { Term } from '../terms.js';
import { printed } from './casts.js';
import type { Evaluator } from './evaluator.js';
import { mayBeMissing } from './missing.js';
import {
  asFlag,
  asFloat,
  asNumber,
  constantNumber,
  constantText,
  type Definition,
  nullIf,
  onlyIf,
  sortable,
} from './operands.js';
import { frameOver } from './relation.js';

/** Some groups of rows, or the frames of a window. */
export interface Groups {
  readonly aggregate: Aggregator;
  /** Whether each has a row. */
  readonly inhabited: boolean;
}

type Aggregate = Definition<(groups: Groups, ...args: Expr[]) => Expr>;

const unary = (apply: (groups: Groups, cells: Expr) => Expr): Aggregate => ({
  arity: [1, 1],
  apply,
});

/** For the aggregates that have an answer for no cells, where SQL has none. */
function ofSome(fn: AggregateName, { aggregate, inhabited }: Groups, cells: Expr): Expr {
  const result = aggregate(fn, [cells]);
  if (inhabited && !mayBeMissing(cells)) return result;
  return nullIf(compare('lt', aggregate('count', [cells]), literal(1)), result);
}

function summed(cells: Expr): Expr {
  if (cells.type === BOOL) return cast(cells, INT32);
  const { kind } = cells.type;
  if (kind === 'timedelta' || kind === 'decimal') return cells;
  const numbers = asNumber(cells);
  return numbers.type.kind === 'float' ? asFloat(numbers) : numbers;
}

const averaged = (cells: Expr): Expr => (isTemporal(cells.type) ? cells : summed(cells));

const mean = unary(({ aggregate }, cells) => aggregate('mean', [averaged(cells)]));
const variance = (ddof: number) =>
  unary(({ aggregate }, cells) => aggregate('var', [asFloat(cells)], { ddof }));
const deviation = (ddof: number) =>
  unary((groups, cells) => math('sqrt', variance(ddof).apply(groups, cells)));
const every = unary(({ aggregate }, cells) => aggregate('min', [asFlag(cells)]));

const paired = (fn: 'cov' | 'corr', ddof?: number): Aggregate => ({
  arity: [2, 2],
  apply: ({ aggregate }, x, y) => aggregate(fn, [asFloat(x), asFloat(y)], { ddof }),
});

function quantile({ aggregate }: Groups, cells: Expr, at: Expr): Expr {
  const q = constantNumber(at, 'the quantile');
  if (!(q >= 0 && q <= 1)) throw new ValueError(`expected a quantile from 0 to 1, found ${q}`);
  return aggregate('quantile', [averaged(cells)], { q, interpolation: 'linear' });
}

function joinedText(groups: Groups, cells: Expr, separator = literal(',')): Expr {
  const glue = constantText(separator, 'the separator');
  const parts = call('addText', STR, [literal(glue), printed(cells)]);
  return sliceText(ofSome('sum', groups, parts), { start: [...glue].length });
}

export const AGGREGATES: Readonly<Record<string, Aggregate>> = {
  count: unary(({ aggregate }, cells) => aggregate('count', [cells])),
  sum: unary((groups, cells) => ofSome('sum', groups, summed(cells))),
  product: unary((groups, cells) => ofSome('prod', groups, asFloat(cells))),
  avg: mean,
  mean,
  min: unary(({ aggregate }, cells) => aggregate('min', [sortable(cells)])),
  max: unary(({ aggregate }, cells) => aggregate('max', [sortable(cells)])),
  any_value: unary(({ aggregate }, cells) => aggregate('first', [cells])),
  median: unary((groups, cells) => quantile(groups, cells, literal(0.5))),
  quantile_cont: { arity: [2, 2], apply: quantile },
  variance: variance(1),
  var_samp: variance(1),
  var_pop: variance(0),
  stddev: deviation(1),
  stddev_samp: deviation(1),
  stddev_pop: deviation(0),
  covar_samp: paired('cov', 1),
  covar_pop: paired('cov', 0),
  corr: paired('corr'),
  bool_and: every,
  every,
  bool_or: unary(({ aggregate }, cells) => aggregate('max', [asFlag(cells)])),
  string_agg: { arity: [1, 2], apply: joinedText },
};

/** The groups of some rows by their keys. With none, there is one group, even of no rows. */
export function groupsBy(input: Rows, keys: readonly Expr[]) {
  const found = keys.length > 0 ? groupby(keys) : { ...reductionOf(input), keys };
  const known = new Map<string, Expr>();
  /** `sum` and `count` of one column share the count. */
  const aggregate: Aggregator = (fn, args, params) => {
    const key = JSON.stringify([fn, args.map((arg) => bare(arg).id), params]);
    if (!known.has(key)) known.set(key, found.aggregate(fn, args, params));
    return known.get(key) as Expr;
  };
  return { rows: found.rows as Rows, keys: found.keys, aggregate, inhabited: keys.length > 0 };
}

/** An aggregate's arguments. The first is NULL on the rows that FILTER leaves out. */
export function argumentsOf({ args, filtered }: Term<'aggregate'>, on: Evaluator): Expr[] {
  if (!filtered) return args.map((arg) => on.value(arg));
  const { yes } = on.truth(args[args.length - 1]);
  const [first, ...others] = args.slice(0, -1).map((arg) => on.where(yes).value(arg));
  return [onlyIf(yes, first), ...others];
}

/** @param keys Those that made the groups, over the rows of `on`. */
export function aggregated(
  term: Term<'aggregate'>,
  on: Evaluator,
  keys: readonly Expr[],
  groups: Groups,
): Expr {
  const { rows } = on.relation;
  return term.at.blame(() => {
    const [cells, ...others] = argumentsOf(term, on);
    const { apply } = AGGREGATES[term.fn];
    if (!term.distinct) return apply(groups, cells, ...others);
    if (term.fn === 'count') return groups.aggregate('nunique', [cells], { dropna: true });
    const compared = [...keys, ...[cells, ...others].map((it) => over(rows, it))];
    return apply(groups, nullIf(duplicated(frameOver(rows), compared, 'first'), cells), ...others);
  });
}
