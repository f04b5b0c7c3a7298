import type { Expr, Script } from '../algebra/expr.js';
import type { Rows } from '../algebra/rows.js';
import type { Column, Handle, Home, Outcome } from '../engine/addon.js';
import { isKept, keep } from '../engine/memory.js';
import type { Task } from '../engine/task.js';
import { isSlight, withinBudget } from './budget.js';
import { execute, type PlannedStage } from './execute.js';
import { isLink } from './fusion.js';
import { partitionedPlanOf } from './partitioned/sinks.js';
import { type Slice, type Table, Workspace } from './partitioned/workspace.js';
import type { Node } from './splits.js';

/** The pieces of a udf's work. Steps and outcomes survive a structured clone. */
export interface Steps<Step, Done, T> {
  readonly count: number;
  /** @param apart Takes the columns that the step is to be sent without. */
  stepAt(number: number, apart?: Slice[]): Step;
  /**
   * Called in the order of the steps, so the failure that it throws is the first.
   * @param apart The columns that the outcome came without. They are only lent.
   */
  accept(outcome: Done, number: number, apart?: Table): T;
}

/** What the planner hands its stages to. `explain()` has one that only lists them. */
export interface Runner {
  /** Where its results lie, if not on this machine. */
  readonly home?: Home;
  /** Where partitioned plans run, if not on this machine. */
  workspace?(): Task<Workspace>;
  /** Runs a udf's steps, if this machine's threads are not to. */
  readonly steps?: {
    /** About how many there should be, for so many cells. */
    count(cells: number): Task<number>;
    run<Step, Done, T>(steps: Steps<Step, Done, T>): Task<T[]>;
  };
  /** A key table that does not fit in memory is not built: its `index` stage gives no result. */
  run(stage: PlannedStage): Task<Outcome>;
  runScript(script: Script, cells: Column): Task<Column>;
  /** Notes that a node was computed, with its result or its number of rows. */
  computed(node: Node, result: Handle | number): void;
  /** Notes that expressions were computed a morsel at a time, and left no result. */
  streamed(exprs: readonly Expr[]): void;
}

export function keepResult(node: Node, result: Handle): void {
  // What is kept on a device keeps its own copy on the host.
  if (result.spilled || (node.kept?.onDevice && isKept(node.kept))) return;
  keep(result);
  node.kept = result;
}

export const localRunner: Runner = {
  *run(stage) {
    const { sink } = stage;
    const plan = partitionedPlanOf(stage);
    if (!(plan || sink.kind === 'index') || isSlight(stage)) return yield* execute(stage);
    const outcome = yield* withinBudget(stage);
    if (outcome) return outcome;
    const results = plan ? yield* new Workspace().run((work) => plan(work, stage, sink)) : [];
    return { rows: results[0]?.rows ?? 0, results, sinkReport: null, sourceReport: null };
  },

  runScript: (script, cells) => script(cells),

  computed(node, result) {
    if (typeof result === 'number') (node as Rows).length = result;
    // A file's column is wanted again as soon as the file is, whichever columns it was read for.
    else if (node.runs++ > 0 || (node.op === 'field' && (node.rows as Rows).runs > 1))
      keepResult(node, result);
  },

  streamed(exprs) {
    for (const expr of exprs) if (isLink(expr)) expr.runs++;
  },
};
