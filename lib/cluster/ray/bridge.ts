// Ray as a scheduler, by way of python/sunbear_ray. Each request can be awaited, or waited for.
import { join } from 'node:path';
import {
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  Worker,
} from 'node:worker_threads';
import { packageRoot } from '../../engine/addon.js';
import { abortError, perform, type Task } from '../../engine/task.js';
import { SunbearError } from '../../errors.js';
import type { Table } from '../../planner/partitioned/workspace.js';
import type { Lend, Report, Scheduler, Size, Submission } from '../orders.js';
import { sumOf } from '../shards.js';
import { errorOf, type Failure } from './frames.js';

export interface ThreadData {
  readonly port: MessagePort;
  /** Counts the replies that have been posted. */
  readonly replies: Int32Array;
  readonly python: string;
  readonly root: string;
}

export interface Request {
  readonly message: object;
  readonly parts?: readonly Uint8Array[];
}

/** One item of a request's answer, or its failure. A failure with no `id` is that of all. */
export interface Reply {
  readonly id?: number;
  readonly body?: Uint8Array;
  readonly error?: Failure;
  /** The bridge's process is gone. */
  readonly ended?: boolean;
}

interface Pending {
  readonly expected: number;
  readonly items: Buffer[];
  readonly onItem?: (fraction: number) => void;
  settle(error?: unknown): void;
}

/** Nodes come and go, so the cluster's size is asked for again after this long. */
const SIZE_MS = 10_000;
const UNAWAITED_BYTES = 2 ** 16;

export class Bridge implements Scheduler {
  readonly #port: MessagePort;
  readonly #replies = new Int32Array(new SharedArrayBuffer(4));
  readonly #pending = new Map<number, Pending>();
  readonly #ended: Promise<void>;
  #onEnd = (): void => {};
  #requests = 0;
  #shelves = 0;
  #spareShelf: number | undefined;
  #failure: Failure | undefined;
  #size: { value: Size; until: number } | undefined;

  /** @param options For python/sunbear_ray/__main__.py. They go down the pipe, as they may hold a token. */
  constructor(python: string, options: object) {
    const { port1, port2 } = new MessageChannel();
    const workerData: ThreadData = {
      port: port2,
      replies: this.#replies,
      python,
      root: packageRoot,
    };
    const entry = join(packageRoot, 'dist', 'ray-bridge.js');
    new Worker(entry, { workerData, transferList: [port2], execArgv: [] }).unref();
    this.#port = port1.on('message', (reply) => this.#take(reply));
    this.#port.unref();
    this.#ended = new Promise((resolve) => {
      this.#onEnd = resolve;
    });
    this.#post({ message: options });
  }

  #post(request: Request | null): void {
    this.#port.postMessage(request);
  }

  #settle(id: number, error?: unknown): void {
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    if (this.#pending.size === 0 && !this.#failure) this.#port.unref();
    pending?.settle(error);
  }

  #fail(failure: Failure): void {
    this.#failure ??= failure;
    for (const id of this.#pending.keys()) this.#settle(id, errorOf(this.#failure));
  }

  #take({ id, body, error, ended }: Reply): void {
    if (id === undefined) this.#fail(error as Failure);
    if (ended) {
      this.#port.close();
      this.#onEnd();
    }
    const pending = this.#pending.get(id as number);
    if (id === undefined || !pending) return;
    const { items, expected, onItem } = pending;
    if (body) items.push(Buffer.from(body.buffer, body.byteOffset, body.length));
    if (error || items.length === expected) this.#settle(id, error && errorOf(error));
    else onItem?.(items.length / expected);
  }

  #open({ message, parts }: Request, pending: Pending): number {
    if (this.#failure) throw errorOf(this.#failure);
    const id = this.#requests++;
    this.#pending.set(id, pending);
    this.#post({ message: { ...message, id }, parts });
    return id;
  }

  #abandon(id: number, error: unknown): void {
    this.#post({ message: { cancel: id } });
    this.#settle(id, error);
  }

  #waitFor(request: Request, expected: number): Buffer[] {
    const items: Buffer[] = [];
    let failure: unknown;
    const settle = (error: unknown): void => {
      failure = error;
    };
    const id = this.#open(request, { expected, items, settle });
    while (this.#pending.has(id)) {
      const seen = Atomics.load(this.#replies, 0);
      const received = receiveMessageOnPort(this.#port);
      if (received) this.#take(received.message);
      else Atomics.wait(this.#replies, 0, seen);
    }
    if (failure) throw failure;
    return items;
  }

  /** The `expected` items that answer a request. */
  #ask(request: Request, expected: number): Task<Buffer[]> {
    return perform({
      run: () => this.#waitFor(request, expected),
      start: (signal, report) =>
        new Promise((resolve, reject) => {
          const items: Buffer[] = [];
          const onAbort = (): void => this.#abandon(id, abortError(signal as AbortSignal));
          const onItem = (fraction: number): void => {
            try {
              report?.(fraction);
            } catch (error) {
              this.#abandon(id, error);
            }
          };
          const settle = (error: unknown): void => {
            signal?.removeEventListener('abort', onAbort);
            if (error) reject(error);
            else resolve(items);
          };
          const id = this.#open(request, { expected, items, onItem, settle });
          signal?.addEventListener('abort', onAbort);
          this.#port.ref();
        }),
    });
  }

  *size(): Task<Size> {
    if (!this.#size || this.#failure || performance.now() > this.#size.until) {
      const [text] = yield* this.#ask({ message: { size: true } }, 1);
      this.#size = { value: JSON.parse(text.toString()), until: performance.now() + SIZE_MS };
    }
    return this.#size.value;
  }

  *put(block: number, sizes: readonly number[], parts: readonly Buffer[]): Task<void> {
    const request = { message: { put: block, sizes }, parts };
    // Waiting keeps a large frame from piling up in the pipe. If a put fails, so do its readers.
    if (sumOf(sizes) > UNAWAITED_BYTES) yield* this.#ask(request, 1);
    else if (!this.#failure) this.#post(request);
  }

  readonly lend: Lend = this.#lend.bind(this);

  *#lend(...[parts, read]: Parameters<Lend>): Task<Table> {
    const shelf = this.#spareShelf ?? this.#shelves++;
    this.#spareShelf = undefined;
    try {
      const [text] = yield* this.#ask({ message: { lay: parts, shelf } }, 1);
      const table = yield* read(JSON.parse(text.toString()));
      // Not after a failure: parts may still be on their way to it.
      this.#spareShelf ??= shelf;
      return table;
    } finally {
      if (this.#spareShelf !== shelf && !this.#failure) this.#post({ message: { drop: shelf } });
    }
  }

  *run(tasks: readonly Submission[]): Task<Report[]> {
    const run = tasks.map((task) => ({ ...task, order: JSON.stringify(task.order) }));
    const reports = yield* this.#ask({ message: { run } }, tasks.length);
    return reports.map((text) => JSON.parse(text.toString()));
  }

  free(blocks: readonly number[]): void {
    if (!this.#failure) this.#post({ message: { free: blocks } });
  }

  /** Resolves once the bridge, and any cluster that it started, are gone. */
  close(): Promise<void> {
    this.#fail(new SunbearError('the cluster has been closed'));
    this.#port.ref();
    this.#post(null);
    return this.#ended;
  }
}
