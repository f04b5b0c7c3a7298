// Arrow's IPC format, which pandas calls Feather.
import { contentOf } from '../io/content.js';
import { readIpc } from '../io/ipc/read.js';
import { Recipe } from '../planner/recipe.js';
import type { Label } from '../values/value.js';
import { selectColumns } from '../verbs/columns.js';
import { DataFrame } from './dataframe.js';
import { wrap } from './labelled.js';
import { aList, parseOptions } from './options.js';
import type { FileSource } from './read-csv.js';
import type { AnyRow } from './typing.js';

export interface ReadFeatherOptions {
  /** The columns to keep, in this order. The index is kept too. */
  columns?: readonly Label[];
}

/**
 * Reads an Arrow IPC file or stream, which may be compressed. Only its headers are read now; rows and
 * columns are read when they are needed, and no others.
 */
export function readFeather<Row = AnyRow>(
  source: FileSource,
  options?: ReadFeatherOptions,
): DataFrame<Row> {
  const { columns } = parseOptions('readFeather', options, { columns: aList() });
  const frame = readIpc(contentOf('readFeather', source));
  return wrap<DataFrame<Row>>(
    DataFrame,
    Recipe.of(columns ? selectColumns(frame, columns) : frame),
  );
}
