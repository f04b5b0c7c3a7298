// explain({ analyze: true }): runs a query, and lists its stages with what each took.
import type { Expr, Script } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { addon, type Column, type Handle, type Outcome } from '../engine/addon.js';
import { type Effect, mapEffects, type Task } from '../engine/task.js';
import { currentRunner } from './engines.js';
import type { PlannedStage } from './execute.js';
import { counted, Listing, SCRIPT } from './listing.js';
import { inQuery, needingCells } from './look.js';
import type { Runner } from './runner.js';
import type { Node } from './splits.js';

const megabytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MB`;

class Cost {
  ms = 0;
  peak = 0;
  /** The small stages of a partitioned plan. */
  steps = 0;

  measure<T>(effect: Effect<T>): T {
    addon.peakBytes();
    const start = performance.now();
    try {
      return effect.run();
    } finally {
      this.ms += performance.now() - start;
      this.peak = Math.max(this.peak, addon.peakBytes(), addon.liveBytes());
      if (effect.partOf) this.steps++;
    }
  }

  toString(): string {
    const spilled = this.steps > 0 ? `, spilled in ${counted(this.steps, 'step')}` : '';
    return `${this.ms.toFixed(1)} ms, peak ${megabytes(this.peak)}${spilled}`;
  }
}

/** Hands stages on to another runner. Each effect is charged to the stage that it is done for. */
class Analyst implements Runner {
  readonly #runner = currentRunner();
  readonly home = this.#runner.home;
  readonly workspace = this.#runner.workspace?.bind(this.#runner);
  readonly #listing = new Listing();
  /** Between stages, there are only the shuffles and loads of columns that have spilled. */
  #cost = new Cost();

  measured = (effect: Effect<unknown>): Effect<unknown> => ({
    ...effect,
    run: () => this.#cost.measure(effect),
  });

  *run(stage: PlannedStage): Task<Outcome> {
    this.#closeGap();
    const lines = this.#listing.describe(stage);
    const outcome = yield* this.#runner.run(stage);
    const isUnbuilt = stage.sink.kind === 'index' && outcome.results.length === 0;
    const made = isUnbuilt ? 'too large, so the join spills' : counted(outcome.rows, 'row');
    this.#add(lines, made, outcome.results);
    return outcome;
  }

  *runScript(script: Script, cells: Column): Task<Column> {
    this.#closeGap();
    const result = yield* this.#runner.runScript(script, cells);
    this.#add(SCRIPT, counted(result.rows, 'row'), [result]);
    return result;
  }

  computed(node: Node, result: Handle | number): void {
    this.#closeGap();
    if (typeof result !== 'number') this.#listing.credit(result);
    this.#runner.computed(node, result);
  }

  streamed(exprs: readonly Expr[]): void {
    this.#runner.streamed(exprs);
  }

  report(): string {
    this.#closeGap();
    return String(this.#listing);
  }

  #closeGap(): void {
    if (this.#cost.ms > 0) this.#add(['match, gather or load spilled rows']);
  }

  #add(lines: readonly string[], made?: string, results?: readonly Handle[]): void {
    this.#listing.add([...lines, `= ${made ? `${made}, ` : ''}${this.#cost}`], results);
    this.#cost = new Cost();
  }
}

export function* analysis({ rows, columns, index }: Frame): Task<string> {
  const analyst = new Analyst();
  const exprs = needingCells([...columns, ...index]);
  const task = inQuery(function* (query) {
    query.demand.want(rows, exprs);
    query.demand.finalRows.add(rows);
    yield* exprs.length > 0 ? query.columnsInMemory(rows, exprs) : query.length(rows);
  }, analyst);
  yield* mapEffects(task, analyst.measured);
  return analyst.report();
}
