import { transposed } from '../verbs/transpose.js';
import { DataFrame } from './dataframe.js';
import { mixin } from './mixin.js';
import { parseOptions } from './options.js';
import { Series } from './series.js';

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Rows as columns, and columns as rows. The cells take their common type; `T.T` gives each
     * column its own back.
     * @example new sb.DataFrame({ a: [1, 2], b: [3, 4] }).T.values // [[1, 2], [3, 4]]
     */
    readonly T: DataFrame;
    /** The same as `T`. */
    transpose(): DataFrame;
  }
}

declare module './series.js' {
  interface Series<T> {
    /** The Series itself. */
    readonly T: this;
    /** The Series itself. */
    transpose(): this;
  }
}

mixin(DataFrame, {
  get T() {
    return this.derive(transposed);
  },
  transpose(options?: unknown) {
    parseOptions('transpose', options, {});
    return this.T;
  },
});

mixin(Series, {
  get T() {
    return this;
  },
  transpose(options?: unknown) {
    parseOptions('transpose', options, {});
    return this;
  },
});
