// Cutting a udf's work into steps, and having threads or a cluster run them.
import { decategorize } from '../../algebra/cast.js';
import type { Frame } from '../../algebra/frame.js';
import { arithmetic } from '../../algebra/functions.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { maskColumns } from '../../algebra/operators/mask.js';
import { literal, rowNumbers } from '../../algebra/primitives.js';
import { settings } from '../../engine/settings.js';
import { perform, resultOf, type Task } from '../../engine/task.js';
import { currentRunner } from '../../planner/engines.js';
import { confirmTypes } from '../../planner/guesses.js';
import { collect, read, withCells } from '../../planner/look.js';
import type { Slice } from '../../planner/partitioned/workspace.js';
import type { Steps } from '../../planner/runner.js';
import { type Runs, startsOf } from '../groupby/split.js';
import { leftAbroad, partOf, type Wrap } from './outcome.js';
import { packFrame } from './parcel.js';
import type { Part } from './parts.js';
import { onWorkers } from './pool.js';
import type { UdfCall, UdfOutcome, UdfStep } from './step.js';

/** Enough steps to even out calls of unequal cost. */
const STEPS_PER_THREAD = 8;
/** So that a step's values fit a worker's heap, and the caller is never long at packing one. */
const MOST_CELLS = 2 ** 16;

/** The subjects from one place up to another. */
type Pack = (first: number, stop: number, apart?: Slice[]) => Omit<UdfStep, keyof UdfCall>;

/** The things of a frame that a udf is called on. Groups are told by a second frame, their axis. */
interface Subjects {
  count(frames: readonly Frame[]): number;
  /** For steps of `size` subjects. */
  packer(frames: readonly Frame[], size: number): Pack | Task<Pack>;
}

const lengthOf = ({ rows }: Frame): number => rows.length as number;

const ROWS: Subjects = {
  count: ([frame]) => lengthOf(frame),
  packer:
    ([frame]) =>
    (first, stop, apart) => ({ frame: packFrame(frame, apart, first, stop - first) }),
};

const WHOLE: Subjects = {
  count: () => 1,
  packer:
    ([frame]) =>
    (_first, _stop, apart) => ({ frame: packFrame(frame, apart) }),
};

/** For a frame that has no blocks. */
const COLUMNS: Subjects = {
  count: ([{ columns }]) => columns.length,
  packer:
    ([frame]) =>
    (first, stop, apart) => {
      const places = Array.from({ length: stop - first }, (_, j) => first + j);
      return { frame: packFrame(maskColumns(frame, places), apart) };
    },
};

const GROUPS: Subjects = {
  count: ([, axis]) => lengthOf(axis),
  *packer([sorted, axis], size) {
    const steps = groupby([arithmetic('floordiv', rowNumbers(axis.rows), literal(size))]);
    const [lengths] = yield* read([steps.aggregate('sum', axis.columns)]);
    const starts = startsOf(lengths);
    return (first, stop, apart) => ({
      frame: packFrame(sorted, apart, starts[first / size], lengths[first / size] as number),
      axis: packFrame(axis, apart, first, stop - first),
    });
  },
};

function inSteps(call: UdfCall, sources: Frame[], subjects: Subjects, wrap: Wrap): Task<Part[]> {
  const { steps: cluster } = currentRunner();
  return withCells(sources, function* (frames) {
    const [count, cells] = [subjects.count(frames), lengthOf(frames[0]) * frames[0].labels.length];
    if (count === 0) return [];
    const wanted = yield* resultOf(
      cluster?.count(cells) ?? Math.max(STEPS_PER_THREAD * settings.threads, cells / MOST_CELLS),
    );
    const size = Math.ceil(count / wanted);
    function* stepsOn(held: readonly Frame[]): Task<Omit<Steps<UdfStep, never, never>, 'accept'>> {
      const pack = yield* resultOf(subjects.packer(held, size));
      return {
        count: Math.ceil(count / size),
        stepAt: (k, apart) => ({
          ...call,
          ...pack(k * size, Math.min(count, (k + 1) * size), apart),
        }),
      };
    }
    function* onThreads<T>(held: readonly Frame[], accept: (outcome: UdfOutcome) => T): Task<T[]> {
      return yield* perform({ ...onWorkers({ ...(yield* stepsOn(held)), accept }), rows: count });
    }
    if (!cluster) return yield* onThreads(frames, (outcome) => partOf(outcome, wrap));

    let repeated: UdfOutcome[] | undefined;
    function* again(k: number): Task<UdfOutcome> {
      repeated ??= yield* onThreads(yield* collect(sources), (outcome) => outcome);
      return repeated[k];
    }
    return yield* cluster.run<UdfStep, UdfOutcome, Part>({
      ...(yield* stepsOn(frames)),
      accept: (outcome, k, columns = []) =>
        partOf(
          outcome,
          wrap,
          leftAbroad(outcome, columns, () => again(k)),
        ),
    });
  });
}

/** Calls a udf on each cell, row or column of a frame, or on the whole. */
export function* callOnFrame(call: UdfCall, source: Frame, wrap: Wrap): Task<Part[]> {
  yield* confirmTypes([...source.columns, ...source.index]);
  if (call.each !== 'column')
    return yield* inSteps(call, [source], call.each === 'whole' ? WHOLE : ROWS, wrap);
  const columns = source.labels.values.map((_, j) => maskColumns(source, [j]).columns[0]);
  return yield* inSteps(call, [{ ...source, columns }], COLUMNS, wrap);
}

export function callOnGroups(call: UdfCall, { axis, sorted }: Runs, wrap: Wrap): Task<Part[]> {
  // Or each step would carry all of a key's categories.
  const index = axis.index.map(decategorize);
  return inSteps(call, [sorted, { ...axis, index }], GROUPS, wrap);
}
