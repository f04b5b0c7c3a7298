// A udf's steps as tasks. Each step, and its outcome, is a block of one part.
import { deserialize, serialize } from 'node:v8';
import type { Task } from '../engine/task.js';
import type { Steps } from '../planner/runner.js';
import { Draft, type Drafted } from './draft.js';
import type { Block } from './remote.js';
import type { Store } from './store.js';

/** Steps are sent so many for each core at a time, so that few are copied at once. */
const STEPS_PER_CORE = 4;

export function* runSteps<Step, Outcome, T>(
  store: Store,
  { count, stepAt, accept }: Steps<Step, Outcome, T>,
): Task<T[]> {
  const size = STEPS_PER_CORE * (yield* store.scheduler.size()).cores;
  const accepted: T[] = [];
  while (accepted.length < count) {
    const blocks: Block[] = [];
    try {
      const tasks: Drafted[] = [];
      for (let k = accepted.length; k < Math.min(accepted.length + size, count); k++) {
        const { name } = yield* store.put([serialize(stepAt(k))], blocks);
        tasks.push({ ...new Draft().finish({ kind: 'udf' }, 1), reads: [name] });
      }
      yield* store.submit(tasks, blocks, 0);
      for (const { name } of blocks.slice(tasks.length))
        accepted.push(accept(deserialize((yield* store.scheduler.get(name, 0, 1))[0])));
    } finally {
      store.leave(blocks);
    }
  }
  return accepted;
}
