// Choosing columns, and rows by a mask or from either end.
import type { Frame } from '../algebra/frame.js';
import { filter } from '../algebra/operators/filter.js';
import { maskColumns, maskSlice } from '../algebra/operators/mask.js';
import { isList } from '../values/value.js';
import { columnPositions, selectColumns } from '../verbs/columns.js';
import { columnFor } from '../verbs/conform.js';
import type { Col } from './col.js';
import { DataFrame } from './dataframe.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { applied, operandsOf } from './operands.js';
import { anInteger, parseOptions, withFirst } from './options.js';
import { Series } from './series.js';
import type { CellOf, Key, Picked } from './typing.js';

export type Mask<Self> =
  Series<boolean> | readonly boolean[] | Col | ((self: Self) => Series<boolean>);

declare module './labelled.js' {
  interface NDFrame {
    /**
     * The first `n` rows; if `n` is negative, all but that many at the end.
     * @example new sb.Series([1, 2, 3]).head(2).toArray() // [1, 2]
     */
    head(n?: number | { n?: number }): this;
    /**
     * The last `n` rows; if `n` is negative, all but that many at the start.
     * @example new sb.Series([1, 2, 3]).tail(2).toArray() // [2, 3]
     */
    tail(n?: number | { n?: number }): this;
    /**
     * The rows where a mask is true.
     * @example const s = new sb.Series([1, 5]); s.filter(s.gt(2)).toArray() // [5]
     */
    filter(mask: Mask<this>): this;
  }
}

declare module './dataframe.js' {
  interface DataFrame<Row> {
    /** Some columns, in the order given. */
    get<const K extends Key<Row>>(labels: readonly K[]): DataFrame<Picked<Row, K>>;
    /** The rows where a mask is true. */
    get(mask: Mask<this>): this;
    /**
     * A column: pandas' `df[label]`.
     * @example new sb.DataFrame({ a: [1, 2] }).get('a').toArray() // [1, 2]
     */
    get<K extends Key<Row>>(label: K): Series<CellOf<Row, K>>;
  }
}

function rowCount(method: string, n: unknown): number {
  return parseOptions(method, withFirst('n', n), { n: anInteger(5) }).n;
}

mixin(NDFrame, {
  head(n?: unknown) {
    const count = rowCount('head', n);
    return this.derive((frame) => maskSlice(frame, 0, count));
  },

  tail(n?: unknown) {
    const count = rowCount('tail', n);
    return this.derive((frame) =>
      count === 0 ? maskSlice(frame, 0, 0) : maskSlice(frame, -count, null),
    );
  },

  filter(mask: unknown) {
    const { inputs, verb } = operandsOf(applied(mask, this));
    return this.derive(
      verb(function* (frame, operand) {
        return filter(frame, yield* columnFor(operand, frame));
      }),
      ...inputs,
    );
  },
});

mixin(DataFrame, {
  get(given: unknown) {
    const key = applied(given, this);
    if (key instanceof Series) return this.filter(key);
    if (isList(key)) {
      const labels = [...key];
      return this.derive((frame) => selectColumns(frame, labels));
    }
    const positions = columnPositions(this.frame, key);
    const pick = (frame: Frame): Frame => maskColumns(frame, positions);
    return positions.length === 1 ? this.deriveAs(Series, pick) : this.derive(pick);
  },
});
