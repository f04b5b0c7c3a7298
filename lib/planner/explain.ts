import type { Frame } from '../algebra/frame.js';
import type { Column, Handle } from '../engine/addon.js';
import type { Instruction, Sink } from '../engine/stage.js';
import { resultOf, runSync, type Task } from '../engine/task.js';
import type { PlannedStage } from './execute.js';
import { inQuery, needingCells } from './look.js';
import type { Runner } from './runner.js';

const counted = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? '' : 's'}`;

function describeSink(sink: Sink, outputs: number): string {
  if (sink.kind === 'collect') return `collect ${counted(outputs, 'column')}`;
  if (sink.kind === 'head')
    return `collect ${counted(outputs, 'column')}, and stop after ${counted(sink.stop, 'row')}`;
  if (sink.kind === 'aggregate') {
    const names = [...new Set(sink.aggregates.map(({ fn }) => fn))].join(', ') || 'distinct';
    return `partial aggregate (${names})${sink.keys > 0 ? ` by ${counted(sink.keys, 'key')}` : ''}, then merge`;
  }
  if (sink.kind === 'sort' && sink.limit !== undefined)
    return `top ${sink.limit} by ${counted(outputs, 'key')}`;
  if (sink.kind === 'sort') return `sort by ${counted(outputs, 'key')}`;
  if (sink.kind === 'leaders') return `mark the top ${sink.count} of each group`;
  if (sink.kind === 'index') return `build a key table on ${counted(outputs, 'key')}`;
  return 'fn' in sink ? `${sink.kind} ${sink.fn}` : sink.kind;
}

/** Lists stages instead of running them. Its results stand for those of the stage that gave them. */
class Lister implements Runner {
  readonly lines: string[] = [];
  readonly #stageOf = new Map<Handle, number>();
  #stages = 0;

  *run(
    stage: PlannedStage,
  ): Task<{ rows: number; results: Column[]; sinkReport: null; sourceReport: null }> {
    const { outputs, sink } = stage;
    this.lines.push(`stage ${++this.#stages}`, `  ${this.#describeSource(stage)}`);
    for (const step of this.#describeSteps(stage)) this.lines.push(`  ${step}`);
    this.lines.push(`  ${describeSink(sink, outputs.length)}`);

    const count =
      sink.kind === 'aggregate' ? sink.keys + sink.aggregates.length : Math.max(2, outputs.length);
    const results = Array.from({ length: count }, () => this.#newResult());
    return { rows: Number.NaN, results, sinkReport: null, sourceReport: null };
  }

  runScript(): Task<Column> {
    this.lines.push(`stage ${++this.#stages}`, '  map 1 column in JavaScript');
    return resultOf(this.#newResult());
  }

  #newResult(): Column {
    const result = { id: -this.#stageOf.size - 1, bytes: 0, rows: Number.NaN, width: 1 };
    this.#stageOf.set(result, this.#stages);
    return result;
  }

  computed(): void {}

  streamed(): void {}

  #origin(slots: readonly number[], stage: PlannedStage): string {
    const { inputs } = stage.slots;
    const stages = new Set(slots.map((slot) => this.#stageOf.get(inputs[slot])));
    return [...stages].map((number) => (number ? `stage ${number}` : 'memory')).join(', ');
  }

  #describeSource(stage: PlannedStage): string {
    const { source } = stage;
    if (source.kind === 'scan')
      return `scan ${source.rows.scan.describe(source.fields, source.pushdown)}`;
    const rows = Number.isNaN(source.rows) ? '' : `${counted(source.rows, 'row')} of `;
    const origin =
      source.columns.length > 0 ? ` from ${this.#origin(source.columns.flat(), stage)}` : '';
    return `${source.kind === 'memory' ? 'read' : 'concat'} ${rows}${counted(source.columns.length, 'column')}${origin}`;
  }

  /** One line for each run of like instructions. */
  #describeSteps(stage: PlannedStage): string[] {
    const describe = (instruction: Instruction): [string, string] | undefined => {
      if (instruction.op === 'call') return ['map', instruction.fn];
      if (instruction.op === 'select') return ['filter', ''];
      if (instruction.op === 'gather')
        return ['gather from', this.#origin([instruction.input], stage)];
      if (instruction.op === 'match')
        return ['match keys in', this.#origin([instruction.input], stage)];
      return undefined;
    };
    const steps: [string, Set<string>][] = [];
    for (const [step, detail] of stage.program.map(describe).filter((it) => it !== undefined)) {
      if (steps.at(-1)?.[0] !== step) steps.push([step, new Set()]);
      steps.at(-1)?.[1].add(detail);
    }
    return steps.map(([step, details]) => `${step} ${[...details].join(', ')}`.trimEnd());
  }
}

/** The stages that collecting a frame would run, assuming that a join's right keys are unique. */
export function explain({ rows, columns, index }: Frame): string {
  const lister = new Lister();
  const exprs = needingCells([...columns, ...index]);
  runSync(
    inQuery(function* (query) {
      query.demand.want(rows, exprs);
      yield* exprs.length > 0 ? query.columns(rows, exprs) : query.length(rows);
    }, lister),
  );
  return lister.lines.join('\n') || 'in memory';
}
