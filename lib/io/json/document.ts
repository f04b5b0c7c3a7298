// The bytes of some JSON, and the stages that look into it without making cells.
import type { Column, Handle } from '../../engine/addon.js';
import type { CsvBytes } from '../../engine/csv.js';
import type { JsonField, JsonReport, JsonSource, NewKey } from '../../engine/json.js';
import { stageEffect } from '../../engine/local.js';
import { release } from '../../engine/memory.js';
import { type Effect, perform, type Task } from '../../engine/task.js';
import type { Content, Head } from '../content.js';
import { Input } from '../input.js';
import { importBytes } from '../large-bytes.js';
import { SAMPLE_BYTES } from '../text-content.js';
import { READINGS } from './readings.js';

/** Some rows within a document. */
export interface Region extends Pick<JsonSource, 'framing' | 'shape' | 'start'> {
  readonly end?: number;
  readonly limit?: number;
}

/** What is asked of a region. */
export type Request = Pick<JsonSource, 'keys' | 'fields' | 'rowBytes'>;

interface Located {
  readonly bytes: CsvBytes;
  readonly inputs: readonly Handle[];
}

export class JsonDocument {
  readonly content: Content;
  readonly sample: Head;
  readonly #input: Input;
  /** All of the content, if it is short and native code cannot read it from a file. */
  readonly #short: Column | undefined;
  #located: Located | undefined;

  /** @param content As UTF-8. */
  constructor(content: Content) {
    this.content = content;
    this.sample = content.head(SAMPLE_BYTES);
    this.#input = new Input(content);
    if (this.sample.whole && content.path === undefined) {
      this.#short = importBytes(this.sample.bytes);
    }
  }

  *open(region: Region, request: Request, slot: (input: Handle) => number): Task<JsonSource> {
    return this.#source(region, request, yield* this.#locate(slot));
  }

  *#locate(slot: (input: Handle) => number): Task<CsvBytes> {
    return this.#short ? { input: slot(this.#short) } : yield* this.#input.locate(slot);
  }

  #sampled(): Located {
    const { path, size } = this.content;
    if (path !== undefined) return { bytes: { path, size }, inputs: [] };
    return { bytes: { input: 0 }, inputs: [this.#short ?? importBytes(this.sample.bytes)] };
  }

  /** Throws if native code reads from a file, and that has changed. */
  verify(): void {
    if (!this.#short) this.#input.verify();
  }

  #source(
    { framing, shape, start, end, limit }: Region,
    request: Request,
    bytes: CsvBytes,
  ): JsonSource {
    const { name } = this.content;
    const readings = READINGS.map((reading) => reading.name);
    const place = { framing, shape, start, end, limit, partial: false };
    return { kind: 'json', name, readings, ...bytes, ...place, ...request };
  }

  /** Finds the keys in the first bytes of a region, and tries every reading on them and on `fields`. */
  survey(region: Region, keys: string[], fields: JsonField[]): JsonReport & Surveyed {
    const { sample } = this;
    // A region with an end is a member, and finding that has put all of the bytes somewhere.
    const { bytes, inputs } = this.#located ?? this.#sampled();
    const whole = region.end ?? (sample.whole ? sample.bytes.length : Infinity);
    const end = Math.min(whole, region.end ? region.start + SAMPLE_BYTES : sample.bytes.length);
    const partial = end < whole;
    const source = this.#source(region, { keys, fields, rowBytes: 256 }, bytes);
    try {
      const report = reportOf({ ...source, end, partial }, inputs).run();
      return { ...report, bytes: end - region.start, partial };
    } finally {
      if (!this.#located && !this.#short) inputs.forEach(release);
    }
  }

  /** The members of the object that the whole document is, which is checked throughout. */
  *members(start: number): Task<NewKey[]> {
    const region = { framing: 'whole', shape: 'record', start } as const;
    const inputs: Handle[] = [];
    const bytes = yield* this.#locate((input) => inputs.push(input) - 1);
    this.#located = { bytes, inputs };
    const source = this.#source(region, { keys: [], fields: [], rowBytes: 2 ** 20 }, bytes);
    return (yield* perform(reportOf(source, inputs))).newKeys;
  }
}

interface Surveyed {
  /** How many were looked at, and whether there are more. */
  readonly bytes: number;
  readonly partial: boolean;
}

function reportOf(source: JsonSource, inputs: readonly Handle[]): Effect<JsonReport> {
  const stage = { source, program: [], outputs: [], sink: { kind: 'collect' } } as const;
  const effect = stageEffect(stage, inputs);
  return {
    run: () => effect.run().sourceReport as JsonReport,
    start: async (...control) => (await effect.start(...control)).sourceReport as JsonReport,
  };
}
