// Times as a key of a groupby.
import { decategorize } from '../../algebra/cast.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, indexFrame } from '../../algebra/frame.js';
import { compare } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import { minus, plus } from '../../algebra/offsets.js';
import { explode } from '../../algebra/operators/explode.js';
import { filter } from '../../algebra/operators/filter.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { lookup } from '../../algebra/operators/join.js';
import { reductionOf } from '../../algebra/operators/reduce.js';
import { sortBy } from '../../algebra/operators/sort-by.js';
import { gather, literal } from '../../algebra/primitives.js';
import type { Bins } from '../groupby/groups.js';
import { type Binning, type Extent, rulerFor, type Side } from './bins.js';

/** The least and the greatest of some cells, for each value of `keys` or for all. */
function extentOf(cells: Expr, keys: readonly Expr[]): Extent & { keys: readonly Expr[] } {
  const groups = keys.length > 0 ? groupby(keys) : { ...reductionOf(rowsOf(cells)), keys };
  const [first, last] = (['min', 'max'] as const).map((fn) => groups.aggregate(fn, [cells]));
  return { first, last, keys: groups.keys };
}

export interface TimeBins extends Bins {
  /** Where a resample that adds rows has them: at the edge of each bin that is closed. */
  gridOf(sorted: boolean): readonly Expr[];
}

/** Each value of the `outer` keys has bins of its own, from its first time to its last. */
export function binned(clock: Expr, outer: readonly Expr[], binning: Binning): TimeBins {
  const cells = decategorize(clock);
  const ruler = rulerFor(cells, binning);
  const extent = extentOf(cells, outer);
  const phases = typeof ruler.phase === 'function' ? ruler.phase(extent) : ruler.phase;
  const phaseFor = (keys: readonly Expr[]): Expr => {
    if (!phases.rows) return phases;
    return gather(phases, keys.length > 0 ? lookup(keys, extent.keys).positions : literal(0));
  };
  const phase = phaseFor(outer);
  const numbers = ruler.numberOf(cells, phase);

  const fromExtent = (): readonly Expr[] => [
    ...(ruler.ends?.(extent, phases) ??
      [extent.first, extent.last].map((it) => ruler.numberOf(it, phases))),
    ...extent.keys,
  ];
  /** A day that a zone skipped whole is a bin of no length, and is left out. */
  const lasting = (bins: readonly Expr[]): readonly Expr[] => {
    if (cells.type.kind !== 'datetime' || cells.type.tz === null) return bins;
    const edge = (side: Side): Expr => ruler.edge(bins[0], side, phaseFor(bins.slice(1)));
    return filter(indexFrame(bins, []), compare('lt', edge('left'), edge('right'))).index;
  };
  /** @param spans A first bin, a last bin, and the outer keys. */
  const everyBin = (spans: readonly Expr[], sort: boolean, side: Side) => {
    const table: Frame = { ...indexFrame(spans, []), labels: Labels.range(spans.length) };
    const ordered =
      sort && outer.length > 0
        ? sortBy(
            table,
            spans.slice(2).map((key) => ({ key })),
          )
        : table;
    const { frame, copy } = explode(ordered, plus(minus(ordered.index[1], ordered.index[0]), 1));
    const [all, ...keys] = lasting([plus(frame.index[0], copy), ...frame.index.slice(2)]);
    return { keys, numbers: all, labels: ruler.edge(all, side, phaseFor(keys)) };
  };

  return {
    numbers,
    labels: ruler.edge(numbers, ruler.label, phase),
    every(found, sort) {
      if (phases.rows) return everyBin(fromExtent(), sort, ruler.label);
      // The bins that were found show where they start and end, which saves a pass.
      const { first, last, keys } = extentOf(found[found.length - 1], found.slice(0, -1));
      return everyBin([first, last, ...keys], sort, ruler.label);
    },
    gridOf(sort) {
      const { keys, labels } = everyBin(fromExtent(), sort, ruler.closed);
      return [...keys, labels];
    },
  };
}
