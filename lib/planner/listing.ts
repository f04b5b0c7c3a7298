// Stages, in words.
import type { Handle } from '../engine/addon.js';
import type { Instruction, Sink } from '../engine/stage.js';
import type { PlannedStage } from './execute.js';

export const counted = (count: number, noun: string): string =>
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

export const SCRIPT = ['map 1 column in JavaScript'];

export class Listing {
  readonly #stages: (readonly string[])[] = [];
  readonly #stageOf = new Map<Handle, number>();

  describe(stage: PlannedStage): string[] {
    const sink = describeSink(stage.sink, stage.outputs.length);
    return [this.#describeSource(stage), ...this.#describeSteps(stage), sink];
  }

  /** Adds a stage. Later ones that read its results will name it. */
  add(lines: readonly string[], results: readonly Handle[] = []): void {
    const place = results.some(({ onDevice }) => onDevice) ? ' on the GPU' : '';
    this.#stages.push([`stage ${this.#stages.length + 1}${place}`, ...lines]);
    for (const result of results) this.credit(result);
  }

  /** Counts a result as the last stage's, unless an earlier one made it. */
  credit(result: Handle): void {
    if (!this.#stageOf.has(result)) this.#stageOf.set(result, this.#stages.length);
  }

  toString(): string {
    return this.#stages.map((lines) => lines.join('\n  ')).join('\n') || 'in memory';
  }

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
