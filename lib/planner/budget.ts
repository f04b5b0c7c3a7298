// A stage is first tried in memory, under a ceiling. Only one that meets it pays for partitions.
import { addon, type Column, type Outcome, OverBudget } from '../engine/addon.js';
import { dropKept } from '../engine/memory.js';
import { settings } from '../engine/settings.js';
import type { Task } from '../engine/task.js';
import { MemoryError } from '../errors.js';
import { execute, type PlannedStage } from './execute.js';

let queries = 0;
/** The least that has been held since there was last no query: what users own, and what is kept. */
let settled = 0;

export function beginQuery(): void {
  const live = addon.liveBytes();
  settled = queries++ === 0 ? live : Math.min(settled, live);
}

export function endQuery(): void {
  queries--;
}

/** Users' own frames cannot be spilled, so queries get a quarter of the limit even if those fill it. */
function ceiling(): number {
  return Math.floor(Math.max(settings.memoryLimit, settled + settings.memoryLimit / 4));
}

function spilledInputs({ source, slots }: PlannedStage): Column[] {
  const { inputs } = slots;
  if (source.kind === 'scan' || !inputs.some(({ spilled }) => spilled)) return [];
  return source.columns
    .flat()
    .flatMap((slot) => (inputs[slot].spilled ? (inputs[slot] as Column) : []));
}

/** Whether a stage is too small to be worth spilling. A limit of 0 spills even those. */
export function isSlight(stage: PlannedStage): boolean {
  const { source, sink } = stage;
  if (source.kind === 'scan' || source.rows > settings.chunkRows) return false;
  if (sink.kind === 'pairs' || sink.kind === 'repeat') return false;
  return settings.memoryLimit > 0 && spilledInputs(stage).length === 0;
}

/** The memory that a stage is certain to take. */
function leastBytes(stage: PlannedStage): number {
  const { source, selection, sink } = stage;
  const spilled = spilledInputs(stage);
  if (source.kind === 'concat' && spilled.length > 0) return Infinity;
  if (source.kind !== 'memory' || selection !== undefined || sink.kind === 'aggregate') return 0;
  return spilled.reduce((sum, { bytes, rows }) => sum + (bytes * source.rows) / (rows || 1), 0);
}

/** A stage's outcome, unless it does not fit even once kept results have been dropped. */
export function* withinBudget(stage: PlannedStage): Task<Outcome | undefined> {
  const least = leastBytes(stage);
  const room = (): number => ceiling() - addon.liveBytes();
  while (settings.memoryLimit > 0) {
    try {
      if (least < room()) return yield* execute(stage, ceiling());
    } catch (error) {
      // A result that is larger than the machine is refused at once, and not after it has spilled.
      const spills = error instanceof OverBudget || (error instanceof MemoryError && !stage.final);
      if (!spills) throw error;
    }
    const before = room();
    dropKept();
    settled = Math.min(settled, addon.liveBytes());
    if (room() < before + settings.memoryLimit / 8) break;
  }
  return undefined;
}
