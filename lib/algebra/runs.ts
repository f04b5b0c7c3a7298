// Addressing a frame's columns by position, when each of its runs may hold many.
import type { Expr } from './expr.js';
import { callAcross, over } from './primitives.js';

export function widthOf(runs: readonly Expr[]): number {
  return runs.reduce((width, run) => width + run.width, 0);
}

/** `count` of a run's columns, from `start` on. */
export function sliceRun(run: Expr, start: number, count: number): Expr {
  if (count === run.width) return run;
  if (run.op === 'fill' && run.rows) return over(run.rows, run.args[0], count);
  return callAcross('pick', run.type, count, [run], { start, count });
}

/** The columns from `start` up to `stop`. */
export function sliceRuns(runs: readonly Expr[], start: number, stop: number): Expr[] {
  const taken: Expr[] = [];
  for (let i = 0, first = 0; i < runs.length && first < stop; first += runs[i++].width) {
    const [from, to] = [Math.max(start - first, 0), Math.min(stop - first, runs[i].width)];
    if (from < to) taken.push(sliceRun(runs[i], from, to - from));
  }
  return taken;
}

export function columnAt(runs: readonly Expr[], position: number): Expr {
  return sliceRuns(runs, position, position + 1)[0];
}

/** The columns at `positions`. Those that come together from one block stay one run. */
export function pickRuns(runs: readonly Expr[], positions: readonly number[]): Expr[] {
  const starts = [0];
  for (const run of runs) starts.push(starts[starts.length - 1] + run.width);
  const runAt = (position: number): number => {
    let [low, high] = [0, runs.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= position) low = middle;
      else high = middle - 1;
    }
    return low;
  };

  const picked: Expr[] = [];
  for (let i = 0; i < positions.length; ) {
    const r = runAt(positions[i]);
    const run = runs[r];
    const columns = [positions[i++] - starts[r]];
    while (run.width > 1 && positions[i] >= starts[r] && positions[i] < starts[r + 1]) {
      columns.push(positions[i++] - starts[r]);
    }
    const consecutive = columns.every((column, j) => column === columns[0] + j);
    picked.push(
      consecutive
        ? sliceRun(run, columns[0], columns.length)
        : callAcross('pick', run.type, columns.length, [run], { columns }),
    );
  }
  return picked;
}

/** One expression for each column. It costs an object for each: prefer working on runs. */
export function singleColumns(runs: readonly Expr[]): Expr[] {
  return runs.flatMap((run) => Array.from({ length: run.width }, (_, j) => sliceRun(run, j, 1)));
}

/** Runs of one type, side by side as one block. */
export function pack(runs: readonly Expr[]): Expr {
  return runs.length === 1 ? runs[0] : callAcross('pack', runs[0].type, widthOf(runs), runs);
}

/**
 * Cuts two lists of runs of the same total width at each other's edges, and pairs the pieces.
 */
export function pairRuns(left: readonly Expr[], right: readonly Expr[]): [Expr, Expr][] {
  const pairs: [Expr, Expr][] = [];
  for (let i = 0, j = 0, a = 0, b = 0; i < left.length; ) {
    const count = Math.min(left[i].width - a, right[j].width - b);
    pairs.push([sliceRun(left[i], a, count), sliceRun(right[j], b, count)]);
    a += count;
    b += count;
    if (a === left[i].width) [i, a] = [i + 1, 0];
    if (b === right[j].width) [j, b] = [j + 1, 0];
  }
  return pairs;
}

/** Cuts lists of runs of one total width at each other's edges, so that they match piece by piece. */
export function cutAlike(lists: readonly (readonly Expr[])[]): (readonly Expr[])[] {
  const finest = lists.reduce((cut, runs) =>
    runs.length === cut.length && runs.every((run, i) => run.width === cut[i].width)
      ? cut
      : pairRuns(cut, runs).map(([piece]) => piece),
  );
  return lists.map((runs) =>
    runs.length === finest.length ? runs : pairRuns(runs, finest).map(([piece]) => piece),
  );
}

/** A repeated constant as the constant, which takes the type of what it meets; any other run as it is. */
export function bare(run: Expr): Expr {
  return run.op === 'fill' ? run.args[0] : run;
}

/** Whether a run stands for columns that a frame lacks. They take the type of what they meet. */
export function isAbsent(run: Expr): boolean {
  const cell = bare(run);
  return cell.op === 'literal' && cell.value === null;
}
