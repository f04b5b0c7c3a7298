// The lookups that cannot be steps of a stage, because what they look in is not in memory.
import { type Expr, type KeyTable, rowsOf } from '../algebra/expr.js';
import type { Column } from '../engine/addon.js';
import { descend, type Task } from '../engine/task.js';
import { gather } from './partitioned/gather.js';
import { match } from './partitioned/join.js';
import { gatherFeed, type Table } from './partitioned/workspace.js';
import type { Query } from './query.js';

/** The keys of a table that was not built. */
export function keysOf({ demand }: Query, table: KeyTable): Table {
  return table.from.map((key) => demand.resultOf(key) as Column);
}

/** Each row's match in a table that was not built, which shows whether its keys are unique. */
export function matchIn(query: Query, table: KeyTable, keys: Table): Task<Column[]> {
  return query.partitioned(function* (work) {
    const found = yield* match(work, keys, keysOf(query, table));
    table.unique = work.tally.tablesWithRepeats === 0;
    return found;
  });
}

function* computeMatch(query: Query, expr: Expr<'match'>): Task<void> {
  const { table, rows } = expr;
  if (rows && expr.width === 1) {
    const keys = yield* descend(query.columns(rows, expr.args));
    return query.finishAll([expr], yield* matchIn(query, table, keys));
  }
  // Constants and blocks cannot be partitioned by row, so the table is built after all.
  const keys = keysOf(query, table);
  const results = yield* query.partitioned((work) => work.apply(keys, { kind: 'index' }));
  query.demand.unbuilt.delete(table);
  query.finishAll([table], results);
}

/** The rows of some columns at `positions`. The caller owns them. */
export function* gatherAll(
  query: Query,
  table: Table,
  positions: Column,
  final: boolean,
): Task<Column[]> {
  if (table.length === 0) return [];
  if (table.some(({ spilled }) => spilled))
    return yield* query.partitioned((work) => gather(work, table, positions));
  const sink = { kind: 'collect' } as const;
  return (yield* query.runner.run({ ...gatherFeed(table, positions), sink, final })).results;
}

function* computeGathers(query: Query, exprs: readonly Expr[]): Task<void> {
  const [positions] = yield* descend(query.columns(rowsOf(exprs[0]), exprs[0].args));
  const table = exprs.map(({ from }) => query.demand.resultOf(from[0]) as Column);
  query.finishAll(exprs, yield* gatherAll(query, table, positions, false));
}

/** Computes the earliest of some expressions that need a shuffle, and those that can share it. */
export function computeShuffled(query: Query, exprs: readonly Expr[]): Task<void> {
  const first = exprs.reduce((a, b) => (a.id < b.id ? a : b));
  if (first.op === 'match') return computeMatch(query, first);
  const shares = ({ op, args, from }: Expr): boolean =>
    op === 'gather' && args[0] === first.args[0] && from[0].rows === first.from[0].rows;
  return computeGathers(query, exprs.filter(shares));
}
