// What a write makes of a table's schema, and of a frame's columns.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, newFrame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { literal, over } from '../../algebra/primitives.js';
import { isAbsent, singleColumns } from '../../algebra/runs.js';
import { ValueError } from '../../errors.js';
import { valueType } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { fieldNameOf } from '../pandas-labels.js';
import { protocolFor, type Table } from './features.js';
import { type Column, columnFor, dtypeOf, storedIn } from './schema.js';

/** A frame's columns by name, led by the levels of its index that have one. */
function namedColumns({ index, indexNames, columns, labels }: Frame): Map<string, Expr> {
  const cells = [...index.filter((_, k) => indexNames[k] !== null), ...singleColumns(columns)];
  const names = [...indexNames.filter((name) => name !== null), ...labels.values].map(fieldNameOf);
  const seen = new Set<string>();
  const repeated = names.find((name) => seen.size === seen.add(name.toLowerCase()).size);
  if (repeated === undefined) return new Map(names.map((name, j) => [name, cells[j]]));
  throw new ValueError(
    `toDelta: several columns are named ${quote(repeated)}, in one case or another. Rename them first`,
  );
}

/** The table that a frame makes, where there was none or in place of `old`. */
export function tableFor(
  frame: Frame,
  partitionCols: readonly string[] | undefined,
  old?: Table,
): Table {
  const columns = [...namedColumns(frame)].map(([name, { type }]) => {
    // So that a date, say, that is read and written again is still a date.
    const same = old?.columns.find((column) => column.name === name);
    const made = columnFor(name, type);
    const stays = same && (same.type === made.type || dtypeOf(same).name === valueType(type).name);
    return stays ? same : made;
  });
  const metadata = {
    id: crypto.randomUUID(),
    format: { provider: 'parquet', options: {} },
    configuration: {},
    createdTime: Date.now(),
    ...old?.metadata,
    schemaString: JSON.stringify({ type: 'struct', fields: columns }),
    partitionColumns: partitionCols ?? old?.metadata.partitionColumns ?? [],
  };
  return { protocol: protocolFor(columns, old?.protocol), metadata, columns };
}

/** A frame's columns, as those of a table. */
export function fitted(frame: Frame, { columns }: Table): Frame {
  const given = namedColumns(frame);
  const names = columns.map(({ name }) => name);
  const extra = [...given.keys()].find((name) => !names.includes(name));
  if (extra !== undefined) {
    throw new ValueError(
      `toDelta: the table has no column ${quote(extra)}. Its columns are ${quote(names)}. ` +
        "Only { mode: 'overwrite' } changes them.",
    );
  }
  const cellsOf = (column: Column): Expr => {
    const own = given.get(column.name);
    if (!own)
      throw new ValueError(
        `toDelta: the table has a column ${quote(column.name)}, which the frame lacks`,
      );
    return storedIn(column, isAbsent(own) ? over(frame.rows, literal(null, dtypeOf(column))) : own);
  };
  return newFrame(frame.rows, columns.map(cellsOf), Labels.of(names));
}
