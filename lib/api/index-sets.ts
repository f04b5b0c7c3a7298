// Making one Index from others, or from itself with labels added or left out.
import type { Frame } from '../algebra/frame.js';
import { not } from '../algebra/functions.js';
import { filter } from '../algebra/operators/filter.js';
import { maskSlice } from '../algebra/operators/mask.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { lengthOf } from '../planner/look.js';
import { quote } from '../values/describe.js';
import { sameLabel } from '../values/label-key.js';
import type { Slice } from '../values/slice.js';
import { isList, type Label } from '../values/value.js';
import { joinOnLabels } from '../verbs/align.js';
import { locatePositions, positionAmong } from '../verbs/by-position.js';
import { rowLabelsEqual } from '../verbs/conform.js';
import { itemsAmong } from '../verbs/find-labels.js';
import {
  append,
  difference,
  intersection,
  type Sort,
  symmetricDifference,
  union,
} from '../verbs/label-sets.js';
import { JOINS, type Join } from '../verbs/pair.js';
import { isChosen, numbered } from '../verbs/selection.js';
import type { IndexLike } from './construct.js';
import type { DropOptions } from './drop.js';
import { Index } from './index-class.js';
import { itemsIn, itemsOf, Keys } from './keys.js';
import { Labelled, NDFrame } from './labelled.js';
import type { TruncateOptions } from './loc.js';
import { mixin } from './mixin.js';
import { aFlag, anything, oneOf, parseOptions } from './options.js';
import { Series } from './series.js';

export interface SetOptions {
  /** With `null`, a union is sorted unless one side is empty or both are equal. */
  sort?: Sort;
}

declare module './index-class.js' {
  interface Index {
    /**
     * The labels of either, sorted.
     * @example new sb.Index([3, 1]).union([2, 1]).toArray() // [1, 2, 3]
     */
    union(other: IndexLike, options?: SetOptions): this;
    /**
     * The labels of both, once each, in the order of this one.
     * @example new sb.Index([3, 2, 1]).intersection([1, 3]).toArray() // [3, 1]
     */
    intersection(other: IndexLike, options?: SetOptions): this;
    /**
     * The labels that the other lacks, once each, sorted.
     * @example new sb.Index([3, 2, 1]).difference([2]).toArray() // [1, 3]
     */
    difference(other: IndexLike, options?: SetOptions): this;
    /**
     * The labels that only one of the two has, once each, sorted.
     * @example new sb.Index([3, 2]).symmetricDifference([2, 1]).toArray() // [1, 3]
     */
    symmetricDifference(other: IndexLike, options?: SetOptions & { resultName?: Label }): this;
    /**
     * The labels that joining two frames on these two gives. By default, a left join.
     * @example new sb.Index([2, 1]).join(new sb.Index([3]), { how: 'outer' }).toArray() // [1, 2, 3]
     */
    join(other: IndexLike, options?: { how?: Join; level?: Label; sort?: boolean }): Index;
    /**
     * The sorted labels from one to another.
     * @example new sb.Index([1, 5, 9]).truncate({ before: 2 }).toArray() // [5, 9]
     */
    truncate(options?: { before?: Label; after?: Label }): this;
    /**
     * These labels, and then those of other indexes.
     * @example new sb.Index([1]).append(new sb.Index([1, 2])).toArray() // [1, 1, 2]
     */
    append(other: Index | readonly Index[]): this;
    /**
     * With one more label, before the one at `position`.
     * @example new sb.Index(['a', 'c']).insert(1, 'b').toArray() // ['a', 'b', 'c']
     */
    insert(position: number, label: Label): this;
    /**
     * Without the labels at some positions.
     * @example new sb.Index(['a', 'b']).delete(-1).toArray() // ['a']
     */
    delete(positions: number | readonly number[] | Slice): this;
    /**
     * Without some labels.
     * @example new sb.Index(['a', 'b']).drop('a').toArray() // ['b']
     */
    drop(labels: Label | IndexLike, options?: DropOptions): this;
    /**
     * Whether another Index has the same labels in the same order, whatever its names and type.
     * @example new sb.Index([0, 1]).equals(new sb.RangeIndex(2)) // true
     */
    equals(other: unknown): boolean;
    /**
     * Like `equals`, and the names and the type must be the same too.
     * @example new sb.Index([1], { name: 'a' }).identical(new sb.Index([1])) // false
     */
    identical(other: unknown): boolean;
  }
}

/** Labels to go with those of `self`. A list is read as they are, and takes their names. */
export function labelsBeside(self: Index, method: string, other: unknown): Index {
  const isTable = other instanceof NDFrame && other.ndim === 2;
  if (other instanceof Labelled && !isTable) return other.deriveAs(Index, itemsIn);
  if (!isList(other))
    throw new ValueError(`${method}: expected a list of labels, found ${quote(other)}`);
  const items = itemsOf(other);
  return self.derive(({ index, indexNames }) => {
    const axis = itemsAmong(index, items);
    return { ...axis, indexNames: indexNames.slice(0, axis.index.length) };
  });
}

function setOperation(method: string, verb: typeof union, fallback: Sort) {
  return function combine(this: Index, other: unknown, options?: unknown): Index {
    const { sort } = parseOptions(method, options, { sort: oneOf([true, false, null], fallback) });
    return this.derive((a, b) => verb(a, b, sort), labelsBeside(this, method, other));
  };
}

function* inserted(axis: Frame, position: unknown, item: Frame): Task<Frame> {
  const length = yield* lengthOf(axis.rows);
  const at = position === length ? length : positionAmong(length, position);
  return yield* append([maskSlice(axis, 0, at), item, maskSlice(axis, at, null)]);
}

mixin(Index, {
  union: setOperation('union', union, null),
  intersection: setOperation('intersection', intersection, false),
  difference: setOperation('difference', difference, null),

  symmetricDifference(other: unknown, options?: unknown) {
    const { sort, resultName } = parseOptions('symmetricDifference', options, {
      sort: oneOf([true, false, null], null),
      resultName: anything<Label>(),
    });
    const given = labelsBeside(this, 'symmetricDifference', other);
    const result = this.derive((a, b) => symmetricDifference(a, b, sort), given);
    return resultName === undefined ? result : result.rename(resultName);
  },

  join(other: unknown, options?: unknown) {
    const { how, level, sort } = parseOptions('join', options, {
      how: oneOf(JOINS, 'left'),
      level: anything(),
      sort: aFlag(false),
    });
    const given = labelsBeside(this, 'join', other);
    return this.derive((a, b) => joinOnLabels(a, b, { join: how, level }, sort).left, given);
  },

  truncate(options?: TruncateOptions) {
    return this.deriveAs(Series, numbered).truncate(options).index;
  },

  append(other: unknown) {
    const others = Array.isArray(other) ? other : [other];
    if (!others.every((it) => it instanceof Index)) {
      throw new ValueError(`append: expected an Index or a list of them, found ${quote(other)}`);
    }
    return this.derive((...axes) => append(axes), ...others);
  },

  insert(position: unknown, label: unknown) {
    const item = labelsBeside(this, 'insert', [label]);
    return this.derive((axis, added) => inserted(axis, position, added), item);
  },

  delete(positions: unknown = null) {
    const keys = new Keys();
    const read = keys.add(positions);
    return this.derive(
      function* (axis, ...inputs) {
        const { places } = yield* locatePositions(axis, read(inputs));
        return filter(axis, not(yield* isChosen(axis, places)));
      },
      ...keys.inputs,
    );
  },

  drop(labels: unknown, options?: unknown) {
    return this.deriveAs(Series, numbered).drop(labels as Label, options as DropOptions).index;
  },

  equals(other: unknown) {
    return other instanceof Index && this.look(rowLabelsEqual, other);
  },

  identical(other: unknown) {
    return (
      other instanceof Index &&
      sameLabel(this.names, other.names) &&
      this.dtype === other.dtype &&
      this.equals(other)
    );
  },
});
