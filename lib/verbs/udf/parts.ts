// A function's results, in consecutive parts. Parts that are alike are put together with no look at
// their cells, which may be on a cluster. Any others can be read as the values that they were.
import { cast } from '../../algebra/cast.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import { rowsFrom } from '../../algebra/in-memory.js';
import type { Labels } from '../../algebra/labels.js';
import { concatenation } from '../../algebra/operators/concat.js';
import { fromValues, zip } from '../../algebra/primitives.js';
import type { Task } from '../../engine/task.js';
import { read } from '../../planner/look.js';
import { type DType, FLOAT64, INT64, OBJECT, sameType } from '../../types/dtype.js';
import { isMissing } from '../../values/value.js';
import { Joined } from '../groupby/apply.js';

/** Results that are values, in a column that loses nothing of them. */
export class Cells {
  readonly column: Expr;
  /** What they would be by themselves. They have no type if all are missing. */
  readonly type?: DType;

  constructor(column: Expr, type?: DType) {
    this.column = column;
    this.type = type;
  }

  get length(): number {
    return rowsOf(this.column).length as number;
  }
}

/** Results that are the rows of a table. */
export interface Spread {
  readonly ofLists: boolean;
  readonly labels: Labels;
  readonly columns: readonly Cells[];
  /** Each row's, which is missing if the result was. */
  readonly dtypes: Cells;
  /** The first row that is missing, or -1. */
  readonly firstGap: number;
  /** A row as the list or the Series that it was. */
  resultOf(cells: readonly unknown[], dtype: string): unknown;
}

export type Part = Cells | Spread | Joined | readonly unknown[];

const isSpread = (part: Part): part is Spread => 'resultOf' in part;
const isBlank = (part: Part): part is Cells & { type: undefined } =>
  part instanceof Cells && !part.type;

function* valuesOf(part: Part): Task<readonly unknown[]> {
  if (part instanceof Joined) return [part];
  if (part instanceof Cells) {
    const [values] = yield* read([part.column]);
    // A NaN may be all that made them floats, and it reads as null.
    return part.type === FLOAT64 ? values.map((value) => value ?? Number.NaN) : values;
  }
  if (!isSpread(part)) return part;
  const dtypes = (yield* valuesOf(part.dtypes)) as (string | null)[];
  const columns: (readonly unknown[])[] = [];
  for (const column of part.columns) columns.push(yield* valuesOf(column));
  const rows = rowsFrom(columns, dtypes.length);
  return dtypes.map((dtype, i) => dtype && part.resultOf(rows[i], dtype));
}

/** One for each call; but those that are `Joined` stay so, as one. */
export function* valuesOfParts(parts: readonly Part[]): Task<unknown[]> {
  const values: (readonly unknown[])[] = [];
  for (const part of parts) values.push(yield* valuesOf(part));
  return values.flat();
}

export interface Present {
  readonly results: readonly unknown[];
  /** For each, the number of its call; for those that are `Joined`, of their first. */
  readonly numbers: readonly number[];
}

/** The results that are not missing. */
export function* presentIn(parts: readonly Part[]): Task<Present> {
  const [results, numbers]: [unknown[], number[]] = [[], []];
  let calls = 0;
  for (const part of parts) {
    if (isBlank(part)) calls += part.length;
    else
      for (const value of yield* valuesOf(part)) {
        if (!isMissing(value)) numbers[results.push(value) - 1] = calls;
        calls += value instanceof Joined ? value.groups : 1;
      }
  }
  return { results, numbers };
}

/** All the results as one column, if that needs no look at their values. */
export function columnOfParts(parts: readonly Part[]): Expr | undefined {
  if (!parts.every((part) => part instanceof Cells)) return undefined;
  const types = parts.flatMap(({ type }) => type ?? []);
  if (types.length === 0) return undefined;
  const columns = parts.map(({ column }) => column);
  const { stack } = concatenation(columns.map(rowsOf));
  if (types.every((type) => sameType(type, types[0])))
    return stack(parts.map(({ column, type }) => (type ? cast(column, type) : column)));
  const areNumbers = types.every((type) => type === INT64 || type === FLOAT64);
  return areNumbers || types.includes(OBJECT) ? stack(columns) : undefined;
}

/**
 * If the results are all missing or rows with the same labels: a few that have no cells, and make
 * a table with the labels that all of them would.
 */
export function samplesOf(parts: readonly Part[]): unknown[] | undefined {
  const first = parts.find(isSpread);
  if (!first) return undefined;
  const isAlike = ({ ofLists, labels }: Spread): boolean =>
    ofLists === first.ofLists && labels.equals(first.labels);
  if (!parts.every((part) => (isSpread(part) ? isAlike(part) : isBlank(part)))) return undefined;
  return parts.flatMap((part) => {
    if (!isSpread(part)) return [null];
    const { columns, firstGap, resultOf } = part;
    const sample = resultOf(new Array(columns.length).fill(null), OBJECT.name);
    return firstGap < 0 ? [sample] : firstGap === 0 ? [null, sample] : [sample, null];
  });
}

/** Parts that have samples, as columns with `labels` beside the row labels of `axis`. */
export function* tableOfParts(parts: readonly Part[], axis: Frame, labels: Labels): Task<Frame> {
  const columns: Expr[] = [];
  for (let j = 0; j < labels.length; j++) {
    const pieces = parts.map((part) => (isSpread(part) ? part.columns[j] : part));
    const column = columnOfParts(pieces) ?? fromValues(yield* valuesOfParts(pieces));
    columns.push(zip(axis.rows, column));
  }
  return withColumns(axis, columns, labels);
}
