import type { Expr } from '../algebra/expr.js';
import type { Rows } from '../algebra/rows.js';
import type { Pushdown } from '../algebra/scan.js';
import type { Handle, Outcome } from '../engine/addon.js';
import { stageEffect } from '../engine/local.js';
import { keep, release } from '../engine/memory.js';
import type { MemorySource, Stage } from '../engine/stage.js';
import { perform, type Task } from '../engine/task.js';
import type { Slots } from './compile.js';
import { isLink } from './fusion.js';
import type { Node } from './splits.js';

/** A stage, whose source may be a file that has yet to be opened. */
export interface PlannedStage extends Omit<Stage, 'source'> {
  readonly source:
    | MemorySource
    | {
        readonly kind: 'scan';
        readonly rows: Rows<'scan'>;
        readonly fields: readonly Expr[];
        readonly pushdown: Pushdown;
      };
  readonly slots: Slots;
}

/** What the planner hands its stages to. `explain()` has one that only lists them. */
export interface Runner {
  run(stage: PlannedStage): Task<Outcome>;
  /** Notes that a node was computed, with its result or its number of rows. */
  computed(node: Node, result: Handle | number): void;
  /** Notes that expressions were computed a morsel at a time, and left no result. */
  streamed(exprs: readonly Expr[]): void;
}

export function keepResult(node: Node, result: Handle): void {
  keep(result);
  node.kept = result;
}

export const localRunner: Runner = {
  *run({ source, slots, ...stage }) {
    if (source.kind !== 'scan')
      return yield* perform(stageEffect({ ...stage, source }, slots.inputs));
    const { rows, fields, pushdown } = source;
    const opened = yield* rows.scan.open(fields, slots.of, pushdown);
    const outcome = yield* perform(stageEffect({ ...stage, source: opened }, slots.inputs));
    try {
      rows.scan.settle(fields, outcome.sourceReport);
    } catch (error) {
      outcome.results.forEach(release);
      throw error;
    }
    rows.runs++;
    return outcome;
  },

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
