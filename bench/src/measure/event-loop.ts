import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** The processor time that this thread has had. Linux only. */
function ownMs(): number {
  return Number.parseInt(readFileSync('/proc/thread-self/schedstat', 'utf8'), 10) / 1e6;
}

/**
 * The longest that a 1 ms timer waited during some work, and the most processor time that the event
 * loop took meanwhile. Other processes add to the first, and not to the second.
 */
export async function stallsDuring(work: () => Promise<unknown>) {
  const longest = { wall: 0, cpu: 0 };
  let [wall, cpu] = [performance.now(), ownMs()];
  const timer = setInterval(() => {
    const [now, used] = [performance.now(), ownMs()];
    longest.wall = Math.max(longest.wall, now - wall);
    longest.cpu = Math.max(longest.cpu, used - cpu);
    [wall, cpu] = [now, used];
  }, 1);
  await work();
  await sleep(5);
  clearInterval(timer);
  return longest;
}

/** The longest that `probe` took, in ms, when it was called over and over during some work. */
export async function slowestDuring(
  work: () => Promise<unknown>,
  probe: () => Promise<unknown>,
): Promise<number> {
  let working = true;
  const done = work().finally(() => {
    working = false;
  });
  let slowest = 0;
  while (working) {
    const start = performance.now();
    await probe();
    slowest = Math.max(slowest, performance.now() - start);
    await sleep(5);
  }
  await done;
  return slowest;
}
