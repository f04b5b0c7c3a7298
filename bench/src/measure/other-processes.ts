import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';

const TICK_MS = 10;

/** Returns a function that gives the share of the machine that others have used since this call. */
export function watchOtherProcesses(): () => number {
  const before = othersMs();
  const start = performance.now();
  return () => {
    // The kernel's two counters may each be a tick out.
    const used = Math.max(0, othersMs() - before - 2 * TICK_MS);
    return used / (performance.now() - start) / availableParallelism();
  };
}

function othersMs(): number {
  if (process.platform !== 'linux') return 0;
  const machine = readFileSync('/proc/stat', 'utf8').split(/\s+/, 9).map(Number);
  const [, user, nice, system, , , , , stolen] = machine;
  const withChildren = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  const own = withChildren.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
  return TICK_MS * (user + nice + system + stolen - own);
}
