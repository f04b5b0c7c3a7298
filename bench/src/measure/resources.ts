// What this process holds. Linux only.
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { collectGarbage, MB } from './memory.js';

/** Long enough for sunbear to give back idle pages and threads. */
const IDLE_MS = 2500;

export const threadCount = (): number => readdirSync('/proc/self/task').length;

export async function heldAtRest() {
  await collectGarbage();
  await sleep(IDLE_MS);
  return {
    megabytes: process.memoryUsage.rss() / MB,
    threads: threadCount(),
    descriptors: readdirSync('/proc/self/fd').length,
  };
}
