// The methods that take lists as well as text.

import { cast } from '../../algebra/cast.js';
import { OBJECT } from '../../types/dtype.js';
import { Slice } from '../../values/slice.js';
import { itemAt, joined, lengths, sliced } from '../../verbs/text/items.js';
import { mixin } from '../mixin.js';
import { orAbsent, parseOptions, satisfying, withFirst } from '../options.js';
import { type Cells, StringMethods } from './accessor.js';
import { aPosition, integerIn, textIn } from './arguments.js';

interface SliceOptions {
  start?: number | null;
  stop?: number | null;
  step?: number | null;
}

declare module './accessor.js' {
  interface StringMethods<O> {
    /**
     * The number of characters, or of the items of a list or an object.
     * @example new sb.Series(['😀', null]).str.len().toArray() // [1, null]
     */
    len(): Cells<O, number>;

    /**
     * The character or item at a position, missing if there is none; a slice; or the field of a name.
     * @example new sb.Series(['a-b']).str.split('-').str.get(-1).toArray() // ['b']
     */
    get<T = string>(key: number | string | Slice): Cells<O, T>;

    slice<T = string>(options: SliceOptions): Cells<O, T>;
    slice<T = string>(start: number | null, options: SliceOptions): Cells<O, T>;
    /**
     * Python's `[start:stop:step]` of a text or a list.
     * @example new sb.Series(['abcd']).str.slice(1, -1).toArray() // ['bc']
     */
    slice<T = string>(
      start?: number | null,
      stop?: number | null,
      options?: SliceOptions,
    ): Cells<O, T>;

    /**
     * The items of a list, or the characters of a text, with `sep` between them. Missing unless all are text.
     * @example new sb.Series([['a', 'b']]).str.join('+').toArray() // ['a+b']
     */
    join(sep: string): Cells<O, string>;
  }
}

const EXTENT = {
  start: aPosition,
  stop: aPosition,
  step: orAbsent(
    satisfying<number>('an integer other than 0', (it) => Number.isSafeInteger(it) && it !== 0),
  ),
};

mixin(StringMethods, {
  len() {
    return this.ofCells(lengths);
  },

  get(key: unknown) {
    if (key instanceof Slice) return this.slice({ ...key } as SliceOptions);
    if (typeof key === 'string') return this.ofCells((cells) => itemAt(cast(cells, OBJECT), key));
    const position = integerIn('str.get', 'the position', key);
    return this.ofCells((cells) => itemAt(cells, position));
  },

  slice(first?: unknown, second?: unknown, options?: unknown) {
    const rest = withFirst('stop', second, options);
    const extent = parseOptions('str.slice', withFirst('start', first, rest), EXTENT);
    return this.ofCells((cells) => sliced(cells, extent));
  },

  join(given: unknown) {
    const sep = textIn('str.join', 'sep', given);
    return this.ofCells((cells) => joined(cells, sep));
  },
});
