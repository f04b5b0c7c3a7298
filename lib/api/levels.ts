// Dropping and reordering the levels of an axis.
import { isPlainObject, type Label, listOf } from '../values/value.js';
import { droplevel, onAxis, reorderLevels, swaplevel } from '../verbs/levels.js';
import { Labelled, NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { type AxisName, anAxis, anything, parseOptions, withFirst } from './options.js';
import type { Level } from './set-index.js';
import type { OneOrMore } from './typing.js';

declare module './labelled.js' {
  interface Labelled {
    /**
     * Does without some levels of the labels. One must be left.
     * @example new sb.Series([5], { index: [sb.tuple('a', 1)] }).droplevel(0).index.toArray() // [1]
     */
    droplevel(level?: OneOrMore<Level>, options?: { axis?: AxisName }): this;
    /**
     * Exchanges two levels of the labels: by default, the last two. The rows keep their order.
     * @example new sb.Series([5], { index: [sb.tuple('a', 1)] }).swaplevel().index.toArray() // [[1, 'a']]
     */
    swaplevel(options?: { i?: Level; j?: Level; axis?: AxisName }): this;
    swaplevel(i: Level, j?: Level, options?: { axis?: AxisName }): this;
    /**
     * Puts the levels of the labels in this order. The rows keep theirs.
     * @example new sb.Series([5], { index: [sb.tuple('a', 1)] }).reorderLevels([1, 0]).index.toArray() // [[1, 'a']]
     */
    reorderLevels(order: readonly Level[], options?: { axis?: AxisName }): this;
  }
}

function anAxisOf(self: Labelled) {
  return anAxis(self instanceof NDFrame ? self.ndim : 1);
}

mixin(Labelled, {
  droplevel(first?: unknown, options?: unknown) {
    const { level = 0, axis } = parseOptions('droplevel', withFirst('level', first, options), {
      level: anything(),
      axis: anAxisOf(this),
    });
    const levels = listOf(level);
    return this.derive((frame) => onAxis(frame, axis, (labels) => droplevel(labels, levels)));
  },

  swaplevel(first?: unknown, second?: unknown, options?: unknown) {
    const given = isPlainObject(first)
      ? first
      : withFirst('i', first, withFirst('j', second, options));
    const {
      i = -2,
      j = -1,
      axis,
    } = parseOptions('swaplevel', given, {
      i: anything<Label>(),
      j: anything<Label>(),
      axis: anAxisOf(this),
    });
    return this.derive((frame) => onAxis(frame, axis, (labels) => swaplevel(labels, i, j)));
  },

  reorderLevels(order: unknown, options?: unknown) {
    const { axis } = parseOptions('reorderLevels', options, { axis: anAxisOf(this) });
    const levels = listOf(order);
    return this.derive((frame) => onAxis(frame, axis, (labels) => reorderLevels(labels, levels)));
  },
});
