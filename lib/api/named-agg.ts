import type { Label } from '../values/value.js';
import type { OfSeries } from './typing.js';

/** A column, and what to aggregate it with. */
export class NamedAgg<Column = Label, How = unknown> {
  readonly column: Column;
  readonly aggfunc: How;

  /** @internal */
  constructor(column: Column, aggfunc: How) {
    this.column = column;
    this.aggfunc = aggfunc;
  }
}

/**
 * Names the result of an aggregation, in `agg`: pandas' `agg(total=('n', 'sum'))`.
 * @example new sb.DataFrame({ k: [1, 1], n: [2, 3] }).groupby('k').agg({ total: sb.namedAgg('n', 'sum') }).values // [[5]]
 */
export function namedAgg<const Column extends Label, const How extends string | OfSeries<unknown>>(
  column: Column,
  aggfunc: How,
): NamedAgg<Column, How> {
  return new NamedAgg(column, aggfunc);
}
