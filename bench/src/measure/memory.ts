import { readFileSync, writeFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';

export const MB = 1e6;

const LINUX = process.platform === 'linux';

/** Twice over, because native frames are freed by finalizers that run after a collection. */
export async function collectGarbage(): Promise<void> {
  if (!globalThis.gc) throw new Error('expected node to run with --expose-gc');
  for (let round = 0; round < 2; round++) {
    globalThis.gc();
    await nextTurn();
  }
}

/** Only Linux can do this. Elsewhere the peak is that of the process's whole life. */
export function resetPeakResident(): void {
  if (LINUX) writeFileSync('/proc/self/clear_refs', '5');
}

export function peakResidentBytes(): number {
  const kilobytes = LINUX
    ? Number.parseInt(readFileSync('/proc/self/status', 'utf8').split('VmHWM:')[1], 10)
    : process.resourceUsage().maxRSS;
  return kilobytes * 1024;
}
