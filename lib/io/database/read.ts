// A query's result as a frame. Its rows are JavaScript values only until their batch is full.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, newFrame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { zip } from '../../algebra/primitives.js';
import { settings } from '../../engine/settings.js';
import { runAsync, type Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { Recipe } from '../../planner/recipe.js';
import { isMissing } from '../../values/value.js';
import type { Target } from '../../verbs/astype.js';
import { dropColumnsAt } from '../../verbs/columns.js';
import { type ByColumn, type ColumnKey, converted, finder, spread } from '../column-options.js';
import { withDatabase } from './client.js';
import { extentOf, inColumn } from './columns.js';
import type { ColumnReader, Database, ResultColumn, TableName } from './database.js';
import { selection } from './statements.js';

export type Source =
  | { readonly query: string; readonly params?: object }
  | { readonly table: TableName; readonly columns?: readonly string[] };

export interface ReadOptions {
  readonly indexCol: readonly ColumnKey[];
  readonly dtype: ByColumn<Target>;
  /** What makes times of a Series. */
  readonly parseDates: ByColumn<(series: Frame) => Recipe>;
  readonly signal?: AbortSignal;
}

/** Of cells and of their text, roughly. */
const BATCH_BYTES = 2 ** 24;
const CELL_BYTES = 32;

class Result {
  readonly names: string[];
  readonly #readers: ColumnReader[];
  readonly #parts: Expr[][];
  readonly #cells: unknown[][];
  #bytes = 0;

  constructor(
    readonly method: string,
    columns: readonly ResultColumn[],
    readonly options: ReadOptions,
  ) {
    if (columns.length === 0)
      throw new ValueError(`${method}: expected a query that gives columns`);
    this.names = columns.map(({ name }) => name);
    const targets = this.#each('dtype');
    this.#readers = columns.map((column, j) => column.reader(targets[j]?.kind === 'str'));
    this.#parts = columns.map(() => []);
    this.#cells = columns.map(() => []);
  }

  add(row: readonly unknown[]): void {
    const cells = this.#cells;
    if (cells[0].length === settings.chunkRows || this.#bytes > BATCH_BYTES) this.#flush();
    for (let j = 0; j < row.length; j++) {
      cells[j].push(row[j]);
      this.#bytes += CELL_BYTES + extentOf(row[j]);
    }
  }

  *frame(): Task<Frame> {
    this.#flush();
    const { method, names } = this;
    const [targets, parsers] = [this.#each('dtype'), this.#each('parseDates')];
    const columns: Expr[] = [];
    for (const [j, name] of names.entries()) {
      const [target, parse] = [targets[j], parsers[j]];
      let column = this.#readers[j].finish(this.#parts[j]);
      if (parse) {
        const series = newFrame(rowsOf(column), [column], Labels.of([name]));
        column = yield* Recipe.look([parse(series)], ({ columns }) => columns[0]);
      }
      if (target) column = yield* converted(method, column, target, name);
      columns.push(j === 0 ? column : zip(rowsOf(columns[0]), column));
    }
    const positions = this.options.indexCol.map(finder(method, 'indexCol', names));
    const frame = toLabels(
      newFrame(rowsOf(columns[0]), columns, Labels.of(names)),
      positions.map((j) => columns[j]),
      positions.map((j) => names[j]),
    );
    return dropColumnsAt(frame, positions);
  }

  #each<Option extends 'dtype' | 'parseDates'>(option: Option) {
    type Value = NonNullable<ReadOptions[Option]['all']>;
    return spread(this.method, option, this.options[option] as ByColumn<Value>, this.names);
  }

  #flush(): void {
    this.#cells.forEach((cells, j) => {
      this.#parts[j].push(
        inColumn(this.method, this.names[j], () => this.#readers[j].batch(cells)),
      );
      cells.length = 0;
    });
    this.#bytes = 0;
  }
}

function statementOf(source: Source, database: Database): [text: string, params?: object] {
  if ('table' in source) {
    const { table, columns } = source;
    for (const name of [table.name, table.schema, ...(columns ?? [])])
      if (name !== undefined) database.checkNames([name]);
    return [selection(table, columns)];
  }
  const { query, params } = source;
  const bound = (value: unknown) => (isMissing(value) ? null : database.bound(value));
  if (Array.isArray(params)) return [query, params.map(bound)];
  const named = Object.entries(params ?? {}).map(([name, value]) => [name, bound(value)]);
  return [query, params && Object.fromEntries(named)];
}

/** The frame's batches are in memory, but are yet to be converted and joined. */
export async function readResult(
  method: string,
  source: Source,
  client: object,
  options: ReadOptions,
): Promise<Frame> {
  const { signal } = options;
  let result!: Result;
  await withDatabase(method, client, signal, (database) => {
    const [text, params] = statementOf(source, database);
    return database.query(text, params, (columns) => {
      result = new Result(method, columns, options);
      return (row) => result.add(row);
    });
  });
  return runAsync(result.frame(), { signal, engine: 'cpu' });
}
