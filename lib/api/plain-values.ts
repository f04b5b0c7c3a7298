// Leaving the library: objects, dicts, JSON, typed arrays and iteration.

import type { Frame } from '../algebra/frame.js';
import { maskColumns, maskSlice } from '../algebra/operators/mask.js';
import { ValueError } from '../errors.js';
import { type Dict, dictMaker, dictOf } from '../io/dicts.js';
import { asFields } from '../io/fields.js';
import { type Fields, forJson, recordBatches, recordsOf } from '../io/records.js';
import { typedArrayOf } from '../io/shared-chunks.js';
import { collect } from '../planner/look.js';
import type { Label, TypedArray } from '../values/value.js';
import { rowAsSeries } from '../verbs/transpose.js';
import { lookAtRows } from '../verbs/values.js';
import { DataFrame } from './dataframe.js';
import { Index } from './index-class.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { aFlag, oneOf, parseOptions, withFirst } from './options.js';
import { Series } from './series.js';
import type { AnyCell, AnyRow, CellOf, Columns, IsKnown } from './typing.js';

/** A row as it is read: any cell may be missing. */
export type RecordOf<Row> = { [K in keyof Columns<Row>]: CellOf<Row, K> | null };

type Cell<Row> = AnyCell<Row> | null;

type ByColumn<Row, Known, Unknown> = IsKnown<Row> extends true ? Known : Dict<Unknown>;

/** What `toDict` gives for each `orient`. */
interface Dicts<Row> {
  dict: ByColumn<Row, { [K in keyof Row]: Dict<CellOf<Row, K> | null> }, Dict<unknown>>;
  list: ByColumn<Row, { [K in keyof Row]: (CellOf<Row, K> | null)[] }, unknown[]>;
  series: ByColumn<Row, { [K in keyof Row]: Series<CellOf<Row, K>> }, Series>;
  records: ByColumn<Row, RecordOf<Row>, unknown>[];
  index: Dict<ByColumn<Row, RecordOf<Row>, unknown>>;
  split: { index?: Label[]; columns: Label[]; data: Cell<Row>[][] };
  tight: Dicts<Row>['split'] & { indexNames?: Label[]; columnNames: Label[] };
}

declare module './labelled.js' {
  interface NDFrame {
    /**
     * What `JSON.stringify` writes: the records, with each `bigint` as text.
     * @example JSON.stringify(new sb.DataFrame({ a: [1, null] })) // '[{"a":1},{"a":null}]'
     */
    toJSON(): RecordOf<AnyRow>[];
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * An object for each row, led by any named index levels. Labels become text, and must differ.
     * @example new sb.DataFrame({ a: [1], b: ['x'] }).toRecords() // [{ a: 1, b: 'x' }]
     */
    toRecords(): RecordOf<Row>[];
    /** The objects of `toRecords`, made a few at a time. */
    [Symbol.iterator](): IterableIterator<RecordOf<Row>>;
    /**
     * Each row's label, and the row as a Series. Iterating over the frame itself is much faster.
     * @example [...new sb.DataFrame({ a: [5] }).iterrows()][0][1].toArray() // [5]
     */
    iterrows(): IterableIterator<[label: Label, row: Series<AnyCell<Row>>]>;
    /**
     * An array for each row: its label, unless `index` is false, and then its cells.
     * @example [...new sb.DataFrame({ a: [5], b: ['x'] }).itertuples()] // [[0, 5, 'x']]
     */
    itertuples(options?: { index?: boolean }): IterableIterator<(Label | Cell<Row>)[]>;
    /**
     * Each column's label, and the column.
     * @example [...new sb.DataFrame({ a: [5] }).items()][0][0] // 'a'
     */
    items(): IterableIterator<[label: Label, column: Series<AnyCell<Row>>]>;
    /**
     * pandas' dicts. Each is a plain object, or a `Map` if a key is not text or looks like an integer.
     * `index: false` leaves the row labels out of `'split'` and `'tight'`.
     * @example new sb.DataFrame({ a: [1, 2] }).toDict('list') // { a: [1, 2] }
     */
    toDict<Orient extends keyof Dicts<Row> = 'dict'>(
      orient?: Orient | { orient?: Orient; index?: boolean },
      options?: { index?: boolean },
    ): Dicts<Row>[Orient];
  }
}

declare module './series.js' {
  interface Series<T> {
    /** An object for each row, as `toFrame().toRecords()` gives. */
    toRecords(): RecordOf<AnyRow>[];
    /** The cells. */
    [Symbol.iterator](): IterableIterator<T | null>;
    /**
     * Each label, and its cell.
     * @example [...new sb.Series([5], { index: ['a'] }).items()] // [['a', 5]]
     */
    items(): IterableIterator<[label: Label, cell: T | null]>;
    /**
     * The cells by label: a plain object, or a `Map` if a label is not text or looks like an integer.
     * @example new sb.Series([5], { index: ['a'] }).toDict() // { a: 5 }
     */
    toDict(): Dict<T | null>;
    /**
     * A copy of the numbers, in the typed array of their dtype: `int64` gives a `BigInt64Array`, and
     * `bool` a `Uint8Array`. A missing cell is NaN, so integers with one give a `Float64Array`.
     * @example new sb.Series([1.5, null]).toTypedArray() // new Float64Array([1.5, NaN])
     */
    toTypedArray(): TypedArray;
  }
}

declare module './index-class.js' {
  interface Index {
    /** The labels. */
    [Symbol.iterator](): IterableIterator<Label>;
    /** What `JSON.stringify` writes: the labels, with each `bigint` as text. */
    toJSON(): unknown[];
  }
}

function records(self: NDFrame, method: string): Fields[] {
  return self.look((frame) => lookAtRows(asFields(frame, method), recordsOf));
}

function columnsOf(self: DataFrame): Series[] {
  return Array.from({ length: self.frame.labels.length }, (_, j) =>
    self.deriveAs(Series, (frame) => maskColumns(frame, [j])),
  );
}

/** Cells that become JavaScript values at once. */
const BATCH_CELLS = 2 ** 16;

function* tuplesOf(self: DataFrame, labelled: boolean): Generator<unknown[]> {
  const cells = self.collectSync();
  const [length, width] = cells.shape;
  const size = Math.ceil(BATCH_CELLS / (width + 1));
  for (let first = 0; first < length; first += size) {
    const part = cells.derive((frame) => maskSlice(frame, first, first + size));
    const labels = labelled ? part.index.toArray() : undefined;
    for (const [i, row] of part.toArray().entries()) yield labels ? [labels[i], ...row] : row;
  }
}

const ORIENT = oneOf(['dict', 'list', 'series', 'split', 'tight', 'records', 'index'], 'dict');

mixin(NDFrame, {
  toJSON() {
    return records(this, 'toJSON').map((record) => forJson(record));
  },
});

mixin(DataFrame, {
  toRecords(options?: unknown) {
    parseOptions('toRecords', options, {});
    return records(this, 'toRecords');
  },

  *[Symbol.iterator]() {
    const [fields] = this.look((frame) => collect([asFields(frame, 'iteration')]));
    for (const batch of recordBatches(fields)) yield* batch;
  },

  *iterrows() {
    const cells = this.collectSync();
    for (const [i, label] of cells.index.toArray().entries()) {
      const row = (frame: Frame): Frame => rowAsSeries(maskSlice(frame, i, i + 1), label);
      yield [label, cells.deriveAs(Series, row)];
    }
  },

  itertuples(options?: unknown) {
    const { index } = parseOptions('itertuples', options, { index: aFlag(true) });
    return tuplesOf(this, index);
  },

  *items() {
    for (const column of columnsOf(this)) yield [column.name, column];
  },

  toDict(first?: unknown, options?: unknown) {
    const { orient, index: labelled } = parseOptions(
      'toDict',
      withFirst('orient', first, options),
      {
        orient: ORIENT,
        index: aFlag(true),
      },
    );
    const split = orient === 'split' || orient === 'tight';
    if (!labelled && !split)
      throw new ValueError("toDict: index: false is only for the orients 'split' and 'tight'");
    const { labels, indexNames } = this.frame;
    const columns = [...labels.values];
    if (orient === 'series') return dictMaker(columns)(columnsOf(this));
    const index = labelled && orient !== 'list' && orient !== 'records' ? this.index.toArray() : [];
    const data = this.toArray();
    if (!split) return dictOf(orient, { index, columns, data });
    const names = {
      ...(labelled && { indexNames: [...indexNames] }),
      columnNames: [...labels.names],
    };
    return { ...(labelled && { index }), columns, data, ...(orient === 'tight' && names) };
  },
});

mixin(Series, {
  toRecords(options?: unknown) {
    parseOptions('toRecords', options, {});
    return records(this, 'toRecords');
  },

  [Symbol.iterator]() {
    return this.toArray().values();
  },

  *items() {
    const cells = this.toArray();
    for (const [i, label] of this.index.toArray().entries()) yield [label, cells[i]];
  },

  toDict(options?: unknown) {
    parseOptions('toDict', options, {});
    return dictMaker(this.index.toArray())(this.toArray());
  },

  toTypedArray(options?: unknown) {
    parseOptions('toTypedArray', options, {});
    return this.look(({ columns }) => typedArrayOf(columns[0]));
  },
});

mixin(Index, {
  [Symbol.iterator]() {
    return this.toArray().values();
  },

  toJSON() {
    return forJson(this.toArray());
  },
});
