// The expressions that all others are made of. They trust their callers to have settled the types.
import { buildColumn } from '../columns/column-builder.js';
import { encodeColumn } from '../columns/encode.js';
import type { Column } from '../engine/addon.js';
import type { Params, Sink } from '../engine/stage.js';
import { type DType, FLOAT64, INT32, INT64, PLAIN, sameType } from '../types/dtype.js';
import { typeOfValue } from '../types/infer.js';
import { copyIfDate, isMissing } from '../values/value.js';
import { commonRows, type Expr, type KeyTable, newExpr, rowsOf, type Script } from './expr.js';
import { type Rows, tableRows } from './rows.js';

/** A constant that `type` holds; for a category, a code. A bare `null` takes any type beside it. */
export function literal(value: unknown, type?: DType): Expr {
  if (isMissing(value)) return newExpr({ op: 'literal', value: null }, type ?? FLOAT64, null);
  const own = type ?? typeOfValue(value);
  // Such a cell is not text, and may refer to a JavaScript value that only a column can keep alive.
  if (own.kind === 'object' || own.kind === 'decimal')
    return gather(fromValues([value], own), literal(0));
  return newExpr({ op: 'literal', value: copyIfDate(value) }, own, null);
}

/** A float64 constant, even if the number is whole. */
export function float(value: number): Expr {
  return literal(value, FLOAT64);
}

/** Each row's position, or an arithmetic sequence. */
export function rowNumbers(rows: Rows, start = 0, step = 1): Expr {
  return newExpr({ op: 'range', start, step }, INT64, rows);
}

export function stored(rows: Rows, column: Column, type: DType, width = 1): Expr {
  return newExpr({ op: 'stored', column }, type, rows, { width });
}

/** A copy of JavaScript values that `type` holds, over rows of their own unless some are given. */
export function fromValues(
  values: ArrayLike<unknown>,
  type?: DType,
  rows = tableRows(values.length),
): Expr {
  const built = type ? { type, column: encodeColumn(values, type) } : buildColumn(values);
  return stored(rows, built.column, built.type);
}

/** `expr`, with a constant repeated on each of `rows`, and as `width` columns if it is one. */
export function over(rows: Rows, expr: Expr, width = expr.width): Expr {
  if (expr.rows === null) return newExpr({ op: 'fill' }, expr.type, rows, { args: [expr], width });
  if (expr.rows !== rows) throw new Error('an expression over other rows');
  return widen(expr, width);
}

function widen(expr: Expr, width: number): Expr {
  if (expr.width === width || expr.rows === null) return expr;
  if (expr.width !== 1) throw new Error('blocks of different widths');
  return callAcross('widen', expr.type, width, [expr], { width });
}

/** The same cells, read as another type with the same storage. By default, as that storage. */
export function retype(expr: Expr, type: DType = PLAIN[expr.type.storage]): Expr {
  if (sameType(expr.type, type)) return expr;
  return newExpr({ op: 'retype' }, type, expr.rows, { args: [expr], width: expr.width });
}

/** A native function of each cell. Beside a block, a single column stands for each of its columns. */
export function call(fn: string, type: DType, args: readonly Expr[], params: Params = {}): Expr {
  const width = args.reduce((most, arg) => Math.max(most, arg.width), 0);
  const operands = { args: args.map((arg) => widen(arg, width)), width };
  return newExpr({ op: 'call', fn, params }, type, commonRows(args), operands);
}

/** A native function of each row of some runs, which gives `width` columns. */
export function callAcross(
  fn: string,
  type: DType,
  width: number,
  runs: readonly Expr[],
  params: Params = {},
): Expr {
  const form = {
    op: 'call',
    fn,
    params: { ...params, widths: runs.map((run) => run.width) },
  } as const;
  return newExpr(form, type, commonRows(runs), { args: runs, width });
}

/**
 * The rows of `source` at `positions` (int32 or int64), and missing where they are. The result is
 * over the rows of `positions`. With a `width` of 1, positions count a block's cells row by row.
 */
export function gather(source: Expr, positions: Expr, width = source.width): Expr {
  if (source.op === 'range' && positions.op === 'range') {
    const start = source.start + source.step * positions.start;
    return rowNumbers(rowsOf(positions), start, source.step * positions.step);
  }
  if (source.op === 'range') {
    const wide =
      positions.type === INT64 ? positions : call('cast', INT64, [positions], { type: 'int64' });
    const scaled = source.step === 1 ? wide : call('mul', INT64, [wide, literal(source.step)]);
    return source.start === 0 ? scaled : call('add', INT64, [scaled, literal(source.start)]);
  }
  const rows = width > 1 ? rowsOf(positions) : positions.rows;
  const operands = { args: [positions], from: [source], width: width * positions.width };
  return newExpr({ op: 'gather' }, source.type, rows, operands);
}

/** The first row of `table` that has these keys, which are of its types; missing if none has. */
export function match(table: KeyTable, keys: readonly Expr[]): Expr {
  const rows = commonRows(keys);
  const args = rows ? keys.map((key) => over(rows, key)) : keys;
  return newExpr({ op: 'match', table }, INT32, rows, { args, width: keys[0].width });
}

/** The first result of `sink`, run on all of `from`, as an expression over `rows`. */
export function whole(sink: Sink, type: DType, rows: Rows, from: readonly Expr[], width = 1): Expr {
  return newExpr({ op: 'whole', sink }, type, rows, { from, width });
}

/** What a script makes of all of `cells`. It runs on the calling thread, when the result is needed. */
export function scripted(script: Script, type: DType, cells: Expr, width = 1): Expr {
  const form = { op: 'whole', sink: { kind: 'collect' }, script } as const;
  return newExpr(form, type, rowsOf(cells), { from: [cells], width });
}

/** `expr` over other rows that are as many, matched by position. */
export function zip(rows: Rows, expr: Expr): Expr {
  if (expr.rows === rows || expr.rows === null) return over(rows, expr);
  if (expr.op === 'range') return rowNumbers(rows, expr.start, expr.step);
  if (expr.op === 'stored' && expr.column && rows.length !== undefined)
    return stored(rows, expr.column, expr.type, expr.width);
  return whole({ kind: 'collect' }, expr.type, rows, [expr], expr.width);
}

/** `expr`, on the rows that a mask, filter or join made from its own. */
export function carry(rows: Rows, expr: Expr): Expr {
  if (expr.op === 'fill') return over(rows, expr.args[0], expr.width);
  if (expr.op === 'range' && rows.op === 'mask' && rows.start >= 0) {
    return rowNumbers(rows, expr.start + expr.step * rows.start, expr.step);
  }
  return newExpr({ op: 'carry' }, expr.type, rows, { from: [expr], width: expr.width });
}

/** Each row's group, as int32 in order of first appearance: its row in a groupby on these keys. */
export function groupIds(keys: readonly Expr[]): Expr {
  return whole({ kind: 'group' }, INT32, rowsOf(keys[0]), keys);
}
