import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import * as errors from '../errors.js';
import type { DeviceStage, Json, Stage, Storage } from './stage.js';
import type { Task } from './task.js';

/** Where columns lie that are not in this process: a cluster. */
export interface Home {
  /** One of them, in memory. The caller owns it. */
  load(column: Column): Task<Column>;
}

/** Native memory. It is freed by `release`, or by a sweep once this object has been collected. */
export interface Handle {
  readonly id: number;
  /** Whether it is a column whose cells may be on disk. Such a column never outlives its query. */
  readonly spilled?: true;
  /** Whether it is in a GPU's memory. No frame owns such a one. */
  readonly onDevice?: true;
  /** For a spilled column that lies elsewhere, and so may outlive its query. */
  readonly home?: Home;
  /** JavaScript values that cells refer to, and which must live as long as they do. */
  heaps?: ReadonlySet<object>;
}

export interface Column extends Handle {
  readonly bytes: number;
  readonly rows: number;
  readonly width: number;
  readonly storage: Storage;
  /** Whether it is small enough to send whole to each task of a cluster that looks in it. */
  readonly broadcasts?: boolean;
  /** Missing cells, unless it is spilled or on a device. */
  readonly nulls?: number;
}

/** One array in Arrow's layout, on its way in. */
export interface Buffers {
  length: number;
  /** Numbers; a bitmap; the int32 or int64 offsets of text; or int32 codes into `dictionary`. */
  values: ArrayBufferView;
  /** Whether `values` are float64, with NaN where missing, for the addon to convert. */
  floats?: boolean;
  validity?: Uint8Array;
  /** The first cell's place in the bitmaps. */
  bitOffset?: number;
  bytes?: Uint8Array;
  /** Whether to check that no cell starts inside a character. */
  utf8?: boolean;
  dictionary?: Buffers;
}

/** One array on its way out. Its offsets are int32, from 0. */
export interface Exported {
  length: number;
  nulls: number;
  values: Buffer;
  validity?: Buffer;
  bytes?: Buffer;
  dictionary?: Exported;
}

export interface Outcome {
  readonly rows: number;
  /** Columns, except for the key table of an `index` sink. */
  readonly results: Column[];
  readonly sinkReport: Json;
  readonly sourceReport: Json;
}

export interface Context {
  threads: number;
  chunkRows: number;
  constantHash: boolean;
}

interface Addon {
  /** Those that this processor has, lowest first. */
  readonly simdLevels: readonly string[];
  /** For the whole process. `simd` is a place in `simdLevels`; `capacity` is in bytes. */
  configure(settings: { simd: number; capacity: number }): void;
  /** Takes the CUDA addon's engine, for the whole process, unless it is of another version. */
  attachDevice(engine: unknown): boolean;
  importColumn(type: Storage, width: number, chunks: Buffers[], context: Context): Column;
  /** A column of so many bytes, all of which the caller must fill. */
  allocateBytes(count: number): Column;
  fillBytes(id: number, offset: number, bytes: Uint8Array): void;
  /** A copy of some rows. With `plain`, text is never encoded. */
  readColumn(id: number, first: number, count: number, plain?: boolean): Exported;
  /** Every chunk, over our own numbers and text. Encoded text is made plain. */
  shareColumn(id: number): Exported[];
  run(stage: Stage | DeviceStage, inputs: number[], context: Context): Outcome;
  /** Runs on other threads, and returns the job's id. */
  start(
    stage: Stage | DeviceStage,
    inputs: number[],
    context: Context,
    done: (error: unknown, outcome: Outcome) => void,
    receive: (part: Outcome) => void,
  ): number;
  /** Lets a job send its next part. */
  resume(job: number): void;
  cancel(job: number): void;
  /** From 0 to 1. */
  progress(job: number): number;
  release(id: number): void;
  /** Frees the handles that have been collected, and returns their ids. */
  sweep(): number[];
  /** Gives freed memory back to the system. */
  trim(): void;
  /** Tells V8 that so many more bytes, or fewer, hang on objects that it may be able to collect. */
  adjustPressure(bytes: number): void;
  liveBytes(): number;
  /** The most that the process's buffers have taken since the last call, in whole pages. */
  peakBytes(): number;
  /** Until it is forgotten by its id, a draft is removed if this thread is terminated. */
  watchDraft(path: string): number;
  forgetDraft(id: number): void;
}

const require = createRequire(import.meta.url);
const manifest = require.resolve('sunbear/package.json');

export const packageRoot: string = dirname(manifest);
export const version: string = require(manifest).version;

function load(): Addon {
  try {
    return require('node-gyp-build')(packageRoot);
  } catch (cause) {
    throw new errors.SunbearError(
      [
        `sunbear's native addon could not be loaded on ${process.platform}-${process.arch}.`,
        `  ${String((cause as Error).message).split('\n')[0]}`,
        '- Build it here with `npm rebuild sunbear` (in a checkout, `npm run build`).',
        '  That needs Python, make and a C++20 compiler (on Windows, Visual Studio with Clang),',
        '  and install scripts to be allowed.',
        '- If node_modules was copied from another system, install again on this one.',
        '- If you bundle your program, mark sunbear as external.',
      ].join('\n'),
      { cause },
    );
  }
}

export const addon: Addon = load();

/** A stage met its ceiling. The planner answers it, and it never reaches a user. */
export class OverBudget extends errors.MemoryError {}

/** The SunbearError for something that the addon threw. */
export function translate(error: unknown): errors.SunbearError {
  const { kind, message } = error as { kind?: string; message: string };
  if (kind === 'OverBudget') return new OverBudget(message);
  const known = Object.entries(errors).find(([name]) => name === `${kind}Error`);
  return new (known?.[1] ?? errors.SunbearError)(message);
}

/** Calls the addon, and throws its errors as ours. */
export function native<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw translate(error);
  }
}
