// A udf's steps as tasks. An order carries a step and a report its outcome, but not their columns,
// which go from block to block.
import { deserialize, serialize } from 'node:v8';
import type { Task } from '../engine/task.js';
import type { Slice, Table } from '../planner/partitioned/workspace.js';
import type { Steps } from '../planner/runner.js';
import { Draft, type Drafted } from './draft.js';
import type { ClusterWorkspace } from './workspace.js';

/** Enough to even out calls of unequal cost. So many are sent at a time. */
const STEPS_PER_CORE = 4;
/** So that a step's values fit a worker's heap. */
const MOST_CELLS = 2 ** 20;

export const toText = (value: unknown): string => serialize(value).toString('base64');
export const fromText = <T>(text: string): T => deserialize(Buffer.from(text, 'base64'));

export function countSteps(cores: number, cells: number): number {
  return Math.max(STEPS_PER_CORE * cores, cells / MOST_CELLS);
}

export function* runSteps<Step, Outcome, T>(
  work: ClusterWorkspace,
  { count, stepAt, accept }: Steps<Step, Outcome, T>,
): Task<T[]> {
  function* taskFor(number: number): Task<Drafted> {
    const [draft, apart] = [new Draft(), [] as Slice[]];
    const step = toText(stepAt(number, apart));
    for (const slice of apart) {
      const [{ table, start, count }] = yield* work.tasks.remoteSlices([slice]);
      draft.addRows(table[0], start, count);
    }
    return draft.finish({ kind: 'udf', step }, 1);
  }

  const accepted: T[] = [];
  yield* work.run(function* (): Task<Table> {
    while (accepted.length < count) {
      const end = Math.min(accepted.length + STEPS_PER_CORE * work.cores, count);
      const tasks: Drafted[] = [];
      for (let k = accepted.length; k < end; k++) tasks.push(yield* taskFor(k));
      for (const { sinkReport, blocks } of yield* work.tasks.run(tasks))
        accepted.push(accept(fromText(sinkReport as string), accepted.length, work.joined(blocks)));
    }
    return [];
  });
  return accepted;
}
