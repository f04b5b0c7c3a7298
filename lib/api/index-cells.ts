// The methods of an Index that are those of a Series, on its labels.

import type { Expr } from '../algebra/expr.js';
import { indexFrame, newFrame } from '../algebra/frame.js';
import { allOf, logical, notna } from '../algebra/functions.js';
import { Labels } from '../algebra/labels.js';
import { filter } from '../algebra/operators/filter.js';
import { read } from '../planner/look.js';
import { slice } from '../values/slice.js';
import type { Label, Scalar } from '../values/value.js';
import { holdsEverywhere } from '../verbs/conform.js';
import { isAmong } from '../verbs/find-labels.js';
import type { IndexLike } from './construct.js';
import { Index } from './index-class.js';
import { labelsBeside } from './index-sets.js';
import type { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { anything, oneOf, parseOptions, withFirst } from './options.js';
import { Series } from './series.js';
import type { Level } from './set-index.js';

type Values = Parameters<Series['isin']>[0];

const GIVING_INDEX = [
  'fillna',
  'astype',
  'diff',
  'inferObjects',
  'repeat',
  'where',
] satisfies (keyof Series)[];

const GIVING_FLAGS = ['isna', 'isnull', 'notna', 'notnull'] satisfies (keyof Series)[];

const GIVING_VALUE = [
  'argmin',
  'argmax',
  'any',
  'all',
  'nunique',
  'item',
] satisfies (keyof Series)[];

/** The last of a method's signatures, with another result. */
type Giving<Names extends keyof Series, Result> = {
  [Name in Names]: Series[Name] extends (...args: infer Args) => unknown
    ? (...args: Args) => Result
    : never;
};

declare module './index-class.js' {
  interface Index
    extends Giving<(typeof GIVING_INDEX)[number], Index>,
      Giving<(typeof GIVING_FLAGS)[number], boolean[]>,
      Pick<Series<Label>, (typeof GIVING_VALUE)[number]> {
    /** The labels. Those of several levels are arrays. */
    readonly values: Label[];
    /** The number of labels, in an array. */
    readonly shape: [length: number];
    /** The number of labels. */
    readonly size: number;
    /** Always 1, however many levels there are. */
    readonly ndim: number;
    /** Whether there are no labels. */
    readonly empty: boolean;
    /** Whether some label is missing. */
    readonly hasnans: boolean;
    /**
     * The least label.
     * @example new sb.Index([2, 1]).min() // 1
     */
    min(options?: { skipna?: boolean }): Label;
    /**
     * The greatest label.
     * @example new sb.Index([2, 1]).max() // 2
     */
    max(options?: { skipna?: boolean }): Label;
    /** The Index itself. */
    readonly T: this;
    /** The Index itself. */
    transpose(): this;
    /** The same labels, perhaps with another name. */
    copy(name?: Label | { name?: Label }): this;
    /**
     * Whether each label, or its part in one level, is among some values.
     * @example new sb.Index([1, 2]).isin([2, 3]) // [false, true]
     */
    isin(values: Values, options?: { level?: Level }): boolean[];
    /**
     * Without the labels that are missing in any level, or in all.
     * @example new sb.Index([1, null]).dropna().toArray() // [1]
     */
    dropna(how?: 'any' | 'all' | { how?: 'any' | 'all' }): this;
    /**
     * Puts `value` where a mask is true.
     * @example new sb.Index([1, 2]).putmask([true, false], 9).toArray() // [9, 2]
     */
    putmask(mask: readonly boolean[] | Series<boolean>, value: Scalar | IndexLike): Index;
    [Symbol.iterator](): Iterator<Label>;
  }
}

/** The labels as the cells of a Series that has the default index. */
export function cellsOf(self: Index): Series {
  return self
    .toFlatIndex()
    .deriveAs(Series, ({ rows, index, indexNames }) =>
      newFrame(rows, index, Labels.of(indexNames)),
    );
}

export function asIndex(cells: NDFrame): Index {
  return cells.deriveAs(Index, ({ columns, labels }) => indexFrame(columns, labels.values));
}

/** Labels of several levels are in no order as cells, but they can be sorted. */
function extreme(name: 'min' | 'max') {
  return function label(this: Index, options?: { skipna?: boolean }): unknown {
    if (this.nlevels === 1) return cellsOf(this)[name](options);
    parseOptions(name, options, {});
    return (
      this.sortValues({ ascending: name === 'min' })
        .get(slice(0, 1))
        .toArray()[0] ?? null
    );
  };
}

function through(names: readonly (keyof Series)[], finish: (result: Series) => unknown) {
  const method = (name: keyof Series) =>
    function onLabels(this: Index, ...args: unknown[]): unknown {
      const cells = cellsOf(this);
      // Labels have no labels to align by, so a Series is taken by position, as an Index is.
      const operands = args.map((arg) => (arg instanceof Series ? asIndex(arg) : arg));
      return finish(Reflect.apply(cells[name] as () => Series, cells, operands));
    };
  return Object.fromEntries(names.map((name) => [name, method(name)]));
}

mixin(Index, through(GIVING_INDEX, asIndex));
mixin(
  Index,
  through(GIVING_FLAGS, (flags) => flags.toArray()),
);
mixin(
  Index,
  through(GIVING_VALUE, (value) => value),
);

mixin(Index, {
  min: extreme('min'),
  max: extreme('max'),

  get values() {
    return this.toArray();
  },
  get shape() {
    return [this.length];
  },
  get size() {
    return this.length;
  },
  get ndim() {
    return 1;
  },
  get empty() {
    return this.length === 0;
  },
  get hasnans(): boolean {
    return !this.look(({ index }) => holdsEverywhere(allOf(index.map(notna))));
  },
  get T() {
    return this;
  },
  transpose(options?: unknown) {
    parseOptions('transpose', options, {});
    return this;
  },

  copy(first?: unknown) {
    const { name } = parseOptions('copy', withFirst('name', first), { name: anything<Label>() });
    return name === undefined ? this : this.rename(name);
  },

  isin(values: Values, options?: unknown) {
    const { level } = parseOptions('isin', options, { level: anything<Label>() });
    const self = level === undefined ? this : this.getLevelValues(level);
    const listed = values instanceof Set ? [...values] : values;
    if (self.nlevels === 1) return cellsOf(self).isin(listed).toArray();
    const given = labelsBeside(self, 'isin', listed);
    return self.look(({ index }, items) => read([isAmong(index, items)]), given)[0];
  },

  dropna(first?: unknown) {
    const { how } = parseOptions('dropna', withFirst('how', first), {
      how: oneOf(['any', 'all'], 'any'),
    });
    const both = (a: Expr, b: Expr): Expr => logical(how === 'any' ? 'and' : 'or', a, b);
    return this.derive((axis) => filter(axis, axis.index.map(notna).reduce(both)));
  },

  putmask(mask: boolean[] | Series, value: Scalar | Index) {
    return asIndex(cellsOf(this).mask(mask instanceof Series ? asIndex(mask) : mask, value));
  },

  [Symbol.iterator]() {
    return this.toArray().values();
  },
});
