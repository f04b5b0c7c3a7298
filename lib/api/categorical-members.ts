// The members of a Categorical that are those of a Series of it.
import { indexFrame } from '../algebra/frame.js';
import type { Label } from '../values/value.js';
import { Categorical, CHANGES } from './categorical.js';
import { mixin } from './mixin.js';
import { aFlag, parseOptions, withFirst } from './options.js';
import { Series } from './series.js';

const KEEPING = ['dropna', 'fillna', 'shift', 'sortValues', 'take'] as const;
const TESTS = ['isna', 'notna', 'isin', 'eq', 'ne', 'lt', 'le', 'gt', 'ge'] as const;
const SUMMARIES = ['min', 'max'] as const;

type Giving<Owner, Names extends keyof Owner, Result> = {
  /** That of a Series of these values, or of its `cat`. */
  [Name in Names]: Owner[Name] extends (...args: infer Args) => unknown
    ? (...args: Args) => Result
    : never;
};

declare module './categorical.js' {
  interface Categorical<T>
    extends Giving<CategoricalAccessor, (typeof CHANGES)[number], Categorical>,
      Giving<Series, (typeof KEEPING)[number], Categorical<T>>,
      Giving<Series, (typeof TESTS)[number], boolean[]>,
      Giving<Series, (typeof SUMMARIES)[number], T | null> {
    /**
     * The value at a position.
     * @example new sb.Categorical(['b', 'a']).get(-1) // 'a'
     */
    get(position: number): T | null;
    /**
     * Whether `other` is a Categorical with the same values and categories.
     * @example new sb.Categorical(['a']).equals(new sb.Categorical(['a'])) // true
     */
    equals(other: unknown): boolean;
    /**
     * Each value once, in order of appearance, with the same categories.
     * @example new sb.Categorical(['b', 'a', 'b']).unique().toArray() // ['b', 'a']
     */
    unique(): Categorical<T>;
    /**
     * How many values are in each category, in the categories' order.
     * @example new sb.Categorical(['b', 'a', 'b']).valueCounts().toArray() // [1, 2]
     */
    valueCounts(options?: { dropna?: boolean }): Series<number>;
  }
}

/** The cells of a categorical Series, without its labels. */
export function asCategorical(series: Series): Categorical {
  return series.deriveAs(Categorical, ({ columns }) => indexFrame(columns, [null]));
}

function borrow(
  names: readonly string[],
  finish: (result: Series) => unknown,
  ownerOf: (series: Series) => object = (series) => series,
): void {
  for (const name of names) {
    mixin(Categorical, {
      [name](this: Categorical, ...args: Label[]) {
        const owner = ownerOf(new Series(this));
        return finish(Reflect.apply(Reflect.get(owner, name), owner, args));
      },
    });
  }
}

borrow(CHANGES, asCategorical, ({ cat }) => cat);
borrow(KEEPING, asCategorical);
borrow(TESTS, (flags) => flags.toArray());
borrow(SUMMARIES, (value) => value);

mixin(Categorical, {
  get(position: number) {
    return new Series(this).iat(position);
  },
  equals(other: unknown) {
    return other instanceof Categorical && new Series(this).equals(new Series(other));
  },
  unique() {
    return asCategorical(new Series(this).dropDuplicates());
  },
  valueCounts(first?: unknown) {
    const how = parseOptions('valueCounts', withFirst('dropna', first), { dropna: aFlag(true) });
    return new Series(this).valueCounts({ ...how, sort: false });
  },
});
