// Changing the types of columns, and choosing columns by them.

import { ValueError } from '../errors.js';
import { selectorNamed } from '../types/selectors.js';
import { quote } from '../values/describe.js';
import type { Timedelta } from '../values/timedelta.js';
import type { Timestamp } from '../values/timestamp.js';
import { isList, type Label, listOf, type Scalar, type TypedArray } from '../values/value.js';
import { astype, astypeByLabel } from '../verbs/astype.js';
import { selectByType } from '../verbs/columns.js';
import { inferObjects } from '../verbs/infer.js';
import { type Downcast, type Errors, toNumeric as numbersOf } from '../verbs/to-numeric.js';
import { columnwise } from './columnwise.js';
import { itemsOf } from './construct.js';
import { DataFrame } from './dataframe.js';
import {
  type CategoricalDtype,
  type DTypeLike,
  type NumberDType,
  type TextDType,
  targetOf,
} from './dtypes.js';
import type { Index } from './index-class.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { anything, oneOf, parseOptions, withFirst } from './options.js';
import { Series } from './series.js';
import type { Columns, IfKnown, Key, OneOrMore } from './typing.js';

/** What a cell of type `T` reads as after `astype(D)`. */
export type Converted<T, D> = D extends NumberDType
  ? number
  : D extends TextDType
    ? string
    : D extends 'bool' | 'boolean'
      ? boolean
      : D extends `datetime64${string}`
        ? Timestamp
        : D extends `timedelta64${string}`
          ? Timedelta
          : D extends 'category' | 'object' | CategoricalDtype
            ? T
            : unknown;

declare module './labelled.js' {
  interface NDFrame {
    /**
     * Gives each `object` column the type that holds all its cells, if there is one. Text is not parsed.
     * @example new sb.Series([1, 2], { dtype: 'object' }).inferObjects().dtype // 'int64'
     */
    inferObjects(): this;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * Converts the cells to another type. Missing cells stay missing, and one that does not fit is an
     * error. A float loses its fraction on the way to an integer.
     * @example new sb.Series([1, 2.5]).astype('str').toArray() // ['1.0', '2.5']
     */
    astype<const D extends DTypeLike>(dtype: D): Series<Converted<T, D>>;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Converts every column to one type, or some columns each to its own.
     * @example new sb.DataFrame({ a: ['1'], b: ['x'] }).astype({ a: 'int8' }).values // [[1, 'x']]
     */
    astype<const D extends DTypeLike>(
      dtype: D,
    ): DataFrame<{ [K in keyof Columns<Row>]: Converted<Columns<Row>[K], D> }>;
    astype(dtypes: ReadonlyMap<Label, DTypeLike> | Series<string>): DataFrame;
    astype<const D extends { readonly [K in keyof D]: K extends Key<Row> ? DTypeLike : never }>(
      dtypes: D,
    ): DataFrame<
      IfKnown<Row, { [K in keyof Row]: K extends keyof D ? Converted<Row[K], D[K]> : Row[K] }>
    >;
    /**
     * The columns of some types. Besides a type's name, `'number'`, `'integer'`, `'floating'`,
     * `'datetime'`, `'datetimetz'`, `'timedelta'` and `'decimal'` stand for several.
     * @example new sb.DataFrame({ a: [1], b: ['x'] }).selectDtypes('number').columns.toArray() // ['a']
     */
    selectDtypes(include: OneOrMore<string>, options?: { exclude?: OneOrMore<string> }): DataFrame;
    selectDtypes(options: { include?: OneOrMore<string>; exclude?: OneOrMore<string> }): DataFrame;
  }
}

for (const kind of [DataFrame, Series]) {
  mixin<DataFrame | Series>(kind, {
    astype(this: NDFrame, dtype: unknown, options?: unknown) {
      parseOptions('astype', options, {});
      const targets = itemsOf(dtype)?.map(([label, each]) => [label, targetOf(each)] as const);
      if (targets) return this.derive((frame) => astypeByLabel(frame, targets));
      const target = targetOf(dtype);
      return this.derive((frame) => astype(frame, target));
    },
  });
}

mixin(NDFrame, {
  inferObjects(options?: unknown) {
    parseOptions('inferObjects', options, {});
    return this.derive(inferObjects);
  },
});

mixin(DataFrame, {
  selectDtypes(first?: unknown, options?: unknown) {
    const given = parseOptions('selectDtypes', withFirst('include', first, options), {
      include: anything(),
      exclude: anything(),
    });
    const names = [given.include, given.exclude].map((list) => listOf(list ?? []));
    if (names.flat().length === 0)
      throw new ValueError('selectDtypes: give include, exclude or both');
    const both = names[0].find((name) => names[1].includes(name));
    if (both) throw new ValueError(`selectDtypes: ${quote(both)} is both included and excluded`);
    const [include, exclude] = names.map((list) => list.map(selectorNamed));
    return this.derive((frame) =>
      selectByType(
        frame,
        (type) =>
          (include.length === 0 || include.some((test) => test(type))) &&
          !exclude.some((test) => test(type)),
      ),
    );
  },
});

export interface ToNumericOptions {
  /** `'coerce'` makes what is not a number missing. By default it is an error. */
  errors?: Errors;
  /** Gives the narrowest type of this kind that holds every value. */
  downcast?: Downcast | null;
}

/**
 * Reads text or objects as numbers: integers if all of them are, and otherwise floats.
 * @example sb.toNumeric(new sb.Series(['1.5', 'n/a']), { errors: 'coerce' }).toArray() // [1.5, null]
 */
export function toNumeric(data: Series<unknown>, options?: ToNumericOptions): Series<number>;
export function toNumeric(data: Index, options?: ToNumericOptions): Index;
export function toNumeric(
  data: readonly unknown[] | TypedArray,
  options?: ToNumericOptions,
): (number | null)[];
export function toNumeric(data: Scalar, options?: ToNumericOptions): number | null;
export function toNumeric(data: unknown, options?: unknown): unknown {
  const { errors, downcast } = parseOptions('toNumeric', options, {
    errors: oneOf(['raise', 'coerce'], 'raise'),
    downcast: oneOf(['integer', 'signed', 'unsigned', 'float', null], null),
  });
  const result = columnwise('toNumeric', data, (column) => numbersOf(column, errors, downcast));
  return isList(data) ? (result as Index).toArray() : result;
}
