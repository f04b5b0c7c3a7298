// A column's own buffers, for those who take numbers in bulk.
import { cast, decategorize } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { indexFrame } from '../algebra/frame.js';
import { unsupported } from '../algebra/functions.js';
import { columnOf } from '../algebra/in-memory.js';
import { whole } from '../algebra/primitives.js';
import { type NumberStorage, TYPED_ARRAY } from '../columns/typed-arrays.js';
import { addon, type Exported, native } from '../engine/addon.js';
import type { Task } from '../engine/task.js';
import { lookAt } from '../planner/look.js';
import { FLOAT64, isNumeric, PLAIN } from '../types/dtype.js';
import type { TypedArray } from '../values/value.js';

/** The same column, which will have cells once it is computed: a range would stay a formula. */
export function withCells(column: Expr): Expr {
  if (column.op !== 'range') return column;
  return whole({ kind: 'collect' }, column.type, rowsOf(column), [column]);
}

/** The chunks of a column that has cells in memory. They outlive it. */
export function sharedChunks(column: Expr): Exported[] {
  const { id } = columnOf(column as Expr<'stored'>);
  return native(() => addon.shareColumn(id));
}

/** A copy of some numbers, of their own type; or as float64, if integers have missing cells. */
export function* typedArrayOf(column: Expr): Task<TypedArray> {
  const cells = decategorize(column);
  if (!isNumeric(cells.type)) throw unsupported('toTypedArray', cells);
  const numbers = withCells(cells.type.kind === 'bool' ? cast(cells, PLAIN.uint8) : cells);
  const chunks = yield* lookAt(indexFrame([numbers], [null]), ({ index }) =>
    sharedChunks(index[0]),
  );
  if (numbers.type.kind !== 'float' && chunks.some(({ nulls }) => nulls > 0))
    return yield* typedArrayOf(cast(numbers, FLOAT64));

  const length = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  const array = new TYPED_ARRAY[numbers.type.storage as NumberStorage](length);
  const bytes = new Uint8Array(array.buffer);
  chunks.reduce((at, { values }) => at + values.copy(bytes, at), 0);
  return array;
}
