// Functions that are put off until their results are needed, and then run on worker threads.
import type { Frame } from '../algebra/frame.js';
import { runBlocking } from '../engine/blocking.js';
import { type Engine, isEngine } from '../engine/choice.js';
import { type Control, runAsync, type Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { Recipe } from '../planner/recipe.js';
import type { Wrap } from '../verbs/udf/outcome.js';
import { packValue } from '../verbs/udf/parcel.js';
import { sourceOf } from '../verbs/udf/source.js';
import type { UdfCall } from '../verbs/udf/step.js';
import { aFunction } from './callbacks.js';
import { DataFrame } from './dataframe.js';
import { type Labelled, type NDFrame, wrap } from './labelled.js';
import { Series } from './series.js';

const sources = new WeakMap<object, string>();

/**
 * Marks a function as self-contained: it uses only its arguments, the globals and `sb`. `map`, `apply`,
 * `transform` and a groupby's `filter` then put it off until the result is needed, and run it on worker threads.
 * @example new sb.Series([1, 2]).map(sb.udf((n) => n * 10)).toArray() // [10, 20]
 */
export function udf<Subject, Args extends unknown[], Result>(
  fn: (subject: Subject, ...args: Args) => Result,
): (subject: Subject, ...args: Args) => Result {
  if (sources.has(fn)) return fn;
  const call = aFunction('udf', fn);
  const marked = Object.defineProperty((...args: unknown[]) => call(...args), 'name', {
    value: fn.name,
  });
  sources.set(marked, sourceOf(call));
  return marked as typeof fn;
}

/** How a udf is to be called, with a copy of `args`. Undefined for a plain function. */
export function udfCall(
  fn: unknown,
  args: readonly unknown[],
  how: Omit<UdfCall, 'source' | 'args'>,
): UdfCall | undefined {
  const source = sources.get(fn as object);
  return source === undefined
    ? undefined
    : { ...how, source, args: structuredClone(packValue(args)) };
}

export const wrapResult: Wrap = (kind, frame) =>
  wrap<NDFrame>(kind === 'Series' ? Series : DataFrame, Recipe.of(frame));

/** An object that a verb has made, as that verb's result. */
export function frameOf(made: NDFrame): Task<Frame> {
  return Recipe.look([made.recipe], (frame) => frame);
}

/** Besides `collect`. The work that decides a class is done on the engine that they are given. */
const TAKE_AN_ENGINE = 'collectSync cache batches toCsv toJson toParquet toFeather toDelta'.split(
  ' ',
);

/**
 * The result of work whose class is not known until it has run. It can be collected; anything else
 * that is asked of it does the work first, and it then takes the class.
 * @param record Records a verb, which is to pass the object that it makes through `decide`.
 */
export function undecided(record: (decide: (made: NDFrame) => NDFrame) => Labelled): NDFrame {
  let kind: object | undefined;
  const { recipe } = record((made) => {
    kind = Object.getPrototypeOf(made);
    return made;
  });
  const work = (): Task<void> => Recipe.look([recipe], () => undefined);
  const decided = (engine?: Engine): object => {
    if (!kind) runBlocking(work(), engine);
    Object.setPrototypeOf(self, kind as object);
    return kind as object;
  };
  const collect = async (options?: Control): Promise<unknown> => {
    await runAsync(work(), options);
    decided();
    return self.collect(options);
  };
  const onItsEngine =
    (key: string) =>
    (...args: unknown[]): unknown => {
      const { engine } = Object(args.at(-1));
      return Reflect.apply(
        Reflect.get(decided(isEngine(engine) ? engine : undefined), key),
        self,
        args,
      );
    };
  const prototype = new Proxy(
    {},
    {
      get(_, key, receiver) {
        // `await` asks for `then`, which must not start the work.
        if (key === 'then') return undefined;
        if (typeof key === 'string' && TAKE_AN_ENGINE.includes(key)) return onItsEngine(key);
        return key === 'collect' ? collect : Reflect.get(decided(), key, receiver);
      },
      has: (_, key) => key in decided(),
      getPrototypeOf: () => decided(),
    },
  );
  const self: NDFrame = Object.create(prototype, { recipe: { value: recipe } });
  return self;
}

/** Refuses the result of a udf that is not of the class that was promised at the call. */
export function promised<T extends NDFrame>(ndim: 1 | 2, made: T): T {
  if (made.ndim === ndim) return made;
  throw new ValueError(
    ndim === 1
      ? "apply: the udf's results make a DataFrame. Say so with df.apply(fn, { axis: 1, resultType: 'expand' })."
      : "apply: expected the udf to give lists or Series, for resultType 'expand'",
  );
}
