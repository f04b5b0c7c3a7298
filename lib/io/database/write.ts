// A frame as the rows of a table, a batch at a time.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, newFrame } from '../../algebra/frame.js';
import { valuesOf } from '../../algebra/in-memory.js';
import { Labels } from '../../algebra/labels.js';
import { zip } from '../../algebra/primitives.js';
import type { Rows } from '../../algebra/rows.js';
import { singleColumns } from '../../algebra/runs.js';
import { type Control, runAsync, type Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { forEachPart } from '../../planner/batches.js';
import { confirmByScanning } from '../../planner/guesses.js';
import { Recipe } from '../../planner/recipe.js';
import { quote } from '../../values/describe.js';
import { isMissing } from '../../values/value.js';
import { defaultNames } from '../../verbs/relabel.js';
import { type ByColumn, spread } from '../column-options.js';
import { fieldNameOf } from '../pandas-labels.js';
import { encodingOf, type Outgoing, outgoing } from './cells-out.js';
import { withDatabase } from './client.js';
import { extentOf, inColumn } from './columns.js';
import type { Database, Load, TableName } from './database.js';

export interface WriteOptions extends Control {
  readonly ifExists: Load['ifExists'];
  readonly index: boolean;
  readonly indexLabel?: readonly string[];
  readonly chunksize?: number;
  /** SQL types. */
  readonly dtype: ByColumn<string>;
}

/** The most parameters that a statement may have in SQLite. */
const MOST_CELLS = 32_766;
/** Longer statements are no faster, and keep the event loop waiting. */
const USUAL_CELLS = 8192;
/** A statement ends once its text and bytes come to this. */
const MOST_BYTES = 2 ** 24;

interface Table {
  readonly rows: Rows;
  readonly names: readonly string[];
  readonly columns: readonly Outgoing[];
}

function namesOf(frame: Frame, { index, indexLabel }: WriteOptions): string[] {
  if (indexLabel && indexLabel.length !== (index ? frame.index.length : 0)) {
    const expected = index
      ? `a name for each of ${frame.index.length} levels`
      : 'none with no index';
    throw new ValueError(
      `toSql: expected indexLabel to be ${expected}, found ${quote(indexLabel)}`,
    );
  }
  const levels = index ? (indexLabel ?? defaultNames(frame)) : [];
  const names = [...levels, ...frame.labels.values].map(fieldNameOf);
  if (names.length === 0 || names.length > MOST_CELLS)
    throw new ValueError(`toSql: a table cannot have ${names.length} columns`);
  const taken = new Set<string>();
  const repeated = names.find((name) => taken.size === taken.add(name).size);
  if (repeated === undefined) return names;
  throw new ValueError(`toSql: several columns are named ${quote(repeated)}. Rename them first`);
}

/** Types that were guessed from a file's first rows are checked, as the table is made before it is filled. */
function* tableOf(frame: Frame, options: WriteOptions): Task<Table> {
  const names = namesOf(frame, options);
  yield* confirmByScanning(frame);
  const columns: Outgoing[] = [];
  for (const column of [...(options.index ? frame.index : []), ...singleColumns(frame.columns)])
    columns.push(yield* outgoing(column));
  return { rows: frame.rows, names, columns };
}

/** Halves a batch until each piece is small enough to send. */
function* pieces(columns: unknown[][]): Generator<unknown[][]> {
  let bytes = 0;
  for (const cells of columns) for (const cell of cells) bytes += extentOf(cell);
  const middle = columns[0].length >> 1;
  if (bytes <= MOST_BYTES || middle === 0) return yield columns;
  yield* pieces(columns.map((cells) => cells.slice(0, middle)));
  yield* pieces(columns.map((cells) => cells.slice(middle)));
}

function feeder(database: Database, table: Table, options: WriteOptions): Load['feed'] {
  const { rows, names, columns } = table;
  const width = names.length;
  const wanted = options.chunksize ?? Math.ceil(USUAL_CELLS / width);
  const size = Math.min(wanted, Math.floor(MOST_CELLS / width));
  return async (slots, insert) => {
    const encodings = columns.map(({ cells }, j) => encodingOf(cells, slots[j]));
    const exprs = encodings.map(({ cells }): Expr => zip(rows, cells));
    const bound = (cells: unknown[], j: number): unknown[] =>
      inColumn('toSql', names[j], () =>
        cells.map((cell) =>
          isMissing(cell) ? null : database.bound(encodings[j].encode(cell as never)),
        ),
      );
    let written = 0;
    const send = async (part: Frame): Promise<void> => {
      const length = part.rows.length as number;
      for (let first = 0; first < length; first += size) {
        const count = Math.min(size, length - first);
        const batch = part.columns.map((column, j) => bound(valuesOf(column, first, count), j));
        for (const piece of pieces(batch)) await insert(piece);
      }
      written += length;
    };
    const recipe = Recipe.of(newFrame(rows, exprs, Labels.of(names)));
    await forEachPart(recipe, { morsels: 2 }, send, options);
    return written;
  };
}

/** Gives the number of rows. */
export function writeTable(
  recipe: Recipe,
  name: TableName,
  client: object,
  options: WriteOptions,
): Promise<number> {
  const { signal, engine, ifExists } = options;
  return withDatabase('toSql', client, signal, async (database) => {
    const task = Recipe.look([recipe], (frame) => tableOf(frame, options));
    const table = await runAsync(task, { signal, engine });
    for (const names of [[name.name], [name.schema ?? name.name], table.names])
      database.checkNames(names);
    const types = spread('toSql', 'dtype', options.dtype, table.names);
    const columns = table.columns.map(({ contents }, j) => ({
      name: table.names[j],
      type: types[j] ?? database.typeFor(contents),
    }));
    return database.load({
      table: name,
      columns,
      ifExists,
      feed: feeder(database, table, options),
    });
  });
}
