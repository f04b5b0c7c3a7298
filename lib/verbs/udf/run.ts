// Cutting a udf's work into steps, and having threads or a cluster run them.
import type { Frame } from '../../algebra/frame.js';
import { maskColumns } from '../../algebra/operators/mask.js';
import { settings } from '../../engine/settings.js';
import { perform, resultOf, type Task } from '../../engine/task.js';
import { currentRunner } from '../../planner/engines.js';
import { confirmTypes } from '../../planner/guesses.js';
import { collect, withCells } from '../../planner/look.js';
import type { Slice } from '../../planner/partitioned/workspace.js';
import type { Split } from '../groupby/split.js';
import { leftAbroad, type Part, partOf, valuesOfParts, type Wrap } from './outcome.js';
import { packFrame, packValue } from './parcel.js';
import { onWorkers } from './pool.js';
import type { UdfCall, UdfOutcome, UdfStep } from './step.js';

/** Enough steps to even out calls of unequal cost. */
const STEPS_PER_THREAD = 8;
/** So that a step's values fit a worker's heap, and the caller is never long at packing one. */
const MOST_CELLS = 2 ** 16;

/** The things of a frame that a udf is called on. */
interface Subjects {
  count(frame: Frame): number;
  /** Those from one place up to another. */
  pack(frame: Frame, first: number, stop: number, apart?: Slice[]): Omit<UdfStep, keyof UdfCall>;
}

const lengthOf = ({ rows }: Frame): number => rows.length as number;

const ROWS: Subjects = {
  count: lengthOf,
  pack: (frame, first, stop, apart) => ({ frame: packFrame(frame, apart, first, stop - first) }),
};

const WHOLE: Subjects = {
  count: () => 1,
  pack: (frame, _first, _stop, apart) => ({ frame: packFrame(frame, apart) }),
};

/** For a frame that has no blocks. */
const COLUMNS: Subjects = {
  count: ({ columns }) => columns.length,
  pack(frame, first, stop, apart) {
    const places = Array.from({ length: stop - first }, (_, j) => first + j);
    return { frame: packFrame(maskColumns(frame, places), apart) };
  },
};

function groupsIn({ starts, names }: Split): Subjects {
  return {
    count: () => names.length,
    pack: (frame, first, stop, apart) => ({
      frame: packFrame(frame, apart, starts[first], starts[stop] - starts[first]),
      groups: {
        starts: starts.slice(first, stop + 1).map((start) => start - starts[first]),
        names: packValue(names.slice(first, stop)),
      },
    }),
  };
}

function inSteps(call: UdfCall, source: Frame, subjects: Subjects, wrap: Wrap): Task<Part[]> {
  const { steps: cluster } = currentRunner();
  return withCells(source, function* (frame) {
    const [count, cells] = [subjects.count(frame), lengthOf(frame) * frame.labels.length];
    if (count === 0) return [];
    const wanted = yield* resultOf(
      cluster?.count(cells) ?? Math.max(STEPS_PER_THREAD * settings.threads, cells / MOST_CELLS),
    );
    const size = Math.ceil(count / wanted);
    const stepsOn = (held: Frame) => ({
      count: Math.ceil(count / size),
      stepAt: (k: number, apart?: Slice[]): UdfStep => ({
        ...call,
        ...subjects.pack(held, k * size, Math.min(count, (k + 1) * size), apart),
      }),
    });
    const onThreads = <T>(held: Frame, accept: (outcome: UdfOutcome) => T): Task<T[]> =>
      perform({ ...onWorkers({ ...stepsOn(held), accept }), rows: count });
    if (!cluster) return yield* onThreads(frame, (outcome) => partOf(outcome, wrap));

    let repeated: UdfOutcome[] | undefined;
    function* again(k: number): Task<UdfOutcome> {
      repeated ??= yield* onThreads((yield* collect([source]))[0], (outcome) => outcome);
      return repeated[k];
    }
    return yield* cluster.run<UdfStep, UdfOutcome, Part>({
      ...stepsOn(frame),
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
    return yield* inSteps(call, source, call.each === 'whole' ? WHOLE : ROWS, wrap);
  const columns = source.labels.values.map((_, j) => maskColumns(source, [j]).columns[0]);
  return yield* inSteps(call, { ...source, columns }, COLUMNS, wrap);
}

/** Its result for each group. Where a step has `Joined` them, those after the first are missing. */
export function* callOnGroups(call: UdfCall, groups: Split, wrap: Wrap): Task<unknown[]> {
  return yield* valuesOfParts(yield* inSteps(call, groups.sorted, groupsIn(groups), wrap));
}
