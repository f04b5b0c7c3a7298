// An Arrow table as a frame. Where the layouts agree, that is one validated copy of each buffer.

import { isUtf8 } from 'node:buffer';
import type {
  Data,
  DataType,
  Date_,
  Dictionary,
  Duration,
  Float,
  Int,
  Table,
  Timestamp,
} from 'apache-arrow';
import { cast, decategorize } from '../../algebra/cast.js';
import { categoriesAsListed } from '../../algebra/categories.js';
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { isInMemory } from '../../algebra/in-memory.js';
import { stacked } from '../../algebra/operators/concat.js';
import { call, fromValues, gather, literal, stored, zip } from '../../algebra/primitives.js';
import { type Rows, tableRows } from '../../algebra/rows.js';
import type { Buffers } from '../../engine/addon.js';
import { importColumn } from '../../engine/local.js';
import { runSync } from '../../engine/task.js';
import { SunbearError, ValueError } from '../../errors.js';
import { collect, read } from '../../planner/look.js';
import {
  BOOL,
  type DType,
  datetime,
  FLOAT32,
  FLOAT64,
  INT32,
  INT64,
  OBJECT,
  PLAIN,
  STR,
  timedelta,
} from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { DAY_MS, TIME_UNITS } from '../../values/time-unit.js';
import { zoneNamed } from '../../values/zone.js';
import { PANDAS_KEY, PandasMetadata } from '../pandas-metadata.js';
import { cellsIn } from './cells-in.js';
import { decoded } from './decoded.js';
import { arrow, typeName } from './library.js';
import { checkNesting, malformed } from './validate.js';

/** The arrays of one column, and the rows that they fill. */
interface Source<T extends DataType = DataType> {
  readonly type: T;
  readonly chunks: readonly Data[];
  readonly rows: Rows;
}

function sourceOf(type: DataType, chunks: readonly Data[]): Source {
  return { type, chunks, rows: tableRows(chunks.reduce((sum, { length }) => sum + length, 0)) };
}

/** A slice has had its values and offsets cut, but not its bitmaps. */
function buffersOf(data: Data, { storage }: DType): Buffers {
  const { length, offset: bitOffset, values, valueOffsets } = data;
  const validity = data.nullCount > 0 ? data.nullBitmap : undefined;
  if (storage !== 'str') return { length, bitOffset, validity, values };
  if (!isUtf8(values.subarray(Number(valueOffsets[0]), Number(valueOffsets[length]))))
    throw malformed('text in UTF-8');
  return { length, bitOffset, validity, values: valueOffsets, bytes: values, utf8: true };
}

function copied({ chunks, rows }: Source, type: DType): Expr {
  const buffers = chunks.filter(({ length }) => length > 0).map((data) => buffersOf(data, type));
  return stored(rows, importColumn(type.storage, buffers), type);
}

/** The values of an array inside another, which read as a column of them would. */
function valuesIn(data: Data): unknown[] {
  if (!(typeName(data.type) in COLUMNS)) return cellsIn(data, valuesIn);
  return runSync(read([columnOf(sourceOf(data.type, [data]))]))[0];
}

function objects({ chunks, rows }: Source): Expr {
  const cells = chunks.flatMap((data) => cellsIn(data, valuesIn));
  return fromValues(cells, OBJECT, rows);
}

function converted({ type, chunks, rows }: Source): Expr {
  return zip(rows, decoded(type, chunks));
}

/** Runs of chunks that have one dictionary. */
function byDictionary({ chunks }: Source): Data[][] {
  const runs: Data[][] = [[]];
  chunks.forEach((data, i) => {
    if (i > 0 && data.dictionary !== chunks[i - 1].dictionary) runs.push([]);
    runs[runs.length - 1].push(data);
  });
  return runs;
}

/** Arrow's dictionaries may differ by batch, repeat entries and miss some. Categories do not. */
function categorical(source: Source<Dictionary>): Expr {
  const { dictionary, indices, isOrdered } = source.type;
  const runs = byDictionary(source);
  const entries = runs.map(([first]) =>
    decategorize(columnOf(sourceOf(dictionary, first?.dictionary?.data ?? []))),
  );
  const type = categoriesAsListed(stacked(entries), Boolean(isOrdered));
  const parts = runs.map((run, r) => {
    const codes = columnOf(sourceOf(indices, run));
    return gather(cast(entries[r], type), codes.type === INT32 ? codes : cast(codes, INT64));
  });
  return zip(source.rows, stacked(parts));
}

/** By the name of Arrow's type. Those that are not here are `object`. */
const COLUMNS: Readonly<Record<string, (source: Source<never>) => Expr>> = {
  Bool: (source) => copied(source, BOOL),
  Int(source: Source<Int>) {
    const { isSigned, bitWidth } = source.type;
    return copied(source, PLAIN[`${isSigned ? 'int' : 'uint'}${bitWidth}`]);
  },
  Float(source: Source<Float>) {
    const { precision } = source.type;
    if (precision === arrow().Precision.HALF) return converted(source);
    return copied(source, precision === arrow().Precision.SINGLE ? FLOAT32 : FLOAT64);
  },
  Utf8: (source) => copied(source, STR),
  LargeUtf8: (source) => copied(source, STR),
  Utf8View: converted,
  Time: converted,
  Timestamp(source: Source<Timestamp>) {
    const { unit, timezone } = source.type;
    return copied(source, datetime(TIME_UNITS[unit], timezone ? zoneNamed(timezone) : null));
  },
  Duration: (source: Source<Duration>) => copied(source, timedelta(TIME_UNITS[source.type.unit])),
  Date(source: Source<Date_>) {
    if (source.type.unit !== arrow().DateUnit.DAY) return copied(source, datetime('ms'));
    return call('mul', datetime('ms'), [cast(copied(source, INT32), INT64), literal(DAY_MS)]);
  },
  Decimal: converted,
  Dictionary: categorical,
};

function columnOf(source: Source): Expr {
  const column = COLUMNS[typeName(source.type)];
  return column ? column(source as Source<never>) : objects(source);
}

export function fromTable({ schema, batches }: Pick<Table, 'schema' | 'batches'>): Frame {
  const rows = tableRows(batches.reduce((sum, batch) => sum + batch.numRows, 0));
  const columns = schema.fields.map(({ name, type }, j) => {
    try {
      const chunks = batches.map(({ data }) => data.children[j]);
      if (chunks.some((chunk, b) => chunk?.length !== batches[b].numRows))
        throw malformed('a cell for each row');
      const own = chunks[0]?.type ?? type;
      checkNesting(own);
      return columnOf({ type: own, chunks, rows });
    } catch (cause) {
      const Kind =
        cause instanceof SunbearError ? (cause.constructor as typeof SunbearError) : ValueError;
      throw new Kind(`column ${quote(name)}: ${(cause as Error).message}`, { cause });
    }
  });
  const names = schema.fields.map(({ name }) => name);
  const frame = new PandasMetadata(schema.metadata?.get(PANDAS_KEY)).restore({
    rows,
    columns,
    names,
  });
  // Computed now, so that a code outside its dictionary is an error of this call.
  return columns.every(isInMemory) ? frame : runSync(collect([frame]))[0];
}
