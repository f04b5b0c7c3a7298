// The two ways to run a stage on the device: all at once, or a chunk of its rows at a time.
import type { Column, Handle, Outcome } from '../../engine/addon.js';
import { deviceLimit, downloaded, onDevice, type Refusal, uploaded } from '../../engine/cuda.js';
import { release, retain } from '../../engine/memory.js';
import type { DeviceInstruction, MemorySource } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import type { PlannedStage } from '../execute.js';

export type MemoryStage = PlannedStage & { source: Extract<MemorySource, { kind: 'memory' }> };

/** Enough rows to keep the device busy, and few enough that several chunks overlap. */
export const CHUNK_ROWS = 2 ** 22;
const FEWEST_ROWS = 64;

/** The right side of a `dot` is one cell of text to the CPU, and a matrix to the device. */
function withMatrices({ program }: PlannedStage): DeviceInstruction[] {
  const panels = new Set(
    program.flatMap((it) => (it.op === 'call' && it.fn === 'dot' ? it.args.slice(-1) : [])),
  );
  return program.map((it, register) =>
    it.op === 'gather' && panels.has(register) ? { op: 'input', input: it.input } : it,
  );
}

function* uploadedMatrix(cell: Handle): Task<Handle | Refusal> {
  const outcome = yield* onDevice({ device: 'panels' }, [cell]);
  return typeof outcome === 'string' ? outcome : outcome.results[0];
}

/** With `chunkRows`, the source stays on the host, as the results then do. */
function* attempt(stage: MemoryStage, chunkRows?: number): Task<Outcome | Refusal> {
  const { outputs, selection, sink } = stage;
  const program = withMatrices(stage);
  const { inputs } = stage.slots;
  const matrices = new Set(program.flatMap((it) => (it.op === 'input' ? [it.input] : [])));
  const lookedUp = new Set([...program, sink].flatMap((it) => ('input' in it ? [it.input] : [])));
  const held: Handle[] = [];
  try {
    for (const [slot, input] of inputs.entries()) {
      let value: Handle | Refusal;
      if (matrices.has(slot)) value = yield* uploadedMatrix(input);
      else if (!chunkRows || lookedUp.has(slot)) value = yield* uploaded(input);
      else value = retain(input);
      if (typeof value === 'string') return value;
      held.push(value);
    }
    let { source } = stage;
    if (chunkRows) {
      // In slots of their own, since a gather may want the whole of the same column.
      source = { ...source, columns: source.columns.map((_, field) => held.length + field) };
      for (const input of stage.source.columns.map((slot) => inputs[slot]))
        held.push(input.onDevice ? yield* downloaded(input) : retain(input));
    }
    const device = chunkRows ? 'chunks' : 'run';
    const code = { source, program, outputs, selection, sink };
    return yield* onDevice({ device, ...code, inputs: held.length, chunkRows }, held);
  } finally {
    held.forEach(release);
  }
}

export function* atOnce(stage: MemoryStage): Task<Outcome | Refusal> {
  const bytes = stage.slots.inputs.reduce((sum, it) => sum + bytesOnDevice(it as Column), 0);
  return bytes > deviceLimit() ? 'full' : yield* attempt(stage);
}

/** No more than it takes. Text is four bytes a cell there, whatever its length. */
function bytesOnDevice({ bytes = 0, rows = 0, width = 1 }: Column): number {
  return Math.min(bytes, 4 * rows * width);
}

/** The results of each chunk, one after another. Chunks shrink until they fit. */
export function* inChunks(stage: MemoryStage): Task<Outcome | Refusal> {
  const cells = stage.outputs.reduce((sum, { width }) => sum + width, stage.program.length);
  const fitting = Math.max(FEWEST_ROWS, Math.floor(deviceLimit() / (64 * cells)));
  let rows = Math.min(CHUNK_ROWS, fitting);
  for (; rows >= FEWEST_ROWS && stage.source.rows > 0; rows >>= 2) {
    const outcome = yield* attempt(stage, rows);
    if (outcome !== 'full') return outcome;
  }
  return 'full';
}
