// How each operator splits over morsels. The planner knows operators only through this table.
import type { Expr, KeyTable } from '../algebra/expr.js';
import type { Origin, Rows } from '../algebra/rows.js';

/** Anything in a plan. */
export type Node = Rows | Expr | KeyTable;

/** A step that each morsel of `input` goes through by itself. */
export interface Step {
  readonly input: Rows;
  /** The rows that go on, if not all do. */
  readonly keep?: Expr;
  /** What the operator's own `field` is, over the input. */
  readonly field?: Expr;
}

interface Split<R extends Rows> {
  /** What the operator reads, whichever of its columns are wanted. */
  reads(rows: R): readonly Node[];
  /** The operator as a step in its consumer's stage. Without one, it ends a stage. */
  step?(rows: R): Step | undefined;
}

const SPLITS: { readonly [Op in Origin['op']]: Split<Rows<Op>> } = {
  table: { reads: () => [] },
  scan: { reads: () => [] },
  transpose: { reads: () => [] },
  mask: { reads: ({ input }) => [input] },
  sortBy: { reads: ({ input }) => [input] },
  concat: { reads: ({ inputs }) => inputs },
  explode: { reads: ({ input, counts }) => [input, counts] },
  reduce: { reads: ({ input }) => [input] },
  groupby: { reads: ({ input, keys }) => [input, ...keys] },
  filter: {
    reads: ({ input, predicate }) => [input, predicate],
    step: ({ input, predicate }) => ({ input, keep: predicate }),
  },
  join: {
    reads: ({ input, match, table, keep }) => [input, match, table, ...(keep ? [keep] : [])],
    // With unique keys on the right, a join is a lookup and a filter. Otherwise rows multiply.
    step: ({ input, match, table, keep }) =>
      table.unique === false ? undefined : { input, keep, field: match },
  },
};

function splitOf(rows: Rows): Split<Rows> {
  return SPLITS[rows.op] as Split<Rows>;
}

export function stepOf(rows: Rows): Step | undefined {
  return splitOf(rows).step?.(rows);
}

export function isRows(node: Node): node is Rows {
  return !('from' in node);
}

/** Whether an expression is computed by the operator that made its rows. */
export function isLeaf(expr: Expr): boolean {
  return expr.op === 'field' || expr.op === 'carry' || expr.op === 'aggregate';
}

/** What a node is computed from. */
export function dependenciesOf(node: Node): readonly Node[] {
  if (isRows(node)) return splitOf(node).reads(node);
  if (node.op === 'keyTable') return [node.rows, ...node.from];
  const nodes: Node[] = node.args.concat(node.from);
  if (node.rows) nodes.push(node.rows);
  if (node.op === 'match') nodes.push(node.table);
  return nodes;
}
