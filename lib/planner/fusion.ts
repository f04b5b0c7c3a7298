import type { Expr, KeyTable } from '../algebra/expr.js';
import type { Rows } from '../algebra/rows.js';
import type { Column } from '../engine/addon.js';
import { settings } from '../engine/settings.js';
import type { Demand } from './demand.js';
import { isLeaf, type Step, stepOf } from './splits.js';

/** The operators and expressions that one stage runs on each morsel. */
export interface Fusion {
  /** Where the morsels come from: a scan, or rows whose columns are in memory. */
  readonly base: Rows;
  readonly scanned: boolean;
  /** The operators between the base and the sink. */
  readonly steps: ReadonlyMap<Rows, Step>;
  /** Every expression that the stage reads or computes. */
  readonly exprs: readonly Expr[];
  /** What earlier stages must compute first. */
  readonly awaited: readonly (Expr | KeyTable)[];
}

/** Whether a file has been parsed before and is small enough to keep, rather than parse again. */
export function isWorthKeeping(rows: Rows): rows is Rows<'scan'> {
  if (rows.op !== 'scan' || rows.scan.seeks) return false;
  return rows.runs > 0 && rows.scan.bytes < settings.memoryLimit / 2;
}

/** Files from which rows have been promised to a consumer that cannot take them back. */
export const streamed = new WeakSet<Rows>();

/** What is parsed of a file that is kept. A wrong guess about any field has the plan made again. */
export function fieldsToKeep(rows: Rows<'scan'>): readonly Expr[] {
  const { scan } = rows;
  return streamed.has(rows) ? scan.fields.filter((field) => !scan.isGuess(field)) : scan.fields;
}

/** Whether an expression looks its rows up in something that is not in memory. */
export function needsShuffle(expr: Expr, demand: Demand): boolean {
  if (expr.op === 'match') return demand.unbuilt.has(expr.table);
  if (expr.op !== 'gather') return false;
  const source = demand.resultOf(expr.from[0]) as Column | undefined;
  if (!source?.spilled || source.broadcasts || source.rows <= settings.chunkRows) return false;
  return expr.rows !== null && expr.args[0].width === 1 && expr.width === source.width;
}

/**
 * What to do with the operator of a stage's own rows: run it there, or read its results. A stage that
 * wants a range of them reads the results too, unless the operator is a scan that can seek.
 */
export type Top = 'run' | 'read' | 'range';

/**
 * Fuses as many operators as can run with `outputs` in one stage, going down from their rows until
 * one needs all its input, is shared with another stage, or has results in memory already.
 * @param top By default it is decided as for the other operators.
 */
export function fuse(demand: Demand, rows: Rows, outputs: readonly Expr[], top?: Top): Fusion {
  const steps = new Map<Rows, Step>();
  const exprs = new Set<Expr>();
  const awaited: (Expr | KeyTable)[] = [];
  const stack = [...outputs];

  for (let level = rows; ; ) {
    const leaves: Expr[] = [];
    let positional = false;
    for (let expr = stack.pop(); expr; expr = stack.pop()) {
      if (exprs.has(expr)) continue;
      const held = demand.resultOf(expr) !== undefined;
      exprs.add(expr);
      const apart = !held && needsShuffle(expr, demand);
      // Only a source knows its rows' positions, and only by position are columns in memory read.
      positional ||=
        held || apart || expr.op === 'whole' || (expr.op === 'range' && level.op !== 'scan');
      if (apart) awaited.push(expr);
      if (held || apart) continue;
      if (isLeaf(expr)) leaves.push(expr);
      else if (expr.op === 'whole') awaited.push(expr);
      else if (expr.op === 'gather' && !demand.resultOf(expr.from[0])) awaited.push(expr.from[0]);
      else if (expr.op === 'match' && !demand.resultOf(expr.table)) awaited.push(expr.table);
      for (const arg of expr.args) stack.push(arg);
    }

    const possible = settings.rewrites && !positional;
    const worthwhile = possible && !demand.isShared(level) && !isWorthKeeping(level);
    const seeks = top === 'range' && possible && level.op === 'scan' && level.scan.seeks === true;
    const wanted = level === rows && top ? top === 'run' || seeks : worthwhile;
    const runsHere = wanted && demand.isPending(level);
    const step = runsHere ? stepOf(level) : undefined;
    if (!step) {
      const scanned = runsHere && level.op === 'scan';
      return {
        base: level,
        scanned,
        steps,
        exprs: [...exprs],
        awaited: scanned ? awaited : awaited.concat(leaves),
      };
    }
    steps.set(level, step);
    for (const leaf of leaves)
      stack.push(leaf.op === 'carry' ? leaf.from[0] : (step.field as Expr));
    if (step.keep) stack.push(step.keep);
    // Whether a join can be a step at all is known once its table has been built.
    if (step.field) stack.push(step.field);
    level = step.input;
  }
}

const LINKS = new Set<Expr['op']>(['call', 'carry', 'gather', 'match', 'retype']);

/** Whether a stage makes an expression from others of its own, so that a chain may run through it. */
export function isLink({ op, rows }: Expr): boolean {
  return rows !== null && LINKS.has(op);
}

/** Steps that a stage may repeat from earlier queries before their result is worth keeping. */
const TOLERATED = 64;

/**
 * The last results of a long chain that earlier queries ran too. They are better computed apart and
 * kept: otherwise a loop that adds a step and looks takes quadratic time.
 * @param outputs Those that go into the sink and are lost there.
 */
export function repeatedWork({ exprs }: Fusion, outputs: readonly Expr[], demand: Demand): Expr[] {
  if (exprs.length <= TOLERATED) return [];
  const repeated = new Set(
    exprs.filter((expr) => expr.runs > 0 && isLink(expr) && demand.isPending(expr)),
  );
  if (repeated.size <= TOLERATED) return [];
  const operandsOf = (expr: Expr): readonly Expr[] => (expr.op === 'carry' ? expr.from : expr.args);
  const depths = new Map<Expr, number>();
  for (const expr of [...repeated].sort((a, b) => a.id - b.id)) {
    depths.set(
      expr,
      1 + operandsOf(expr).reduce((most, arg) => Math.max(most, depths.get(arg) ?? 0), 0),
    );
  }
  const fresh = exprs.filter((expr) => expr.runs === 0 && demand.isPending(expr));
  const last = new Set([...outputs, ...fresh.flatMap(operandsOf)]);
  return [...last].filter((expr) => (depths.get(expr) ?? 0) > TOLERATED);
}
