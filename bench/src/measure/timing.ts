import { collectGarbage, MB, peakResidentBytes, resetPeakResident } from './memory.js';
import { watchOtherProcesses } from './other-processes.js';

export const REPEATS = 3;
/** A warm-up that takes longer than this is the only sample. */
export const SLOW_MS = 10_000;

export interface Timing {
  samplesMs: number[];
  peakMB: number;
  /** The share of the machine that other processes used meanwhile. */
  othersShare: number;
}

/** One warm-up, then `REPEATS` samples. `reset` runs, untimed, before each. */
export async function measure(
  sampleMs: () => number | Promise<number>,
  reset = collectGarbage,
): Promise<Timing> {
  const take = async (count: number): Promise<Timing> => {
    const samplesMs: number[] = [];
    const othersShare = watchOtherProcesses();
    while (samplesMs.length < count) {
      await reset();
      if (samplesMs.length === 0) resetPeakResident();
      samplesMs.push(await sampleMs());
    }
    return { samplesMs, peakMB: peakResidentBytes() / MB, othersShare: othersShare() };
  };
  const warmUp = await take(1);
  return warmUp.samplesMs[0] > SLOW_MS ? warmUp : take(REPEATS);
}

/** The mean time of `calls` calls in a row. */
export async function elapsedMs(work: () => unknown, calls = 1): Promise<number> {
  const start = performance.now();
  for (let call = 0; call < calls; call++) await work();
  return (performance.now() - start) / calls;
}

export async function typicalMs(work: () => unknown, calls = 1): Promise<number> {
  const { samplesMs } = await measure(() => elapsedMs(work, calls));
  return median(samplesMs);
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
