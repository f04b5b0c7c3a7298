// A scheduler that runs each task on the spot. Everything but Ray itself is as on a real cluster:
// orders and reports pass through JSON, and cells through Arrow IPC.
import type { Report, Scheduler, Submission } from '../../lib/cluster/orders.js';
import { clusterRunner } from '../../lib/cluster/runner.js';
import { Worker } from '../../lib/cluster/worker.js';
import { Connection } from '../../lib/engine/choice.js';
import { perform } from '../../lib/engine/task.js';
import { runners } from '../../lib/planner/engines.js';

const throughJson = <T>(value: T): T => JSON.parse(JSON.stringify(value));
const now = <T>(run: () => T) => perform({ run, start: async () => run() });

export class InProcessCluster extends Connection implements Scheduler {
  readonly blocks = new Map<number, readonly Buffer[]>();
  /** Every task so far, and the bytes that the driver has fetched. */
  readonly tasks: Submission[] = [];
  fetched = 0;
  /** How many times each task is run, as if its node had been lost afterwards. */
  runs = 1;
  readonly #worker = new Worker();

  constructor(partitionBytes: number) {
    super();
    runners.set(this, clusterRunner(this, partitionBytes));
  }

  size() {
    return now(() => ({ cores: 2, machines: 2 }));
  }

  put(block: number, parts: readonly Buffer[]) {
    return now(() => void this.blocks.set(block, parts));
  }

  #partsOf(block: number, part: number, parts: number): Buffer[] {
    return (this.blocks.get(block) as Buffer[]).slice(part, part + parts);
  }

  get(block: number, part: number, parts: number) {
    const found = this.#partsOf(block, part, parts);
    for (const { length } of found) this.fetched += length;
    return now(() => found);
  }

  #runOne({ order, reads, makes }: Submission): Report {
    const made = makes.map((): Buffer[] => []);
    const report = this.#worker.perform(throughJson(order), {
      read: ({ block, part, parts }) => this.#partsOf(reads[block], part, parts),
      write: (block, part) => void made[block].push(Buffer.concat(part)),
    });
    makes.forEach((name, b) => void this.blocks.set(name, made[b]));
    return throughJson(report);
  }

  run(tasks: readonly Submission[]) {
    for (const task of tasks) this.tasks.push(task);
    return now(() => {
      const reports = tasks.map((task) => this.#runOne(task));
      for (let run = 1; run < this.runs; run++)
        for (const task of tasks.toReversed()) this.#runOne(task);
      return reports;
    });
  }

  free(blocks: readonly number[]): void {
    for (const block of blocks) this.blocks.delete(block);
  }
}
