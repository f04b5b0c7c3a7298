// Functions of each cell.

import type { Expr } from '../algebra/expr.js';
import { MATH_FUNCTIONS, math } from '../algebra/functions.js';
import { map } from '../algebra/operators/map.js';
import { columnAt } from '../algebra/runs.js';
import type { Label } from '../values/value.js';
import { replaceColumnAt } from '../verbs/columns.js';
import { abs, round, roundObjects, sign, toWhole } from '../verbs/maths.js';
import { itemsOf } from './construct.js';
import { DataFrame } from './dataframe.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { anInteger, checked, oneOf, parseOptions, withFirst } from './options.js';
import { Series } from './series.js';
import type { Key } from './typing.js';

type Bound<T> =
  T | (T extends Date ? Date | string : never) | Series | readonly (T | null)[] | null;

declare module './labelled.js' {
  interface NDFrame {
    /** @example new sb.Series([-2, 3]).abs().toArray() // [2, 3] */
    abs(): this;
    /** @example new sb.Series([-0.5, 1.5]).floor().toArray() // [-1, 1] */
    floor(): this;
    /** @example new sb.Series([0.5, 1.5]).ceil().toArray() // [1, 2] */
    ceil(): this;
    /** @example new sb.Series([-7, 0, 7]).sign().toArray() // [-1, 0, 1] */
    sign(): this;
    /** @example new sb.Series([9, -1]).sqrt().toArray() // [3, null] */
    sqrt(): this;
    /** @example new sb.Series([0]).exp().toArray() // [1] */
    exp(): this;
    /**
     * The natural logarithm.
     * @example new sb.Series([1, 0]).log().toArray() // [0, -Infinity]
     */
    log(): this;
    /** @example new sb.Series([8]).log2().toArray() // [3] */
    log2(): this;
    /** @example new sb.Series([100]).log10().toArray() // [2] */
    log10(): this;
    /**
     * The natural logarithm of 1 more than each cell, accurate for small ones.
     * @example new sb.Series([1e-20]).log1p().toArray() // [1e-20]
     */
    log1p(): this;
    /** @example new sb.Series([0]).sin().toArray() // [0] */
    sin(): this;
    /** @example new sb.Series([0]).cos().toArray() // [1] */
    cos(): this;
    /** @example new sb.Series([0]).tan().toArray() // [0] */
    tan(): this;
    /**
     * `exp` minus 1, which is accurate near 0.
     * @example new sb.Series([0]).expm1().toArray() // [0]
     */
    expm1(): this;
    /**
     * The hyperbolic sine.
     * @example new sb.Series([0]).sinh().toArray() // [0]
     */
    sinh(): this;
    /**
     * The hyperbolic cosine.
     * @example new sb.Series([0]).cosh().toArray() // [1]
     */
    cosh(): this;
    /**
     * The hyperbolic tangent.
     * @example new sb.Series([0]).tanh().toArray() // [0]
     */
    tanh(): this;
    /**
     * The inverse of `sin`, in radians.
     * @example new sb.Series([0]).arcsin().toArray() // [0]
     */
    arcsin(): this;
    /**
     * The inverse of `cos`, in radians.
     * @example new sb.Series([1]).arccos().toArray() // [0]
     */
    arccos(): this;
    /**
     * The inverse of `tan`, in radians.
     * @example new sb.Series([0]).arctan().toArray() // [0]
     */
    arctan(): this;
    /**
     * The inverse of `sinh`.
     * @example new sb.Series([0]).arcsinh().toArray() // [0]
     */
    arcsinh(): this;
    /**
     * The inverse of `cosh`.
     * @example new sb.Series([1]).arccosh().toArray() // [0]
     */
    arccosh(): this;
    /**
     * The inverse of `tanh`.
     * @example new sb.Series([0]).arctanh().toArray() // [0]
     */
    arctanh(): this;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * Rounds half to even. With negative `decimals`, to tens, hundreds and so on.
     * @example new sb.Series([0.5, 1.5]).round().toArray() // [0, 2]
     */
    round(decimals?: number | { decimals?: number }): this;
    /**
     * Whether each cell is from `left` to `right`. A missing one is not.
     * @example new sb.Series([1, 2, 3]).between(1, 3, { inclusive: 'left' }).toArray() // [true, true, false]
     */
    between(
      left: Bound<T>,
      right: Bound<T>,
      options?: { inclusive?: 'both' | 'neither' | 'left' | 'right' },
    ): Series<boolean>;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Rounds the numbers half to even: all to some decimals, or some columns each to its own.
     * @example new sb.DataFrame({ a: [0.25], b: [0.25] }).round({ a: 1 }).values // [[0.2, 0.25]]
     */
    round(
      decimals?:
        | number
        | { readonly [K in Key<Row> & PropertyKey]?: number }
        | ReadonlyMap<Label, number>
        | Series<number>,
    ): this;
  }
}

const FUNCTIONS: Record<string, (run: Expr) => Expr> = {
  abs,
  sign,
  floor: (run) => toWhole('floor', run),
  ceil: (run) => toWhole('ceil', run),
};
for (const fn of MATH_FUNCTIONS) FUNCTIONS[fn] = (run) => math(fn, run);

for (const [name, fn] of Object.entries(FUNCTIONS)) {
  mixin(NDFrame, {
    [name](options?: unknown) {
      parseOptions(name, options, {});
      return this.derive((frame) => map(frame, fn));
    },
  });
}

function roundAll<T extends NDFrame>(self: T, given: unknown): T {
  const { decimals } = parseOptions('round', withFirst('decimals', given), {
    decimals: anInteger(0),
  });
  // As in pandas, only a Series rounds its objects.
  const rounded = (run: Expr): Expr =>
    (self.ndim === 1 && run.type.kind === 'object' ? roundObjects : round)(run, decimals);
  return self.derive((frame) => map(frame, rounded));
}

mixin(Series, {
  round(decimals?: unknown) {
    return roundAll(this, decimals);
  },

  between(left: Series, right: Series, options?: unknown) {
    const { inclusive } = parseOptions('between', options, {
      inclusive: oneOf(['both', 'neither', 'left', 'right'], 'both'),
    });
    const includes = (end: string): boolean => inclusive === 'both' || inclusive === end;
    const above = includes('left') ? this.ge(left) : this.gt(left);
    return above.and(includes('right') ? this.le(right) : this.lt(right));
  },
});

mixin(DataFrame, {
  round(given?: unknown) {
    const entries = itemsOf(given);
    if (!entries) return roundAll(this, given);
    const wanted = entries.map(
      ([label, value]) => [label, checked('round', 'decimals', value, anInteger(0))] as const,
    );
    return this.derive((frame) => {
      let result = frame;
      for (const [label, decimals] of wanted) {
        for (const at of frame.labels.positionsOf(label))
          result = replaceColumnAt(result, at, round(columnAt(frame.columns, at), decimals));
      }
      return result;
    });
  },
});
