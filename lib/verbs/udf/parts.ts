// A function's results, in consecutive parts. Parts that are alike are put together with no look at
// their cells, which may be on a cluster. Any others can be read as the values that they were.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, newFrame } from '../../algebra/frame.js';
import { rowsFrom } from '../../algebra/in-memory.js';
import type { Labels } from '../../algebra/labels.js';
import { concatenation } from '../../algebra/operators/concat.js';
import { fromValues, zip } from '../../algebra/primitives.js';
import { tableRows } from '../../algebra/rows.js';
import type { Task } from '../../engine/task.js';
import { read } from '../../planner/look.js';
import { FLOAT64, INT64, sameType } from '../../types/dtype.js';
import { isMissing } from '../../values/value.js';
import { Joined } from '../groupby/apply.js';

interface Heading {
  readonly labels: Labels;
  /** Absent if the rows were lists. */
  seriesOf?(cells: readonly unknown[]): unknown;
}

/** Results that are the rows of a table. */
export class Spread {
  readonly length: number;
  /** Each is over rows of its own. */
  readonly columns: readonly Expr[];
  readonly heading: Heading;
  /** Of groups: the same Series, one below another. */
  readonly stacked?: Joined;

  constructor(length: number, columns: readonly Expr[], heading: Heading, stacked?: Joined) {
    this.length = length;
    this.columns = columns;
    this.heading = heading;
    this.stacked = stacked;
  }

  /** A Series like theirs, whose cells are missing. */
  get sample(): unknown {
    return this.heading.seriesOf?.(this.columns.map(() => null));
  }
}

export type Part = Expr | Spread | Joined | readonly unknown[];

const isColumn = (part: Part): part is Expr => 'op' in part;

function* valuesOf(part: Part): Task<readonly unknown[]> {
  if (isColumn(part)) return (yield* read([part]))[0];
  if (part instanceof Joined) return [part];
  if (!(part instanceof Spread)) return part;
  const columns: (readonly unknown[])[] = [];
  for (const column of part.columns) columns.push(yield* valuesOf(column));
  const rows = rowsFrom(columns, part.length);
  return part.heading.seriesOf ? rows.map(part.heading.seriesOf) : rows;
}

/** One for each call; but those that are `Joined` stay so, as one. */
export function* valuesOfParts(parts: readonly Part[]): Task<unknown[]> {
  const values: (readonly unknown[])[] = [];
  for (const part of parts) values.push(yield* valuesOf(part));
  return values.flat();
}

export interface Present {
  /** Those that are `Joined` or `Spread` stay so, as one. */
  readonly results: readonly unknown[];
  /** For each, the number of its call, or of its first. */
  readonly numbers: readonly number[];
}

/** The results that are not missing. */
export function* presentIn(parts: readonly Part[]): Task<Present> {
  const [results, numbers]: [unknown[], number[]] = [[], []];
  let calls = 0;
  const add = (result: unknown, count: number): void => {
    if (!isMissing(result)) numbers[results.push(result) - 1] = calls;
    calls += count;
  };
  for (const part of parts) {
    if (part instanceof Joined) add(part, part.groups);
    else if (part instanceof Spread) add(part, part.length);
    else if (isColumn(part) && part.op === 'fill') add(null, rowsOf(part).length as number);
    else for (const value of yield* valuesOf(part)) add(value, 1);
  }
  return { results, numbers };
}

/** All the results as one column, if that needs no look at their values. */
export function columnOfParts(parts: readonly Part[]): Expr | undefined {
  if (!parts.every(isColumn)) return undefined;
  const types = parts.filter(({ op }) => op !== 'fill').map(({ type }) => type);
  const agree =
    types.some(({ kind }) => kind === 'object') ||
    types.every((type) => type === INT64 || type === FLOAT64) ||
    types.every((type) => sameType(type, types[0]));
  return agree && types.length > 0 ? concatenation(parts.map(rowsOf)).stack(parts) : undefined;
}

/** All the results as the rows of one table, if each part is one with the same heading. */
export function* tableOfParts(parts: readonly Part[]): Task<Frame | undefined> {
  if (parts.length === 0 || !parts.every((part) => part instanceof Spread)) return undefined;
  const { labels, seriesOf } = parts[0].heading;
  const isAlike = ({ heading }: Spread): boolean =>
    !heading.seriesOf === !seriesOf && heading.labels.equals(labels);
  if (!parts.every(isAlike)) return undefined;
  const rows = tableRows(parts.reduce((sum, { length }) => sum + length, 0));
  const columns: Expr[] = [];
  for (let j = 0; j < labels.length; j++) {
    const pieces = parts.map((part) => part.columns[j]);
    columns.push(zip(rows, columnOfParts(pieces) ?? fromValues(yield* valuesOfParts(pieces))));
  }
  return newFrame(rows, columns, labels);
}
