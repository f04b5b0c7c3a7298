import { isna as cellIsMissing, notna as cellIsPresent } from '../algebra/functions.js';
import { isList, isMissing, type TypedArray } from '../values/value.js';
import { flagCells } from '../verbs/missing/flags.js';
import type { DataFrame } from './dataframe.js';
import { Index } from './index-class.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import type { Series } from './series.js';
import type { Flags } from './typing.js';

declare module './series.js' {
  interface Series<T> {
    /**
     * Whether each cell is missing. NaN is; an infinity and empty text are not.
     * @example new sb.Series([1, null]).isna().toArray() // [false, true]
     */
    isna(): Series<boolean>;
    /**
     * Whether each cell is present.
     * @example new sb.Series([1, null]).notna().toArray() // [true, false]
     */
    notna(): Series<boolean>;
    /** The same as `isna`. */
    isnull(): Series<boolean>;
    /** The same as `notna`. */
    notnull(): Series<boolean>;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Whether each cell is missing. NaN is; an infinity and empty text are not.
     * @example new sb.DataFrame({ a: [1, null] }).isna().values // [[false], [true]]
     */
    isna(): DataFrame<Flags<Row>>;
    /**
     * Whether each cell is present.
     * @example new sb.DataFrame({ a: [1, null] }).notna().values // [[true], [false]]
     */
    notna(): DataFrame<Flags<Row>>;
    /** The same as `isna`. */
    isnull(): DataFrame<Flags<Row>>;
    /** The same as `notna`. */
    notnull(): DataFrame<Flags<Row>>;
  }
}

const TESTS = {
  isna: cellIsMissing,
  isnull: cellIsMissing,
  notna: cellIsPresent,
  notnull: cellIsPresent,
};

for (const [name, test] of Object.entries(TESTS)) {
  mixin(NDFrame, {
    [name]() {
      return this.derive((frame) => flagCells(frame, test));
    },
  });
}

/** A flag for each cell of a frame, a Series, an Index or a list; or one for a single value. */
type Flagged<Data> =
  Data extends DataFrame<infer Row>
    ? DataFrame<Flags<Row>>
    : Data extends NDFrame
      ? Series<boolean>
      : Data extends Index | readonly unknown[] | TypedArray
        ? boolean[]
        : boolean;

function flagged(data: unknown, missing: boolean): unknown {
  if (data instanceof NDFrame) return (data as Series)[missing ? 'isna' : 'notna']();
  if (data instanceof Index && data.nlevels === 1) return data[missing ? 'isna' : 'notna']();
  const values = data instanceof Index ? data.toArray() : data;
  const test = (value: unknown): boolean => isMissing(value) === missing;
  return isList(values) ? Array.from(values, test) : test(values);
}

/**
 * Whether a value is missing, or which cells are.
 * @example sb.isna([1, null, NaN]) // [false, true, true]
 */
export function isna<Data>(data: Data): Flagged<Data> {
  return flagged(data, true) as Flagged<Data>;
}

/**
 * Whether a value is present, or which cells are.
 * @example sb.notna('') // true
 */
export function notna<Data>(data: Data): Flagged<Data> {
  return flagged(data, false) as Flagged<Data>;
}

export { isna as isnull, notna as notnull };
