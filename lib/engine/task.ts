// Work that needs data is written once, as a generator that yields effects. One driver performs them
// on the spot and the other awaits them.
import { AbortError } from '../errors.js';
import type { Outcome } from './addon.js';
import type { Engine } from './choice.js';
import { spentTurn } from './event-loop.js';
import { Meter, withBar } from './progress.js';

export interface Control {
  /** Where the work is done. By default, where the `engine` setting says. */
  readonly engine?: Engine;
  /** Aborts the work, which then rejects with an `AbortError`. */
  readonly signal?: AbortSignal;
  /** Called now and then with the number of the stage that is running, and how far it is. */
  readonly onProgress?: (progress: { stage: number; fraction: number }) => void;
  /** Draws a bar on standard error, if that is a terminal. */
  readonly progress?: boolean;
}

/** Takes over a part that a streaming sink has sent. The next comes once the promise resolves. */
export type Receiver = (part: Outcome) => Promise<void>;

export function abortError({ reason }: AbortSignal): AbortError {
  return new AbortError('the query was aborted', { cause: reason });
}

/** Something slow, in its two forms. `run` must not need the event loop. */
export interface Effect<T> {
  /** For a stage: about how many rows it goes through. */
  readonly rows?: number;
  /** For what prepares a stage, and is not one: about how many rows it is done for. */
  readonly preparesRows?: number;
  /** The same for all the small stages that stand in for one that did not fit in memory. */
  readonly partOf?: object;
  run(): T;
  start(
    signal: AbortSignal | undefined,
    report?: (fraction: number) => void,
    receive?: Receiver,
  ): Promise<T>;
}

export type Task<T> = Generator<Effect<unknown> | Task<unknown>, T, unknown>;

export function* perform<T>(effect: Effect<T>): Task<T> {
  return (yield effect) as T;
}

/** Like `yield* task`, but on the driver's own stack, so that recursion may go to any depth. */
export function* descend<T>(task: Task<T>): Task<T> {
  return (yield task) as T;
}

export function isTask<T>(value: T | Task<T>): value is Task<T> {
  return (value as { [Symbol.toStringTag]?: unknown })?.[Symbol.toStringTag] === 'Generator';
}

/** The result of a function that may or may not need data. */
export function* resultOf<T>(value: T | Task<T>): Task<T> {
  return isTask(value) ? yield* value : value;
}

/**
 * `next` of a result. Common calls use this, or a generator that is declared once, and not a generator
 * expression: V8 gives each of those a hidden class, which is slow to make and keeps all that the
 * function captured, frames included, until a full collection.
 */
export function* after<T, U>(first: T | Task<T>, next: (result: T) => U | Task<U>): Task<U> {
  return yield* resultOf(next(yield* resultOf(first)));
}

let chosen: Engine | undefined;

/** The engine that the running task's driver was given. */
export function chosenEngine(): Engine | undefined {
  return chosen;
}

/** Runs a task and those that it descends into, as a generator of their effects alone. */
function* flatten<T>(root: Task<T>, engine = chosen): Generator<Effect<unknown>, T, unknown> {
  const stack: Task<unknown>[] = [root];
  let value: unknown;
  let failed = false;
  try {
    while (stack.length > 0) {
      const task = stack[stack.length - 1];
      let step: ReturnType<typeof task.next>;
      const outer = chosen;
      try {
        chosen = engine;
        step = failed ? task.throw(value) : task.next(value);
      } catch (error) {
        stack.pop();
        value = error;
        failed = true;
        continue;
      } finally {
        chosen = outer;
      }
      value = undefined;
      failed = false;
      if (step.done) {
        stack.pop();
        value = step.value;
      } else if ('run' in step.value) {
        try {
          value = yield step.value;
        } catch (error) {
          value = error;
          failed = true;
        }
      } else {
        stack.push(step.value);
      }
    }
  } finally {
    // Abandoned half way: each task gets to free what it holds.
    while (stack.length > 0) stack.pop()?.return(undefined);
  }
  if (failed) throw value;
  return value as T;
}

/** The same task, with each of its effects replaced. */
export function* mapEffects<T>(
  task: Task<T>,
  replace: (effect: Effect<unknown>) => Effect<unknown>,
): Task<T> {
  const steps = flatten(task);
  try {
    let step = steps.next();
    while (!step.done) {
      let value: unknown;
      try {
        value = yield replace(step.value);
      } catch (error) {
        step = steps.throw(error);
        continue;
      }
      step = steps.next(value);
    }
    return step.value;
  } finally {
    steps.return(undefined as T);
  }
}

export function runSync<T>(task: Task<T>, engine?: Engine): T {
  const steps = flatten(task, engine);
  let step = steps.next();
  while (!step.done) {
    let value: unknown;
    try {
      value = step.value.run();
    } catch (error) {
      step = steps.throw(error);
      continue;
    }
    step = steps.next(value);
  }
  return step.value;
}

export function runAsync<T>(task: Task<T>, control: Control = {}, receive?: Receiver): Promise<T> {
  return withBar(control, (drawn) => drive(task, drawn, receive));
}

async function drive<T>(
  task: Task<T>,
  { engine, signal, onProgress }: Control,
  receive: Receiver | undefined,
): Promise<T> {
  const checkSignal = (): void => {
    if (signal?.aborted) throw abortError(signal);
  };
  checkSignal();
  const meter = onProgress && new Meter(onProgress);
  const steps = flatten(task, engine);
  try {
    let step = steps.next();
    while (!step.done) {
      const report = meter?.follow(step.value);
      const [settled] = await Promise.allSettled([step.value.start(signal, report, receive)]);
      for (let ended = spentTurn(); ended; ended = spentTurn()) await ended;
      if (settled.status === 'rejected') checkSignal();
      step =
        settled.status === 'fulfilled' ? steps.next(settled.value) : steps.throw(settled.reason);
      report?.(1);
      if (!step.done) checkSignal();
    }
    meter?.finish();
    return step.value;
  } finally {
    steps.return(undefined as T);
  }
}

/** The task's result if it needs no effect. Otherwise it is abandoned. */
export function attempt<T>(task: Task<T>): T | undefined {
  const steps = flatten(task);
  const step = steps.next();
  if (step.done) return step.value;
  steps.return(undefined as T);
  return undefined;
}
