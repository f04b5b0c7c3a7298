// The Arrow field of each of a frame's columns, and the cells that the sink writes for it.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import type { Rows } from '../../algebra/rows.js';
import type { Task } from '../../engine/task.js';
import { materialize } from '../../planner/look.js';
import { nestedLayout } from '../objects/layout.js';
import { surveyObjects } from '../objects/survey.js';
import { PANDAS_KEY } from '../pandas-metadata.js';
import { toStored } from '../pandas-stored.js';
import { withCells } from '../shared-chunks.js';
import { dictionaryField, type Field, plainField, type Schema } from './schema.js';

/** A column as the sink takes it. */
export interface Encoded {
  readonly cells: Expr;
  readonly field: Field;
}

export interface Encoding {
  readonly rows: Rows;
  readonly columns: readonly Encoded[];
  /** The entries of each, by its id. */
  readonly dictionaries: ReadonlyMap<number, Encoded>;
  /** @param hasMissing As for a `Stored` frame's metadata. */
  schema(hasMissing?: (position: number) => boolean): Schema;
}

function* encoded(rows: Rows, columns: readonly Expr[], names: readonly string[]): Task<Encoded[]> {
  const objects = yield* surveyObjects(rows, columns, names);
  return columns.map((cells, j) => {
    const object = objects.get(j);
    if (!object) return { cells, field: plainField(names[j], cells.type) };
    return { cells: object.cells, field: nestedLayout(names[j], object.shape).field };
  });
}

function* entriesOf(name: string, categories: Expr): Task<Encoded> {
  const [values] = yield* materialize([withCells(categories)]);
  return (yield* encoded(rowsOf(values), [values], [name]))[0];
}

/** `method` and `index` are as for `toStored`. */
export function* encodingOf(frame: Frame, method: string, index?: boolean): Task<Encoding> {
  const { rows, names, ...stored } = toStored(frame, method, index);
  const columns = yield* encoded(rows, stored.columns, names);
  const fields = columns.map(({ field }) => field);
  const dictionaries = new Map<number, Encoded>();
  for (const [j, { type }] of stored.columns.entries()) {
    if (type.kind !== 'category') continue;
    const entries = yield* entriesOf(names[j], type.categories.values);
    dictionaries.set(j, entries);
    fields[j] = dictionaryField(entries.field, j, type.ordered);
  }
  const schema: Encoding['schema'] = (hasMissing) => ({
    fields,
    metadata: new Map([[PANDAS_KEY, stored.metadata(hasMissing)]]),
  });
  return { rows, columns, dictionaries, schema };
}
