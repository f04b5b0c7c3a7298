// The operators, as methods.
import { negate, not } from '../algebra/functions.js';
import { map } from '../algebra/operators/map.js';
import { literal } from '../algebra/primitives.js';
import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import type { Label } from '../values/value.js';
import {
  ARITHMETIC,
  COMPARISONS,
  LOGIC,
  type Operator,
  operate,
  reflected,
  withSharedName,
} from '../verbs/operate.js';
import { DataFrame } from './dataframe.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import type { Arithmetic, Comparison, Division, Logic, Subtraction } from './operator-typing.js';
import { anAxis, anything, parseOptions } from './options.js';
import { deriveBeside } from './others.js';
import { Series } from './series.js';

declare module './labelled.js' {
  interface NDFrame {
    /**
     * The sum of each cell and its counterpart in `other`, which is aligned by label. Text is joined.
     * @example new sb.Series([7, 8]).add(1).toArray() // [8, 9]
     */
    add: Arithmetic<this>;
    /**
     * Each cell minus `other`.
     * @example new sb.Series([7, 8]).sub(1).toArray() // [6, 7]
     */
    sub: Subtraction<this>;
    /**
     * Each cell times `other`.
     * @example new sb.Series([7, 8]).mul([2, 3]).toArray() // [14, 24]
     */
    mul: Arithmetic<this>;
    /**
     * Each cell divided by `other`, as a fraction.
     * @example new sb.Series([7, 8]).div(2).toArray() // [3.5, 4]
     */
    div: Division<this>;
    /**
     * Each cell divided by `other`, rounded down.
     * @example new sb.Series([7, 8]).floordiv(2).toArray() // [3, 4]
     */
    floordiv: Division<this>;
    /**
     * The remainder of `floordiv`, which has the sign of `other`.
     * @example new sb.Series([7, 8]).mod(-3).toArray() // [-2, -1]
     */
    mod: Arithmetic<this>;
    /**
     * Each cell to the power of `other`.
     * @example new sb.Series([7, 8]).pow(2).toArray() // [49, 64]
     */
    pow: Arithmetic<this>;
    /**
     * `other` plus each cell.
     * @example new sb.Series([7, 8]).radd(1).toArray() // [8, 9]
     */
    radd: Arithmetic<this>;
    /**
     * `other` minus each cell.
     * @example new sb.Series([7, 8]).rsub(10).toArray() // [3, 2]
     */
    rsub: Subtraction<this>;
    /**
     * `other` times each cell.
     * @example new sb.Series([7, 8]).rmul(2).toArray() // [14, 16]
     */
    rmul: Arithmetic<this>;
    /**
     * `other` divided by each cell.
     * @example new sb.Series([7, 8]).rdiv(28).toArray() // [4, 3.5]
     */
    rdiv: Division<this>;
    /**
     * `other` divided by each cell, rounded down.
     * @example new sb.Series([7, 8]).rfloordiv(15).toArray() // [2, 1]
     */
    rfloordiv: Division<this>;
    /**
     * The remainder of `rfloordiv`.
     * @example new sb.Series([7, 8]).rmod(15).toArray() // [1, 7]
     */
    rmod: Arithmetic<this>;
    /**
     * `other` to the power of each cell.
     * @example new sb.Series([7, 8]).rpow(2).toArray() // [128, 256]
     */
    rpow: Arithmetic<this>;
    /** The same as `sub`. */
    subtract: Subtraction<this>;
    /** The same as `mul`. */
    multiply: Arithmetic<this>;
    /** The same as `div`. */
    divide: Division<this>;
    /** The same as `div`. */
    truediv: Division<this>;
    /** The same as `rdiv`. */
    rtruediv: Division<this>;
    /**
     * Whether each cell equals `other`. A missing cell equals nothing.
     * @example new sb.Series([7, 8]).eq(7).toArray() // [true, false]
     */
    eq: Comparison;
    /**
     * Whether each cell differs from `other`. A missing cell always does.
     * @example new sb.Series([7, 8]).ne(7).toArray() // [false, true]
     */
    ne: Comparison;
    /**
     * Whether each cell is less than `other`.
     * @example new sb.Series([7, 8]).lt(7).toArray() // [false, false]
     */
    lt: Comparison;
    /**
     * Whether each cell is at most `other`.
     * @example new sb.Series([7, 8]).le(7).toArray() // [true, false]
     */
    le: Comparison;
    /**
     * Whether each cell is greater than `other`.
     * @example new sb.Series([7, 8]).gt(7).toArray() // [false, true]
     */
    gt: Comparison;
    /**
     * Whether each cell is at least `other`.
     * @example new sb.Series([7, 8]).ge(7).toArray() // [true, true]
     */
    ge: Comparison;
    /**
     * Whether both are true. On integers, bit by bit.
     * @example new sb.Series([true, false]).and([true, true]).toArray() // [true, false]
     */
    and: Logic<this>;
    /**
     * Whether either is true. On integers, bit by bit.
     * @example new sb.Series([true, false]).or([false, true]).toArray() // [true, true]
     */
    or: Logic<this>;
    /**
     * Whether exactly one is true. On integers, bit by bit.
     * @example new sb.Series([true, false]).xor(true).toArray() // [false, true]
     */
    xor: Logic<this>;
    /**
     * The opposite of each boolean. On integers, bit by bit.
     * @example new sb.Series([true, false]).not().toArray() // [false, true]
     */
    not(): this;
    /**
     * Each cell with the other sign.
     * @example new sb.Series([7, -8]).neg().toArray() // [-7, 8]
     */
    neg(): this;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * `floordiv` and `mod`.
     * @example new sb.Series([7, -7]).divmod(2).map((s) => s.toArray()) // [[3, -4], [1, 1]]
     */
    divmod(other: unknown, options?: PairOptions): [quotient: Series<number>, remainder: Series<T>];
    /**
     * `rfloordiv` and `rmod`.
     * @example new sb.Series([2]).rdivmod(7).map((s) => s.toArray()) // [[3], [1]]
     */
    rdivmod(
      other: unknown,
      options?: PairOptions,
    ): [quotient: Series<number>, remainder: Series<T>];
  }
}

interface PairOptions {
  /** Stands for a cell that only one side lacks. */
  fillValue?: unknown;
  /** The level of several that the other side's labels are aligned with. */
  level?: Label;
}

const { sub, mul, div, rdiv } = ARITHMETIC;
const ALIASES = { subtract: sub, multiply: mul, divide: div, truediv: div, rtruediv: rdiv };
const OPERATORS = { ...ARITHMETIC, ...ALIASES, ...COMPARISONS, ...LOGIC };

function apply(
  name: string,
  operator: Operator,
  self: NDFrame,
  other: unknown,
  options: unknown,
): NDFrame {
  if (options === undefined && typeof other !== 'object') {
    const constant = literal(other);
    return self.derive((frame) => map(frame, (run) => operator.cells(run, constant)));
  }
  if (self.ndim === 1 && other instanceof DataFrame)
    return apply(name, reflected(operator), other, self, options);
  const { axis, level, fillValue } = parseOptions(name, options, {
    axis: anAxis(self.ndim, self.ndim === 1 ? 0 : 1),
    level: anything(),
    fillValue: anything(),
  });
  return deriveBeside(self, [other], function* (frame, operand) {
    const result = yield* operate(
      frame,
      operand,
      operator,
      { axis, level: level ?? undefined },
      fillValue,
    );
    return self.ndim === 1 ? withSharedName(result, operand) : result;
  });
}

for (const [name, operator] of Object.entries(OPERATORS)) {
  mixin(NDFrame, {
    [name](other: unknown, options?: unknown) {
      if (other === undefined || typeof other === 'function')
        throw new ValueError(
          `${name}: expected a value, a list, a Series or a DataFrame, found ${quote(other)}`,
        );
      return apply(name, operator, this, other, options);
    },
  });
}

mixin(NDFrame, {
  not() {
    return this.derive((frame) => map(frame, not));
  },
  neg() {
    return this.derive((frame) => map(frame, negate));
  },
});

mixin(Series, {
  divmod(other: number, options?: PairOptions) {
    return [this.floordiv(other, options), this.mod(other, options)];
  },
  rdivmod(other: number, options?: PairOptions) {
    return [this.rfloordiv(other, options), this.rmod(other, options)];
  },
});
