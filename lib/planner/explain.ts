import type { Frame } from '../algebra/frame.js';
import type { Column, Outcome } from '../engine/addon.js';
import { resultOf, runSync, type Task } from '../engine/task.js';
import { isForDevice } from './cuda/placement.js';
import type { PlannedStage } from './execute.js';
import { Listing, SCRIPT } from './listing.js';
import { inQuery, needingCells } from './look.js';
import type { Runner } from './runner.js';

/** Lists stages instead of running them. Its results stand for those of the stage that gave them. */
class Lister implements Runner {
  readonly listing = new Listing();
  readonly #hasDevice: boolean;
  #results = 0;

  constructor(hasDevice: boolean) {
    this.#hasDevice = hasDevice;
  }

  run(stage: PlannedStage): Task<Outcome> {
    const { outputs, sink } = stage;
    const count =
      sink.kind === 'aggregate' ? sink.keys + sink.aggregates.length : Math.max(2, outputs.length);
    const onDevice = (this.#hasDevice && isForDevice(stage)) || undefined;
    const results = Array.from({ length: count }, () => ({ ...this.#newResult(), onDevice }));
    this.listing.add(this.listing.describe(stage), results);
    return resultOf({ rows: Number.NaN, results, sinkReport: null, sourceReport: null });
  }

  runScript(): Task<Column> {
    const result = this.#newResult();
    this.listing.add(SCRIPT, [result]);
    return resultOf(result);
  }

  #newResult(): Column {
    return { id: -++this.#results, bytes: 0, rows: Number.NaN, width: 1, storage: 'bool' };
  }

  computed(): void {}

  streamed(): void {}
}

/** The stages that collecting a frame would run, assuming that a join's right keys are unique. */
export function explain({ rows, columns, index }: Frame, hasDevice: boolean): string {
  const lister = new Lister(hasDevice);
  const exprs = needingCells([...columns, ...index]);
  runSync(
    inQuery(function* (query) {
      query.demand.want(rows, exprs);
      yield* exprs.length > 0 ? query.columns(rows, exprs) : query.length(rows);
    }, lister),
  );
  return String(lister.listing);
}
