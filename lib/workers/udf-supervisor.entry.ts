// The thread that hands udf steps to workers. It runs no user's code, so it is always free to stop one.
import { type MessagePort, parentPort, type Worker } from 'node:worker_threads';
import { type Job, type Reply, type Request, startThread } from '../verbs/udf/pool.js';
import type { UdfOutcome } from '../verbs/udf/step.js';

/** How long a worker waits for another step before it gives its memory back. */
const IDLE_MS = 10_000;

type Assignment = Request & { readonly job: Job };

let waiting: Assignment[] = [];
const busy = new Map<Worker, Assignment>();
const idle = new Map<Worker, NodeJS.Timeout>();

function ring({ bell }: Job): void {
  Atomics.add(bell, 0, 1);
  Atomics.notify(bell, 0);
}

/** Frees a worker, and sends the outcome of its step if that is still wanted. */
function settle(worker: Worker, outcome: UdfOutcome): boolean {
  const assignment = busy.get(worker);
  if (!assignment) return false;
  assignment.job.port.postMessage({ number: assignment.number, outcome } satisfies Reply);
  ring(assignment.job);
  return busy.delete(worker);
}

function wake(worker: Worker): Worker {
  clearTimeout(idle.get(worker));
  idle.delete(worker);
  return worker;
}

function hire({ simd }: Job): Worker {
  const worker = startThread('udf-worker', simd);
  const died = (reason: string): void => {
    const message = `udf: its worker ended early: ${reason}`;
    settle(wake(worker), { failure: { name: 'SunbearError', message } });
    dispatch();
  };
  return worker
    .on('message', (outcome: UdfOutcome) => {
      if (settle(worker, outcome))
        idle.set(
          worker,
          setTimeout(() => wake(worker).terminate(), IDLE_MS),
        );
      dispatch();
    })
    .on('error', (error) => died(String(error)))
    .on('exit', (code) => died(`exit code ${code}`));
}

/**
 * A job that blocks may have a worker even when all are taken. Otherwise it could wait for
 * ever, behind an awaited job that only its event loop can abort.
 */
function mayStart({ job }: Assignment): boolean {
  const running = [...busy.values()];
  if (running.length < job.threads) return true;
  return job.blocks && !running.some((other) => other.job === job);
}

function dispatch(): void {
  for (let next = waiting.find(mayStart); next; next = waiting.find(mayStart)) {
    waiting.splice(waiting.indexOf(next), 1);
    const [rested] = idle.keys();
    const worker = rested ? wake(rested) : hire(next.job);
    busy.set(worker, next);
    worker.postMessage(next.step);
  }
}

function cancel(job: Job): void {
  waiting = waiting.filter((assignment) => assignment.job !== job);
  for (const [worker, assignment] of busy) {
    if (assignment.job !== job) continue;
    busy.delete(worker);
    worker.terminate();
  }
  dispatch();
}

(parentPort as MessagePort).on('message', (job: Job) => {
  ring(job);
  job.port.on('close', () => cancel(job));
  job.port.on('message', (request: Request) => {
    waiting.push({ ...request, job });
    dispatch();
  });
});
