// Running udf steps on worker threads. A supervisor thread owns the workers, so that a caller that
// blocks still learns when one dies. Each job has a channel to it, and closing that stops the job.
import { on } from 'node:events';
import { join } from 'node:path';
import {
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  Worker,
} from 'node:worker_threads';
import { packageRoot } from '../../engine/addon.js';
import { settings } from '../../engine/settings.js';
import type { Effect } from '../../engine/task.js';
import { SunbearError } from '../../errors.js';
import type { Steps } from '../../planner/runner.js';
import type { UdfOutcome, UdfStep } from './step.js';

/** What the supervisor is told of a job. */
export interface Job {
  readonly port: MessagePort;
  /** Counts the supervisor's signs of life: one on taking the job, and one for each reply. */
  readonly bell: Int32Array;
  /** Whether its caller is blocked until it is done. */
  readonly blocks: boolean;
  readonly threads: number;
  readonly simd: string;
}

export interface Request {
  readonly number: number;
  readonly step: UdfStep;
}

export interface Reply {
  readonly number: number;
  readonly outcome: UdfOutcome;
}

/** A caller that blocks cannot hear that the supervisor failed to start. */
const STARTUP_MS = 60_000;

let supervisor: Worker | undefined;

/** A thread that loads sunbear sets the SIMD level of the whole process, so it is told ours. */
export function startThread(entry: string, simd: string): Worker {
  const env = { ...process.env, SUNBEAR_ENGINE: 'cpu', SUNBEAR_THREADS: '1', SUNBEAR_SIMD: simd };
  return new Worker(join(packageRoot, 'dist', `${entry}.js`), { env, execArgv: [] });
}

function openJob(blocks: boolean): { port: MessagePort; bell: Int32Array } {
  const { threads, simd } = settings;
  supervisor ??= startThread('udf-supervisor', simd).on('error', () => {
    supervisor = undefined;
  });
  supervisor.unref();
  const { port1, port2 } = new MessageChannel();
  const bell = new Int32Array(new SharedArrayBuffer(4));
  supervisor.postMessage({ port: port2, bell, blocks, threads, simd } satisfies Job, [port2]);
  return { port: port1, bell };
}

function lost(): SunbearError {
  return new SunbearError(
    'udf: its threads could not start. If you bundle your program, mark sunbear as external.',
  );
}

function nextReply(port: MessagePort, bell: Int32Array): Reply {
  for (;;) {
    const rung = Atomics.load(bell, 0);
    const received = receiveMessageOnPort(port);
    if (received) return received.message;
    if (Atomics.wait(bell, 0, rung, rung === 0 ? STARTUP_MS : Infinity) === 'timed-out')
      throw lost();
  }
}

export type UdfSteps<T> = Steps<UdfStep, UdfOutcome, T>;

/** Sends steps as replies come, so that few are copied at once. It yields the fraction that is done. */
function* exchange<T>(
  port: MessagePort,
  { count, stepAt, accept }: UdfSteps<T>,
): Generator<number, T[], Reply> {
  const accepted: T[] = [];
  const early = new Map<number, UdfOutcome>();
  for (let sent = 0; accepted.length < count; ) {
    for (; sent < count && sent - accepted.length - early.size < 2 * settings.threads; sent++)
      port.postMessage({ number: sent, step: stepAt(sent) } satisfies Request);
    const { number, outcome } = yield accepted.length / count;
    early.set(number, outcome);
    for (let next = early.get(accepted.length); next; next = early.get(accepted.length)) {
      early.delete(accepted.length);
      accepted.push(accept(next, accepted.length));
    }
  }
  return accepted;
}

export function onWorkers<T>(steps: UdfSteps<T>): Effect<T[]> {
  return {
    run() {
      const { port, bell } = openJob(true);
      try {
        const talk = exchange(port, steps);
        let turn = talk.next();
        while (!turn.done) turn = talk.next(nextReply(port, bell));
        return turn.value;
      } finally {
        port.close();
      }
    },

    async start(signal, report) {
      const { port } = openJob(false);
      const replies = on(port, 'message', { signal, close: ['close'] } as object);
      try {
        const talk = exchange(port, steps);
        let turn = talk.next();
        while (!turn.done) {
          report?.(turn.value);
          const { done, value } = await replies.next();
          if (done) throw lost();
          turn = talk.next(value[0]);
        }
        return turn.value;
      } finally {
        await replies.return?.();
        port.close();
      }
    },
  };
}
