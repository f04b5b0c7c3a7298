// The bins of `cut` are stored as their text, since pandas cannot read back a categorical of
// intervals, even its own. The metadata lists their ends, from which they are restored here.
import { cast } from '../algebra/cast.js';
import { listedCategories } from '../algebra/categories.js';
import type { Expr } from '../algebra/expr.js';
import { isInMemory, valuesOf } from '../algebra/in-memory.js';
import { retype } from '../algebra/primitives.js';
import { refuseLost } from '../algebra/refuse.js';
import { type DType, OBJECT } from '../types/dtype.js';
import { type Closed, Interval } from '../values/interval.js';

/** The ends are text, as JSON has no infinity. */
type Listed = readonly (readonly [left: string, right: string, closed: Closed])[];

function intervalsOf(type: DType): Interval[] | undefined {
  const values = type.kind === 'category' ? type.categories.values : undefined;
  const bins = values?.type === OBJECT && isInMemory(values) ? valuesOf(values) : [];
  return bins.length > 0 && bins.every((bin) => bin instanceof Interval) ? bins : undefined;
}

/** For the metadata; nothing, unless these are the categories of bins. */
export function listedBins(type: DType): Listed | undefined {
  return intervalsOf(type)?.map(({ left, right, closed }) => [`${left}`, `${right}`, closed]);
}

/** Any other column is given back as it is. */
export function binsAsText(column: Expr): Expr {
  const { type } = column;
  const bins = intervalsOf(type);
  if (!bins || type.kind !== 'category') return column;
  return retype(column, listedCategories(bins.map(String), type.ordered));
}

/** It throws if `listed` is not what `listedBins` gives. */
export function binsFromText(column: Expr, listed: unknown, ordered: boolean): Expr {
  const bins = (listed as Listed).map(
    ([left, right, closed]) => new Interval(Number(left), Number(right), { closed }),
  );
  return retype(
    refuseLost(column, cast(column, listedCategories(bins.map(String)))),
    listedCategories(bins, ordered),
  );
}
