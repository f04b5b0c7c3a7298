import { cast } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, moveFrame } from '../algebra/frame.js';
import { sortOrder } from '../algebra/operators/sort-by.js';
import { carry, gather, rowNumbers, whole } from '../algebra/primitives.js';
import { newRows, type Rows } from '../algebra/rows.js';
import { newVertex } from '../algebra/vertex.js';
import { settings } from '../engine/settings.js';
import { BOOL, INT32 } from '../types/dtype.js';

/** The rewrite recurses, so a longer chain of maps after the sort is left as it is. */
const DEEPEST = 32;

/** Whether a row's value comes from that row alone, wherever the row stands. */
const ROW_WISE = new Set<Expr['op']>(['call', 'retype', 'fill', 'gather', 'match']);

/** Takes expressions over a sort's rows back to its input. */
class Unsorter {
  /** The sort's positions, once an expression has led to them. */
  order: Expr<'whole'> | undefined;
  readonly #input: Rows;
  readonly #done = new Map<Expr, Expr | undefined>();

  constructor(input: Rows) {
    this.#input = input;
  }

  /** Undefined for an expression that depends on the order. */
  unsorted(expr: Expr, depth = 0): Expr | undefined {
    if (!this.#done.has(expr)) this.#done.set(expr, this.#rewrite(expr, depth));
    return this.#done.get(expr);
  }

  #rewrite(expr: Expr, depth: number): Expr | undefined {
    if (expr.rows === null) return expr;
    if (expr.op === 'whole' && expr.sink.kind === 'sort') {
      this.order = expr;
      return cast(rowNumbers(this.#input), INT32);
    }
    if (!ROW_WISE.has(expr.op) || depth > DEEPEST) return undefined;
    const args = expr.args.map((arg) => this.unsorted(arg, depth + 1));
    if (!args.every((arg) => arg !== undefined)) return undefined;
    const [source] = expr.from;
    const moved = expr.op === 'gather' && expr.args[0] === this.order;
    if (moved && source.rows === this.#input && source.width === expr.width) return source;
    return { ...expr, ...newVertex(), rows: this.#input, args };
  }
}

/**
 * If `frame` is a sort with only row-wise maps after it: the same frame and group `keys`, less rows
 * that cannot be among the first `count` of their group. Only those that are left are sorted.
 */
export function thinnedToHeads(
  frame: Frame,
  keys: readonly Expr[],
  count: number,
): { frame: Frame; keys: readonly Expr[] } {
  const unchanged = { frame, keys };
  if (!settings.rewrites || frame.rows.op !== 'sortBy' || count < 0) return unchanged;
  const { input } = frame.rows;
  const unsorter = new Unsorter(input);
  const exprs = [...keys, ...frame.columns, ...frame.index];
  if (!exprs.every((expr) => unsorter.unsorted(expr))) return unchanged;
  const { order } = unsorter;
  if (order?.sink.kind !== 'sort') return unchanged;

  const unsorted = (expr: Expr): Expr => unsorter.unsorted(expr) as Expr;
  const directions = order.sink.order;
  const sink = { kind: 'leaders', count, ...directions[0] } as const;
  const predicate = whole(sink, BOOL, input, [...keys.map(unsorted), order.from[0]]);
  const leaders = newRows({ op: 'filter', input, predicate });
  const carried = new Map<Expr, Expr>();
  const kept = (expr: Expr): Expr => {
    if (!carried.has(expr)) carried.set(expr, carry(leaders, expr));
    return carried.get(expr) as Expr;
  };
  const positions = sortOrder(
    leaders,
    order.from.map((key, k) => ({ ...directions[k], key: kept(key) })),
  );
  const move = (expr: Expr): Expr => gather(kept(unsorted(expr)), positions);
  return { frame: moveFrame(frame, rowsOf(positions), move), keys: keys.map(move) };
}
