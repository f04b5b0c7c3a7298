// Reading what a udf's steps gave. Columns that a cluster made stay there.
import { type Frame, seriesOver } from '../../algebra/frame.js';
import { columnOf } from '../../algebra/in-memory.js';
import { Labels } from '../../algebra/labels.js';
import { fromValues, literal, over, rowNumbers, scripted } from '../../algebra/primitives.js';
import { tableRows } from '../../algebra/rows.js';
import type { Column } from '../../engine/addon.js';
import { keepAbroad } from '../../engine/memory.js';
import type { Task } from '../../engine/task.js';
import * as errors from '../../errors.js';
import { INT64 } from '../../types/dtype.js';
import { typeNamed } from '../../types/spelling.js';
import type { Label } from '../../values/value.js';
import { Joined } from '../groupby/apply.js';
import { type Fetch, type PackedColumn, unpackColumn, unpackFrame, unpackValue } from './parcel.js';
import { Cells, type Part, type Spread } from './parts.js';
import type { PackedCells, PackedTable, UdfFailure, UdfOutcome } from './step.js';

/** Makes a Series or a DataFrame, which this layer does not know. */
export type Wrap = (kind: 'Series' | 'DataFrame', frame: Frame) => unknown;

function errorOf({ name, message, stack, details }: UdfFailure): Error {
  const kinds = { ...errors, RangeError, ReferenceError, SyntaxError, TypeError, URIError };
  const kind = Object.hasOwn(kinds, name) ? kinds[name as keyof typeof kinds] : Error;
  const error = Object.assign(new kind(message), details, stack && { stack });
  return error.name === name ? error : Object.assign(error, { name });
}

/** Those that may have been left apart, in an order that another run of the step would repeat. */
function columnsOf(outcome: UdfOutcome): PackedColumn[] {
  if ('failure' in outcome) throw errorOf(outcome.failure);
  if ('missing' in outcome) return [];
  if ('column' in outcome) return [outcome.column];
  if ('table' in outcome)
    return [outcome.table.dtypes, ...outcome.table.columns].flatMap(columnsOf);
  const frames = 'joined' in outcome ? [outcome.joined] : outcome.results;
  return frames.flatMap((it) => ('frame' in it ? [...it.frame.columns, ...it.frame.index] : []));
}

/**
 * Expressions for the columns that a step left on a cluster.
 * @param again Runs the step on this machine, for an engine that cannot reach them.
 */
export function leftAbroad(
  outcome: UdfOutcome,
  columns: readonly Column[],
  again: () => Task<UdfOutcome>,
): Fetch {
  const places = new Map(columnsOf(outcome).map((packed, place) => [packed, place]));
  return (apart, { rows, type, packed }) => {
    const [place, { length, width }] = [places.get(packed) as number, packed];
    function* remake(): Task<Column> {
      const found = columnsOf(yield* again()).at(place);
      const expr = found?.length === length && found.width === width && unpackColumn(found);
      if (expr && expr.op === 'stored' && expr.type.name === type.name) return columnOf(expr);
      throw new errors.ValueError(
        'udf: its results were on a cluster, and it gave others when it was run again here. To keep them, collect() first.',
      );
    }
    const expr = scripted(remake, type, rowNumbers(rows), width);
    expr.kept = keepAbroad(columns[apart]);
    return expr;
  };
}

function cellsOf(packed: PackedCells, fetch?: Fetch): Cells {
  if ('missing' in packed) return new Cells(over(tableRows(packed.missing), literal(null)));
  const column = unpackColumn(packed.column, undefined, fetch);
  return new Cells(column, packed.whole ? INT64 : column.type);
}

function spreadOf(table: PackedTable, wrap: Wrap, fetch?: Fetch): Spread {
  const { heading, firstGap } = table;
  const [dtypes, ...columns] = [table.dtypes, ...table.columns].map((it) => cellsOf(it, fetch));
  const rows = { ofLists: !heading, columns, dtypes, firstGap };
  if (!heading)
    return { ...rows, labels: Labels.range(columns.length), resultOf: (cells) => cells };
  const [axis, name] = [unpackFrame(heading.labels), unpackValue(heading.name) as Label];
  const resultOf = (cells: readonly unknown[], dtype: string): unknown =>
    wrap('Series', seriesOver(axis, fromValues(cells, typeNamed(dtype), axis.rows), name));
  return { ...rows, labels: Labels.fromLevels(axis.index, axis.indexNames), resultOf };
}

export function partOf(outcome: UdfOutcome, wrap: Wrap, fetch?: Fetch): Part {
  if ('failure' in outcome) throw errorOf(outcome.failure);
  if ('results' in outcome)
    return outcome.results.map((it) =>
      'frame' in it ? wrap(it.as, unpackFrame(it.frame, fetch)) : unpackValue(it),
    );
  if ('table' in outcome) return spreadOf(outcome.table, wrap, fetch);
  if (!('joined' in outcome)) return cellsOf(outcome, fetch);
  const { frame, as, groups, aligned } = outcome.joined;
  return new Joined(unpackFrame(frame, fetch), as === 'Series' ? 1 : 2, groups, aligned);
}
