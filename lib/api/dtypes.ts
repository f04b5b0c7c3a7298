// How users name types.
import { listedCategories } from '../algebra/categories.js';
import { ValueError } from '../errors.js';
import { typeNamed } from '../types/spelling.js';
import { quote } from '../values/describe.js';
import { isList, type Label } from '../values/value.js';
import type { Target } from '../verbs/astype.js';
import type { IndexLike } from './construct.js';
import { Labelled } from './labelled.js';
import { aFlag, anything, parseOptions, withFirst } from './options.js';

type Bits = 8 | 16 | 32 | 64;
export type NumberDType =
  `${'int' | 'uint' | 'Int' | 'UInt'}${Bits}` | `${'float' | 'Float'}${32 | 64}` | 'int' | 'float';
export type TextDType = 'str' | 'string' | `decimal(${string})`;

/** A type's name, or the categories of a categorical. Editors offer the usual names. */
export type DTypeLike =
  | NumberDType
  | 'str'
  | 'bool'
  | 'category'
  | 'object'
  | 'datetime64[us]'
  | 'timedelta64[us]'
  | (string & {})
  | CategoricalDtype;

/** A list, an Index or a Series, as values now. */
export function valuesIn(method: string, list: unknown): Label[] {
  if (isList(list)) return Array.from(list as ArrayLike<Label>);
  if (list instanceof Labelled) return (list as Labelled & { toArray(): Label[] }).toArray();
  throw new ValueError(`${method}: expected a list, found ${quote(list)}`);
}

/**
 * The type of a categorical: its categories, and whether their order means something.
 * @example new sb.Series(['S', 'L']).astype(new sb.CategoricalDtype(['S', 'M', 'L'], { ordered: true })).max() // 'L'
 */
export class CategoricalDtype {
  /** With none, they are a column's distinct values, sorted. */
  readonly categories: readonly Label[] | null;
  readonly ordered: boolean;
  /** @internal */
  readonly target: Target;

  constructor(categories?: IndexLike | null, options?: { ordered?: boolean });
  constructor(options: { categories?: IndexLike | null; ordered?: boolean });
  constructor(first?: unknown, options?: unknown) {
    const { categories, ordered } = parseOptions(
      'CategoricalDtype',
      withFirst('categories', first, options),
      {
        categories: anything(),
        ordered: aFlag(false),
      },
    );
    this.categories =
      categories === undefined || categories === null ? null : valuesIn('categories', categories);
    this.ordered = ordered;
    this.target = this.categories
      ? listedCategories(this.categories, ordered)
      : { kind: 'categories', ordered };
  }

  /** Its name, `'category'`. */
  toString(): 'category' {
    return 'category';
  }
}

export function targetOf(dtype: unknown): Target {
  if (dtype instanceof CategoricalDtype) return dtype.target;
  return dtype === 'category' ? { kind: 'categories' } : typeNamed(dtype);
}

/** Checks a `dtype` option. */
export function aDType(value: unknown): Target | undefined {
  return value === undefined || value === null ? undefined : targetOf(value);
}
