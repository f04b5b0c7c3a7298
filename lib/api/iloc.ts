// Selecting by position.
import type { Frame } from '../algebra/frame.js';
import type { Task } from '../engine/task.js';
import { IndexError, ValueError } from '../errors.js';
import { lengthOf } from '../planner/look.js';
import { quote } from '../values/describe.js';
import type { TypedArray } from '../values/value.js';
import { positionAmong } from '../verbs/by-position.js';
import { cellAt } from '../verbs/cell.js';
import { DataFrame } from './dataframe.js';
import type { Index } from './index-class.js';
import { isOne, type Many } from './keys.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { type AxisName, anAxis, orNull, parseOptions, withFirst } from './options.js';
import { pick } from './pick.js';
import { Series } from './series.js';
import type { AnyCell } from './typing.js';

export type Positions = readonly number[] | TypedArray | Series<number> | Index;

declare module './labelled.js' {
  interface NDFrame {
    /**
     * The rows, or the columns, at these positions.
     * @example new sb.Series([4, 5, 6]).take([2, 0]).toArray() // [6, 4]
     */
    take(positions: Positions, options?: { axis?: AxisName }): this;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Rows and columns by position. Each key is a position, a list of them, a slice or a mask.
     * @example new sb.DataFrame({ a: [1, 2], b: [3, 4] }).iloc(sb.slice(1, null), [1]).values // [[4]]
     */
    iloc(rows: Many<this, number>): this;
    iloc(rows: Many<this, number>, columns: Many<this, number>): DataFrame;
    iloc(row: number, columns?: Many<this, number>): Series<AnyCell<Row>>;
    iloc(rows: Many<this, number>, column: number): Series<AnyCell<Row>>;
    iloc(row: number, column: number): AnyCell<Row> | null;
    /**
     * One cell, by position.
     * @example new sb.DataFrame({ a: [1, 2] }).iat(-1, 0) // 2
     */
    iat(row: number, column: number): AnyCell<Row> | null;
    /**
     * Does without each axis that has a length of one, or only without `axis`.
     * @example new sb.DataFrame({ a: [7] }).squeeze() // 7
     */
    squeeze(options?: {
      axis?: AxisName | null;
    }): this | Series<AnyCell<Row>> | AnyCell<Row> | null;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * Cells by position. The key is a position, a list of them, a slice or a mask.
     * @example new sb.Series([4, 5, 6]).iloc(sb.slice(null, null, -2)).toArray() // [6, 4]
     */
    iloc(rows: Many<this, number>): this;
    iloc(row: number): T | null;
    /**
     * One cell, by position.
     * @example new sb.Series([4, 5]).iat(1) // 5
     */
    iat(row: number): T | null;
    /**
     * The only cell, or else the Series itself.
     * @example new sb.Series([7]).squeeze() // 7
     */
    squeeze(options?: { axis?: AxisName | null }): this | T | null;
    /**
     * The only cell. It is an error if there are more, or none.
     * @example new sb.Series([7]).item() // 7
     */
    item(): T | null;
  }
}

function* cellByPosition(frame: Frame, row: unknown, column: unknown): Task<unknown> {
  const j = positionAmong(frame.labels.length, column);
  return yield* cellAt(frame, positionAmong(yield* lengthOf(frame.rows), row), j);
}

export function expectKeys(method: string, self: NDFrame, keys: readonly unknown[]): void {
  if (keys.length <= self.ndim && keys[0] !== undefined) return;
  const expected =
    self.ndim === 1 ? 'one key' : 'a key for the rows, and perhaps one for the columns';
  throw new IndexError(`${method}: expected ${expected}, found ${quote(keys)}`);
}

mixin(NDFrame, {
  take(positions: unknown, options?: unknown) {
    const { axis } = parseOptions('take', options, { axis: anAxis(this.ndim) });
    if (positions === undefined || isOne(positions)) {
      throw new ValueError(`take: expected a list of positions, found ${quote(positions)}`);
    }
    return axis === 0
      ? pick(this, 'position', positions)
      : pick(this, 'position', undefined, positions);
  },
});

function iloc(this: NDFrame, ...keys: unknown[]): unknown {
  expectKeys('iloc', this, keys);
  return pick(this, 'position', keys[0], keys[1]);
}

function squeeze(this: NDFrame, options?: unknown): unknown {
  const { axis } = parseOptions('squeeze', withFirst('axis', options), {
    axis: orNull(anAxis(this.ndim, undefined)),
  });
  const row = axis !== 1 && this.length === 1 ? 0 : undefined;
  const column = axis !== 0 && this.ndim === 2 && this.outline.labels.length === 1 ? 0 : undefined;
  return pick(this, 'position', row, column);
}

mixin(DataFrame, {
  iloc,
  squeeze,
  iat(row: unknown, column: unknown) {
    return this.look((frame) => cellByPosition(frame, row, column));
  },
});

mixin(Series, {
  iloc,
  squeeze,
  iat(row: unknown) {
    return this.look((frame) => cellByPosition(frame, row, 0));
  },
  item() {
    if (this.length !== 1) throw new ValueError(`item: expected one cell, found ${this.length}`);
    return this.iat(0);
  },
});
