// The bytes of some JSON, and the stages that look into it without making cells.

import type { Column, Handle } from '../../engine/addon.js';
import type { CsvBytes } from '../../engine/csv.js';
import type { JsonField, JsonReport, JsonSource, NewKey } from '../../engine/json.js';
import { stageEffect } from '../../engine/local.js';
import { release } from '../../engine/memory.js';
import { type Effect, perform, type Task } from '../../engine/task.js';
import type { Content, Head } from '../content.js';
import { toNative } from '../large-bytes.js';
import { importBytes, SAMPLE_BYTES } from '../text-content.js';
import { READINGS } from './readings.js';

/** Some rows within a document. */
export interface Region extends Pick<JsonSource, 'framing' | 'shape' | 'start'> {
  readonly end?: number;
  readonly limit?: number;
}

/** What is asked of a region. */
export type Request = Pick<JsonSource, 'keys' | 'fields' | 'rowBytes'>;

export class JsonDocument {
  readonly content: Content;
  readonly sample: Head;
  /** The content, if native code cannot read it from a file. */
  #unpacked: Column | undefined;

  /** @param content As UTF-8. */
  constructor(content: Content) {
    this.content = content;
    this.sample = content.head(SAMPLE_BYTES);
    if (this.sample.whole && content.path === undefined) {
      this.#unpacked = importBytes(this.sample.bytes);
    }
  }

  *open(region: Region, request: Request, slot: (input: Handle) => number): Task<JsonSource> {
    const { content } = this;
    if (content.path === undefined) this.#unpacked ??= yield* toNative(yield* content.read());
    this.verify();
    return this.#source(region, request, this.#unpacked, slot);
  }

  /** Throws if native code reads from a file, and that has changed. */
  verify(): void {
    if (!this.#unpacked) this.content.verify();
  }

  #source(
    { framing, shape, start, end, limit }: Region,
    request: Request,
    column: Column | undefined,
    slot: (input: Handle) => number,
  ): JsonSource {
    const { name, path, size } = this.content;
    const bytes: CsvBytes = column ? { input: slot(column) } : { path: path as string, size };
    const readings = READINGS.map((reading) => reading.name);
    const place = { framing, shape, start, end, limit, partial: false };
    return { kind: 'json', name, readings, ...bytes, ...place, ...request };
  }

  /** Finds the keys in the first bytes of a region, and tries every reading on them and on `fields`. */
  survey(region: Region, keys: string[], fields: JsonField[]): JsonReport & Surveyed {
    const { sample, content } = this;
    const isSampled = !this.#unpacked && content.path === undefined;
    const column = isSampled ? importBytes(sample.bytes) : this.#unpacked;
    const whole = region.end ?? (sample.whole ? sample.bytes.length : Infinity);
    const end = Math.min(whole, region.end ? region.start + SAMPLE_BYTES : sample.bytes.length);
    const partial = end < whole;
    const source = this.#source(region, { keys, fields, rowBytes: 256 }, column, () => 0);
    try {
      const report = reportOf({ ...source, end, partial }, column).run();
      return { ...report, bytes: end - region.start, partial };
    } finally {
      if (isSampled) release(column as Column);
    }
  }

  /** The members of the object that the whole document is, which is checked throughout. */
  *members(start: number): Task<NewKey[]> {
    const region = { framing: 'whole', shape: 'record', start } as const;
    const source = yield* this.open(region, { keys: [], fields: [], rowBytes: 2 ** 20 }, () => 0);
    return (yield* perform(reportOf(source, this.#unpacked))).newKeys;
  }
}

interface Surveyed {
  /** How many were looked at, and whether there are more. */
  readonly bytes: number;
  readonly partial: boolean;
}

function reportOf(source: JsonSource, input: Column | undefined): Effect<JsonReport> {
  const stage = { source, program: [], outputs: [], sink: { kind: 'collect' } } as const;
  const effect = stageEffect(stage, input ? [input] : []);
  return {
    run: () => effect.run().sourceReport as JsonReport,
    start: async (...control) => (await effect.start(...control)).sourceReport as JsonReport,
  };
}
