// Collecting must change no later result, so a frame in memory keeps what its plan knew about types.
import type { Expr } from '../algebra/expr.js';
import { type Frame, withColumns } from '../algebra/frame.js';
import { noteTranspose, transposeBehind } from '../algebra/operators/transpose.js';
import { literal, over } from '../algebra/primitives.js';
import { isAbsent } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { collect } from '../planner/look.js';
import { sameType } from '../types/dtype.js';

/**
 * Whether a column was made of nothing, as by `assign({ a: null })`, and so takes the type of whatever
 * it meets. Categories have a plan of their own, which collecting must run.
 */
function isBlank(run: Expr): boolean {
  return isAbsent(run) && run.type.kind !== 'category';
}

/** The frame that this is the transpose of, if its columns lost their types on the way. */
function mixedSource(frame: Frame): Frame | undefined {
  const behind = transposeBehind(frame);
  if (behind?.result.columns !== frame.columns || frame.columns.length === 0) return undefined;
  const [{ type }] = frame.columns;
  if (behind.source.columns.every((run) => sameType(run.type, type))) return undefined;
  return behind.source;
}

function* withBlanksKept(frames: readonly Frame[]): Task<Frame[]> {
  if (!frames.some(({ columns }) => columns.some(isBlank))) return yield* collect(frames);
  const results = yield* collect(
    frames.map((frame) => ({ ...frame, columns: frame.columns.filter((run) => !isBlank(run)) })),
  );
  return results.map((result, i) => {
    let next = 0;
    const columns = frames[i].columns.map((run) =>
      isBlank(run) ? over(result.rows, literal(null, run.type), run.width) : result.columns[next++],
    );
    return withColumns(result, columns);
  });
}

/** Frames that own their cells and have no plan. */
export function* owned(frames: readonly Frame[]): Task<Frame[]> {
  const sources = frames.map(mixedSource);
  if (!sources.some(Boolean)) return yield* withBlanksKept(frames);
  const results = yield* withBlanksKept([...frames, ...sources.filter((it) => it !== undefined)]);
  let next = frames.length;
  return frames.map((frame, i) => {
    if (!sources[i]) return results[i];
    // The labels that the transpose was made with tell whether the source's row labels still hold.
    const { labels } = transposeBehind(frame)?.result ?? frame;
    noteTranspose(results[next++], { ...results[i], labels });
    return results[i];
  });
}
