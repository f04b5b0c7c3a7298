// toParquet: a native sink writes the row groups, and then their footer is made here.
import { cast, decategorize } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { columnOf } from '../../algebra/in-memory.js';
import type { Leaf, RowGroup } from '../../engine/parquet-sink.js';
import { settings } from '../../engine/settings.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { Slots } from '../../planner/compile.js';
import { materialize } from '../../planner/look.js';
import { BOOL, datetime, INT32, isInteger, valueType } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { dictionaryField, type Field, plainField } from '../ipc/schema.js';
import { nestedLayout } from '../objects/layout.js';
import { type Surveyed, surveyObjects } from '../objects/survey.js';
import type { Outlet } from '../outlet.js';
import { toStored } from '../pandas-stored.js';
import { withCells } from '../shared-chunks.js';
import { footer, MAGIC } from './write-footer.js';

export const COMPRESSIONS = ['snappy', 'zstd', 'lz4', 'gzip', 'brotli', 'none'] as const;

export type Compression = (typeof COMPRESSIONS)[number];

interface Codec {
  /** The addon's name for it, and the format's number. */
  readonly name: string;
  readonly id: number;
  readonly levels?: readonly [number, number];
}

const CODECS = {
  snappy: { name: 'snappy', id: 1 },
  zstd: { name: 'zstd', id: 6, levels: [1, 22] },
  lz4: { name: 'lz4_block', id: 7 },
  gzip: { name: 'gzip', id: 2, levels: [1, 9] },
  brotli: { name: 'brotli', id: 4, levels: [0, 11] },
  none: { name: 'none', id: 0 },
} satisfies Record<Compression, Codec>;

export interface ParquetOptions {
  readonly compression?: Compression | null;
  readonly compressionLevel?: number;
  readonly index?: boolean;
  readonly rowGroupSize?: number;
  /** More for the file's key-value metadata. */
  readonly notes?: ReadonlyMap<string, string>;
  /** The names of int32 columns that are days since 1970, and are stored as dates. */
  readonly dates?: ReadonlySet<string>;
}

const GROUP_ROWS = 2 ** 18;
const GROUP_BYTES = 2 ** 25;

function codecOf({ compression = 'snappy', compressionLevel: level }: ParquetOptions): Codec {
  const codec: Codec = CODECS[compression ?? 'none'];
  if (level === undefined) return codec;
  if (!codec.levels)
    throw new ValueError(`toParquet: compression ${quote(compression)} has no compressionLevel`);
  const [least, most] = codec.levels;
  if (level >= least && level <= most) return codec;
  throw new ValueError(
    `toParquet: expected a compressionLevel from ${least} to ${most} for ${compression}, found ${level}`,
  );
}

/** Dictionary pages hold neither booleans nor nested values. */
function withWritableCategories(column: Expr): Expr {
  return ['bool', 'object'].includes(valueType(column.type).kind) ? decategorize(column) : column;
}

/** Parquet has no narrow integers, and no seconds. */
function widened(column: Expr): Expr {
  const { type } = column;
  if (isInteger(type) && type.bits < 32) return cast(column, INT32);
  if (type.kind === 'datetime' && type.unit === 's') return cast(column, datetime('ms', type.tz));
  return column;
}

interface Layout {
  readonly cells: Expr;
  readonly field: Field;
  readonly leaves: readonly Leaf[];
}

function objectLayout(name: string, output: number, { cells, shape }: Surveyed): Layout {
  const { field, leaves } = nestedLayout(name, shape);
  return { cells, field, leaves: leaves.map((leaf) => ({ ...leaf, output, form: 'object' })) };
}

function* flatLayout(name: string, output: number, column: Expr, slots: Slots): Task<Layout> {
  const { type } = column;
  const field = plainField(name, valueType(type));
  const leafOf = ({ type: { kind, storage } }: Expr): Leaf => ({
    name: quote(name),
    output,
    type: storage,
    form: kind === 'decimal' ? 'decimal' : 'plain',
  });
  if (type.kind !== 'category') {
    const cells = widened(column);
    return { cells, field, leaves: [leafOf(cells)] };
  }
  const [entries] = yield* materialize([withCells(widened(type.categories.values))]);
  const categories = slots.of(columnOf(entries as Expr<'stored'>));
  return {
    cells: column,
    field: dictionaryField(field, output, type.ordered),
    leaves: [{ ...leafOf(entries), categories }],
  };
}

/** Writes a whole file to an empty outlet, and says how large it is. */
export function* writeParquet(
  frame: Frame,
  outlet: Outlet,
  options: ParquetOptions = {},
): Task<{ rows: number; bytes: number }> {
  const { index, rowGroupSize, compressionLevel, notes, dates } = options;
  const codec = codecOf(options);
  const stored = toStored(frame, 'toParquet', index);
  // The metadata lists these, as no dictionary will.
  for (const { type } of stored.columns)
    if (type.kind === 'category' && type.categories.values.type === BOOL)
      [type.categories.values] = yield* materialize([type.categories.values]);
  const columns = stored.columns.map(withWritableCategories);
  const objects = yield* surveyObjects(stored.rows, columns, stored.names);
  const slots = new Slots();
  const layouts: Layout[] = [];
  for (const [j, name] of stored.names.entries()) {
    const object = objects.get(j);
    layouts.push(
      object ? objectLayout(name, j, object) : yield* flatLayout(name, j, columns[j], slots),
    );
  }

  const leaves = layouts.flatMap((layout) => layout.leaves);
  const sink = {
    kind: 'parquet',
    leaves,
    codec: codec.name,
    level: compressionLevel,
    groupRows: rowGroupSize ?? GROUP_ROWS,
    groupBytes: rowGroupSize ? Number.MAX_SAFE_INTEGER : GROUP_BYTES,
    roundBytes: Math.floor(
      Math.min(settings.memoryLimit / 16, (settings.threads * GROUP_BYTES) / 2),
    ),
  } as const;
  yield* outlet.write(MAGIC);
  const outputs = layouts.map(({ cells }) => cells);
  const { rows, report } = yield* outlet.drain(stored.rows, outputs, sink, slots);

  const groups = report as RowGroup[];
  const withGaps = leaves.filter((_, k) => groups.some(({ chunks }) => chunks[k].nulls > 0));
  const missing = new Set(withGaps.map(({ output }) => output));
  const pandas = stored.metadata((j) => missing.has(j));
  const fields = layouts.map(
    ({ field }): Field =>
      dates?.has(field.name) ? { ...field, type: { kind: 'Date', unit: 0 } } : field,
  );
  yield* outlet.write(footer({ fields, groups, codec: codec.id, pandas, notes }));
  return { rows, bytes: outlet.size };
}
