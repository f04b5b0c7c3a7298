// Reading what a udf's steps gave. Columns that a cluster made stay there.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { columnOf } from '../../algebra/in-memory.js';
import { concatenation } from '../../algebra/operators/concat.js';
import { literal, over, rowNumbers, scripted } from '../../algebra/primitives.js';
import { tableRows } from '../../algebra/rows.js';
import type { Column } from '../../engine/addon.js';
import { keepAbroad } from '../../engine/memory.js';
import type { Task } from '../../engine/task.js';
import * as errors from '../../errors.js';
import { read } from '../../planner/look.js';
import { FLOAT64, INT64, sameType } from '../../types/dtype.js';
import { Joined } from '../groupby/apply.js';
import { type Fetch, type PackedColumn, unpackColumn, unpackFrame, unpackValue } from './parcel.js';
import type { UdfFailure, UdfOutcome } from './step.js';

/** Makes a Series or a DataFrame, which this layer does not know. */
export type Wrap = (kind: 'Series' | 'DataFrame', frame: Frame) => unknown;

/** The results of one step. */
export type Part = Expr | unknown[];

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

export function partOf(outcome: UdfOutcome, wrap: Wrap, fetch?: Fetch): Part {
  if ('failure' in outcome) throw errorOf(outcome.failure);
  if ('missing' in outcome) return over(tableRows(outcome.missing), literal(null));
  if ('column' in outcome) return unpackColumn(outcome.column, undefined, fetch);
  if ('results' in outcome)
    return outcome.results.map((it) =>
      'frame' in it ? wrap(it.as, unpackFrame(it.frame, fetch)) : unpackValue(it),
    );
  const { frame, as, groups, aligned } = outcome.joined;
  const joined = new Joined(unpackFrame(frame, fetch), as === 'Series' ? 1 : 2, groups, aligned);
  return Array.from({ length: groups }, (_, g) => (g === 0 ? joined : undefined));
}

export function* valuesOfParts(parts: readonly Part[]): Task<unknown[]> {
  const values: unknown[][] = [];
  for (const part of parts) values.push(Array.isArray(part) ? part : (yield* read([part]))[0]);
  return values.flat();
}

/** All the results as one column, if that needs no look at their values. */
export function columnOfParts(parts: readonly Part[]): Expr | undefined {
  const columns = parts.filter((part): part is Expr => !Array.isArray(part));
  const types = columns.filter(({ op }) => op !== 'fill').map(({ type }) => type);
  if (types.length === 0 || columns.length < parts.length) return undefined;
  const agree =
    types.some(({ kind }) => kind === 'object') ||
    types.every((type) => type === INT64 || type === FLOAT64) ||
    types.every((type) => sameType(type, types[0]));
  return agree ? concatenation(columns.map(rowsOf)).stack(columns) : undefined;
}
