// How far a query is, in the stages that `explain()` lists.
import { createRequire } from 'node:module';
import type { Control, Effect } from './task.js';

type Report = (fraction: number) => void;

/**
 * A partitioned plan passes over its rows several times, and learns how many only as it goes. So its
 * fraction slows down, and stays below 1 however many it takes.
 */
const PASSES_TO_HALFWAY = 2;

/** Turns the fractions of effects into those of numbered stages, which only ever grow. */
export class Meter {
  readonly #listener: NonNullable<Control['onProgress']>;
  #stage = 0;
  #fraction = 1;
  #whole: Effect<unknown>['partOf'];
  /** Of that whole: the rows that its parts have been through, and the most that one had. */
  #passed = 0;
  #most = 1;

  constructor(listener: NonNullable<Control['onProgress']>) {
    this.#listener = listener;
  }

  /** The report for an effect that is about to start. Those with no rows are not stages. */
  follow({ rows, partOf }: Effect<unknown>): Report | undefined {
    if (rows === undefined) return undefined;
    if (!partOf || partOf !== this.#whole) {
      this.finish();
      this.#stage++;
      [this.#whole, this.#fraction, this.#passed, this.#most] = [partOf, 0, 0, 1];
    }
    if (!partOf) return (fraction) => this.#report(fraction);
    const before = this.#passed;
    this.#passed += rows;
    this.#most = Math.max(this.#most, rows);
    return (fraction) => {
      const passes = (before + fraction * rows) / this.#most;
      this.#report(passes / (passes + PASSES_TO_HALFWAY));
    };
  }

  finish(): void {
    if (this.#fraction < 1) this.#report(1);
  }

  #report(fraction: number): void {
    this.#fraction = Math.min(Math.max(this.#fraction, fraction), 1);
    this.#listener({ stage: this.#stage, fraction: this.#fraction });
  }
}

/** Calls `work` with a control whose progress is also drawn, if it asks for that on a terminal. */
export async function withBar<T>(
  { progress, ...control }: Control,
  work: (control: Control) => Promise<T>,
): Promise<T> {
  if (!progress || !process.stderr.isTTY) return work(control);
  const { SingleBar, Presets }: typeof import('cli-progress') = createRequire(import.meta.url)(
    'cli-progress',
  );
  // It leaves the terminal's modes alone, since a process that is killed could not restore them.
  const style = {
    format: 'stage {stage} {bar} {percentage}% {duration_formatted}',
    linewrap: true,
  };
  const bar = new SingleBar({ ...style, clearOnComplete: true }, Presets.shades_classic);
  bar.start(1, 0, { stage: 1 });
  try {
    return await work({
      ...control,
      onProgress(reached) {
        bar.update(reached.fraction, { stage: reached.stage });
        control.onProgress?.(reached);
      },
    });
  } finally {
    bar.stop();
  }
}
