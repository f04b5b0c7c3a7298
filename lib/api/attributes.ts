// A frame's shape, labels, types and values.

import { type Frame, labelsFrame, nameOf, seriesOver } from '../algebra/frame.js';
import { fromValues } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { confirmTypes } from '../planner/guesses.js';
import { lengthOf, read } from '../planner/look.js';
import { OBJECT, STR } from '../types/dtype.js';
import type { Label } from '../values/value.js';
import { rowArrays } from '../verbs/values.js';
import { DataFrame } from './dataframe.js';
import { Index, indexOf } from './index-class.js';
import { Labelled, NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { parseOptions } from './options.js';
import { Series } from './series.js';
import type { AnyCell } from './typing.js';

declare module './labelled.js' {
  interface Labelled {
    /** The number of rows. */
    readonly length: number;
  }
  interface NDFrame {
    /** The row labels. */
    readonly index: Index;
    /** The number of cells. */
    readonly size: number;
    /** Whether there are no cells. */
    readonly empty: boolean;
    /**
     * The row labels and, of a DataFrame, the column labels.
     * @example new sb.DataFrame({ a: [1] }).axes.map((axis) => axis.toArray()) // [[0], ['a']]
     */
    readonly axes: Index[];
    /**
     * The labels that `get` takes: a DataFrame's columns, or a Series' index.
     * @example new sb.DataFrame({ a: [1] }).keys().toArray() // ['a']
     */
    keys(): Index;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /** The column labels. */
    readonly columns: Index;
    /** The numbers of rows and of columns. */
    readonly shape: [rows: number, columns: number];
    /** The name of each column's type. */
    readonly dtypes: Series<string>;
    /** An array for each row. */
    readonly values: (AnyCell<Row> | null)[][];
    /**
     * An array for each row.
     * @example new sb.DataFrame({ a: [1], b: ['x'] }).toArray() // [[1, 'x']]
     */
    toArray(): (AnyCell<Row> | null)[][];
  }
}

declare module './series.js' {
  interface Series<T> {
    /** Its label as a column; `null` if it has none. */
    readonly name: Label;
    /** The number of rows, in an array. */
    readonly shape: [rows: number];
    /** The name of the cells' type, such as `'int64'`. */
    readonly dtype: string;
    /**
     * The same as `dtype`.
     * @example new sb.Series([1]).dtypes // 'int64'
     */
    readonly dtypes: string;
    /** The cells. A missing one is `null`. */
    readonly values: (T | null)[];
    /**
     * The cells. A missing one is `null`.
     * @example new sb.Series([1.5, NaN]).toArray() // [1.5, null]
     */
    toArray(): (T | null)[];
  }
}

declare module './index-class.js' {
  interface Index {
    /** The name of the labels' type; `'object'` if there are several levels. */
    readonly dtype: string;
  }
}

function* dtypesOf(frame: Frame): Task<Frame> {
  yield* confirmTypes(frame.columns);
  const axis = labelsFrame(frame.labels);
  const names = frame.columns.flatMap(({ type, width }) =>
    new Array<string>(width).fill(type.name),
  );
  return seriesOver(axis, fromValues(names, STR, axis.rows));
}

mixin(Labelled, {
  get length() {
    return this.look(({ rows }) => lengthOf(rows));
  },
});

mixin(NDFrame, {
  get index() {
    return indexOf(this);
  },
  get size() {
    return this.length * this.frame.labels.length;
  },
  get empty() {
    return this.size === 0;
  },
  get axes() {
    return this instanceof DataFrame ? [this.index, this.columns] : [this.index];
  },
  keys() {
    return this.axes.at(-1);
  },
});

mixin(DataFrame, {
  get columns() {
    return indexOf(this, ({ labels }) => labelsFrame(labels));
  },
  get shape() {
    return [this.length, this.frame.labels.length];
  },
  get dtypes() {
    return this.deriveAs(Series, dtypesOf);
  },
  get values() {
    return this.toArray();
  },
  toArray(options?: unknown) {
    parseOptions('toArray', options, {});
    return this.look(rowArrays);
  },
});

mixin(Series, {
  get name() {
    return nameOf(this.outline);
  },
  get shape() {
    return [this.length];
  },
  get dtypes() {
    return this.dtype;
  },
  get dtype() {
    return this.look(function* ({ columns }: Frame) {
      yield* confirmTypes(columns);
      return columns[0].type.name;
    });
  },
  get values() {
    return this.toArray();
  },
  toArray(options?: unknown) {
    parseOptions('toArray', options, {});
    return this.look(({ columns }) => read(columns))[0];
  },
});

mixin(Index, {
  get dtype() {
    return this.look(function* ({ index }) {
      yield* confirmTypes(index);
      return (index.length === 1 ? index[0].type : OBJECT).name;
    });
  },
});
