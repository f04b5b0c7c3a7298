// A frame as an Arrow table over the same buffers.

import type { Data, DataType, Decimal, Table, Vector } from 'apache-arrow';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, newFrame } from '../../algebra/frame.js';
import { columnOf, valuesOf } from '../../algebra/in-memory.js';
import { Labels } from '../../algebra/labels.js';
import { eachRun } from '../../algebra/operators/map.js';
import { DECIMAL_BYTES } from '../../columns/decimal-cells.js';
import { encodeColumn } from '../../columns/encode.js';
import { type NumberStorage, viewAs } from '../../columns/typed-arrays.js';
import { addon, type Exported, native } from '../../engine/addon.js';
import { release } from '../../engine/memory.js';
import { runSync, type Task } from '../../engine/task.js';
import { lookAt } from '../../planner/look.js';
import type { DType } from '../../types/dtype.js';
import { TIME_UNITS } from '../../values/time-unit.js';
import { writeIpc } from '../ipc/write.js';
import { bytesOf } from '../outlet.js';
import { PANDAS_KEY } from '../pandas-metadata.js';
import { storedZone, toStored } from '../pandas-stored.js';
import { sharedChunks, withCells } from '../shared-chunks.js';
import { arrow } from './library.js';
import { nestedData } from './nested-out.js';

/** Not for decimals; nor for categories and objects, whose Arrow types depend on their values. */
function arrowType(type: DType): DataType {
  const A = arrow();
  switch (type.kind) {
    case 'int':
    case 'uint':
      return new A[`${type.kind === 'int' ? 'Int' : 'Uint'}${type.bits as 8 | 16 | 32 | 64}`]();
    case 'float':
      return type.bits === 32 ? new A.Float32() : new A.Float64();
    case 'datetime':
      return new A.Timestamp(TIME_UNITS.indexOf(type.unit), type.tz && storedZone(type.tz));
    case 'timedelta':
      return new A.Duration(TIME_UNITS.indexOf(type.unit));
    case 'period':
      return new A.Int64();
    default:
      return type.kind === 'bool' ? new A.Bool() : new A.Utf8();
  }
}

/** Arrow lays decimals out in another way, which the IPC writer knows. At least one array. */
function decimalChunks(column: Expr): readonly Data[] {
  const frame = newFrame(rowsOf(column), [column], Labels.of(['cells']));
  const options = { compression: null, compressionLevel: undefined, index: false } as const;
  const stream = runSync(
    bytesOf(frame, (cells, outlet) => writeIpc(cells, outlet, { ...options, format: 'stream' })),
  );
  return (arrow().tableFromIPC(stream).getChildAt(0) as Vector).data;
}

function buffersOf(chunk: Exported, { kind, storage }: DType): [Int32Array | undefined, unknown] {
  if (kind === 'str') return [viewAs('int32', chunk.values), chunk.bytes];
  return [
    undefined,
    kind === 'bool' ? chunk.values : viewAs(storage as NumberStorage, chunk.values),
  ];
}

function dataOf(chunk: Exported, own: DType, type: DataType, dictionary?: Vector): Data {
  const { Data } = arrow();
  const buffers = [...buffersOf(chunk, own), chunk.validity ?? new Uint8Array()];
  return new Data(type, 0, chunk.length, chunk.nulls, buffers as never, [], dictionary);
}

const NO_CELLS: Exported = { length: 0, nulls: 0, values: Buffer.alloc(8), bytes: Buffer.alloc(0) };

/** Values that `type` holds, as one array. */
function plainData(values: readonly unknown[], type: DType): Data {
  const column = encodeColumn(values, type);
  try {
    const cells = native(() => addon.readColumn(column.id, 0, values.length, true));
    return dataOf(cells, type, arrowType(type));
  } finally {
    release(column);
  }
}

/** A column in memory as one array, which is a copy. If it has decimals, none may be missing. */
function wholeData(column: Expr): Data {
  if (column.type.kind === 'decimal') {
    const chunks = decimalChunks(column);
    const parts = chunks.map(({ values, length, stride }) => values.subarray(0, length * stride));
    const data = Buffer.concat(
      parts.map((it) => new Uint8Array(it.buffer, it.byteOffset, it.byteLength)),
    );
    return arrow().makeData({
      type: chunks[0].type as Decimal,
      length: data.length / DECIMAL_BYTES,
      data,
    });
  }
  const values = valuesOf(column);
  return column.type.kind === 'object'
    ? nestedData(values, plainData)
    : plainData(values, column.type);
}

/** A column in memory, as at least one array. */
function chunksOf(column: Expr): readonly Data[] {
  const own = column.type;
  if (own.kind === 'object') return [wholeData(column)];
  if (own.kind === 'decimal') return decimalChunks(column);
  const { Dictionary, Int32, Vector } = arrow();
  const entries = own.kind === 'category' ? wholeData(own.categories.values) : undefined;
  const ordered = own.kind === 'category' && own.ordered;
  const type = entries ? new Dictionary(entries.type, new Int32(), null, ordered) : arrowType(own);
  const dictionary = entries && new Vector([entries]);
  const chunks = sharedChunks(column);
  return (chunks.length > 0 ? chunks : [NO_CELLS]).map((chunk) =>
    dataOf(chunk, own, type, dictionary),
  );
}

/** Arrays, cut at each of `ends`, which include their own. */
function cutAt(ends: readonly number[], chunks: readonly Data[]): Data[] {
  let [chunk, first] = [0, 0];
  return ends.map((end, i) => {
    const start = ends[i - 1] ?? 0;
    if (end > first + chunks[chunk].length) first += chunks[chunk++].length;
    const data = chunks[chunk];
    return end - start === data.length ? data : data.slice(start - first, end - start);
  });
}

function tableOf(frame: Frame, metadata: string): Table {
  const { Field, makeData, RecordBatch, Schema, Struct, Table } = arrow();
  const columns = eachRun(frame, chunksOf);
  const fields = columns.map(
    ([{ type }], j) => new Field(frame.labels.at(j) as string, type, true),
  );
  const edges = new Set([frame.rows.length as number]);
  for (const chunks of columns) {
    let end = 0;
    for (const { length } of chunks) {
      end += length;
      edges.add(end);
    }
  }
  const ends = [...edges].sort((a, b) => a - b);
  const pieces = columns.map((chunks) => cutAt(ends, chunks));
  const schema = new Schema(fields, new Map([[PANDAS_KEY, metadata]]));
  const batches = ends.map((end, i) => {
    const children = pieces.map((column) => column[i]);
    const length = end - (ends[i - 1] ?? 0);
    return new RecordBatch(schema, makeData({ type: new Struct(fields), length, children }));
  });
  return new Table(schema, batches);
}

/** Named levels of the index lead, as they do in records. A table's reader may know nothing of pandas. */
export function toTable(frame: Frame, index: boolean | undefined): Task<Table> {
  const isNamed = frame.indexNames.some((name) => name !== null);
  const { rows, columns, names, metadata } = toStored(
    frame,
    'toArrow',
    index ?? (isNamed || undefined),
  );
  const leads = (j: number): number =>
    Number((frame.indexNames[j - frame.labels.length] ?? null) !== null);
  const order = [...names.keys()].sort((a, b) => leads(b) - leads(a));
  const labels = Labels.of(order.map((j) => names[j]));
  const fields = newFrame(
    rows,
    order.map((j) => withCells(columns[j])),
    labels,
  );
  return lookAt(fields, (found) => {
    const missing = new Set(
      order.filter((_, at) => columnOf(found.columns[at] as Expr<'stored'>).nulls !== 0),
    );
    return tableOf(
      found,
      metadata((j) => missing.has(j)),
    );
  });
}
