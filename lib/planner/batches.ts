// A frame's rows, a part at a time, computed no faster than they are asked for.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { rowNumbers, stored } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import { addon, type Outcome } from '../engine/addon.js';
import { reclaim, release } from '../engine/memory.js';
import { abortError, type Control, runAsync } from '../engine/task.js';
import { drain, onlyOnce } from './drain.js';
import { confirmByScanning } from './guesses.js';
import { needingCells } from './look.js';
import { Recipe } from './recipe.js';

const outputsOf = ({ columns, index }: Frame): Expr[] => [
  ...new Set(needingCells([...columns, ...index])),
];

/** The rows of `frame` from `first` on, whose cells have arrived. */
function frameOfPart(frame: Frame, { rows: length, results }: Outcome, first: number): Frame {
  const rows = tableRows(length);
  const cells = new Map(
    outputsOf(frame).map((expr, i) => [expr, stored(rows, results[i], expr.type, expr.width)]),
  );
  const move = (expr: Expr): Expr =>
    expr.op === 'range'
      ? rowNumbers(rows, expr.start + first * expr.step, expr.step)
      : (cells.get(expr) as Expr);
  return { ...frame, rows, columns: frame.columns.map(move), index: frame.index.map(move) };
}

/**
 * Calls `use` on each part in turn, while the next is computed. The part's cells are only lent, until
 * the promise settles. No part is empty.
 */
export async function forEachPart(
  recipe: Recipe,
  size: { readonly morsels: number } | { readonly bytes: number },
  use: (part: Frame) => Promise<void>,
  control: Control,
): Promise<void> {
  let whole: Frame;
  let sent = 0;
  const task = Recipe.look([recipe], function* (frame) {
    yield* confirmByScanning(frame);
    whole = frame;
    const sink = { kind: 'batches', ...size } as const;
    yield* onlyOnce(drain(frame.rows, outputsOf(frame), sink), () => sent > 0);
  });
  // A part that outlives two minor collections waits for a full one, which we may not force here.
  // V8 starts its own, a little at a time, once it is told how memory has grown.
  const before = addon.liveBytes();
  let told = 0;
  const tell = (grown: number): void => {
    addon.adjustPressure(grown - told);
    told = grown;
  };
  const receive = async (part: Outcome): Promise<void> => {
    try {
      reclaim(false);
      tell(Math.max(0, addon.liveBytes() - before));
      const first = sent;
      sent += part.rows;
      await use(frameOfPart(whole, part, first));
    } finally {
      part.results.forEach(release);
    }
  };
  await runAsync(task, control, receive).finally(() => tell(0));
}

/** Stops the work behind an iterator that was dropped half way, without a `return()`. */
const abandoned = new FinalizationRegistry<AbortController>((stop) => stop.abort());

type Producer<T> = (give: (item: T) => Promise<void>, signal: AbortSignal) => Promise<void>;

/** What a producer gives, as an iterator. It starts at the first `next()`, and keeps pace with them. */
export function pulled<T>(
  produce: Producer<T>,
  signal: AbortSignal | undefined,
): AsyncGenerator<T, void> {
  const stop = new AbortController();
  const items = pull(produce, stop, signal);
  abandoned.register(items, stop);
  return items;
}

async function* pull<T>(
  produce: Producer<T>,
  stop: AbortController,
  signal: AbortSignal | undefined,
): AsyncGenerator<T, void> {
  let arrive: (item: IteratorResult<T>) => void;
  let proceed = (): void => {};
  const expectItem = () =>
    new Promise<IteratorResult<T>>((resolve) => {
      arrive = resolve;
    });
  const give = (value: T): Promise<void> =>
    new Promise((resolve) => {
      if (stop.signal.aborted) return resolve();
      proceed = resolve;
      arrive({ value });
    });
  const onAbort = (): void => stop.abort(signal?.reason);
  stop.signal.addEventListener('abort', () => proceed());
  if (signal?.aborted) onAbort();
  signal?.addEventListener('abort', onAbort);

  let next = expectItem();
  const work = produce(give, stop.signal);
  const ended = work
    .catch(() => {})
    .then(() => {
      signal?.removeEventListener('abort', onAbort);
      arrive({ done: true, value: undefined });
    });
  try {
    for (let item = await next; !item.done; item = await next) {
      next = expectItem();
      yield item.value;
      proceed();
    }
    await work;
    if (signal?.aborted) throw abortError(signal);
  } finally {
    stop.abort();
    await ended;
  }
}
