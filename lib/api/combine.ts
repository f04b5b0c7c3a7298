// Two whole objects at once: patching one with the other, and telling them apart.

import type { Expr } from '../algebra/expr.js';
import { type Frame, nameOf, seriesOver, withColumns } from '../algebra/frame.js';
import { maskColumns } from '../algebra/operators/mask.js';
import { fromValues, literal, zip } from '../algebra/primitives.js';
import { ValueError } from '../errors.js';
import { read } from '../planner/look.js';
import { Recipe } from '../planner/recipe.js';
import { quote } from '../values/describe.js';
import { sameLabel } from '../values/label-key.js';
import { isMissing, type Label, type Scalar } from '../values/value.js';
import { combineFirst, united } from '../verbs/combine.js';
import { differences, equals } from '../verbs/compare.js';
import { columnFor } from '../verbs/conform.js';
import { DataFrame } from './dataframe.js';
import { NDFrame, wrap } from './labelled.js';
import { mixin } from './mixin.js';
import { operandsOf } from './operands.js';
import { type AxisName, aFlag, anAxis, anything, parseOptions, satisfying } from './options.js';
import { Series } from './series.js';
import type { Extended } from './typing.js';

export interface CompareOptions {
  /** Whether the two sides take turns in the columns, the default, or in the rows. */
  alignAxis?: AxisName;
  /** Keeps the rows and columns with no difference. */
  keepShape?: boolean;
  /** Shows equal cells, which are otherwise missing. */
  keepEqual?: boolean;
  /** By default, `['self', 'other']`. */
  resultNames?: readonly [Label, Label];
}

declare module './labelled.js' {
  interface NDFrame {
    /**
     * Whether another object has the same labels, types and cells. Here missing equals missing.
     * @example new sb.Series([1, null]).equals(new sb.Series([1, null])) // true
     */
    equals(other: unknown): boolean;
    /** Series that take turns in the rows make a Series. */
    compare(
      this: { ndim: 1 },
      other: Series,
      options: CompareOptions & { alignAxis: 0 | 'index' | 'rows' },
    ): this;
    /**
     * The cells that differ from those of an object with the same labels, from both sides.
     * @example new sb.Series([1, 2]).compare(new sb.Series([1, 5])).values // [[2, 5]]
     */
    compare(other: NDFrame, options?: CompareOptions): DataFrame;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * Fills the missing cells, and the missing labels, from another Series.
     * @example new sb.Series([1, null]).combineFirst(new sb.Series([7, 8, 9])).toArray() // [1, 8, 9]
     */
    combineFirst<U>(other: Series<U>): Series<T | U>;
    /**
     * Calls a function, now, on each pair of cells with the same label. `fillValue` stands in where a
     * side lacks the label.
     * @example new sb.Series([1, 9]).combine(new sb.Series([5, 5]), Math.max).toArray() // [5, 9]
     */
    combine<U, Result>(
      other: Series<U> | (U & Scalar),
      fn: (a: T, b: U) => Result,
      options?: { fillValue?: unknown },
    ): Series<NonNullable<Result>>;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Fills the missing cells, rows and columns from another DataFrame.
     * @example new sb.DataFrame({ a: [1, null] }).combineFirst(new sb.DataFrame({ a: [7, 8] })).values // [[1], [8]]
     */
    combineFirst<More>(other: DataFrame<More>): DataFrame<Extended<More, Row>>;
    /**
     * Calls a function, now, on each pair of aligned columns, with `fillValue` for their missing cells.
     * Without `overwrite`, a column of which `other` has no cell stays as it is.
     * @example new sb.DataFrame({ a: [1] }).combine(new sb.DataFrame({ a: [5] }), (x, y) => x.add(y)).values // [[6]]
     */
    combine<More>(
      other: DataFrame<More>,
      fn: (a: Series, b: Series) => unknown,
      options?: { fillValue?: unknown; overwrite?: boolean },
    ): DataFrame;
  }
}

export function ofSameKind(method: string, self: NDFrame, other: unknown): NDFrame {
  if (other instanceof NDFrame && other.ndim === self.ndim) return other;
  const found = other instanceof NDFrame ? `a ${other.constructor.name}` : quote(other);
  throw new ValueError(
    `${method}: expected a ${self.ndim === 1 ? 'Series' : 'DataFrame'}, found ${found}`,
  );
}

function callback(fn: unknown): (a: unknown, b: unknown) => unknown {
  if (typeof fn === 'function') return fn as (a: unknown, b: unknown) => unknown;
  throw new ValueError(`combine: expected a function, found ${quote(fn)}`);
}

mixin(NDFrame, {
  equals(other: unknown) {
    if (!(other instanceof NDFrame) || other.ndim !== this.ndim) return false;
    return this.look((a, b) => equals(a, b, this.ndim === 1), other);
  },

  compare(other: unknown, options?: unknown) {
    const { resultNames, ...rest } = parseOptions('compare', options, {
      alignAxis: anAxis(2, 1),
      keepShape: aFlag(false),
      keepEqual: aFlag(false),
      resultNames: satisfying<Label[], Label[]>(
        'two labels',
        (value) => Array.isArray(value) && value.length === 2,
        ['self', 'other'],
      ),
    });
    const settings = { ...rest, resultNames: [...resultNames] };
    const areSeries = this.ndim === 1;
    const stays = areSeries && settings.alignAxis === 0;
    return this.deriveAs<NDFrame>(
      stays ? Series : DataFrame,
      (a, b) => differences(a, b, settings, areSeries),
      ofSameKind('compare', this, other),
    );
  },
});

function patched(this: NDFrame, other: unknown): NDFrame {
  return this.derive(
    (a, b) => combineFirst(a, b, this.ndim === 1),
    ofSameKind('combineFirst', this, other),
  );
}

mixin(Series, {
  combineFirst: patched,

  combine(other: unknown, given: unknown, options?: unknown) {
    const fn = callback(given);
    const { fillValue } = parseOptions('combine', options, { fillValue: anything() });
    const partner = other instanceof NDFrame ? ofSameKind('combine', this, other) : this;
    const { axis, a, b } = this.look(function* (left, right) {
      const paired = yield* united(left, right, true);
      const cellsOf = function* ({ columns }: Frame, has = literal(true)) {
        const [cells, flags] = yield* read([columns[0], has]);
        return cells.map((cell, i) => (flags[i] ? cell : (fillValue ?? null)));
      };
      return {
        axis: paired.left,
        a: yield* cellsOf(paired.left, paired.hasLeft),
        b: yield* cellsOf(paired.right, paired.hasRight),
      };
    }, partner);
    const cells = fromValues(a.map((cell, i) => fn(cell, other instanceof NDFrame ? b[i] : other)));
    const name = sameLabel(this.name, nameOf(partner.frame)) ? this.name : null;
    return wrap(Series, Recipe.of(seriesOver(axis, zip(axis.rows, cells), name)));
  },
});

mixin(DataFrame, {
  combineFirst: patched,

  combine(other: unknown, given: unknown, options?: unknown) {
    const fn = callback(given);
    const { fillValue, overwrite } = parseOptions('combine', options, {
      fillValue: anything(),
      overwrite: aFlag(true),
    });
    const { left, right } = this.look(
      (a, b) => united(a, b, false),
      ofSameKind('combine', this, other),
    );
    const filled = (column: Series): Series =>
      isMissing(fillValue) ? column : column.fillna(fillValue as Scalar);
    const results = left.labels.values.map((_, j) => {
      const [a, b] = [left, right].map((side) => wrap(Series, Recipe.of(maskColumns(side, [j]))));
      if (!overwrite && b.count() === 0) return a;
      return fn(filled(a), filled(b));
    });
    const { inputs, verb } = operandsOf(...results);
    const assembled = verb(function* (frame, ...operands) {
      const columns: Expr[] = [];
      for (const operand of operands) columns.push(yield* columnFor(operand, frame));
      return withColumns(frame, columns);
    });
    return wrap(DataFrame, Recipe.of(left)).derive(assembled, ...inputs);
  },
});
