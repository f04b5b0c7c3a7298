// The signatures of the operator methods. `sb.col` takes the last of each.
import type { Timedelta } from '../values/timedelta.js';
import type { Timestamp } from '../values/timestamp.js';
import type { Label } from '../values/value.js';
import type { DataFrame } from './dataframe.js';
import type { AxisName } from './options.js';
import type { Beside } from './others.js';
import type { Series } from './series.js';
import type { Extended, Flags } from './typing.js';

export interface OperatorOptions {
  /** What a Series or a list runs along. For a DataFrame the default is its columns. */
  axis?: AxisName;
  /** The level of a MultiIndex that the other side's labels are matched with. */
  level?: Label;
  /** Stands in for a missing cell, unless both are missing. */
  fillValue?: unknown;
}

export interface Logic<Self> {
  <Row, More>(
    this: DataFrame<Row>,
    other: DataFrame<More>,
    options?: OperatorOptions,
  ): DataFrame<Extended<Row, More>>;
  <Row>(this: Series, other: DataFrame<Row>, options?: OperatorOptions): DataFrame<Row>;
  (other: Beside, options?: OperatorOptions): Self;
}

export type Arithmetic<Self> = ((
  this: Series<boolean>,
  other: number | Series,
  options?: OperatorOptions,
) => Series<number>) &
  Logic<Self>;

export type Subtraction<Self> = ((
  this: Series<Timestamp>,
  other: Date | Series<Timestamp>,
  options?: OperatorOptions,
) => Series<Timedelta>) &
  Arithmetic<Self>;

export type Division<Self> = ((
  this: Series<Timedelta>,
  other: Timedelta | Series<Timedelta>,
  options?: OperatorOptions,
) => Series<number>) &
  Arithmetic<Self>;

export interface Comparison {
  <Row>(this: DataFrame<Row>, other: Beside, options?: OperatorOptions): DataFrame<Flags<Row>>;
  <Row>(this: Series, other: DataFrame<Row>, options?: OperatorOptions): DataFrame<Flags<Row>>;
  (other: Beside, options?: OperatorOptions): Series<boolean>;
}
