// Window functions. The rows are sorted so that each partition is a run of them. Then ranks, offsets
// and frames are all arithmetic on row numbers, and the results go back to the rows' own order.
import { cast } from '../../algebra/cast.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { allOf, arithmetic, coalesce, compare, ifElse, isna } from '../../algebra/functions.js';
import { minus, plus } from '../../algebra/offsets.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { type SortKey, sortOrder } from '../../algebra/operators/sort-by.js';
import { gather, groupIds, literal, over, rowNumbers, zip } from '../../algebra/primitives.js';
import type { Rows } from '../../algebra/rows.js';
import { ValueError } from '../../errors.js';
import { INT64 } from '../../types/dtype.js';
import type { Term, WindowSpec } from '../terms.js';
import { AGGREGATES, aggregated, argumentsOf, groupsBy } from './aggregates.js';
import type { Evaluator } from './evaluator.js';
import { frameAggregator, type Stretch } from './frames.js';
import {
  alike,
  asInteger,
  constantInteger,
  type Definition,
  nullIf,
  onlyIf,
  sortable,
} from './operands.js';
import { tagsOf } from './relation.js';

/** Runs of the sorted rows. `ids` numbers them from 0. */
type Runs = Stretch & { readonly ids: Expr };

/** The rows of a relation in the order of a window. All but the two moves are over the sorted rows. */
export interface Arrangement {
  readonly row: Expr;
  readonly partition: Runs;
  /** The rows that tie with each. */
  readonly peers: Runs;
  sorted(cells: Expr): Expr;
  unsorted(cells: Expr): Expr;
}

function runsOf(row: Expr, keys: readonly Expr[]): Runs {
  const by = keys.length > 0 ? keys : [over(rowsOf(row), literal(0))];
  const { aggregate } = groupby(by);
  const ids = groupIds(by);
  const [start, last] = (['min', 'max'] as const).map((end) => aggregate(end, [row]));
  return { ids, start: gather(start, ids), stop: gather(plus(last, 1), ids) };
}

function arrange(rows: Rows, keys: readonly Expr[], order: readonly SortKey[]): Arrangement {
  const partitions = keys.length > 0 ? [groupIds(keys)] : [];
  const sortKeys = [...partitions.map((key) => ({ key })), ...order];
  const positions = sortKeys.length > 0 ? sortOrder(rows, sortKeys) : undefined;
  const back = positions && sortOrder(rowsOf(positions), [{ key: positions }]);
  const sorted = (cells: Expr): Expr =>
    positions && cells.rows ? gather(cells, positions) : cells;
  const row = rowNumbers(positions?.rows ?? rows);
  const columns = sortKeys.map(({ key }) => sorted(key));
  return {
    row,
    partition: runsOf(row, columns.slice(0, partitions.length)),
    peers: runsOf(row, columns),
    sorted,
    unsorted: (cells) => (back && cells.rows ? zip(rows, gather(cells, back)) : cells),
  };
}

const clamped = (x: Expr, least: Expr, most: Expr): Expr =>
  ifElse(compare('lt', x, least), least, ifElse(compare('gt', x, most), most, x));

function frameOf({ row, partition, peers }: Arrangement, [from, to]: WindowSpec['frame']): Stretch {
  const end = (bound: typeof from, side: keyof Stretch, least: Expr): Expr => {
    if (bound === 'peer') return peers[side];
    if (!Number.isFinite(bound)) return partition[side];
    return clamped(plus(row, bound + Number(side === 'stop')), least, partition.stop);
  };
  const start = end(from, 'start', partition.start);
  return { start, stop: end(to, 'stop', start) };
}

const isWithin = (place: Expr, { start, stop }: Stretch): Expr =>
  allOf([compare('ge', place, start), compare('lt', place, stop)]);

/** NULL outside the stretch. */
function cellAt(cells: Expr, place: Expr, stretch: Stretch): Expr {
  const inside = isWithin(place, stretch);
  return cells.rows ? gather(cells, onlyIf(inside, place)) : onlyIf(inside, cells);
}

type Window = Arrangement & { readonly frame: Stretch };
type WindowFunction = Definition<(window: Window, ...args: Expr[]) => Expr>;

const sizeOf = ({ partition }: Window): Expr => minus(partition.stop, partition.start);
const placeOf = (row: Expr, { partition }: Window): Expr => minus(row, partition.start);
const ranking = (apply: (window: Window) => Expr): WindowFunction => ({ arity: [0, 0], apply });

const offsetBy = (move: typeof plus): WindowFunction => ({
  arity: [1, 3],
  apply({ row, partition }, cells, count = literal(1), otherwise?: Expr) {
    const place = move(row, cast(asInteger(count), INT64));
    const found = cellAt(cells, place, partition);
    if (!otherwise) return found;
    const [value, fallback] = alike([found, otherwise]);
    return nullIf(isna(place), ifElse(isWithin(place, partition), value, fallback));
  },
});

/** The first tiles have one row more than the rest. */
function ntile(window: Window, count: Expr): Expr {
  const tiles = constantInteger(count, 'the number of tiles');
  if (tiles < 1) throw new ValueError(`expected at least 1 tile, found ${tiles}`);
  const [size, place] = [sizeOf(window), placeOf(window.row, window)];
  const [small, extra] = (['floordiv', 'mod'] as const).map((fn) =>
    arithmetic(fn, size, literal(tiles)),
  );
  const early = arithmetic('floordiv', place, plus(small, 1));
  return plus(
    ifElse(compare('lt', early, extra), early, arithmetic('floordiv', minus(place, extra), small)),
    1,
  );
}

export const WINDOW_FUNCTIONS: Readonly<Record<string, WindowFunction>> = {
  row_number: ranking((window) => plus(placeOf(window.row, window), 1)),
  rank: ranking((window) => plus(placeOf(window.peers.start, window), 1)),
  dense_rank: ranking(({ peers, partition }) =>
    plus(minus(peers.ids, gather(peers.ids, partition.start)), 1),
  ),
  percent_rank: ranking((window) =>
    coalesce(
      arithmetic('div', placeOf(window.peers.start, window), minus(sizeOf(window), 1)),
      literal(0),
    ),
  ),
  cume_dist: ranking((window) =>
    arithmetic('div', placeOf(window.peers.stop, window), sizeOf(window)),
  ),
  ntile: { arity: [1, 1], apply: ntile },
  lag: offsetBy(minus),
  lead: offsetBy(plus),
  first_value: { arity: [1, 1], apply: ({ frame }, cells) => cellAt(cells, frame.start, frame) },
  last_value: {
    arity: [1, 1],
    apply: ({ frame }, cells) => cellAt(cells, minus(frame.stop, 1), frame),
  },
  nth_value: {
    arity: [2, 2],
    apply: ({ frame }, cells, n) =>
      cellAt(cells, plus(frame.start, minus(cast(asInteger(n), INT64), 1)), frame),
  },
};

function arrangementOf(
  on: Evaluator,
  { partition, order }: Omit<WindowSpec, 'frame'>,
): Arrangement {
  const { rows } = on.relation;
  const ids = (terms: readonly Term[]): number[] => terms.map((term) => on.value(term).id);
  const key = JSON.stringify([ids(partition), order.map(({ term, ...way }) => [ids([term]), way])]);
  if (!on.arrangements.has(key)) {
    const keys = [...tagsOf(on.relation), ...partition.map((term) => on.column(term))];
    const sortKeys = order.map(({ term, ...way }) => ({ ...way, key: sortable(on.column(term)) }));
    on.arrangements.set(key, arrange(rows, keys, sortKeys));
  }
  return on.arrangements.get(key) as Arrangement;
}

export function windowed(term: Term<'aggregate'>, on: Evaluator): Expr {
  const spec = term.over as WindowSpec;
  const isOpen = (end: number | 'peer'): boolean =>
    end === 'peer' ? spec.order.length === 0 : !Number.isFinite(end);
  if (term.fn in AGGREGATES && spec.frame.every(isOpen)) {
    const keys = [...tagsOf(on.relation), ...spec.partition.map((key) => on.column(key))];
    const result = aggregated(term, on, keys, groupsBy(on.relation.rows, keys));
    return gather(result, keys.length > 0 ? groupIds(keys) : literal(0));
  }
  if (term.distinct) throw term.at.unsupported('DISTINCT over a frame that moves');
  const arrangement = arrangementOf(on, spec);
  const frame = frameOf(arrangement, spec.frame);
  const args = argumentsOf(term, on).map(arrangement.sorted);
  if (term.fn in WINDOW_FUNCTIONS)
    return arrangement.unsorted(
      WINDOW_FUNCTIONS[term.fn].apply({ ...arrangement, frame }, ...args),
    );
  const { row, partition } = arrangement;
  const course = { axis: 0, partitions: partition.ids } as const;
  const aggregate = frameAggregator({ row, frame, partition, course }, term);
  return arrangement.unsorted(AGGREGATES[term.fn].apply({ aggregate, inhabited: false }, ...args));
}
