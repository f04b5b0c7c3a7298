// Whether labels or cells are unique, and whether they are in order.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { type Direction, isMonotonic, labelsAreUnique } from '../verbs/label-facts.js';
import { Index } from './index-class.js';
import { mixin } from './mixin.js';
import { Series } from './series.js';

/** Facts about an Index's labels, or a Series' cells. */
interface Orderable {
  /** Whether none is repeated. */
  readonly isUnique: boolean;
  /** Whether none is missing, and none is less than the one before. */
  readonly isMonotonicIncreasing: boolean;
  /** Whether none is missing, and none is greater than the one before. */
  readonly isMonotonicDecreasing: boolean;
}

declare module './series.js' {
  interface Series<T> extends Orderable {}
}

declare module './index-class.js' {
  interface Index extends Orderable {}
}

/** A Series' cells, or an Index's levels. */
function keysOf({ columns, index }: Frame): readonly Expr[] {
  return columns.length > 0 ? columns : index;
}

function inOrder(self: Series | Index, direction: Direction): boolean {
  return self.look((frame) => isMonotonic(keysOf(frame), direction));
}

for (const kind of [Series, Index]) {
  mixin<Series | Index>(kind, {
    get isUnique(): boolean {
      return this.look((frame) => labelsAreUnique(keysOf(frame)));
    },
    get isMonotonicIncreasing() {
      return inOrder(this, 'increasing');
    },
    get isMonotonicDecreasing() {
      return inOrder(this, 'decreasing');
    },
  });
}
