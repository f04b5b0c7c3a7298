// Hands one planned stage to the engine: its file is opened, and its spilled inputs are made readable.
import type { Expr } from '../algebra/expr.js';
import type { Rows } from '../algebra/rows.js';
import type { Pushdown } from '../algebra/scan.js';
import type { Column, Handle, Outcome } from '../engine/addon.js';
import { downloaded } from '../engine/cuda.js';
import { stageEffect } from '../engine/local.js';
import { release } from '../engine/memory.js';
import { settings } from '../engine/settings.js';
import type { MemorySource, Source, Stage, Storage } from '../engine/stage.js';
import { mapEffects, perform, type Task } from '../engine/task.js';
import type { Slots } from './compile.js';

/** A stage, whose source may be a file that has yet to be opened. */
export interface PlannedStage extends Omit<Stage, 'source' | 'ceiling'> {
  readonly source:
    | MemorySource
    | {
        readonly kind: 'scan';
        readonly rows: Rows<'scan'>;
        readonly fields: readonly Expr[];
        readonly pushdown: Pushdown;
      };
  readonly slots: Slots;
  /** What each register holds, where that is known. */
  readonly registers?: readonly { readonly storage: Storage; readonly width: number }[];
  /** Whether it makes the rows of a result that must be in memory. */
  readonly final?: boolean;
}

/** A spilled column, in memory. The caller owns it. */
export function* load(column: Column): Task<Column> {
  if (column.home) return yield* column.home.load(column);
  const { rows, width } = column;
  const morselRows = Math.ceil(settings.chunkRows / width);
  const stage: Stage = {
    source: { kind: 'spilled', columns: [0], first: 0, rows, morselRows },
    program: [{ op: 'read', field: 0 }],
    outputs: [{ register: 0, width }],
    sink: { kind: 'collect' },
  };
  return (yield* perform(stageEffect(stage, [column], rows))).results[0];
}

const lengthOf = ({ length, scan }: Rows<'scan'>): number =>
  length ?? Math.round(scan.roughLength ?? 0);

/** About how many rows a stage reads. */
export function rowsRead({ source, selection, sink }: PlannedStage): number {
  const all =
    source.kind === 'scan' ? (source.pushdown.range?.count ?? lengthOf(source.rows)) : source.rows;
  return sink.kind === 'head' && selection === undefined ? Math.min(all, sink.stop) : all;
}

function* run(stage: Stage, inputs: Handle[], rows: number): Task<Outcome> {
  if (!inputs.some((input) => input.onDevice || input.spilled))
    return yield* perform(stageEffect(stage, inputs, rows));
  const loaded: Handle[] = [];
  try {
    for (const [slot, input] of inputs.entries())
      if (input.onDevice) inputs[slot] = loaded[loaded.push(yield* downloaded(input)) - 1];
    for (const instruction of stage.program) {
      if (instruction.op !== 'gather' || !inputs[instruction.input].spilled) continue;
      loaded.push(yield* load(inputs[instruction.input] as Column));
      inputs[instruction.input] = loaded[loaded.length - 1];
    }
    const given = stage.source;
    const spilled = given.kind === 'memory' && given.columns.some((slot) => inputs[slot].spilled);
    const source: Source = spilled ? { ...given, kind: 'spilled' } : given;
    return yield* perform(stageEffect({ ...stage, source }, inputs, rows));
  } finally {
    loaded.forEach(release);
  }
}

/** Runs a stage as it is. The caller owns the results. */
export function* execute(planned: PlannedStage, ceiling?: number): Task<Outcome> {
  const { source, program, outputs, selection, sink, slots } = planned;
  const from = (source: Source): Stage => ({ source, program, outputs, selection, sink, ceiling });
  const count = rowsRead(planned);
  if (source.kind !== 'scan') return yield* run(from(source), slots.inputs, count);
  const { rows, fields, pushdown } = source;
  // To open a file may be to unpack all of it.
  const opened = yield* mapEffects(rows.scan.open(fields, slots.of, pushdown), (effect) => ({
    ...effect,
    preparesRows: rows.scan.seeks ? count : lengthOf(rows),
  }));
  const outcome = yield* run(from(opened), slots.inputs, count);
  try {
    rows.scan.settle(fields, outcome.sourceReport);
  } catch (error) {
    outcome.results.forEach(release);
    throw error;
  }
  rows.runs++;
  return outcome;
}
