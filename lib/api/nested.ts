// The `list` and `struct` accessors, of `object` columns whose cells are arrays or plain objects.
import type { Expr } from '../algebra/expr.js';
import { type Frame, seriesOver, withColumns } from '../algebra/frame.js';
import { compare } from '../algebra/functions.js';
import { Labels } from '../algebra/labels.js';
import { listLength } from '../algebra/lists.js';
import { literal } from '../algebra/primitives.js';
import { refuseLost, refuseWhere } from '../algebra/refuse.js';
import type { Task } from '../engine/task.js';
import { DTypeError, KeyError } from '../errors.js';
import { quote, suggestion } from '../values/describe.js';
import { Slice } from '../values/slice.js';
import { listOf } from '../values/value.js';
import { fieldNames, flattened, inferred, itemAt } from '../verbs/text/items.js';
import { DataFrame } from './dataframe.js';
import { mixin } from './mixin.js';
import { Series } from './series.js';
import { integerIn } from './text/arguments.js';

function ofObjects(accessor: string, series: Series): Series {
  return series.derive((frame) => {
    const { kind, name } = frame.columns[0].type;
    if (kind === 'object') return frame;
    throw new DTypeError(`${accessor}: expected a column of ${accessor}s, found ${name}`);
  });
}

function checkedLengths(lists: Expr): Expr {
  const message = 'list: expected cells that are lists, found {}';
  return refuseLost(lists, listLength(lists), { message, dtype: true });
}

/** What `series.list` gives. */
export class ListAccessor<T = unknown> {
  readonly #series: Series;

  /** @internal */
  constructor(series: Series) {
    this.#series = ofObjects('list', series);
  }

  /**
   * The number of items.
   * @example new sb.Series([[1, 2], [], null]).list.len().toArray() // [2, 0, null]
   */
  len(): Series<number> {
    return this.#series.derive((frame) =>
      withColumns(frame, [checkedLengths(frame.columns[0])]),
    ) as Series<number>;
  }

  /** A slice of each list. */
  get(key: Slice): Series<T[]>;
  /**
   * The item at a position. A list that is too short is an error; `str.get` gives a missing cell.
   * @example new sb.Series([[1, 2], [3]]).list.get(-1).toArray() // [2, 3]
   */
  get(key: number): Series<T>;
  get(key: number | Slice): Series {
    if (key instanceof Slice) return this.#checked(0).str.get(key);
    const position = integerIn('list.get', 'the position', key);
    return this.#checked(position < 0 ? -position : position + 1).str.get(position);
  }

  /**
   * A row for each item, with the label of its list. An empty or missing list has none.
   * @example new sb.Series([[1, 2], [], [3]]).list.flatten().index.toArray() // [0, 0, 2]
   */
  flatten(): Series<T> {
    return this.#checked(0).derive(function* (frame) {
      const { items } = flattened(frame, frame.columns[0]);
      return withColumns(items, [yield* inferred(items.columns[0])], frame.labels);
    }) as Series<T>;
  }

  /** The same cells, which must be lists of at least so many items. */
  #checked(least: number): Series {
    return this.#series.derive((frame) => {
      const [lists] = frame.columns;
      const length = checkedLengths(lists);
      const message = `list.get: expected lists of at least ${least} items, found one of {}`;
      const short = compare('lt', length, literal(least));
      return withColumns(frame, [refuseWhere(short, lists, { message, culprit: length })]);
    });
  }
}

function* fieldOf(frame: Frame, key: string | number): Task<Frame> {
  const names = yield* fieldNames(frame.columns[0]);
  const name = typeof key === 'number' ? names[key] : names.find((it) => it === key);
  // With no struct at all, no name is known to be wrong.
  if (name === undefined && (names.length > 0 || typeof key !== 'string'))
    throw new KeyError(`struct.field: no field ${quote(key)}.${suggestion(String(key), names)}`);
  return seriesOver(frame, yield* itemAt(frame.columns[0], name ?? key), name ?? key);
}

/** What `series.struct` gives. */
export class StructAccessor {
  readonly #series: Series;

  /** @internal */
  constructor(series: Series) {
    this.#series = ofObjects('struct', series);
  }

  /**
   * A field, by its name or position. A list of them leads into nested structs.
   * @example new sb.Series([{ a: { b: 1 } }]).struct.field(['a', 'b']).toArray() // [1]
   */
  field<T = unknown>(path: string | number | readonly (string | number)[]): Series<T> {
    const step = (series: Series, key: string | number): Series =>
      ofObjects('struct', series).derive((frame) => fieldOf(frame, key));
    return listOf(path).reduce(step, this.#series) as Series<T>;
  }

  /**
   * A column for each field.
   * @example new sb.Series([{ a: 1, b: 'x' }]).struct.explode().toRecords() // [{ a: 1, b: 'x' }]
   */
  explode(): DataFrame {
    return this.#series.deriveAs(DataFrame, function* (frame) {
      const names = yield* fieldNames(frame.columns[0]);
      const columns: Expr[] = [];
      for (const name of names) columns.push(yield* itemAt(frame.columns[0], name));
      return withColumns(frame, columns, Labels.of(names));
    });
  }

  /**
   * The type of each field, by its name.
   * @example new sb.Series([{ a: 1, b: 'x' }]).struct.dtypes.toArray() // ['int64', 'str']
   */
  get dtypes(): Series<string> {
    return this.explode().dtypes;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * Functions of cells that are lists.
     * @example new sb.Series([[1, 2], [3]]).list.len().toArray() // [2, 1]
     */
    readonly list: ListAccessor;
    /**
     * The fields of cells that are plain objects.
     * @example new sb.Series([{ a: 1 }, { a: 2 }]).struct.field('a').toArray() // [1, 2]
     */
    readonly struct: StructAccessor;
  }
}

mixin(Series, {
  get list() {
    return new ListAccessor(this);
  },

  get struct() {
    return new StructAccessor(this);
  },
});
