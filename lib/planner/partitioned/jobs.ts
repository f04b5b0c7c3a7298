// The work that a plan does on each of its partitions. A job has a name, and takes only tables and
// plain data, so that a worker of a cluster can run it as well as this process can.
import type { Handle } from '../../engine/addon.js';
import type { Task } from '../../engine/task.js';
import type { Slice, Table, Workspace } from './workspace.js';

export interface Job<P> {
  readonly name: string;
  run(work: Workspace, tables: readonly Table[], params: P, inputs: readonly Handle[]): Task<Table>;
}

/** What one run of a job is given. */
export interface Item<P> {
  readonly slices: readonly Slice[];
  /** It survives JSON. */
  readonly params: P;
  /** What it needs whole, in memory. */
  readonly inputs?: readonly Handle[];
}

export const JOBS = new Map<string, Job<unknown>>();

export function defineJob<P>(name: string, run: Job<P>['run']): Job<P> {
  JOBS.set(name, { name, run });
  return { name, run };
}
