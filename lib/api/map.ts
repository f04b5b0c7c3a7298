// A user's function of each cell, or a mapping of each.
import type { Expr } from '../algebra/expr.js';
import { indexFrame, withColumns } from '../algebra/frame.js';
import { ifElse, isna } from '../algebra/functions.js';
import { maskColumns } from '../algebra/operators/mask.js';
import { gather, literal, zip } from '../algebra/primitives.js';
import type { Label } from '../values/value.js';
import { rowLabelAt } from '../verbs/cell.js';
import { positionsByLabel } from '../verbs/conform.js';
import { ARGS, type ArgsOption, aFunction, callEach, columnOfResults } from './callbacks.js';
import { entriesOf } from './construct.js';
import { DataFrame } from './dataframe.js';
import type { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { oneOf, orNull, parseOptions } from './options.js';
import { Series } from './series.js';
import type { CellOf } from './typing.js';

/** Missing cells stay missing, and the function never sees one. */
type Ignoring = ArgsOption & { naAction: 'ignore' };
type Passing = ArgsOption & { naAction?: null };

type Mapped<Row, Result> = DataFrame<{ [K in keyof Row]: NonNullable<Result> }>;

declare module './series.js' {
  interface Series<T> {
    /** Each cell looked up in a dict, or among a Series' labels. One that is not there is missing. */
    map<Result>(
      mapping: Series<Result> | ReadonlyMap<Label, Result> | Readonly<Record<string, Result>>,
      options?: { naAction?: 'ignore' | null },
    ): Series<NonNullable<Result>>;
    map<Result>(
      fn: (cell: T, ...args: never[]) => Result,
      options: Ignoring,
    ): Series<NonNullable<Result>>;
    /**
     * Calls a function on each cell, now. A missing cell is `null`, unless `naAction` is `'ignore'`.
     * @example new sb.Series([1, 2]).map((n) => `#${n}`).toArray() // ['#1', '#2']
     */
    map<Result>(
      fn: (cell: T | null, ...args: never[]) => Result,
      options?: Passing,
    ): Series<NonNullable<Result>>;
  }
}

declare module './dataframe.js' {
  interface DataFrame<Row> {
    map<Result>(
      fn: (cell: CellOf<Row, keyof Row>, ...args: never[]) => Result,
      options: Ignoring,
    ): Mapped<Row, Result>;
    /**
     * Calls a function on each cell, now. A missing cell is `null`, unless `naAction` is `'ignore'`.
     * @example new sb.DataFrame({ a: [1], b: [2] }).map((n) => n * 10).values // [[10, 20]]
     */
    map<Result>(
      fn: (cell: CellOf<Row, keyof Row> | null, ...args: never[]) => Result,
      options?: Passing,
    ): Mapped<Row, Result>;
  }
}

const OPTIONS = { ...ARGS, naAction: orNull(oneOf(['ignore'])) };

export function rowLabelOf(object: NDFrame): (position: number) => unknown {
  return (position) => object.look((frame) => rowLabelAt(frame, position));
}

export function callOnCells(series: Series, call: (cell: unknown) => unknown): unknown[] {
  const cells = series.toArray();
  return callEach(cells.length, (i) => call(cells[i]), 'row', rowLabelOf(series));
}

function cellFunction(func: unknown, options: unknown): (cell: unknown) => unknown {
  const { args, naAction } = parseOptions('map', options, OPTIONS);
  const fn = aFunction('map', func);
  const call = args.length > 0 ? (cell: unknown) => fn(cell, ...args) : fn;
  return naAction ? (cell) => (cell === null ? null : call(cell)) : call;
}

export function columnFrom(method: string, series: Series, results: readonly unknown[]): Expr {
  return columnOfResults(method, results, series.frame.columns[0].type);
}

/** Results for each row, in place of the object's own cells. */
export function withResults<T extends NDFrame>(object: T, columns: readonly Expr[]): T {
  return object.derive((frame) =>
    withColumns(
      frame,
      columns.map((column) => zip(frame.rows, column)),
    ),
  );
}

function lookedUp(series: Series, mapping: Series, options: unknown): Series {
  const { naAction } = parseOptions('map', options, { naAction: OPTIONS.naAction });
  return series.derive(function* (frame, table) {
    const [cells] = frame.columns;
    const found = yield* positionsByLabel(table, indexFrame([cells], [null]));
    const positions = naAction ? ifElse(isna(cells), literal(null), found) : found;
    return withColumns(frame, [gather(table.columns[0], positions)]);
  }, mapping);
}

mixin(Series, {
  map(func: unknown, options?: unknown) {
    if (func instanceof Series) return lookedUp(this, func, options);
    if (entriesOf(func)) return lookedUp(this, new Series(func as Map<Label, unknown>), options);
    const results = callOnCells(this, cellFunction(func, options));
    return withResults(this, [columnFrom('map', this, results)]);
  },
});

mixin(DataFrame, {
  map(func: unknown, options?: unknown) {
    const call = cellFunction(func, options);
    const { labels } = this.cache().frame;
    const mapColumn = (j: number): Expr => {
      const column = this.deriveAs(Series, (frame) => maskColumns(frame, [j]));
      return columnFrom('map', column, callOnCells(column, call));
    };
    return withResults(
      this,
      callEach(labels.length, mapColumn, 'column', (j) => labels.at(j)),
    );
  },
});
