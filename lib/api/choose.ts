// Choosing each cell from a frame or from something beside it.
import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { isList, isPlainObject, type Label } from '../values/value.js';
import { caseWhen, clip, keepWhere } from '../verbs/choose.js';
import type { Col } from './col.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { applied } from './operands.js';
import { type AxisName, anAxis, anything, parseOptions, withFirst } from './options.js';
import { type Beside, deriveBeside } from './others.js';
import { Series } from './series.js';

type Given<Self> = Beside | Col | ((self: Self) => Beside);

export interface BesideOptions {
  /** What a Series or a list runs along, beside a DataFrame. */
  axis?: AxisName;
  /** The level of a MultiIndex that its labels are matched with. */
  level?: Label;
}

type WithOther<Self> = BesideOptions & { other?: Given<Self> };

declare module './labelled.js' {
  interface NDFrame {
    /**
     * Keeps the cells where a condition is true, and takes the rest from `other`: by default, missing.
     * @example const s = new sb.Series([1, -2]); s.where(s.gt(0), 0).toArray() // [1, 0]
     */
    where(
      condition: Given<this>,
      other?: Given<this> | WithOther<this>,
      options?: BesideOptions,
    ): this;
    /**
     * Replaces the cells where a condition is true by `other`: by default, missing.
     * @example const s = new sb.Series([1, -2]); s.mask(s.gt(0)).toArray() // [null, -2]
     */
    mask(
      condition: Given<this>,
      other?: Given<this> | WithOther<this>,
      options?: BesideOptions,
    ): this;
    /**
     * Moves the cells that are beyond a bound onto it. A missing bound is none.
     * @example new sb.Series([-5, 2, 9]).clip(0, 3).toArray() // [0, 2, 3]
     */
    clip(lower?: Beside, upper?: Beside, options?: Pick<BesideOptions, 'axis'>): this;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * Takes each cell from the first `[condition, value]` whose condition is true, or else keeps it.
     * @example const s = new sb.Series([-5, 2, 9]); s.caseWhen([[s.lt(0), 0], [s.gt(5), 5]]).toArray() // [0, 2, 5]
     */
    caseWhen(cases: readonly (readonly [condition: Given<this>, value: Given<this>])[]): this;
  }
}

/** Nothing says which way a Series runs beside a DataFrame, so it is not guessed. */
function axisFor(
  method: string,
  self: NDFrame,
  axis: 0 | 1 | undefined,
  ...others: unknown[]
): 0 | 1 {
  if (self.ndim === 1) return 0;
  if (axis === undefined && others.some((other) => other instanceof Series))
    throw new ValueError(
      `${method}: pass { axis: 0 } to match the Series with the rows, or { axis: 1 } with the columns`,
    );
  return axis ?? 1;
}

function choose(
  method: 'where' | 'mask',
  self: NDFrame,
  [given, second, options]: unknown[],
): NDFrame {
  const { axis, level, ...rest } = parseOptions(method, withFirst('other', second, options), {
    other: anything(),
    axis: anAxis(self.ndim, undefined),
    level: anything(),
  });
  const [condition, other] = [applied(given, self), applied(rest.other, self)];
  if (
    !(condition instanceof NDFrame) &&
    !(isList(condition) && (self.ndim === 1 || isList(condition[0])))
  )
    throw new ValueError(
      `${method}: expected a condition for each cell, found ${quote(condition)}`,
    );
  const how = { axis: axisFor(method, self, axis, other), level: level ?? undefined };
  return deriveBeside(self, [condition, other], (frame, flags, others) =>
    keepWhere(frame, flags, method === 'where', others, how),
  );
}

mixin(NDFrame, {
  where(...args: unknown[]) {
    return choose('where', this, args);
  },

  mask(...args: unknown[]) {
    return choose('mask', this, args);
  },

  clip(first?: unknown, second?: unknown, options?: unknown) {
    const rest =
      isPlainObject(first) && second === undefined ? options : withFirst('upper', second, options);
    const { lower, upper, axis } = parseOptions('clip', withFirst('lower', first, rest), {
      lower: anything(),
      upper: anything(),
      axis: anAxis(this.ndim, undefined),
    });
    const areSwapped = typeof lower === 'number' && typeof upper === 'number' && lower > upper;
    const how = { axis: axisFor('clip', this, axis, lower, upper) };
    return deriveBeside(this, areSwapped ? [upper, lower] : [lower, upper], (frame, low, high) =>
      clip(frame, low, high, how),
    );
  },
});

mixin(Series, {
  caseWhen(cases: unknown) {
    const isPair = (item: unknown): boolean => Array.isArray(item) && item.length === 2;
    if (!Array.isArray(cases) || cases.length === 0 || !cases.every(isPair))
      throw new ValueError(
        `caseWhen: expected a list of [condition, value] pairs, found ${quote(cases)}`,
      );
    const values = cases.flat().map((value) => applied(value, this));
    return deriveBeside(this, values, (series, ...others) =>
      caseWhen(
        series,
        others.flatMap((other, i) => (i % 2 === 0 ? [[other, others[i + 1]] as const] : [])),
      ),
    );
  },
});
