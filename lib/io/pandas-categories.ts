// Categories that a file's dictionaries do not keep, and that its metadata lists instead: booleans,
// and the bins of `cut`. Bins are stored as their text, since pandas cannot read back a categorical
// of intervals, even its own.
import { cast, decategorize } from '../algebra/cast.js';
import { listedCategories } from '../algebra/categories.js';
import type { Expr } from '../algebra/expr.js';
import { isInMemory, valuesOf } from '../algebra/in-memory.js';
import { retype } from '../algebra/primitives.js';
import { refuseLost } from '../algebra/refuse.js';
import { BOOL, type CategoryType, OBJECT, STR, valueType } from '../types/dtype.js';
import { type Closed, Interval, type IntervalEnd } from '../values/interval.js';
import { Timestamp } from '../values/timestamp.js';
import { dtypeOfLabel, labelFrom } from './pandas-labels.js';

/** The ends are text, as JSON has neither infinity nor times. */
type Bin = readonly [left: string, right: string, closed: Closed, dtype: string, tz: string | null];

export interface Listed {
  readonly bins?: readonly Bin[];
  readonly booleans?: readonly boolean[];
}

function intervalsOf({ categories: { values } }: CategoryType): Interval[] | undefined {
  const bins = values.type === OBJECT && isInMemory(values) ? valuesOf(values) : [];
  return bins.length > 0 && bins.every((bin) => bin instanceof Interval) ? bins : undefined;
}

function binOf({ left, right, closed }: Interval<IntervalEnd>): Bin {
  const dtype = typeof left === 'number' ? 'float64' : dtypeOfLabel(left);
  return [`${left}`, `${right}`, closed, dtype, left instanceof Timestamp ? left.tz : null];
}

function intervalOf([left, right, closed, dtype, tz]: Bin): Interval<IntervalEnd> {
  const end = (text: string) => labelFrom(text.replace('Infinity', 'inf'), dtype, tz);
  return new Interval(end(left) as IntervalEnd, end(right) as IntervalEnd, { closed });
}

/** For the metadata. */
export function listedFor(type: CategoryType): Listed {
  const { values } = type.categories;
  if (values.type === BOOL && isInMemory(values))
    return { booleans: valuesOf(values) as boolean[] };
  return { bins: intervalsOf(type)?.map(binOf) };
}

/** Any other column is given back as it is. */
export function binsAsText(column: Expr): Expr {
  const { type } = column;
  if (type.kind !== 'category') return column;
  const bins = intervalsOf(type);
  return bins ? retype(column, listedCategories(bins.map(String), type.ordered)) : column;
}

/** Nothing, if no categories are listed. It may throw if the list is not what `listedFor` gives. */
export function asListed(column: Expr, listed: Listed, ordered: boolean): Expr | undefined {
  const type = valueType(column.type);
  const among = (values: readonly unknown[]): Expr =>
    refuseLost(column, cast(column, listedCategories(values, ordered)), {
      message: 'expected one of the categories that the pandas metadata lists, found {}',
      culprit: decategorize(column),
      malformed: true,
    });
  if (type === BOOL) return listed.booleans && among(listed.booleans);
  const bins = type === STR ? listed.bins?.map(intervalOf) : undefined;
  return bins && retype(among(bins.map(String)), listedCategories(bins, ordered));
}
