// The `str` accessor. Its methods are in the files beside this one.
import { decategorize } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { type Frame, indexFrame, nameOf, seriesOver, withColumns } from '../../algebra/frame.js';
import { coalesce } from '../../algebra/functions.js';
import { unbox } from '../../algebra/objects.js';
import { gather, literal, retype } from '../../algebra/primitives.js';
import { singleColumns } from '../../algebra/runs.js';
import { after, resultOf, type Task } from '../../engine/task.js';
import { DTypeError } from '../../errors.js';
import type { Verb } from '../../planner/recipe.js';
import { STR, valueType } from '../../types/dtype.js';
import { DataFrame } from '../dataframe.js';
import { Index, indexOf } from '../index-class.js';
import { mixin } from '../mixin.js';
import { Series } from '../series.js';

export type Owner = 'series' | 'index';

/** A Series gives a Series, and an Index an Index. */
export type Cells<O extends Owner, T> = O extends 'series' ? Series<T> : Index;
/** The booleans of an Index are an array. */
export type Flags<O extends Owner> = O extends 'series' ? Series<boolean> : boolean[];
/** The columns of an Index are its levels. */
export type Columns<O extends Owner> = O extends 'series' ? DataFrame : Index;

type CellFunction = (cells: Expr) => Expr | Task<Expr>;

function withText(frame: Frame): Frame {
  const { kind, name } = valueType(frame.columns[0].type);
  if (kind === 'str' || kind === 'object') return frame;
  throw new DTypeError(
    `str: expected text, found ${name}. Convert it with astype('str'), or keep a file's text with the reader's dtype option.`,
  );
}

function labelsAsSeries(frame: Frame): Frame {
  if (frame.index.length === 1) return seriesOver(frame, frame.index[0], frame.indexNames[0]);
  throw new DTypeError('str: expected one level of labels. Pick one with getLevelValues.');
}

/** An `object` cell that is not text counts as missing. */
export function textOf(column: Expr): Expr {
  const cells = decategorize(column);
  return cells.type.kind === 'object' ? unbox(cells, STR) : cells;
}

/** A categorical's results are those of its categories. */
function* applyTo(column: Expr, fn: CellFunction): Task<Expr> {
  if (column.type.kind !== 'category') return yield* resultOf(fn(column));
  return gather(yield* resultOf(fn(column.type.categories.values)), retype(column));
}

/** What `series.str` and `index.str` give. Text is measured and sliced by code point. */
export class StringMethods<O extends Owner = 'series'> {
  /** @internal */
  readonly series: Series;
  /** @internal */
  readonly owner: O;

  /** @internal */
  constructor(series: Series, owner: O) {
    this.series = series.derive(withText);
    this.owner = owner;
  }

  /**
   * A Series of results, as the kind of object that the accessor came from.
   * @internal
   */
  shown(results: Series): Series | Index {
    if (this.owner === 'series') return results;
    return indexOf(results, (frame) => indexFrame(frame.columns, [nameOf(frame)]));
  }

  /** @internal */
  ofCells(fn: CellFunction): Series | Index {
    const verb: Verb = (frame) =>
      after(applyTo(frame.columns[0], fn), (result) => withColumns(frame, [result]));
    return this.shown(this.series.derive(verb));
  }

  /** @internal */
  ofText(fn: CellFunction): Series | Index {
    return this.ofCells((cells) => fn(textOf(cells)));
  }

  /**
   * A missing cell gives `na`; by default false, and in an `object` column a missing result.
   * @internal
   */
  test(fn: CellFunction, na?: boolean): Series | unknown[] {
    const flags = this.series.derive((frame) => {
      const [column] = frame.columns;
      const filler = na ?? (column.type.kind === 'object' ? undefined : false);
      return after(
        applyTo(column, (cells) => fn(textOf(cells))),
        (found) =>
          withColumns(frame, [filler === undefined ? found : coalesce(found, literal(filler))]),
      );
    });
    return this.owner === 'series' ? flags : flags.toArray();
  }

  /**
   * @param named Whether the columns' labels name the levels of an Index.
   * @internal
   */
  table(verb: (frame: Frame, text: Expr) => Frame | Task<Frame>, named = false): DataFrame | Index {
    const table = this.series.deriveAs(DataFrame, (frame) => verb(frame, textOf(frame.columns[0])));
    if (this.owner === 'series') return table;
    return indexOf(table, (frame) => {
      if (frame.columns.length === 0) return frame;
      const names = frame.labels.values.map((label) => (named ? label : null));
      return indexFrame(singleColumns(frame.columns), names);
    });
  }
}

declare module '../series.js' {
  interface Series<T> {
    /**
     * Functions of each cell's text.
     * @example new sb.Series(['a', null]).str.upper().toArray() // ['A', null]
     */
    readonly str: StringMethods<'series'>;
  }
}

declare module '../index-class.js' {
  interface Index {
    /**
     * Functions of each label's text.
     * @example new sb.Index([' a', 'b ']).str.strip().toArray() // ['a', 'b']
     */
    readonly str: StringMethods<'index'>;
  }
}

mixin(Series, {
  get str() {
    return new StringMethods(this, 'series');
  },
});

mixin(Index, {
  get str() {
    return new StringMethods(this.deriveAs(Series, labelsAsSeries), 'index');
  },
});
