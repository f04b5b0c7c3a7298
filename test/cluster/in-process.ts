// A scheduler that runs each task on the spot. Everything but Ray itself is as on a real cluster:
// orders and reports pass through JSON, and cells through Arrow IPC.
import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import type { Lend, Report, Scheduler, Submission } from '../../lib/cluster/orders.js';
import { clusterRunner } from '../../lib/cluster/runner.js';
import { sumOf } from '../../lib/cluster/shards.js';
import { Connection } from '../../lib/engine/choice.js';
import { perform } from '../../lib/engine/task.js';
import { ScratchFile } from '../../lib/io/scratch-file.js';
import { runners } from '../../lib/planner/engines.js';
import { Worker } from '../../lib/workers/cluster-worker.js';

const now = <T>(run: () => T) => perform({ run, start: async () => run() });

function cut(bytes: Buffer, sizes: readonly number[]): Buffer[] {
  let end = 0;
  return sizes.map((size) => {
    end += size;
    return bytes.subarray(end - size, end);
  });
}

export class InProcessCluster extends Connection implements Scheduler {
  readonly blocks = new Map<number, readonly Buffer[]>();
  /** Every task so far, and the bytes that the driver has fetched. */
  readonly tasks: Submission[] = [];
  fetched = 0;
  /** All the bytes that have left the driver or reached it: cells, orders and reports. */
  traffic = 0;
  /** How many times each task is run, as if its node had been lost afterwards. */
  runs = 1;
  /** Whether each shelf is left as it was read, for a stage to be run on it again. */
  keepsShelves = false;
  readonly #outbox = new ScratchFile('results');
  readonly #shelves: ScratchFile[] = [];
  readonly #worker = new Worker();

  constructor(partitionBytes: number) {
    super();
    runners.set(this, clusterRunner(this, partitionBytes));
  }

  size() {
    return now(() => ({ cores: 2, machines: 2 }));
  }

  #throughJson<T>(value: T): T {
    const text = JSON.stringify(value);
    this.traffic += text.length;
    return JSON.parse(text);
  }

  put(block: number, sizes: readonly number[], bytes: readonly Buffer[]) {
    for (const size of sizes) this.traffic += size;
    return now(() => void this.blocks.set(block, cut(Buffer.concat(bytes), sizes)));
  }

  *#lend(...[names, read]: Parameters<Lend>) {
    const parts = names.map(([block, part]) => (this.blocks.get(block) as Buffer[])[part]);
    const shelf = (!this.keepsShelves && this.#shelves.pop()) || new ScratchFile('parts');
    writeFileSync(shelf.path, Buffer.concat(parts), { flag: 'r+' });
    const table = yield* read({ path: shelf.path, sizes: parts.map(({ length }) => length) });
    this.#shelves.push(shelf);
    return table;
  }

  readonly lend: Lend = (names, read) =>
    this.#lend(names, (shelf) => {
      const bytes = sumOf(shelf.sizes);
      this.fetched += bytes;
      this.traffic += bytes;
      return read(shelf);
    });

  #runOne({ order, reads, makes }: Submission): Report {
    const made: (readonly number[])[] = [];
    const report = this.#worker.perform(this.#throughJson(order), {
      lend: (names, read) =>
        this.#lend(
          names.map(([block, part]) => [reads[block], part]),
          read,
        ),
      outbox: this.#outbox.path,
      made: (sizes) => made.push(sizes),
    });
    const bytes = Buffer.allocUnsafe(sumOf(made.flat()));
    const file = openSync(this.#outbox.path, 'r');
    readSync(file, bytes, 0, bytes.length, 0);
    closeSync(file);
    const parts = cut(bytes, made.flat());
    makes.forEach((name, b) => void this.blocks.set(name, parts.splice(0, made[b].length)));
    return this.#throughJson(report);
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
