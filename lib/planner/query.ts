import { type Expr, type KeyTable, rowsOf } from '../algebra/expr.js';
import type { Rows } from '../algebra/rows.js';
import type { RowRange } from '../algebra/scan.js';
import type { Column, Handle, Outcome } from '../engine/addon.js';
import { downloaded } from '../engine/cuda.js';
import { release, retain } from '../engine/memory.js';
import { settings } from '../engine/settings.js';
import type { Sink } from '../engine/stage.js';
import { descend, type Task } from '../engine/task.js';
import { compile, Slots } from './compile.js';
import { Demand } from './demand.js';
import { load, type PlannedStage } from './execute.js';
import { type Fusion, fuse, needsShuffle, repeatedWork, type Top } from './fusion.js';
import { computeLeaves } from './operators.js';
import { type Table, Workspace } from './partitioned/workspace.js';
import { conditionsOf } from './pushdown.js';
import { localRunner, type Runner } from './runner.js';
import { computeShuffled } from './shuffled.js';
import { isLeaf, type Node } from './splits.js';

export const COLLECT: Sink = { kind: 'collect' };

/** Morsels from which one more stage costs nothing to speak of. */
const LARGE = 32;

export interface StageOptions {
  /** Whether the stage is the one that runs the operator of its rows. */
  readonly runsOperator?: boolean;
  /** Only these of the rows. */
  readonly range?: RowRange;
  /** Inputs that the sink has named already. */
  readonly slots?: Slots;
  /** The rows that the sink makes, if they are not the stage's own. */
  readonly makes?: Rows;
}

/**
 * Plans and runs one query, a stage at a time. Planning goes on between stages, so a later one can
 * depend on what an earlier one found: a length, or whether a join's keys are unique.
 */
export class Query {
  /**
   * V8 forgets the layout of a class that has no instance at a full collection, and with it what it
   * had learnt about the planner's code. These are never used, and keep the layouts.
   */
  static readonly specimens = [new Query(localRunner), new Slots()];

  readonly demand: Demand;
  readonly runner: Runner;
  readonly #lengths = new Map<Rows, number>();

  constructor(runner: Runner) {
    this.runner = runner;
    this.demand = new Demand(runner.home);
  }

  /** Runs a partitioned plan. The caller owns its results. */
  *partitioned(plan: (work: Workspace) => Task<Table>): Task<Column[]> {
    const work = this.runner.workspace ? yield* this.runner.workspace() : new Workspace();
    return yield* work.run(plan);
  }

  /** Computes wanted expressions over `rows`. The query still owns their columns. */
  *columns(rows: Rows, exprs: readonly Expr[]): Task<Column[]> {
    const { demand } = this;
    // Those that need a stage of their own first, since the rest may be made from them.
    for (const expr of exprs)
      if (expr.op === 'whole' && demand.isPending(expr)) yield* descend(this.#whole(expr));
    const isPending = (expr: Expr): boolean => demand.isPending(expr);
    const rest = [...new Set(exprs.filter(isPending))];
    const pending = (): Expr[] => rest.filter(isPending);
    if (
      rest.length > 0 &&
      rest.every(isLeaf) &&
      (demand.isShared(rows) || !this.#isStreamed(rows, rest))
    ) {
      yield* descend(computeLeaves(this, rows));
    } else if (rest.length > 0) {
      if (settings.rewrites) {
        yield* this.#testValidity(rows, rest);
        yield* this.#reorderOneByOne(rows, pending());
      }
      yield* this.#collect(rows, pending());
    }
    return exprs.map((expr) => demand.resultOf(expr) as Column);
  }

  /** The same, with none left on disk or on a device, but for those that may `stay`. */
  *columnsInMemory(
    rows: Rows,
    exprs: readonly Expr[],
    stay?: (expr: Expr, column: Column) => boolean,
  ): Task<Column[]> {
    yield* this.columns(rows, exprs);
    const held = (expr: Expr): Column => this.demand.resultOf(expr) as Column;
    for (const expr of exprs) {
      if (stay?.(expr, held(expr))) continue;
      if (held(expr).spilled) this.demand.replace(expr, yield* load(held(expr)));
      if (held(expr).onDevice) this.demand.replace(expr, yield* downloaded(held(expr)));
    }
    return exprs.map(held);
  }

  *#collect(rows: Rows, exprs: readonly Expr[]): Task<void> {
    if (exprs.length === 0) return;
    const outcome = yield* descend(this.stage(rows, exprs, COLLECT));
    this.noteLength(rows, outcome.rows);
    this.finishAll(exprs, outcome.results);
  }

  /** `isna` of columns in memory is their validity, negated, and takes no morsels. */
  *#testValidity(rows: Rows, exprs: readonly Expr[]): Task<void> {
    const tests = exprs.filter(
      (expr) => expr.op === 'call' && expr.fn === 'isna' && this.demand.resultOf(expr.args[0]),
    );
    if (tests.length === 0) return;
    const { results } = yield* this.stage(
      rows,
      tests.map(({ args }) => args[0]),
      { kind: 'isna' },
    );
    this.finishAll(tests, results);
  }

  /**
   * Many rows that are gathered at random go a column at a time, so that the reads stay within one
   * column and only one is copied for them. The largest goes first, while the result is still small.
   */
  *#reorderOneByOne(rows: Rows, exprs: readonly Expr[]): Task<void> {
    const { demand } = this;
    const large = LARGE * settings.chunkRows;
    const held = (expr: Expr): Column | undefined => demand.resultOf(expr) as Column | undefined;
    if ((rows.length ?? large) < large) return;
    const gathers = exprs.filter(({ op }) => op === 'gather');
    const reordered = gathers.filter(({ args: [order], from: [source] }) => {
      return (
        order.op === 'whole' ||
        held(order) ||
        (isLeaf(order) && (source.rows?.length ?? 0) >= large)
      );
    });
    if (reordered.length < 2) return;
    yield* this.#prepare(rows, exprs, COLLECT, 'read');
    const pending = reordered.filter((expr) => demand.isPending(expr));
    if (!pending.every(({ args: [order] }) => (held(order)?.rows ?? 0) >= large)) return;
    const bytesOf = ({ from: [source] }: Expr): number => held(source)?.bytes ?? 0;
    for (const expr of pending.sort((a, b) => bytesOf(b) - bytesOf(a)))
      yield* this.#collect(rows, [expr]);
  }

  #isStreamed(rows: Rows, exprs: readonly Expr[]): boolean {
    const { base, scanned } = fuse(this.demand, rows, exprs);
    return scanned || base !== rows;
  }

  *length(rows: Rows): Task<number> {
    const known = (): number | undefined => this.#lengths.get(rows) ?? rows.length;
    if (known() === undefined) yield* descend(computeLeaves(this, rows));
    return known() as number;
  }

  /** Nothing, if it is too large to build. */
  *keyTable(table: KeyTable): Task<Handle | undefined> {
    if (this.demand.isPending(table) && !this.demand.unbuilt.has(table)) {
      yield* descend(this.columns(table.rows, table.from));
      const { results, sinkReport } = yield* this.stage(table.rows, table.from, { kind: 'index' });
      table.unique ??= (sinkReport as { unique: boolean } | null)?.unique;
      if (results.length > 0) this.finishAll([table], results);
      else this.demand.unbuilt.add(table);
    }
    return this.demand.resultOf(table);
  }

  /** Takes over the results of some nodes. */
  finishAll(nodes: readonly Node[], results: readonly Handle[]): void {
    nodes.forEach((node, i) => {
      this.runner.computed(node, results[i]);
      this.demand.finish(node, results[i]);
    });
    results.slice(nodes.length).forEach(release);
  }

  noteLength(rows: Rows, length: number): void {
    this.#lengths.set(rows, length);
    this.runner.computed(rows, length);
  }

  /** Runs `sink` on `outputs`, after whatever they wait for. The caller owns the results. */
  *stage(
    rows: Rows,
    outputs: readonly Expr[],
    sink: Sink,
    options: StageOptions = {},
  ): Task<Outcome> {
    const { range, runsOperator, slots = new Slots(), makes = rows } = options;
    const top = runsOperator ? 'run' : range && 'range';
    const fusion = yield* this.#prepare(rows, outputs, sink, top);
    const code = compile(fusion, rows, outputs, this.demand, slots);
    const { program, selection, registers, fields, widest } = code;
    const { base } = fusion;
    let source: PlannedStage['source'];
    if (fusion.scanned && base.op === 'scan') {
      const conditions = settings.rewrites ? conditionsOf(fusion) : [];
      const numbered = program.some(({ op }) => op === 'range');
      source = { kind: 'scan', rows: base, fields, pushdown: { conditions, range, numbered } };
    } else {
      const columns = fields.map((field) => this.demand.resultOf(field) as Column);
      source = {
        kind: 'memory',
        columns: columns.map(slots.of),
        first: range?.start ?? 0,
        rows: range?.count ?? columns[0]?.rows ?? (yield* this.length(base)),
        morselRows: Math.ceil(settings.chunkRows / widest),
      };
    }
    const final = this.demand.finalRows.has(makes);
    const outcome = yield* this.runner.run({
      source,
      program,
      outputs: code.outputs,
      selection,
      registers,
      sink,
      slots,
      final,
    });
    const results = new Set(sink.kind === 'collect' ? outputs : []);
    if (!range) this.runner.streamed(fusion.exprs.filter((expr) => !results.has(expr)));
    return outcome;
  }

  /** Runs the stages that one waits for. Each can change what fuses, so it looks again after them. */
  *#prepare(rows: Rows, outputs: readonly Expr[], sink: Sink, top?: Top): Task<Fusion> {
    for (;;) {
      const fusion = fuse(this.demand, rows, outputs, top);
      const whole = (!top || top === 'run') && fusion.awaited.length === 0;
      const awaited = whole
        ? repeatedWork(fusion, sink.kind === 'collect' ? [] : outputs, this.demand)
        : fusion.awaited;
      if (awaited.length === 0) return fusion;
      yield* this.#computeAwaited(awaited);
    }
  }

  /** In the order of the plan, so that each can free what came before it. */
  *#computeAwaited(awaited: readonly (Expr | KeyTable)[]): Task<void> {
    const shuffled = awaited.filter(
      (node): node is Expr => node.op !== 'keyTable' && needsShuffle(node, this.demand),
    );
    if (shuffled.length > 0) return yield* descend(computeShuffled(this, shuffled));
    const byRows = new Map<Rows, Expr[]>();
    const batches: (KeyTable | Expr[])[] = [];
    for (const node of [...awaited].sort((a, b) => a.id - b.id)) {
      if (node.op === 'keyTable' || node.op === 'whole') {
        batches.push(node.op === 'keyTable' ? node : [node]);
      } else if (byRows.has(rowsOf(node))) {
        byRows.get(rowsOf(node))?.push(node);
      } else {
        byRows.set(rowsOf(node), batches[batches.push([node]) - 1] as Expr[]);
      }
    }
    for (const batch of batches) {
      if (!Array.isArray(batch)) yield* descend(this.keyTable(batch));
      else if (!batch.every(isLeaf)) yield* descend(this.columns(rowsOf(batch[0]), batch));
      else if (batch.some((leaf) => this.demand.isPending(leaf)))
        yield* descend(computeLeaves(this, rowsOf(batch[0])));
    }
  }

  *#whole(expr: Expr<'whole'>): Task<void> {
    const rows = rowsOf(expr.from[0]);
    if (expr.script) {
      const [cells] = yield* descend(this.columnsInMemory(rows, expr.from));
      return this.finishAll([expr], [yield* this.runner.runScript(expr.script, cells)]);
    }
    // Totals are summed as the rows go by. The other sinks would collect them anyway.
    const streams = expr.sink.kind === 'totals';
    const [column] = streams ? [] : yield* descend(this.columns(rows, expr.from));
    const moved = expr.sink.kind === 'collect';
    this.finishAll(
      [expr],
      moved ? [retain(column)] : (yield* this.stage(rows, expr.from, expr.sink)).results,
    );
  }
}
