// Which columns `cov` and `corr` put side by side.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import { explode } from '../../algebra/operators/explode.js';
import { gather, literal, rowNumbers } from '../../algebra/primitives.js';
import { pack, pairRuns, singleColumns } from '../../algebra/runs.js';
import { asFloats } from './scene.js';

type OfPair = (runs: readonly [Expr, Expr]) => Expr;

/** Each column with the other's in the same place. Both are over the same rows. */
export function matching(frame: Frame, other: Frame, statistic: OfPair): Frame {
  return withColumns(frame, pairRuns(frame.columns, other.columns).map(statistic));
}

/** Each column with each of the other's, which become the last level of the row labels. */
export function everyPair(frame: Frame, other: Frame, statistic: OfPair): Frame {
  const { labels } = other;
  const { frame: repeated, copy } = explode(frame, literal(labels.length));
  const cellNumbers = rowNumbers(repeated.rows);
  const block = labels.length > 0 && pack(other.columns.map((run) => asFloats('pairs', run)));
  const columns = singleColumns(frame.columns).map((column) =>
    block ? gather(statistic([column, block]), cellNumbers, 1) : literal(null),
  );
  return {
    ...withColumns(repeated, columns),
    index: [...repeated.index, ...labels.levels.map((level) => gather(level, copy))],
    indexNames: [...repeated.indexNames, ...labels.names],
  };
}
