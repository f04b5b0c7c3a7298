// Labels that are categorical. The members are on Index itself, as those of times are.
import type { Label } from '../values/value.js';
import {
  Categorical,
  type CategoricalAccessor,
  type CategoricalOptions,
  CHANGES,
} from './categorical.js';
import type { IndexLike } from './construct.js';
import { asIndex, cellsOf } from './index-cells.js';
import { Index } from './index-class.js';
import { mixin } from './mixin.js';
import { anything, parseOptions } from './options.js';
import { isIndexOf } from './time/indexes.js';

type Changes = {
  [Name in (typeof CHANGES)[number]]: (
    ...args: Parameters<CategoricalAccessor[Name]>
  ) => CategoricalIndex;
};

/**
 * Labels from a fixed set. It has the members of `series.cat`.
 * @example new sb.CategoricalIndex(['b', 'a'], { categories: ['b', 'a'], ordered: true }).min() // 'b'
 */
export class CategoricalIndex extends Index {
  /** The labels that it may have. */
  declare readonly categories: Index;
  /** Whether their order means something. */
  declare readonly ordered: boolean;
  /** Each label's place among the categories, or -1: one list, where other indexes have one for each level. */
  declare readonly codes: number[] & number[][];

  /** Any Index of categories is one. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return isIndexOf('category', value);
  }

  constructor(data: IndexLike, options?: CategoricalOptions & { name?: Label }) {
    const { name, ...type } = parseOptions('CategoricalIndex', options, {
      categories: anything<IndexLike>(),
      ordered: anything<boolean>(),
      dtype: anything<CategoricalOptions['dtype']>(),
      name: anything<Label>(),
    });
    const labels = new Index(data);
    super(new Categorical(labels, type), { name: name === undefined ? labels.name : name });
  }
}

declare module './categorical-index.js' {
  interface CategoricalIndex extends Changes {}
}

const anyIndex = Index as { prototype: Index } as { prototype: CategoricalIndex };

mixin(anyIndex, {
  get categories() {
    return cellsOf(this).cat.categories;
  },
  get ordered() {
    return cellsOf(this).cat.ordered;
  },
});

for (const name of CHANGES) {
  mixin(anyIndex, {
    [name](this: Index, ...args: unknown[]) {
      const { cat } = cellsOf(this);
      return asIndex(Reflect.apply(cat[name], cat, args));
    },
  });
}
