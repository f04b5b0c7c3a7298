// Rows at other times than those that there are.
import { decategorize } from '../../algebra/cast.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, indexFrame, withColumns } from '../../algebra/frame.js';
import { allOf, isna, notna } from '../../algebra/functions.js';
import { unitFor } from '../../algebra/offsets.js';
import { concatRows } from '../../algebra/operators/concat.js';
import { filter } from '../../algebra/operators/filter.js';
import { lookup } from '../../algebra/operators/join.js';
import { maskRows } from '../../algebra/operators/mask.js';
import { reductionOf } from '../../algebra/operators/reduce.js';
import { sortBy } from '../../algebra/operators/sort-by.js';
import { within } from '../../algebra/operators/window.js';
import { periodsIn } from '../../algebra/periods.js';
import { fromValues, literal, over, rowNumbers, zip } from '../../algebra/primitives.js';
import { temporalTypeOf } from '../../algebra/time-fields.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { read } from '../../planner/look.js';
import { INT64 } from '../../types/dtype.js';
import { type BaseOffset, wallOf } from '../../values/frequencies/offset.js';
import type { Timedelta } from '../../values/timedelta.js';
import { Timestamp } from '../../values/timestamp.js';
import { fillAdded } from '../align.js';
import type { Grouping } from '../groupby/groups.js';
import { labelsAreUnique } from '../label-facts.js';
import { type Interpolating, interpolate } from '../missing/interpolate.js';
import { nearerOf } from '../nearest.js';
import { positionsToward, type Reindex } from '../reindex.js';
import { binned } from './binned.js';
import type { Binning } from './bins.js';
import { dateRange, isOnClocks, timedeltaRange } from './ranges.js';

/** A frame labelled by the outer keys and its times, and the labels that it is to have. */
export interface Regridding {
  readonly source: Frame;
  readonly grid: Frame;
}

/** The last key is the times themselves. */
export function* regridding(
  frame: Frame,
  { keys, names, sort, dropna }: Grouping,
  binning: Binning,
): Task<Regridding> {
  const [outer, clock] = [keys.slice(0, -1), decategorize(keys[keys.length - 1])];
  const all = indexFrame(binned(clock, outer, binning).gridOf(sort), names);
  const grid = dropna && outer.length > 0 ? filter(all, allOf(all.index.map(notna))) : all;
  const { type } = grid.index[outer.length];
  const own =
    type.kind === 'period' ? periodsIn(clock, type.unit, binning.convention ?? 'start') : clock;
  const source = filter({ ...frame, index: [...outer, own], indexNames: names }, notna(own));
  if (yield* labelsAreUnique(source.index)) return { source, grid };
  throw new ValueError(
    'cannot fill in the times between labels that are repeated. Aggregate first, as with last().',
  );
}

export function upsampled(
  { source, grid }: Regridding,
  { method, limit, fillValue }: Reindex,
): Frame {
  const [old, wanted] = [source, grid].map(({ index }) => ({
    key: index[index.length - 1],
    by: index.slice(0, -1),
  }));
  const toward = (direction: 'backward' | 'forward'): Expr =>
    positionsToward(wanted, old, direction, limit);
  const positions =
    method === 'nearest'
      ? nearerOf(wanted.key, old.key, toward('forward'), toward('backward'))
      : method
        ? toward(method === 'ffill' ? 'backward' : 'forward')
        : lookup(grid.index, source.index).positions;
  const { index, indexNames } = grid;
  return fillAdded(
    { ...maskRows(source, positions), index, indexNames },
    notna(positions),
    fillValue,
  );
}

/** Rows that are off the grid count as neighbours too. */
export function* interpolatedOnGrid(regrid: Regridding, options: Interpolating): Task<Frame> {
  const { source, grid } = regrid;
  const off = filter(source, isna(lookup(source.index, grid.index).positions));
  const placed = (frame: Frame, place: Expr): Frame => ({
    ...frame,
    index: [...frame.index, over(frame.rows, place)],
  });
  const all = concatRows([
    placed(upsampled(regrid, {}), rowNumbers(grid.rows)),
    placed(off, literal(null, INT64)),
  ]);
  const sorted = sortBy(all, [{ key: all.index[grid.index.length - 1] }]);
  const [clock, place] = sorted.index.slice(-2);
  const { partitions } = within(sorted.index.slice(0, -2));
  const filled = yield* interpolate({ ...sorted, index: [clock] }, { ...options, partitions });
  const kept = filter({ ...filled, index: [place] }, notna(place));
  const { columns } = sortBy(kept, [{ key: kept.index[0] }]);
  return withColumns(
    grid,
    columns.map((run) => zip(grid.rows, run)),
    source.labels,
  );
}

/** Times or durations at a frequency, from the least of some to the greatest. */
export function* rangeOver(cells: Expr, freq: BaseOffset): Task<Expr> {
  const type = temporalTypeOf(cells);
  const { aggregate } = reductionOf(rowsOf(cells));
  const ends = (yield* read([aggregate('min', [cells]), aggregate('max', [cells])])).flat();
  if (ends[0] === null) return fromValues([], type);
  const [start, end] = (ends as (Timestamp | Timedelta)[]).map((it) =>
    it instanceof Timestamp && isOnClocks(freq) ? wallOf(it) : it.value,
  );
  const spacing = { start, end, freq, unit: unitFor(freq.step, type) };
  return type.kind === 'datetime' ? dateRange(spacing, type.tz) : timedeltaRange(spacing);
}
