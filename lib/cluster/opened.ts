// A stage whose file the driver has opened already, in the form that the planner's runners take.
import { newRows, type Rows } from '../algebra/rows.js';
import type { Scan } from '../algebra/scan.js';
import type { Handle } from '../engine/addon.js';
import type { Json, Source, Stage } from '../engine/stage.js';
import { resultOf, type Task } from '../engine/task.js';
import { Slots } from '../planner/compile.js';
import type { Feed } from '../planner/partitioned/workspace.js';

/** It keeps its source's report for the driver, which alone can judge it. */
class OpenedScan implements Scan {
  readonly fields = [];
  readonly revision = 0;
  readonly bytes: number;
  readonly #source: Source;
  report: Json = null;

  constructor(source: Source, bytes: number) {
    this.#source = source;
    this.bytes = bytes;
  }

  isGuess(): boolean {
    return false;
  }

  describe(): string {
    return this.#source.kind;
  }

  open(): Task<Source> {
    return resultOf(this.#source);
  }

  settle(_: unknown, report: Json): void {
    this.report = report;
  }
}

/** @param bytes Roughly what the source holds. */
export function openedFeed(
  { source, program, outputs, selection }: Omit<Stage, 'sink'>,
  inputs: readonly Handle[],
  bytes: number,
): { feed: Feed; scan: { readonly report: Json } } {
  const slots = new Slots();
  inputs.forEach(slots.of);
  const scan = new OpenedScan(source, bytes);
  const code = { program, outputs, selection, slots };
  if (source.kind === 'memory') return { feed: { ...code, source }, scan };
  const rows = newRows({ op: 'scan', scan }) as Rows<'scan'>;
  const file = { kind: 'scan', rows, fields: [], pushdown: { conditions: [] } } as const;
  return { feed: { ...code, source: file }, scan };
}
