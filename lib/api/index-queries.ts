// Questions about an Index that its other methods answer together.

import { ValueError } from '../errors.js';
import { typeOfValue } from '../types/infer.js';
import { Interval } from '../values/interval.js';
import { type Slice, slice } from '../values/slice.js';
import { isPlainObject, type Label, listOf, tuple } from '../values/value.js';
import { numbered } from '../verbs/selection.js';
import { lastNotAfter } from '../verbs/sort.js';
import type { IndexLike } from './construct.js';
import { Index } from './index-class.js';
import { mixin } from './mixin.js';
import { aFlag, anInteger, anything, orAbsent, parseOptions, withFirst } from './options.js';
import { Series } from './series.js';
import type { Level } from './set-index.js';
import type { OneOrMore } from './typing.js';

declare module './index-class.js' {
  interface Index {
    /**
     * pandas' word for what the labels are: `'integer'`, `'floating'`, `'string'`, `'mixed'`...
     * @example new sb.Index(['a']).inferredType // 'string'
     */
    readonly inferredType: string;
    /**
     * For each target, the position of the last of these sorted labels that is not after it and where
     * `mask` is true; or -1.
     * @example new sb.Index([10, 20, 30]).asofLocs([5, 25, 30], [true, false, true]) // [-1, 0, 2]
     */
    asofLocs(where: IndexLike, mask: readonly boolean[]): number[];
    /**
     * The labels, by the value that is in their place in a list.
     * @example new sb.Index(['a', 'b', 'c']).groupby([1, 2, 1]).get(1).toArray() // ['a', 'c']
     */
    groupby(values: IndexLike): Map<Label, Index>;
    /**
     * A slice of labels as a slice of positions, for `iloc`.
     * @example new sb.Index(['a', 'b', 'c']).sliceIndexer('b', 'c') // sb.slice(1, 3)
     */
    sliceIndexer(start?: Label, end?: Label, options?: { step?: number }): Slice;
    sliceIndexer(options: { start?: Label; end?: Label; step?: number }): Slice;
    /**
     * Whether another Index has the same `levels`.
     * @example sb.MultiIndex.fromArrays([[1, 2], [3, 3]]).equalLevels(sb.MultiIndex.fromArrays([[2, 1], [3, 3]])) // true
     */
    equalLevels(other: Index): boolean;
    /**
     * The rows that have a key in some levels, as `getLoc` gives them; and their labels in the other
     * levels, or `null` if there are none.
     * @example sb.MultiIndex.fromArrays([['a', 'b'], [1, 2]]).getLocLevel(2, { level: 1 })[0] // [false, true]
     */
    getLocLevel(
      key: Label,
      options?: { level?: OneOrMore<Level>; dropLevel?: boolean },
    ): [place: number | Slice | boolean[], labels: Index | null];
  }
}

const WORDS: Readonly<Record<string, string>> = {
  ...{ int: 'integer', uint: 'integer', float: 'floating', bool: 'boolean', str: 'string' },
  ...{ datetime: 'datetime64', timedelta: 'timedelta64', period: 'period' },
  ...{ decimal: 'decimal', category: 'categorical', object: 'mixed' },
};

function wordForObjects(labels: readonly unknown[]): string {
  const wordFor = (label: unknown): string =>
    label === null
      ? 'missing'
      : label instanceof Interval
        ? 'interval'
        : WORDS[typeOfValue(label).kind];
  const words = new Set(labels.map(wordFor));
  if (words.has('interval')) words.delete('missing');
  if (words.size === 0) return 'empty';
  if (words.size === 1 && !words.has('missing')) return [...words][0].replace('64', '');
  if (!words.has('integer')) return 'mixed';
  return words.size === 2 && words.has('floating') ? 'mixed-integer-float' : 'mixed-integer';
}

mixin(Index, {
  get inferredType() {
    if (this.nlevels > 1) return 'mixed';
    if (this.dtype === 'object') return wordForObjects(this.toArray());
    return WORDS[this.frame.index[0].type.kind];
  },

  asofLocs(where: IndexLike, mask: boolean[]) {
    const usable = this.deriveAs(Series, numbered).filter(mask);
    return usable.look(lastNotAfter, new Index(where));
  },

  groupby(values: IndexLike) {
    return this.deriveAs(Series, numbered).groupby(new Index(values)).groups;
  },

  sliceIndexer(first?: unknown, second?: unknown, third?: unknown) {
    const given = isPlainObject(first)
      ? first
      : withFirst('start', first, withFirst('end', second, third));
    const { start, end, step } = parseOptions('sliceIndexer', given, {
      start: anything<Label>(),
      end: anything<Label>(),
      step: orAbsent(anInteger(1)),
    });
    if (step > 0) return slice(...this.sliceLocs({ start, end }), step);
    const [low, high] = this.sliceLocs({ start: end, end: start });
    const before = (position: number): number => (position > 0 ? position - 1 : -this.length - 1);
    return slice(before(high), before(low), step);
  },

  equalLevels(other: unknown) {
    if (!(other instanceof Index)) throw new ValueError('equalLevels: expected an Index');
    const { levels } = other;
    return this.nlevels === levels.length && this.levels.every((it, k) => it.equals(levels[k]));
  },

  getLocLevel(key: Label, options?: unknown) {
    const { level, dropLevel } = parseOptions('getLocLevel', options, {
      level: anything<Level>(),
      dropLevel: aFlag(true),
    });
    const parts: Label[] = Array.isArray(key) ? [...key] : [key];
    const levels = level === undefined ? [...parts.keys()] : listOf(level);
    const sought = parts.length > 1 ? tuple(...parts) : parts[0];
    const isLeading = levels.every((it, k) => it === k || it === this.names[k]);
    if (isLeading && levels.length === this.nlevels) return [this.getLoc(sought), null];
    const found = this.deriveAs(Series, numbered).xs(sought, {
      level: levels,
      dropLevel,
    }) as Series;
    const place = isLeading
      ? this.getLoc(sought)
      : this.deriveAs(Series, numbered).isin(found).toArray();
    return [place, found.index];
  },
});
