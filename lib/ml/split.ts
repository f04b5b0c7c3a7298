import type { Expr } from '../algebra/expr.js';
import { type Frame, indexFrame, seriesOver } from '../algebra/frame.js';
import { arithmetic } from '../algebra/functions.js';
import { groupby } from '../algebra/operators/groupby.js';
import { maskRows, maskSlice } from '../algebra/operators/mask.js';
import { sortOrder } from '../algebra/operators/sort-by.js';
import { within } from '../algebra/operators/window.js';
import { gather, literal, rowNumbers } from '../algebra/primitives.js';
import type { Rows } from '../algebra/rows.js';
import type { NDFrame } from '../api/labelled.js';
import { aFlag, anything, orAbsent, parseOptions, satisfying } from '../api/options.js';
import { seedFrom } from '../api/sample.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { lengthOf } from '../planner/look.js';
import { isPlainObject } from '../values/value.js';
import { rank } from '../verbs/rank.js';
import { draws } from '../verbs/sample.js';
import { aSeed } from './core/checks.js';
import { frameIn, present, type Targets, targetOf } from './core/targets.js';

export interface SplitOptions {
  /** A share below 1, or a number of rows. By default the rest, or else 0.25. */
  testSize?: number | null;
  trainSize?: number | null;
  /** By default `true`. Otherwise the test rows follow the training rows. */
  shuffle?: boolean;
  /** A class for each row. Both parts then have the classes in the same proportions. */
  stratify?: Targets | null;
  randomState?: number | null;
}

const NAME = 'trainTestSplit';

const aSize = orAbsent(
  satisfying<number>(
    'a share between 0 and 1, or a number of rows',
    (it) => typeof it === 'number' && it > 0 && (it < 1 || Number.isSafeInteger(it)),
  ),
);

function sizesOf(length: number, trainSize?: number, testSize?: number): [number, number] {
  const count = (size: number | undefined, round: (rows: number) => number) =>
    size !== undefined && size < 1 ? round(size * length) : size;
  const given = count(trainSize, Math.floor);
  const test =
    count(testSize ?? (given === undefined ? 0.25 : undefined), Math.ceil) ??
    length - (given as number);
  const train = given ?? length - test;
  if (train > 0 && test > 0 && train + test <= length) return [train, test];
  throw new ValueError(`${NAME}: cannot take ${train} and ${test} rows from ${length}`);
}

/** How far through its class each row is, in the order of the draws. Any range of that is in proportion. */
function throughClass(frame: Frame, drawn: Expr, classes: Expr): Expr {
  const course = within([classes]);
  const ranking = { method: 'first', naOption: 'keep', ascending: true, pct: false } as const;
  const [place] = rank(seriesOver(frame, drawn), course, ranking).columns;
  const sizes = groupby([classes]).aggregate('count', [classes]);
  const size = gather(sizes, course.partitions as Expr);
  return arithmetic('div', arithmetic('sub', place, literal(0.5)), size);
}

type Pairs<T extends readonly unknown[]> = T extends readonly [infer First, ...infer Rest]
  ? [First, First, ...Pairs<Rest>]
  : [];

/**
 * Splits frames of one length alike: the training and the test rows of the first, then of the next.
 * The parts are lazy and keep their index.
 * @example ml.trainTestSplit(new sb.Series([1, 2, 3, 4]), { shuffle: false }).map((part) => part.toArray()) // [[1, 2, 3], [4]]
 */
export function trainTestSplit<const T extends readonly NDFrame[]>(...frames: T): Pairs<T>;
export function trainTestSplit<const T extends readonly NDFrame[]>(
  ...args: [...frames: T, options: SplitOptions]
): Pairs<T>;
export function trainTestSplit(...given: readonly unknown[]): unknown {
  const args = [...given];
  const options = isPlainObject(args.at(-1)) ? args.pop() : undefined;
  const { trainSize, testSize, shuffle, stratify, randomState } = parseOptions(NAME, options, {
    trainSize: aSize,
    testSize: aSize,
    shuffle: aFlag(true),
    stratify: orAbsent(anything()),
    randomState: aSeed(),
  });
  if (args.length === 0) throw new ValueError(`${NAME}: expected at least one frame`);
  if (stratify && !shuffle) throw new ValueError(`${NAME}: stratify needs { shuffle: true }`);
  const frames = args.map((frame) => frameIn(NAME, 'each input', frame));
  const guides = stratify ? [frames[0], frameIn(NAME, 'stratify', stratify)] : [frames[0]];
  const seed = seedFrom(randomState);

  // The parts of all the frames are over the same rows, so that a model needs no work to pair them.
  const plans = new WeakMap<Rows, Expr[]>();
  function* positionsFor(first: Frame, strata?: Frame): Task<Expr[]> {
    const [train, test] = sizesOf(yield* lengthOf(first.rows), trainSize, testSize);
    const drawn = draws(first.rows, seed);
    const classes = strata && present(NAME, yield* targetOf(NAME, first, strata), 'stratify');
    const keys = classes ? [throughClass(first, drawn, classes), drawn] : [drawn];
    const order = shuffle
      ? sortOrder(
          first.rows,
          keys.map((key) => ({ key })),
        )
      : rowNumbers(first.rows);
    const all = indexFrame([order], [null]);
    return [maskSlice(all, 0, train), maskSlice(all, train, train + test)].map(
      ({ index }) => index[0],
    );
  }
  function* part(side: number, frame: Frame, first: Frame, strata?: Frame): Task<Frame> {
    const [expected, found] = [yield* lengthOf(first.rows), yield* lengthOf(frame.rows)];
    if (expected !== found)
      throw new ValueError(`${NAME}: expected as many rows, found ${expected} and ${found}`);
    if (!plans.has(first.rows)) plans.set(first.rows, yield* positionsFor(first, strata));
    return maskRows(frame, (plans.get(first.rows) as Expr[])[side]);
  }
  return frames.flatMap((frame) =>
    [0, 1].map((side) =>
      frame.derive((own, first, strata) => part(side, own, first, strata), ...guides),
    ),
  );
}
