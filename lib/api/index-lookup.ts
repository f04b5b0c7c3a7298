// From an Index's positions to its labels, and back.
import { cast } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { coalesce, isna } from '../algebra/functions.js';
import { literal } from '../algebra/primitives.js';
import { after, type Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { lengthOf, read } from '../planner/look.js';
import { INT64 } from '../types/dtype.js';
import { type Slice, slice } from '../values/slice.js';
import { type Label, listOf, type TypedArray } from '../values/value.js';
import { locateLabels } from '../verbs/by-label.js';
import { locatePositions, positionAmong } from '../verbs/by-position.js';
import { rowLabelAt } from '../verbs/cell.js';
import { allMatches, lookupItems } from '../verbs/find-labels.js';
import { positionsAmong } from '../verbs/intervals.js';
import { isMonotonic } from '../verbs/label-facts.js';
import { sliceBound } from '../verbs/label-slices.js';
import { isChosen, numbered, readPositions, rowsAt } from '../verbs/selection.js';
import type { IndexLike } from './construct.js';
import type { Positions } from './iloc.js';
import { Index } from './index-class.js';
import { labelsBeside } from './index-sets.js';
import { intervalsIn } from './interval-index.js';
import { isOne, Keys } from './keys.js';
import { mixin } from './mixin.js';
import { anything, checked, oneOf, parseOptions, satisfying, withFirst } from './options.js';
import type { NeighbourOptions } from './reindex.js';
import { Series } from './series.js';

declare module './index-class.js' {
  interface Index {
    /** Whether some label is repeated. */
    readonly hasDuplicates: boolean;
    /**
     * The label at a position; or the labels at a list of them, in a slice or under a mask.
     * @example new sb.Index(['a', 'b']).get(-1) // 'b'
     */
    get(position: number): Label;
    get(key: Slice | Positions | TypedArray | readonly boolean[] | Series<boolean>): this;
    /**
     * The labels at these positions.
     * @example new sb.Index(['a', 'b']).take([1, 1]).toArray() // ['b', 'b']
     */
    take(positions: Positions): this;
    /**
     * Where a label is: a position; or if it names several rows, a slice among sorted labels and
     * otherwise a mask. Each is a key for `iloc`.
     * @example new sb.Index(['a', 'b']).getLoc('b') // 1
     */
    getLoc(label: Label): number | Slice | boolean[];
    /**
     * The position of each target, or -1. No label may be repeated.
     * @example new sb.Index(['a', 'b']).getIndexer(['b', 'z']) // [1, -1]
     */
    getIndexer(targets: IndexLike, options?: NeighbourOptions): number[];
    /**
     * The targets as an Index, and what `getIndexer` gives; `null` if they are these very labels.
     * @example new sb.Index(['a', 'b']).reindex(['b'])[1] // [1]
     */
    reindex(targets: IndexLike, options?: NeighbourOptions): [Index, number[] | null];
    /**
     * The last of these sorted labels that is not after `label`.
     * @example new sb.Index([10, 20]).asof(15) // 10
     */
    asof(label: Label): Label;
    /**
     * The positions of the rows that a key for each of the first levels selects.
     * @example new sb.Index([sb.tuple('a', 1), sb.tuple('b', 2)]).getLocs([sb.slice(), 2]) // [1]
     */
    getLocs(keys: readonly unknown[]): number[];
    /**
     * Every position of each target, or -1.
     * @example new sb.Index(['a', 'b', 'a']).getIndexerFor(['a', 'z']) // [0, 2, -1]
     */
    getIndexerFor(targets: IndexLike): number[];
    /**
     * What `getIndexerFor` gives, and which of the targets are not there.
     * @example new sb.Index(['a', 'a']).getIndexerNonUnique(['z', 'a']) // [[-1, 0, 1], [0]]
     */
    getIndexerNonUnique(targets: IndexLike): [positions: number[], absent: number[]];
    /**
     * The position where a slice from this label starts, or where one up to it stops.
     * @example new sb.Index([10, 20]).getSliceBound(15, 'left') // 1
     */
    getSliceBound(label: Label, side: 'left' | 'right'): number;
    /**
     * The positions where a slice of labels starts and stops.
     * @example new sb.Index(['a', 'b', 'c']).sliceLocs('b', 'c') // [1, 3]
     */
    sliceLocs(start?: Label, end?: Label): [start: number, stop: number];
    sliceLocs(options: { start?: Label; end?: Label }): [start: number, stop: number];
  }
}

function* placeOf(axis: Frame, label: Label): Task<unknown> {
  const { places, single } = yield* locateLabels(axis, { kind: 'one', value: label });
  const positions = yield* readPositions(axis, places);
  if (single) return positions[0];
  const [first = 0, last = -1] = [positions[0], positions.at(-1)];
  const isRun = last - first + 1 === positions.length;
  if (isRun && (yield* isMonotonic(axis.index, 'increasing'))) return slice(first, last + 1);
  return (yield* read([yield* isChosen(axis, places)]))[0];
}

function* orMinusOne(positions: Expr): Task<unknown[]> {
  return (yield* read([coalesce(cast(positions, INT64), literal(-1))]))[0];
}

mixin(Index, {
  get hasDuplicates() {
    return !this.isUnique;
  },

  get(key: unknown = null) {
    if (isOne(key)) {
      return this.look(function* (axis) {
        return yield* rowLabelAt(axis, positionAmong(yield* lengthOf(axis.rows), key));
      });
    }
    const keys = new Keys();
    const readKey = keys.add(key);
    return this.derive(
      function* (axis, ...inputs) {
        return yield* rowsAt(axis, (yield* locatePositions(axis, readKey(inputs))).places);
      },
      ...keys.inputs,
    );
  },

  take(positions: unknown) {
    return this.get(
      checked(
        'take',
        'positions',
        positions,
        satisfying<Positions>('a list', (it) => !isOne(it)),
      ) ?? [],
    );
  },

  getLoc(label: Label) {
    return this.look((axis) => placeOf(axis, label));
  },

  getIndexer(targets: unknown, options?: unknown) {
    if (!this.isUnique)
      throw new ValueError('getIndexer: some labels are repeated. Use getIndexerFor');
    const how = parseOptions('getIndexer', options, {
      method: anything(),
      limit: anything(),
      tolerance: anything(),
    });
    const given = labelsBeside(this, 'getIndexer', targets);
    const intervals = how.method === undefined ? intervalsIn(this) : undefined;
    const points = intervals?.some(Boolean) && new Index(targets as IndexLike);
    if (points && !['str', 'bool', 'category', 'object'].includes(points.dtype))
      return points.look(({ index }) =>
        after(positionsAmong(intervals ?? [], index[0]), orMinusOne),
      );
    const positions = this.deriveAs(Series, numbered).reindex(given, how as NeighbourOptions);
    return positions.look(({ columns }) => orMinusOne(columns[0]));
  },

  reindex(targets: unknown, options?: NeighbourOptions) {
    const given = labelsBeside(this, 'reindex', targets);
    return [given, this.equals(given) ? null : this.getIndexer(given, options)];
  },

  asof(label: Label) {
    const [position] = this.getIndexer([label], { method: 'ffill' });
    return position < 0 ? null : this.get(position);
  },

  getLocs(parts: unknown) {
    const keys = new Keys();
    const readers = listOf(parts).map((part) => keys.add(part));
    return this.look(
      function* (axis, ...inputs) {
        const key = { kind: 'levels', parts: readers.map((readKey) => readKey(inputs)) } as const;
        return yield* readPositions(axis, (yield* locateLabels(axis, key)).places);
      },
      ...keys.inputs,
    );
  },

  getIndexerFor(targets: unknown) {
    return this.look(
      ({ index }, items) => orMinusOne(allMatches(items, lookupItems(index, items), 'left')),
      labelsBeside(this, 'getIndexerFor', targets),
    );
  },

  getIndexerNonUnique(targets: unknown) {
    const given = labelsBeside(this, 'getIndexerNonUnique', targets);
    const absent = this.look(
      ({ index }, items) =>
        readPositions(items, { by: 'mask', predicate: isna(lookupItems(index, items).positions) }),
      given,
    );
    return [this.getIndexerFor(given), absent];
  },

  getSliceBound(label: Label, side: unknown) {
    const which = checked('getSliceBound', 'side', side ?? null, oneOf(['left', 'right'], 'left'));
    return this.look(({ index }) => sliceBound(index, label, which));
  },

  sliceLocs(first?: unknown, second?: unknown) {
    const { start = null, end = null } = parseOptions(
      'sliceLocs',
      withFirst('start', first, withFirst('end', second)),
      {
        start: anything<Label>(),
        end: anything<Label>(),
      },
    );
    return [
      start === null ? 0 : this.getSliceBound(start, 'left'),
      end === null ? this.length : this.getSliceBound(end, 'right'),
    ];
  },
});
