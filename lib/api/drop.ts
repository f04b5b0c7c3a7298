// Leaving out rows and columns by label.
import type { Label } from '../values/value.js';
import { isList } from '../values/value.js';
import { dropColumns, dropRows, type DropOptions as Settings } from '../verbs/drop.js';
import type { Axis } from '../verbs/reduce.js';
import type { IndexLike } from './construct.js';
import { DataFrame } from './dataframe.js';
import { itemsIn, itemsOf } from './keys.js';
import { Labelled, type NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { anAxis, anything, oneOf, parseOptions, withFirst } from './options.js';
import { promptly } from './pick.js';
import { forEachAxis } from './rename.js';
import { Series } from './series.js';
import type { Level } from './set-index.js';
import type { Computed, Key, Omitted, OneOrMore } from './typing.js';

export interface DropOptions {
  /** Among labels of several levels, the one that these are in. */
  level?: Level;
  /** Whether a label that is not there is an error, as by default. */
  errors?: 'raise' | 'ignore';
}

type Labels = Label | IndexLike;

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Leaves out rows or columns, by label.
     * @example new sb.DataFrame({ a: [1], b: [2] }).drop({ columns: 'a' }).values // [[2]]
     */
    drop<const K extends Key<Row>>(
      options: DropOptions & { columns: K | readonly K[]; index?: Labels },
    ): DataFrame<Omitted<Row, K>>;
    drop<const K extends Key<Row>>(
      labels: K | readonly K[],
      options: DropOptions & { axis: 1 | 'columns' },
    ): DataFrame<Omitted<Row, K>>;
    drop<K extends Label>(
      options: DropOptions & { columns: OneOrMore<K & Computed<K>>; index?: Labels },
    ): DataFrame;
    drop(options: DropOptions & { index: Labels; columns?: undefined }): this;
    drop(labels: Labels, options?: DropOptions & { axis?: 0 | 'index' | 'rows' }): this;
    /** Columns that may not be there, or that are only known at run time. */
    drop(options: DropOptions & { columns: Labels; index?: Labels; errors: 'ignore' }): DataFrame;
    drop(
      options: DropOptions & { columns: Exclude<IndexLike, readonly unknown[]>; index?: Labels },
    ): DataFrame;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * Leaves out cells, by label.
     * @example new sb.Series([4, 5]).drop(0).toArray() // [5]
     */
    drop(labels: Labels, options?: DropOptions): this;
    drop(options: DropOptions & { index: Labels }): this;
  }
}

function dropped(self: NDFrame, axis: Axis, labels: unknown, settings: Settings): NDFrame {
  const verb = axis === 0 ? dropRows : dropColumns;
  const fidelity = axis === 0 ? 'exact' : 'rough';
  if (labels instanceof Labelled) {
    const result = self.derive((frame, given) => verb(frame, itemsIn(given), settings), labels);
    return result.resembling(self, fidelity);
  }
  const items = itemsOf(isList(labels) ? labels : [labels]);
  return promptly(
    self,
    self.derive((frame) => verb(frame, items, settings)).resembling(self, fidelity),
    [],
  );
}

function drop(this: NDFrame, first?: unknown, options?: unknown): NDFrame {
  const { labels, level, errors, ...axes } = parseOptions(
    'drop',
    withFirst('labels', first, options),
    {
      labels: anything(),
      axis: anAxis(this.ndim),
      index: anything(),
      ...(this.ndim === 2 && { columns: anything() }),
      level: anything(),
      errors: oneOf(['raise', 'ignore'], 'raise'),
    },
  );
  return forEachAxis('drop', labels, axes).reduce(
    (self, [axis, given]) => dropped(self, axis, given, { level, errors }),
    this,
  );
}

mixin(DataFrame, { drop });
mixin(Series, { drop });
