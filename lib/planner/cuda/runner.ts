// Runs on the device what it takes, and leaves the results there. All else goes to the CPU, as does
// what the device refuses: so its memory running out costs only time, and errors are the CPU's own.
import { channel } from 'node:diagnostics_channel';
import type { Outcome } from '../../engine/addon.js';
import { type Refusal, requireCuda } from '../../engine/cuda.js';
import { copyOf, freeDevice, release } from '../../engine/memory.js';
import type { Instruction } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { Slots } from '../compile.js';
import type { PlannedStage } from '../execute.js';
import { feedOf } from '../partitioned/workspace.js';
import { localRunner, type Runner } from '../runner.js';
import { atOnce, CHUNK_ROWS, inChunks, type MemoryStage } from './attempts.js';
import { aggregateInChunks } from './partial-aggregates.js';
import { isForDevice } from './placement.js';

/** What is published on the diagnostics channel `sunbear:cuda` for each stage. */
export interface Placement {
  readonly sink: string;
  /** All but the first two ran on the CPU. */
  readonly place: 'device' | 'chunks' | 'cpu' | Refusal;
}

function publish({ sink }: PlannedStage, place: Placement['place']): void {
  channel('sunbear:cuda').publish({ sink: sink.kind, place } satisfies Placement);
}

/** Whether rows go from the host straight back to it, so that their crossings can overlap the work. */
function passesThrough({ source, sink, slots, final }: MemoryStage): boolean {
  const { inputs } = slots;
  const onHost = source.columns.every((slot) => !inputs[slot].onDevice && !copyOf(inputs[slot]));
  return sink.kind === 'collect' && final === true && onHost && source.rows > CHUNK_ROWS;
}

function* runFromMemory(stage: MemoryStage): Task<Outcome> {
  const { sink } = stage;
  let place: Placement['place'] = 'device';
  let outcome = passesThrough(stage) ? 'full' : yield* atOnce(stage);
  if (outcome === 'full' && !passesThrough(stage)) {
    freeDevice();
    outcome = yield* atOnce(stage);
    if (outcome === 'full') freeDevice();
  }
  if (outcome === 'full') {
    place = 'chunks';
    if (sink.kind === 'collect') outcome = yield* inChunks(stage);
    if (sink.kind === 'aggregate') outcome = yield* aggregateInChunks(stage, sink);
  }
  publish(stage, typeof outcome === 'string' ? outcome : place);
  return typeof outcome === 'string' ? yield* localRunner.run(stage) : outcome;
}

/** The CPU reads the file, and numbers its rows, since it may skip some. The device does the rest. */
function* runFromFile(stage: PlannedStage): Task<Outcome> {
  const { program, registers = [] } = stage;
  const taken = program.flatMap(({ op }, at) => (op === 'read' || op === 'range' ? [at] : []));
  const { rows, results } = yield* localRunner.run({
    source: stage.source,
    program: taken.map((at) => program[at]),
    outputs: taken.map((at, register) => ({ register, width: registers[at].width })),
    sink: { kind: 'collect' },
    slots: new Slots(),
  });
  try {
    const { source } = feedOf(results) as MemoryStage;
    return yield* run({
      ...stage,
      source: { ...source, columns: results.map(stage.slots.of), rows },
      program: program.map(
        (it, at): Instruction =>
          taken.includes(at) ? { op: 'read', field: taken.indexOf(at) } : it,
      ),
    });
  } finally {
    results.forEach(release);
  }
}

function run(stage: PlannedStage): Task<Outcome> {
  if (isForDevice(stage))
    return stage.source.kind === 'scan' ? runFromFile(stage) : runFromMemory(stage as MemoryStage);
  publish(stage, 'cpu');
  return localRunner.run(stage);
}

export function cudaRunner(): Runner {
  requireCuda();
  return { ...localRunner, run };
}
