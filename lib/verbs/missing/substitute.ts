// Putting values in place of some cells. As in pandas, a column changes type only if a value that it
// cannot hold does go into it.
import { decategorize, toCategory } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { ifElse } from '../../algebra/functions.js';
import { eachRun } from '../../algebra/operators/map.js';
import { reductionOf } from '../../algebra/operators/reduce.js';
import { literal, over } from '../../algebra/primitives.js';
import { columnAt } from '../../algebra/runs.js';
import type { Task } from '../../engine/task.js';
import { read } from '../../planner/look.js';
import { sameType, valueType } from '../../types/dtype.js';
import { replaceColumnAt } from '../columns.js';

export interface Substitution {
  readonly where: Expr;
  readonly value: Expr;
}

/** A categorical stays one: what goes into it from a column of its kind must be among its categories. */
function suitedTo({ type }: Expr, { where, value }: Substitution): Substitution {
  if (type.kind !== 'category' || !value.rows || sameType(value.type, type))
    return { where, value };
  if (valueType(value.type).kind !== valueType(type).kind) return { where, value };
  return { where, value: toCategory(ifElse(where, decategorize(value), literal(null)), type) };
}

/** @param given For each run, its substitutions. Where several apply, the last prevails. */
export function* substitute(
  frame: Frame,
  given: readonly (readonly Substitution[])[],
): Task<Frame> {
  const plans = frame.columns.map((run, r) => given[r].map((it) => suitedTo(run, it)));
  const widening = frame.columns.flatMap((run, r) =>
    plans[r].filter(({ where, value }) => !sameType(ifElse(where, value, run).type, run.type)),
  );
  const { aggregate } = reductionOf(frame.rows);
  const hits = yield* read(widening.map(({ where }) => aggregate('max', [where])));
  const idle = new Set(widening.filter((_, w) => !hits[w].includes(true)));

  let r = 0;
  const columns = eachRun(frame, (run) =>
    plans[r++]
      .filter((substitution) => !idle.has(substitution))
      .reduce((cells, { where, value }) => over(frame.rows, ifElse(where, value, cells)), run),
  );
  return { ...frame, columns };
}

/**
 * Makes each column that has one of some labels a run of its own.
 * @returns Also, for each run, what came with its label. Labels that no column has are passed over.
 */
export function singledOut<T>(
  frame: Frame,
  entries: readonly (readonly [unknown, T])[],
): [Frame, (T | undefined)[]] {
  const byPosition = new Map(
    entries.flatMap(([label, item]) => frame.labels.positionsOf(label).map((at) => [at, item])),
  );
  let cut = frame;
  if (frame.columns.length < frame.labels.length) {
    for (const at of byPosition.keys()) cut = replaceColumnAt(cut, at, columnAt(frame.columns, at));
  }
  let next = 0;
  const items = cut.columns.map(({ width }) => {
    next += width;
    return byPosition.get(next - width);
  });
  return [cut, items];
}
