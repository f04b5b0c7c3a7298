// toJson: each of pandas' orients.
import { type Expr, rowsOf } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { reductionOf } from '../../algebra/operators/reduce.js';
import { edgesOf } from '../../algebra/periods.js';
import { fromValues } from '../../algebra/primitives.js';
import { singleColumns } from '../../algebra/runs.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { materialize, read, readScalar } from '../../planner/look.js';
import { BOOL, isInteger, OBJECT } from '../../types/dtype.js';
import { labelsAreUnique } from '../../verbs/label-facts.js';
import type { Outlet } from '../outlet.js';
import { asKey, asValues, type Handler, type Output } from './cells.js';
import { Pen, type Style, type Table } from './pen.js';
import type { Orient } from './read.js';
import { describeField, withIndexAsFields } from './table-schema.js';

export interface WriteOptions {
  readonly orient: Orient;
  readonly isSeries: boolean;
  readonly lines: boolean;
  readonly index: boolean;
  readonly style: Style;
  readonly defaultHandler: Handler | undefined;
}

/** The rows of a frame as arrays, and those of a Series as cells. */
function* asLists(frame: Frame, { isSeries, defaultHandler }: WriteOptions): Task<Table> {
  const cells = yield* asValues(frame.columns, defaultHandler);
  return { rows: frame.rows, cells, shape: isSeries ? 'cell' : 'list' };
}

function distinct(keys: string[], orient: Orient): string[] {
  const seen = new Set<string>();
  const repeated = keys.find((key) => seen.size === seen.add(key).size);
  if (repeated === undefined) return keys;
  throw new ValueError(
    `toJson: several columns have the key ${repeated}, which orient '${orient}' cannot hold. Rename them, or pass { orient: 'split' }`,
  );
}

function* asRecords(pen: Pen, frame: Frame, options: WriteOptions): Task<Table> {
  const lists = yield* asLists(frame, options);
  return options.isSeries
    ? lists
    : { ...lists, shape: distinct(yield* pen.keys(frame.labels), options.orient) };
}

function* rowKey(index: readonly Expr[], orient: Orient): Task<Output> {
  if (yield* labelsAreUnique(index)) return yield* asKey(index);
  throw new ValueError(
    `toJson: some row labels are repeated, which orient '${orient}' cannot hold. Pass { orient: 'split' } or 'records'`,
  );
}

function* writeValue(pen: Pen, value: unknown, { defaultHandler }: WriteOptions): Task<void> {
  const [output] = yield* asValues([fromValues([value], OBJECT)], defaultHandler);
  yield* pen.value(output);
}

function* writeLabels(pen: Pen, levels: readonly Expr[], options: WriteOptions): Task<void> {
  const cells = yield* asValues(levels, options.defaultHandler);
  yield* pen.table({ rows: rowsOf(levels[0]), cells, shape: levels.length > 1 ? 'list' : 'cell' });
}

function* byIndex(pen: Pen, frame: Frame, options: WriteOptions): Task<void> {
  const key = yield* rowKey(frame.index, options.orient);
  yield* pen.table({ ...(yield* asRecords(pen, frame, options)), key });
}

function* byColumns(pen: Pen, frame: Frame, options: WriteOptions): Task<void> {
  if (options.isSeries) return yield* byIndex(pen, frame, options);
  const names = distinct(yield* pen.keys(frame.labels), 'columns');
  const { rows, index } = frame;
  const key = yield* rowKey(index, 'columns');
  const columns = yield* asValues(singleColumns(frame.columns), options.defaultHandler);
  yield* pen.object(
    columns.map((cells, j) => [
      names[j],
      (inner) => inner.table({ rows, cells: [cells], shape: 'cell', key }),
    ]),
  );
}

function* bySplit(pen: Pen, frame: Frame, options: WriteOptions): Task<void> {
  const { labels, index } = frame;
  const data = yield* asLists(frame, options);
  yield* pen.object([
    options.isSeries
      ? ['"name"', (inner) => writeValue(inner, labels.at(0), options)]
      : ['"columns"', (inner) => writeLabels(inner, labels.levels, options)],
    ...(options.index
      ? [['"index"', (inner: Pen) => writeLabels(inner, index, options)] as const]
      : []),
    ['"data"', (inner) => inner.table(data)],
  ]);
}

function* bySchema(pen: Pen, given: Frame, options: WriteOptions): Task<void> {
  if (given.labels.nlevels > 1) {
    throw new ValueError("toJson: orient 'table' cannot hold column labels of several levels");
  }
  const frame = options.index ? withIndexAsFields(given) : given;
  const names = frame.labels.values;
  const fields: object[] = [];
  for (const [j, column] of singleColumns(frame.columns).entries()) {
    const { type } = column;
    const { aggregate } = reductionOf(frame.rows);
    const isPlain = isInteger(type) || type === BOOL;
    const hasMissing =
      isPlain && (yield* readScalar(aggregate('count', [column]))) !== frame.rows.length;
    const [categories] = type.kind === 'category' ? yield* read([type.categories.values]) : [];
    fields.push(describeField(names[j], type, hasMissing, categories));
  }
  const isKeyed = options.index && (yield* labelsAreUnique(given.index));
  const key = isKeyed && { primaryKey: names.slice(0, given.index.length) };
  // A key must spell its field's name, whatever the other labels are.
  const texts = names.map((name) => (typeof name === 'number' ? String(name) : name));
  const shape: string[] = [];
  for (const text of texts) shape.push(...(yield* pen.keys(Labels.of([text]))));
  const columns = frame.columns.map((run) =>
    run.type.kind === 'period' ? edgesOf(run, 'start') : run,
  );
  const data = {
    ...(yield* asLists({ ...frame, columns }, options)),
    shape: distinct(shape, 'table'),
  };
  yield* pen.object([
    [
      '"schema"',
      (inner) => writeValue(inner, { fields, ...key, pandas_version: '1.4.0' }, options),
    ],
    ['"data"', (inner) => inner.table(data)],
  ]);
}

const WRITERS: Record<Orient, (pen: Pen, frame: Frame, options: WriteOptions) => Task<void>> = {
  columns: byColumns,
  index: byIndex,
  split: bySplit,
  table: bySchema,
  *records(pen, frame, options) {
    const table = yield* asRecords(pen, frame, options);
    yield* options.lines ? pen.lines(table) : pen.table(table);
  },
  *values(pen, frame, options) {
    yield* pen.table(yield* asLists(frame, options));
  },
};

/** These take several passes, none of which may be planned again once the first has been sent. */
const IN_PARTS: readonly Orient[] = ['columns', 'split', 'table'];

function* computed(frame: Frame): Task<Frame> {
  const levels = frame.index.length;
  const all = yield* materialize([...frame.index, ...frame.columns]);
  return {
    ...frame,
    rows: rowsOf(all[0]),
    index: all.slice(0, levels),
    columns: all.slice(levels),
  };
}

export function* writeJson(frame: Frame, outlet: Outlet, options: WriteOptions): Task<void> {
  const { orient, style } = options;
  const ready = IN_PARTS.includes(orient) ? yield* computed(frame) : frame;
  yield* WRITERS[orient](new Pen(outlet, style), ready, options);
}
