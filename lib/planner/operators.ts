// How each operator is run when its columns are wanted in memory.
import type { Expr } from '../algebra/expr.js';
import type { Origin, Rows } from '../algebra/rows.js';
import type { Column, Outcome } from '../engine/addon.js';
import { release, retain } from '../engine/memory.js';
import { settings } from '../engine/settings.js';
import type { Aggregate } from '../engine/stage.js';
import { descend, type Task } from '../engine/task.js';
import { strideOf } from '../values/slice.js';
import { Slots } from './compile.js';
import { fieldsToKeep, fuse, isWorthKeeping } from './fusion.js';
import { pairs } from './partitioned/join.js';
import { COLLECT, type Query } from './query.js';
import { gatherAll, keysOf } from './shuffled.js';

/** Gives the number of rows, and a column for each of `leaves`. The caller owns the columns. */
type Operator<R extends Rows> = (
  query: Query,
  rows: R,
  leaves: readonly Expr[],
) => Task<Pick<Outcome, 'rows' | 'results'>>;

const stream: Operator<Rows> = (query, rows, leaves) =>
  query.stage(rows, leaves, COLLECT, { runsOperator: true });

const sourceOf = (leaf: Expr): Expr => leaf.from[0];

/** The results at `places`. The others are freed. */
function choose(outcome: Outcome, places: readonly number[]): Column[] {
  const chosen = places.map((place) => retain(outcome.results[place]));
  outcome.results.forEach(release);
  return chosen;
}

const aggregate: Operator<Rows<'reduce' | 'groupby'>> = function* (query, { input, keys }, leaves) {
  const outputs = [...keys];
  const placeOf = new Map(outputs.map((key, k) => [key, k]));
  const output = (expr: Expr): number => {
    if (!placeOf.has(expr)) placeOf.set(expr, outputs.push(expr) - 1);
    return placeOf.get(expr) as number;
  };
  const aggregates: Aggregate[] = [];
  const places = leaves.map((leaf) => {
    if (leaf.op !== 'aggregate') return keys.indexOf(sourceOf(leaf));
    const args = leaf.from.map(output);
    const spread = leaf.spread ? { by: args.pop() as number, width: leaf.width } : undefined;
    return keys.length + aggregates.push({ ...leaf.params, fn: leaf.fn, args, spread }) - 1;
  });
  const outcome = yield* query.stage(input, outputs, {
    kind: 'aggregate',
    keys: keys.length,
    aggregates,
  });
  return { rows: outcome.rows, results: choose(outcome, places) };
};

/** The left and the right position of each row of a join. The caller owns them. */
function* pairsOf(query: Query, rows: Rows<'join'>, matches: Column): Task<Column[]> {
  const options = { keepUnmatched: !rows.keep, bytesPerRow: rows.bytesPerRow };
  const table = yield* query.keyTable(rows.table);
  if (!table)
    return yield* query.partitioned((work) =>
      pairs(work, matches, keysOf(query, rows.table), options),
    );
  const slots = new Slots();
  const sink = { ...options, kind: 'pairs', input: slots.of(table) } as const;
  return (yield* query.stage(rows.input, [rows.match], sink, { slots, makes: rows })).results;
}

const join: Operator<Rows<'join'>> = function* (query, rows, leaves) {
  // A table that is not built shows whether its keys are unique only as they are matched.
  if (!(yield* query.keyTable(rows.table))) yield* query.columns(rows.input, [rows.match]);
  if (rows.table.unique !== false) return yield* stream(query, rows, leaves);

  const carried = leaves.filter((leaf) => leaf.op === 'carry').map(sourceOf);
  const [matches, ...columns] = yield* query.columns(rows.input, [rows.match, ...carried]);
  const [left, right] = yield* pairsOf(query, rows, matches);
  try {
    const moved = yield* gatherAll(query, columns, left, query.demand.finalRows.has(rows));
    let next = 0;
    const results = leaves.map((leaf) => (leaf.op === 'carry' ? moved[next++] : retain(right)));
    return { rows: left.rows, results };
  } finally {
    release(left);
    release(right);
  }
};

const concat: Operator<Rows<'concat'>> = function* (query, { inputs }, leaves) {
  const slots = new Slots();
  const columns = leaves.map((): number[] => []);
  let rows = 0;
  for (const [i, input] of inputs.entries()) {
    const parts = yield* descend(
      query.columns(
        input,
        leaves.map((leaf) => leaf.from[i]),
      ),
    );
    parts.forEach((part, j) => void columns[j].push(slots.of(part)));
    rows += parts[0]?.rows ?? (yield* query.length(input));
  }
  if (leaves.length === 0) return { rows, results: [] };
  return yield* query.runner.run({
    source: { kind: 'concat', columns, rows },
    program: leaves.map((_, field) => ({ op: 'read', field })),
    outputs: leaves.map(({ width }, register) => ({ register, width })),
    sink: COLLECT,
    slots,
  });
};

/** The sort order behind a mask, if the mask is all that reads it, and reads only its first rows. */
function topOrder(
  query: Query,
  { input, start, stop }: Rows<'mask'>,
  outputs: readonly Expr[],
): Expr<'whole'> | undefined {
  const bounded = start >= 0 && stop !== null && stop >= 0;
  if (!settings.rewrites || !bounded || input.op !== 'sortBy' || query.demand.isShared(input))
    return undefined;
  const { exprs } = fuse(query.demand, input, outputs, 'read');
  const [order, ...others] = exprs.filter(
    (expr) => expr.op === 'whole' || query.demand.resultOf(expr),
  );
  const alone = order?.op === 'whole' && order.sink.kind === 'sort' && others.length === 0;
  return alone && query.demand.isPending(order) ? order : undefined;
}

/** Whether a mask wants the first rows to come through some steps from a file that can be left unread. */
function isHeadOfStream(
  query: Query,
  { input, start, stop }: Rows<'mask'>,
  outputs: readonly Expr[],
): boolean {
  if (start < 0 || stop === null || stop < 0 || input.op === 'scan') return false;
  const { base, scanned } = fuse(query.demand, input, outputs);
  return scanned && base.op === 'scan' && base.scan.seeks === true;
}

const mask: Operator<Rows<'mask'>> = function* (query, rows, leaves) {
  const outputs = leaves.map(sourceOf);
  if (isHeadOfStream(query, rows, outputs)) {
    const [start, stop] = [rows.start, rows.stop as number].map((end) =>
      Math.min(end, Number.MAX_SAFE_INTEGER),
    );
    return yield* query.stage(rows.input, outputs, { kind: 'head', start, stop });
  }
  const order = topOrder(query, rows, outputs);
  let length: number;
  if (order?.sink.kind === 'sort') {
    const source = order.from[0].rows as Rows;
    yield* descend(query.columns(source, order.from));
    const top = yield* query.stage(source, order.from, {
      ...order.sink,
      limit: rows.stop as number,
    });
    // Not the whole order, so not one to keep for another query.
    query.demand.finish(order, top.results[0]);
    length = top.rows;
  } else {
    length = yield* query.length(rows.input);
  }
  const range = strideOf(rows.start, rows.stop, 1, length);
  if (leaves.length === 0) return { rows: range.count, results: [] };
  return yield* query.stage(rows.input, outputs, COLLECT, { range, makes: rows });
};

const known: Operator<Rows> = function* (query, rows) {
  return { rows: yield* query.length(rows.op === 'sortBy' ? rows.input : rows), results: [] };
};

const OPERATORS: { readonly [Op in Origin['op']]: Operator<Rows<Op>> } = {
  table: known,
  transpose: known,
  sortBy: known,
  scan: stream,
  filter: stream,
  mask,
  join,
  concat,
  reduce: aggregate,
  groupby: aggregate,
  *explode(query, rows, leaves) {
    const { input, counts, bytesPerRow } = rows;
    const outcome = yield* query.stage(
      input,
      [counts],
      { kind: 'repeat', bytesPerRow },
      { makes: rows },
    );
    return {
      rows: outcome.rows,
      results: choose(
        outcome,
        leaves.map((leaf) => (leaf as Expr<'field'>).field),
      ),
    };
  },
};

/** Runs the operator of `rows` once, for all of its columns that the query wants. */
export function* computeLeaves(query: Query, rows: Rows): Task<void> {
  const { demand } = query;
  if (rows.op === 'scan' && (isWorthKeeping(rows) || !settings.rewrites))
    demand.want(rows, fieldsToKeep(rows));
  const leaves = demand.pendingLeaves(rows);
  const outcome = yield* (OPERATORS[rows.op] as Operator<Rows>)(query, rows, leaves);
  query.noteLength(rows, outcome.rows);
  query.finishAll(leaves, outcome.results);
  demand.finish(rows);
}
