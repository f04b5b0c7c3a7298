// Who owns native memory, and when it is freed.
//
// A query frees its intermediate results itself, by count. What users drop is found by the garbage
// collector; but a handle is tiny, so V8 sees no reason to run it. We do, as native memory grows.
import { addon, type Handle } from './addon.js';
import { settings } from './settings.js';

const MB = 2 ** 20;
const IDLE_MS = 2000;

/** Owners beyond the first, by id. Ids only: holding a handle here would keep it alive. */
const extraOwners = new Map<number, number>();

/** The ids of results that can be computed again, least recently used first. */
const kept = new Set<number>();

/** Those of them that are on a device. */
const keptOnDevice = new Set<number>();

/** By a value's id, its copy on the device or from it. Only a lasting one outlives the query. */
const copies = new Map<number, Handle>();
const passingCopies = new Set<number>();

/** What frees each result that lies outside this process. Their ids are negative. */
const abroad = new Map<number, () => void>();
let lastAbroad = 0;

/** The id for such a result. `free` must not hold its handle. */
export function idAbroad(free: () => void): number {
  abroad.set(--lastAbroad, free);
  return lastAbroad;
}

function free(id: number): void {
  if (id < 0) abroad.get(id)?.();
  else addon.release(id);
  abroad.delete(id);
}

const whenGarbage = new FinalizationRegistry((id: number) => release({ id }));

/** Keeps one until its handle is garbage. It takes none of this process's memory. */
export function keepAbroad(handle: Handle): Handle {
  whenGarbage.register(handle, handle.id);
  return retain(handle);
}

export function retain<T extends Handle>(handle: T): T {
  extraOwners.set(handle.id, (extraOwners.get(handle.id) ?? 0) + 1);
  return handle;
}

export function release({ id }: Pick<Handle, 'id'>): void {
  const extra = extraOwners.get(id);
  if (extra === undefined) {
    free(id);
    dropCopy(id);
  } else if (extra === 1) extraOwners.delete(id);
  else extraOwners.set(id, extra - 1);
}

export function copyOf({ id }: Handle): Handle | undefined {
  return copies.get(id);
}

/** Takes over a value's copy, unless it has one. The caller also owns the one that it then has. */
export function keepCopy(value: Handle, made: Handle | undefined, lasting: boolean): Handle {
  const { id } = value;
  if (made && copies.has(id)) release(made);
  else if (made) {
    copies.set(id, made);
    passingCopies.add(id);
  }
  if (lasting) passingCopies.delete(id);
  return retain(copies.get(id) as Handle);
}

function dropCopy(id: number): void {
  const copy = copies.get(id);
  if (!copy) return;
  copies.delete(id);
  passingCopies.delete(id);
  release(copy);
}

export function dropPassingCopies(): void {
  passingCopies.forEach(dropCopy);
}

/** Keeps a result for as long as the memory limit allows. */
export function keep(handle: Handle): void {
  if (!isKept(handle)) kept.add(retain(handle).id);
  if (handle.onDevice) keptOnDevice.add(handle.id);
}

/** Whether a result is still kept. Asking counts as a use. */
export function isKept({ id }: Handle): boolean {
  return kept.delete(id) && Boolean(kept.add(id));
}

function evictAbove(bytes: number): void {
  // Reaching a Set's first entry passes over every hole that `isKept` has left before it.
  while (kept.size > 0 && addon.liveBytes() > bytes) {
    const [id] = kept;
    kept.delete(id);
    keptOnDevice.delete(id);
    release({ id });
  }
}

export function evictOverLimit(): void {
  evictAbove(settings.memoryLimit);
}

export function dropKept(): void {
  evictAbove(0);
}

type Collect = (options?: { type: 'minor' }) => void;
let collector: Collect | undefined;

/** V8's `gc`, fetched without leaving a global behind. */
function collectGarbage(options?: { type: 'minor' }): void {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  const { runInNewContext } = process.getBuiltinModule('node:vm');
  // The flag is the whole process's, so another thread may clear it before the context is made.
  while (!collector) {
    setFlagsFromString('--expose-gc');
    collector = runInNewContext('globalThis.gc') as Collect | undefined;
    setFlagsFromString('--no-expose-gc');
  }
  if (options) collector(options);
  else collector();
}

/**
 * Has V8 start a full collection of its own, a little at a time. It does once it is told of some tens
 * of megabytes; told of gigabytes, it would pause instead. Later sweeps free what it finds.
 */
function beginCollecting(): void {
  addon.adjustPressure(128 * MB);
  addon.adjustPressure(-128 * MB);
}

/** Live bytes after the last minor collection, and after the last full one. */
const marks = { minor: 0, full: 0 };
/** V8 may collect at any time, so sweeps are as frequent as a hundredth of the time allows. */
let nextSweep = 0;
let sweepMs = 0;
let idleTimer: NodeJS.Timeout | undefined;

function sweep(): number {
  const start = performance.now();
  const dropped = addon.sweep();
  // Freeing is not the sweep's cost: it had to be done some time.
  if (dropped.length === 0) sweepMs = performance.now() - start;
  nextSweep = performance.now() + Math.min(Math.max(100 * sweepMs, 1), IDLE_MS);
  for (const id of dropped) {
    extraOwners.delete(id);
    kept.delete(id);
    keptOnDevice.delete(id);
    dropCopy(id);
  }
  const live = addon.liveBytes();
  marks.minor = Math.min(marks.minor, live);
  marks.full = Math.min(marks.full, live);
  return live;
}

/** Sweeps after V8's next full collection, so that a query need not, and finds the pages free. */
const afterCollection = new FinalizationRegistry<void>(() => {
  awaitsCollection = false;
  sweep();
});
let awaitsCollection = false;

/** Frees all on the device that can be made again, and is not in use. */
export function freeDevice(): void {
  for (const [id, copy] of copies) if (copy.onDevice) dropCopy(id);
  for (const id of keptOnDevice) if (kept.delete(id)) release({ id });
  keptOnDevice.clear();
}

/**
 * Frees what users have dropped. Call it before native memory is allocated.
 * @param mayPause Whether a full collection may be forced; awaited work must not stall the event loop.
 */
export function reclaim(mayPause: boolean): void {
  idleTimer ??= setTimeout(() => {
    sweep();
    addon.trim();
  }, IDLE_MS).unref();
  idleTimer.refresh();
  if (!awaitsCollection) afterCollection.register({});
  awaitsCollection = true;

  let live = performance.now() >= nextSweep ? sweep() : addon.liveBytes();
  if (live > marks.minor + Math.min(Math.max(16 * MB, marks.minor / 4), 256 * MB)) {
    collectGarbage({ type: 'minor' });
    marks.minor = live = sweep();
  }
  if (live > marks.full + Math.max(384 * MB, marks.full / 2)) {
    if (mayPause) collectGarbage();
    else beginCollecting();
    marks.full = sweep();
  }
  evictOverLimit();
}
