// Putting an order together: which blocks it reads, and what it takes of each.
import { statSync } from 'node:fs';
import { settings } from '../engine/settings.js';
import type { InputSpec, Order, Stamp, Work } from './orders.js';
import { type Block, type RemoteColumn, RemoteIndex } from './remote.js';

export class Draft {
  readonly inputs: (InputSpec | null)[] = [];
  readonly #places = new Map<Block, number>();

  readonly #placeOf = (block: Block): number => {
    if (!this.#places.has(block)) this.#places.set(block, this.#places.size);
    return this.#places.get(block) as number;
  };

  /** Adds some rows of a column, and gives their slot. */
  addRows(column: RemoteColumn, start: number, count: number): number {
    return this.inputs.push({ columns: [column.specOf(this.#placeOf, start, count)] }) - 1;
  }

  addWhole(input: RemoteColumn | RemoteIndex): number {
    const indexed = input instanceof RemoteIndex;
    const columns = (indexed ? input.keys : [input]).map((it) => it.specOf(this.#placeOf));
    return this.inputs.push({ columns, indexed, key: input.id }) - 1;
  }

  /** @param blocks How many the work makes. */
  finish(work: Work, blocks: number): Drafted {
    const { chunkRows, constantHash } = settings;
    const order = { work, inputs: this.inputs, chunkRows, constantHash };
    return { order, reads: Array.from(this.#places.keys(), ({ name }) => name), blocks };
  }
}

export interface Drafted {
  readonly order: Order;
  readonly reads: readonly number[];
  readonly blocks: number;
}

function* valuesUnder(data: unknown, names: readonly string[]): Generator<unknown> {
  if (typeof data !== 'object' || data === null) return;
  for (const [name, value] of Object.entries(data)) {
    if (names.includes(name)) yield value;
    else if (typeof value === 'object') yield* valuesUnder(value, names);
  }
}

/** The slots of the inputs that some parts of a stage need whole. */
export function slotsNamedIn(parts: readonly unknown[]): Set<unknown> {
  return new Set(valuesUnder(parts, ['input', 'sample', 'categories']));
}

/** The files that a source reads. */
export function stampsOf(source: unknown): Stamp[] {
  const paths = [...new Set(valuesUnder(source, ['path']))].filter((it) => typeof it === 'string');
  return paths.map((path) => {
    const { size = -1, mtimeMs = 0 } = statSync(path, { throwIfNoEntry: false }) ?? {};
    return { path, size, mtimeMs };
  });
}
