// Has charts painted on another thread, as Vega takes long to load and to run.
import type { Worker } from 'node:worker_threads';
import { settings } from '../engine/settings.js';
import { abortError } from '../engine/task.js';
import { SunbearError } from '../errors.js';
import { startThread } from '../verbs/udf/pool.js';
import type { ChartSpec } from './drawing.js';
import type { Raster } from './paint.js';

export interface Order {
  readonly number: number;
  readonly spec: ChartSpec;
  /** Without it, the picture is SVG. */
  readonly raster?: Raster;
}

export interface Reply {
  readonly number: number;
  readonly picture?: string | Uint8Array;
  readonly failure?: string;
}

/** After so long with no work, the thread ends and its memory is given back. */
const IDLE_MS = 30_000;

let current: Painter | undefined;

class Painter {
  readonly #thread: Worker = startThread('plot-painter', settings.simd);
  readonly #waiting = new Map<number, (reply: Omit<Reply, 'number'>) => void>();
  readonly #idle = setTimeout(() => this.#waiting.size === 0 && this.#end(), IDLE_MS).unref();
  #orders = 0;

  constructor() {
    this.#thread.on('message', (reply: Reply) => this.#waiting.get(reply.number)?.(reply));
    this.#thread.on('error', ({ message }) => {
      this.#end();
      const failure = `${message}. If you bundle your program, mark sunbear as external.`;
      for (const settle of this.#waiting.values()) settle({ failure });
    });
  }

  #end(): void {
    if (current === this) current = undefined;
    void this.#thread.terminate();
  }

  async paint(order: Omit<Order, 'number'>, signal?: AbortSignal): Promise<string | Uint8Array> {
    const number = this.#orders++;
    const abort = (): void => this.#waiting.get(number)?.({});
    try {
      const { picture, failure } = await new Promise<Omit<Reply, 'number'>>((settle) => {
        this.#waiting.set(number, settle);
        this.#thread.ref();
        this.#thread.postMessage({ number, ...order } satisfies Order);
        signal?.addEventListener('abort', abort);
      });
      if (signal?.aborted) throw abortError(signal);
      if (picture === undefined) throw new SunbearError(`plot: cannot draw the chart: ${failure}`);
      return picture;
    } finally {
      signal?.removeEventListener('abort', abort);
      this.#waiting.delete(number);
      this.#idle.refresh();
      if (this.#waiting.size === 0) this.#thread.unref();
    }
  }
}

export function paint(spec: ChartSpec, signal?: AbortSignal): Promise<string>;
export function paint(
  spec: ChartSpec,
  signal: AbortSignal | undefined,
  raster: Raster,
): Promise<Uint8Array>;
export async function paint(
  spec: ChartSpec,
  signal?: AbortSignal,
  raster?: Raster,
): Promise<unknown> {
  if (signal?.aborted) throw abortError(signal);
  current ??= new Painter();
  return current.paint({ spec, raster }, signal);
}
