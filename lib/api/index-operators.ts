// The operators on labels. An Index has none of its own to align by, so they go by position.

import type { Expr } from '../algebra/expr.js';
import { type Frame, indexFrame } from '../algebra/frame.js';
import { type Arithmetic, type Comparison, negate } from '../algebra/functions.js';
import type { Task } from '../engine/task.js';
import { DTypeError } from '../errors.js';
import type { BaseOffset } from '../values/frequencies/offset.js';
import type { Scalar, TypedArray } from '../values/value.js';
import { byPosition, isFrame, type Operand } from '../verbs/conform.js';
import { ARITHMETIC, COMPARISONS, type Operator } from '../verbs/operate.js';
import { Index } from './index-class.js';
import { mixin } from './mixin.js';
import { operandsOf } from './operands.js';
import type { Series } from './series.js';

type Counterpart = Scalar | Date | BaseOffset | readonly unknown[] | TypedArray | Index | Series;

type IndexOperators = {
  /**
   * Arithmetic on the labels, with one value or with as many as there are labels.
   * @example new sb.Index([1, 2]).add(10).toArray() // [11, 12]
   */
  [Name in `${'' | 'r'}${Arithmetic}`]: (other: Counterpart) => Index;
} & {
  /**
   * Compares each label with one value, or with its counterpart in as many.
   * @example new sb.Index([1, 2]).gt(1) // [false, true]
   */
  [Name in Comparison]: (other: Counterpart) => boolean[];
};

declare module './index-class.js' {
  interface Index extends IndexOperators {
    /**
     * Each label with the other sign.
     * @example new sb.Index([1, -2]).neg().toArray() // [-1, 2]
     */
    neg(): Index;
  }
}

function onlyLevel({ index }: Frame): Expr {
  if (index.length === 1) return index[0];
  throw new DTypeError(
    `expected labels of one level, found ${index.length}. Pick one with getLevelValues.`,
  );
}

function operated(self: Index, { cells }: Operator, other: unknown): Index {
  const { inputs, verb } = operandsOf(other);
  const apply = function* (axis: Frame, operand: Operand): Task<Frame> {
    const beside = yield* byPosition(isFrame(operand) ? operand.columns[0] : operand, axis);
    return indexFrame([cells(onlyLevel(axis), beside)], axis.indexNames);
  };
  return self.deriveAs(Index, verb(apply), ...inputs);
}

for (const [name, operator] of Object.entries(ARITHMETIC)) {
  mixin(Index, {
    [name](other: unknown) {
      return operated(this, operator, other);
    },
  });
}

for (const [name, operator] of Object.entries(COMPARISONS)) {
  mixin(Index, {
    [name](other: unknown) {
      return operated(this, operator, other).toArray();
    },
  });
}

mixin(Index, {
  neg() {
    return this.deriveAs(Index, (axis) => indexFrame([negate(onlyLevel(axis))], axis.indexNames));
  },
});
