// What verbs and the API ask of the planner: data.
import { type Expr, type KeyTable, rowsOf } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { isInMemory, refersToHeap, valuesOf } from '../algebra/in-memory.js';
import { Labels } from '../algebra/labels.js';
import { over, rowNumbers, stored } from '../algebra/primitives.js';
import { type Rows, tableRows } from '../algebra/rows.js';
import type { Column } from '../engine/addon.js';
import {
  dropPassingCopies,
  evictOverLimit,
  keepAbroad,
  release,
  retain,
} from '../engine/memory.js';
import type { Task } from '../engine/task.js';
import type { CategoryType } from '../types/dtype.js';
import { beginQuery, endQuery } from './budget.js';
import { currentRunner } from './engines.js';
import { Query } from './query.js';
import { keepResult } from './runner.js';
import { keysOf, matchIn } from './shuffled.js';

/** Expressions over one set of rows. */
interface Request {
  readonly rows: Rows;
  readonly exprs: readonly Expr[];
}

/**
 * `look` keeps the results for the next query, `own` hands them over; or both, or neither.
 * `inPlace` hands them over too, and leaves on a cluster those that can stay there.
 */
type Custody = 'look' | 'own' | 'both' | 'neither' | 'inPlace';

export function* inQuery<T>(work: (query: Query) => Task<T>, runner = currentRunner()): Task<T> {
  const query = new Query(runner);
  beginQuery();
  try {
    return yield* work(query);
  } finally {
    endQuery();
    query.demand.close();
    dropPassingCopies();
    evictOverLimit();
  }
}

/** A range stays a formula. */
export function needingCells(exprs: readonly Expr[]): Expr[] {
  return exprs.filter((expr) => expr.op !== 'range');
}

/** Computes all the requests in one query, and calls `use` on them as expressions in memory. */
function withResults<T>(
  requests: readonly Request[],
  custody: Custody,
  use: (results: Request[]) => T,
): Task<T> {
  return inQuery((query) => computeResults(query, requests, custody, use));
}

const canStay = (expr: Expr, column: Column): boolean =>
  column.home !== undefined && !refersToHeap(expr, column);

/** The categories of the results' types that have yet to be computed. */
function plannedCategories(requests: readonly Request[]): CategoryType['categories'][] {
  const planned = new Set<CategoryType['categories']>();
  for (const { exprs } of requests)
    for (const { type } of exprs)
      if (type.kind === 'category' && !isInMemory(type.categories.values))
        planned.add(type.categories);
  return [...planned];
}

function* computeResults<T>(
  query: Query,
  requests: readonly Request[],
  custody: Custody,
  use: (results: Request[]) => T,
): Task<T> {
  const categories = plannedCategories(requests);
  const all = [
    ...requests,
    ...categories.map(({ values }) => ({ rows: rowsOf(values), exprs: [values] })),
  ];
  const wanted = all.map(({ exprs }) => needingCells(exprs));
  all.forEach(({ rows }, i) => {
    query.demand.want(rows, wanted[i]);
    query.demand.finalRows.add(rows);
  });

  const keeps = custody === 'look' || custody === 'both';
  const lends = custody === 'own' || custody === 'both' || custody === 'inPlace';
  const found: Request[] = [];
  const lent: Expr<'stored'>[] = [];
  for (const [i, { rows, exprs }] of all.entries()) {
    const inPlace = custody === 'inPlace' && i < requests.length;
    const columns = yield* query.columnsInMemory(rows, wanted[i], inPlace ? canStay : undefined);
    const table = tableRows(columns[0]?.rows ?? (yield* query.length(rows)));
    const results = new Map<Expr, Expr>();
    wanted[i].forEach((expr, j) => {
      if (results.has(expr)) return;
      if (keeps && expr.op !== 'stored') keepResult(expr, columns[j]);
      const result = stored(table, columns[j], expr.type, expr.width);
      results.set(expr, result);
      if (lends || i >= requests.length) lent.push(result as Expr<'stored'>);
    });
    const resultOf = (expr: Expr): Expr =>
      expr.op === 'range' ? rowNumbers(table, expr.start, expr.step) : (results.get(expr) as Expr);
    found.push({ rows: table, exprs: exprs.map(resultOf) });
  }
  for (const { column } of lent) if (column) retain(column);
  categories.forEach((box, i) => {
    [box.values] = found[requests.length + i].exprs;
  });
  return use(found.slice(0, requests.length));
}

function requestOf({ rows, columns, index }: Frame): Request {
  return { rows, exprs: [...columns, ...index] };
}

function frameOf(frame: Frame, { rows, exprs }: Request): Frame {
  const split = frame.columns.length;
  return { ...frame, rows, columns: exprs.slice(0, split), index: exprs.slice(split) };
}

/** Frames that own their cells and have no plan. What they have in common is computed once. */
export function collect(frames: readonly Frame[]): Task<Frame[]> {
  return withResults(frames.map(requestOf), 'own', (results) =>
    frames.map((frame, i) => ({ ...frameOf(frame, results[i]), labels: frame.labels.owned() })),
  );
}

/** Calls `use` on frames whose cells have been computed. Those on a cluster stay there until it ends. */
export function* withCells<T>(
  frames: readonly Frame[],
  use: (frames: Frame[]) => Task<T>,
): Task<T> {
  const results = yield* withResults(frames.map(requestOf), 'inPlace', (found) => found);
  try {
    return yield* use(frames.map((frame, i) => frameOf(frame, results[i])));
  } finally {
    for (const expr of new Set(results.flatMap(({ exprs }) => exprs)))
      if (expr.op === 'stored' && expr.column?.home) release(expr.column);
  }
}

/** Calls `use` on a frame in memory, which must not outlive the call. Its cells are kept for next time. */
export function lookAt<T>(frame: Frame, use: (frame: Frame) => T): Task<T> {
  return withResults([requestOf(frame)], 'look', ([result]) => use(frameOf(frame, result)));
}

/** Computes a frame's cells and keeps them for later queries, wherever the engine holds them. */
export function cacheCells(frame: Frame): Task<void> {
  const { rows, exprs } = requestOf(frame);
  if (!currentRunner().home) return prefetch(rows, exprs);
  const wanted = needingCells(exprs);
  return inQuery(function* (query) {
    query.demand.want(rows, wanted);
    const columns = yield* query.columns(rows, wanted);
    if (columns.length === 0) yield* query.length(rows);
    wanted.forEach((expr, j) => {
      if (columns[j].home && expr.kept !== columns[j]) expr.kept = keepAbroad(columns[j]);
    });
  });
}

/** The same expressions in memory, over new rows, for a verb to build on. */
export function* materialize(exprs: readonly Expr[]): Task<readonly Expr[]> {
  if (exprs.every(isInMemory)) return exprs;
  return yield* withResults(
    [{ rows: rowsOf(exprs[0]), exprs }],
    'both',
    ([result]) => result.exprs,
  );
}

/** Computes expressions over some rows and keeps them, for the query that is likely to follow. */
export function prefetch(rows: Rows, exprs: readonly Expr[]): Task<void> {
  return withResults([{ rows, exprs }], 'look', () => undefined);
}

/** The values of expressions over the same rows; of a block, row by row. Constants have one. */
export function* read(exprs: readonly Expr[]): Task<unknown[][]> {
  if (exprs.every(isInMemory)) return exprs.map((expr) => valuesOf(expr));
  const rows = exprs.find((expr) => expr.rows)?.rows ?? tableRows(1);
  const request = { rows, exprs: exprs.map((expr) => over(rows, expr)) };
  return yield* withResults([request], 'look', ([result]) =>
    result.exprs.map((expr) => valuesOf(expr)),
  );
}

/** The value of a constant, or of a single column over one row. */
export function* readScalar(expr: Expr): Task<unknown> {
  return (yield* read([expr]))[0][0];
}

/** The first values of expressions that are made to be read once, and so are not worth keeping. */
export function glance(rows: Rows, exprs: readonly Expr[]): Task<unknown[]> {
  return withResults([{ rows, exprs }], 'neither', ([result]) =>
    result.exprs.map((expr) => valuesOf(expr, 0, 1)[0]),
  );
}

export function* lengthOf(rows: Rows): Task<number> {
  return (
    rows.length ??
    (yield* withResults([{ rows, exprs: [] }], 'look', ([result]) => result.rows.length as number))
  );
}

/** A frame's row labels, in the form that column labels have. */
export function* rowLabelsOf({ rows, index, indexNames }: Frame): Task<Labels> {
  if (needingCells(index).length === 0) yield* lengthOf(rows);
  return Labels.fromLevels(yield* materialize(index), indexNames);
}

/** Whether no two rows of a key table have the same keys. The table is kept for the join to come. */
export function* isUnique(table: KeyTable): Task<boolean> {
  if (table.unique !== undefined) return table.unique;
  return yield* inQuery(function* (query) {
    query.demand.want(table.rows, [table]);
    const built = yield* query.keyTable(table);
    if (built) keepResult(table, built);
    else (yield* matchIn(query, table, keysOf(query, table))).forEach(release);
    return table.unique === true;
  });
}
