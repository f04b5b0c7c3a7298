import type { Handle } from '../engine/addon.js';

/**
 * A plan is a graph of row sets, expressions over them and key tables. A vertex is made after all
 * that it depends on, so sorting by `id` orders a plan of any depth without recursion.
 */
export interface Vertex {
  readonly id: number;
  /** How often it has been computed. What is needed a second time is kept. */
  runs: number;
  /** Its result, if that was kept; it may have been evicted since. */
  kept: Handle | undefined;
}

let count = 0;

export function nextId(): number {
  return count++;
}

export function newVertex(): Vertex {
  return { id: nextId(), runs: 0, kept: undefined };
}
