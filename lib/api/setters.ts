// pandas' `df.loc[rows, columns] = value`. A frame never changes, so these return a new one.
import type { Frame } from '../algebra/frame.js';
import { literal } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { isList, type Label } from '../values/value.js';
import { chooseColumns } from '../verbs/choose-columns.js';
import { ensureColumns, ensureRow } from '../verbs/enlarge.js';
import { locate } from '../verbs/locate.js';
import type { Key as AxisKey, By } from '../verbs/selection.js';
import { type NewCells, setCells } from '../verbs/set-cells.js';
import { entriesOf } from './construct.js';
import { DataFrame } from './dataframe.js';
import { Index } from './index-class.js';
import { isOne, Keys, type Many } from './keys.js';
import { Labelled, NDFrame } from './labelled.js';
import type { One } from './loc.js';
import { mixin } from './mixin.js';
import { applied } from './operands.js';
import { promptly } from './pick.js';
import { Series } from './series.js';
import type { CellsIn, Extended, Key, OneOrMore } from './typing.js';

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Sets the cells that `loc` would select, and adds a row or columns whose label is new. The value
     * is one for all, a list, a list of rows, or a Series or DataFrame that is aligned by label. A
     * number widens a column of numbers; a value of another type makes the column `object`.
     * @example new sb.DataFrame({ a: [1, 2] }).setLoc(0, 'a', 9).values // [[9], [2]]
     */
    setLoc(rows: One | Many<this>, columns: OneOrMore<Key<Row>>, value: unknown): this;
    setLoc<const K extends string, Value>(
      rows: One | Many<this>,
      column: K,
      value: Value,
    ): DataFrame<Extended<Row, Record<K, CellsIn<Value>>>>;
    setLoc(rows: One | Many<this>, columns: Label | Many<this>, value: unknown): DataFrame;
    setLoc(rows: One | Many<this>, value: unknown): this;
    /**
     * Sets the cells that `iloc` would select. The value is taken by position.
     * @example new sb.DataFrame({ a: [1, 2] }).setIloc(-1, 0, 9).values // [[1], [9]]
     */
    setIloc(
      rows: number | Many<this, number>,
      columns: number | Many<this, number>,
      value: unknown,
    ): this;
    setIloc(rows: number | Many<this, number>, value: unknown): this;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * Sets the cells that `loc` would select, or adds one whose label is new.
     * @example new sb.Series([1], { index: ['a'] }).setLoc('b', 2).toArray() // [1, 2]
     */
    setLoc(rows: One | Many<this>, value: unknown): this;
    /**
     * Sets the cells that `iloc` would select. The value is taken by position.
     * @example new sb.Series([1, 2]).setIloc([0], 9).toArray() // [9, 2]
     */
    setIloc(rows: number | Many<this, number>, value: unknown): this;
  }
}

/** A value of one or two dimensions as a Series or a DataFrame, which copies it. */
function tableOf(value: unknown): NDFrame | undefined {
  if (value instanceof NDFrame) return value;
  if (value instanceof Index) return value.toSeries();
  if (entriesOf(value)) return new Series(value as Map<Label, unknown>);
  if (!isList(value)) return undefined;
  return isList(value[0]) ? new DataFrame(value as unknown[][]) : new Series(value);
}

/** A Series has no key for its columns. */
function* withCells(
  frame: Frame,
  by: By,
  [rowKey, columnKey]: readonly AxisKey[],
  cells: NewCells,
): Task<Frame> {
  const byLabel = by === 'label';
  const wider = byLabel && columnKey ? ensureColumns(frame, columnKey) : frame;
  const columns = columnKey
    ? yield* chooseColumns(wider, by, columnKey)
    : { positions: [0], single: true };
  const [target, rows] =
    byLabel && rowKey.kind === 'one'
      ? yield* ensureRow(wider, rowKey.value)
      : [wider, yield* locate(by, wider, rowKey)];
  return yield* setCells(target, rows, columns, cells);
}

function setter(method: string, by: By) {
  return function set(this: NDFrame, ...args: unknown[]): NDFrame {
    if (args.length < 2 || args.length > this.ndim + 1) {
      throw new ValueError(`${method}: expected the keys and then a value, found ${quote(args)}`);
    }
    const given = args.map((arg) => applied(arg, this));
    const value = given.pop();
    const keys = new Keys();
    const readers = Array.from({ length: this.ndim }, (_, axis) => keys.add(given[axis]));
    // One cell takes a dict as it is.
    const isCell = given.length === this.ndim && given.every(isOne);
    const table = isCell && entriesOf(value) ? undefined : tableOf(value);
    const constant = table ? literal(null) : literal(value);
    const aligned = by === 'label' && !isList(value) && !(value instanceof Index);
    const result = this.derive(
      (frame, ...inputs) => {
        const cells: NewCells = table
          ? { ndim: table.ndim, frame: inputs[keys.inputs.length], aligned }
          : { ndim: 0, constant };
        return withCells(
          frame,
          by,
          readers.map((read) => read(inputs)),
          cells,
        );
      },
      ...keys.inputs,
      ...(table ? [table] : []),
    );
    return promptly(this, result, value instanceof Labelled ? [value] : keys.inputs);
  };
}

const setters = {
  setLoc: setter('setLoc', 'label'),
  setIloc: setter('setIloc', 'position'),
};

mixin(DataFrame, setters);
mixin(Series, setters);
