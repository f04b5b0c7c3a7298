// Where values would go among sorted ones.

import { indexFrame } from '../algebra/frame.js';
import { ValueError } from '../errors.js';
import type { Label } from '../values/value.js';
import { searchsorted } from '../verbs/sort.js';
import { Index } from './index-class.js';
import { mixin } from './mixin.js';
import { operandsOf } from './operands.js';
import { oneOf, orNull, parseOptions, satisfying } from './options.js';
import { Series } from './series.js';
import { cellsOf, isValues, type Values } from './sort.js';

export interface SearchOptions {
  /** Whether a value goes before the cells that equal it, or after them. */
  side?: 'left' | 'right';
  /** The positions that put the cells in order, if they are not; as `argsort` gives them. */
  sorter?: Values<number>;
}

declare module './series.js' {
  interface Series<T> {
    /** Where each of some values would go. */
    searchsorted(values: Values<T>, options?: SearchOptions): number[];
    /**
     * Where a value would go among these, which are in ascending order.
     * @example new sb.Series([1, 3, 5]).searchsorted(4) // 2
     */
    searchsorted(value: T | null, options?: SearchOptions): number;
  }
}

declare module './index-class.js' {
  interface Index {
    /** Where each of some labels would go. */
    searchsorted(labels: Values, options?: SearchOptions): number[];
    /**
     * Where a label would go among these, which are in ascending order.
     * @example new sb.Index([1, 3, 5]).searchsorted(3, { side: 'right' }) // 2
     */
    searchsorted(label: Label, options?: SearchOptions): number;
  }
}

function placesIn(self: Series | Index, value: unknown, options: unknown): unknown {
  const { side, sorter } = parseOptions('searchsorted', options, {
    side: oneOf(['left', 'right'], 'left'),
    sorter: orNull(satisfying<Values>('a list of positions', isValues)),
  });
  const several = isValues(value);
  const { inputs, verb } = operandsOf(self, several ? value : [value], ...(sorter ? [sorter] : []));
  const search = verb(function* (frame, ...operands) {
    if (self instanceof Index && frame.index.length > 1)
      throw new ValueError('searchsorted: expected labels of one level. Choose one first');
    const [cells, needles, order] = operands.map(cellsOf);
    return indexFrame([yield* searchsorted(cells, needles, side, order)], [null]);
  });
  const places = self.deriveAs(Index, search, ...inputs).toArray();
  return several ? places : places[0];
}

mixin(Series, {
  searchsorted(value: unknown, options?: unknown) {
    return placesIn(this, value, options);
  },
});

mixin(Index, {
  searchsorted(value: unknown, options?: unknown) {
    return placesIn(this, value, options);
  },
});
