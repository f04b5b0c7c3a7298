// A server's tables, and the tickets to their rows.
import { randomUUID } from 'node:crypto';
import type { Frame } from '../algebra/frame.js';
import { isInMemory } from '../algebra/in-memory.js';
import type { DataFrame } from '../api/dataframe.js';
import { runAsync } from '../engine/task.js';
import { encodingOf } from '../io/ipc/encoding.js';
import { schemaMessage } from '../io/ipc/schema.js';
import { confirmByScanning } from '../planner/guesses.js';
import { Recipe } from '../planner/recipe.js';
import { quote } from '../values/describe.js';
import { FlightError } from './errors.js';
import type { Span } from './outgoing.js';
import { DESCRIPTOR, type Descriptor, type Info } from './protocol.js';

interface Entry {
  readonly frame: DataFrame;
  /** In its tickets, so that no read mixes a table with the one that replaced it. */
  readonly id: string;
  /** Only of a table that a client put. */
  readonly bytes?: number;
}

export function nameIn({ kind, command, path = [] }: Descriptor): string {
  return kind === DESCRIPTOR.command ? String(command) : path.join('/');
}

const ROWS_PER_ENDPOINT = 100_000;
const USUAL_MOST = 8;

/** Each endpoint is a query of its own, so a table is split unasked only if that repeats no work. */
function endpointsFor({ index, columns, rows }: Frame): number {
  const isReady = [...index, ...columns].every((it) => isInMemory(it) && it.type.kind !== 'object');
  return isReady ? Math.min(Math.ceil((rows.length ?? 0) / ROWS_PER_ENDPOINT), USUAL_MOST) : 1;
}

function spansOf(rows: number, most: number): Span[] {
  const count = Math.min(rows, most);
  const edge = (i: number): number => Math.floor((rows * i) / count);
  return Array.from({ length: count }, (_, i) => [edge(i), edge(i + 1)]);
}

function infoOf(
  name: string,
  { id }: Entry,
  parts: string[],
  schema: Info['schema'],
  rows = -1,
): Info {
  return {
    schema,
    descriptor: { kind: DESCRIPTOR.path, path: [name] },
    endpoints: parts.map((part) => ({
      ticket: { bytes: Buffer.from(`${id}/${part}`) },
      locations: [],
    })),
    rows,
    bytes: -1,
    ordered: true,
  };
}

export class Catalogue {
  readonly #entries = new Map<string, Entry>();
  readonly #endpoints: number | undefined;

  constructor(frames: ReadonlyMap<string, DataFrame>, endpoints: number | undefined) {
    for (const [name, frame] of frames) this.store(name, frame);
    this.#endpoints = endpoints;
  }

  store(name: string, frame: DataFrame, bytes?: number): void {
    this.#entries.set(name, { frame, id: randomUUID(), bytes });
  }

  names(): string[] {
    return [...this.#entries.keys()];
  }

  find(name: string): Entry | undefined {
    return this.#entries.get(name);
  }

  /** The size of the tables that were put, but for one. */
  bytesBeside(name: string): number {
    let sum = 0;
    for (const [other, { bytes = 0 }] of this.#entries) if (other !== name) sum += bytes;
    return sum;
  }

  /** It computes only what the types depend on. A table of unknown length has one endpoint. */
  async describe(name: string, signal: AbortSignal): Promise<Info> {
    const entry = this.find(name);
    if (!entry) throw new FlightError('NOT_FOUND', `no table ${quote(name)}`);
    const task = Recipe.look([entry.frame.recipe], function* (frame) {
      yield* confirmByScanning(frame);
      return { ...(yield* encodingOf(frame, 'serveFlight')), usual: endpointsFor(frame) };
    });
    const { schema, rows, usual } = await runAsync(task, { signal });
    const spans = spansOf(rows.length ?? 0, this.#endpoints ?? usual);
    const tickets = spans.length > 1 ? spans.map((span) => span.join('-')) : ['all'];
    return infoOf(name, entry, tickets, schemaMessage(schema()), rows.length);
  }

  /** A table that cannot be described is listed with no schema. Reading it tells why. */
  async *list(signal: AbortSignal): AsyncGenerator<Info> {
    for (const [name, entry] of [...this.#entries])
      yield this.describe(name, signal).catch(() => infoOf(name, entry, ['all'], Buffer.alloc(0)));
  }

  /** A table's name is a ticket to all of it. */
  redeem(ticket: string): { frame: DataFrame; span?: Span } {
    const [, id, first, end] = /^(.+)\/(?:all|(\d{1,15})-(\d{1,15}))$/.exec(ticket) ?? [];
    const named = this.find(ticket);
    const entry = named ?? [...this.#entries.values()].find((it) => it.id === id);
    if (!entry)
      throw new FlightError(
        'NOT_FOUND',
        `unknown ticket ${quote(ticket)}. If its table has been replaced, ask for it again`,
      );
    return { frame: entry.frame, span: named || !first ? undefined : [Number(first), Number(end)] };
  }
}
