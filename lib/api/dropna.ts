// Leaving out, or looking past, what is missing.
import type { Frame } from '../algebra/frame.js';
import { filter } from '../algebra/operators/filter.js';
import { toLabels } from '../algebra/operators/labels.js';
import { ValueError } from '../errors.js';
import { isList, type Label, listOf } from '../values/value.js';
import { cellAt } from '../verbs/cell.js';
import { selectColumns } from '../verbs/columns.js';
import { holdsEverywhere } from '../verbs/conform.js';
import { asof, columnsWithCells, hasCells, validLabel } from '../verbs/missing/dropna.js';
import { transposed } from '../verbs/transpose.js';
import { DataFrame } from './dataframe.js';
import { Index } from './index-class.js';
import { Labelled, NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import {
  type AxisName,
  aFlag,
  anAxis,
  anInteger,
  oneOf,
  orAbsent,
  parseOptions,
} from './options.js';
import { Series } from './series.js';
import type { Key, OneOrMore } from './typing.js';

export interface DropnaOptions {
  /** Whether it goes if `'any'` of its cells is missing, the default, or only if `'all'` are. */
  how?: 'any' | 'all';
  /** Instead of `how`: it stays if it has this many cells. */
  thresh?: number;
  /** Numbers the rows that stay from 0. */
  ignoreIndex?: boolean;
}

type Several = readonly Label[] | Index;

declare module './labelled.js' {
  interface NDFrame {
    /**
     * The label of the first row that has a cell; null if none has.
     * @example new sb.Series([null, 2, 3]).firstValidIndex() // 1
     */
    firstValidIndex(): Label;
    /**
     * The label of the last row that has a cell; null if none has.
     * @example new sb.Series([1, 2, null]).lastValidIndex() // 1
     */
    lastValidIndex(): Label;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * Whether some cell is missing.
     * @example new sb.Series([1, null]).hasnans // true
     */
    readonly hasnans: boolean;
    /**
     * Without the missing cells.
     * @example new sb.Series([1, null, 3]).dropna().index.toArray() // [0, 2]
     */
    dropna(options?: Omit<DropnaOptions, 'thresh'> & { axis?: 0 | 'index' }): this;
    /** For each of several labels. */
    asof(where: Several): this;
    /**
     * The last cell that is present, up to a label. The labels must be sorted.
     * @example new sb.Series([1, null, 3], { index: [10, 20, 30] }).asof(25) // 1
     */
    asof(where: Label): T | null;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Without the rows that have missing cells, in any column or in those of `subset`.
     * @example new sb.DataFrame({ a: [1, null], b: [3, 4] }).dropna().values // [[1, 3]]
     */
    dropna(
      options?: DropnaOptions & {
        axis?: 0 | 'index' | 'rows';
        subset?: OneOrMore<Key<Row>> | Index | null;
      },
    ): this;
    /** With `axis: 1`, without such columns. `subset` is then of rows. */
    dropna(
      options: DropnaOptions & { axis: AxisName; subset?: OneOrMore<Label> | Index | null },
    ): DataFrame;
    /** For each of several labels. */
    asof(where: Several, options?: { subset?: OneOrMore<Key<Row>> }): this;
    /**
     * The last row, up to a label, that has all its cells, or those of `subset`.
     * @example new sb.DataFrame({ a: [1, null] }).asof(5).toArray() // [1]
     */
    asof(where: Label, options?: { subset?: OneOrMore<Key<Row>> }): Series;
  }
}

const QUORUMS = { any: 'all', all: 'some' } as const;
const HOW = orAbsent(oneOf(['any', 'all']));

const aSubset = orAbsent<unknown[] | undefined>((value) => {
  if (value === undefined) return undefined;
  return value instanceof Index ? value.toArray() : listOf(value);
});

function columnsIn(frame: Frame, subset: unknown[] | undefined) {
  return (subset ? selectColumns(frame, subset) : frame).columns;
}

mixin(NDFrame, {
  firstValidIndex(options?: unknown) {
    parseOptions('firstValidIndex', options, {});
    return this.look((frame) => validLabel(frame, 'first'));
  },
  lastValidIndex(options?: unknown) {
    parseOptions('lastValidIndex', options, {});
    return this.look((frame) => validLabel(frame, 'last'));
  },
});

function dropna(this: NDFrame, options?: unknown): NDFrame {
  const common = { axis: anAxis(this.ndim, 0), how: HOW, ignoreIndex: aFlag(false) };
  const all = { ...common, thresh: anInteger(), subset: aSubset };
  const checks = (this.ndim === 2 ? all : common) as typeof all;
  const { axis, how, thresh, subset, ignoreIndex } = parseOptions('dropna', options, checks);
  if (how !== undefined && thresh !== undefined)
    throw new ValueError('dropna: expected either how or thresh, found both');
  const quorum = thresh === undefined ? QUORUMS[how ?? 'any'] : Math.max(thresh, 0);
  const kept =
    axis === 0
      ? this.derive((frame) => filter(frame, hasCells(columnsIn(frame, subset), quorum)))
      : this.derive(
          (frame, judged) => columnsWithCells(frame, judged, quorum),
          subset ? (this as DataFrame).loc(subset as Label[]) : this,
        ).resembling(this, 'rough');
  return ignoreIndex ? kept.derive((frame) => toLabels(frame, [], [])) : kept;
}

function asofIn(self: NDFrame, where: unknown, subset?: unknown[]): [NDFrame, several: boolean] {
  const several = isList(where) || where instanceof Labelled;
  const wanted = new Index((several ? where : [where]) as Label[]);
  return [
    self.derive((frame, labels) => asof(frame, labels, columnsIn(frame, subset)), wanted),
    several,
  ];
}

mixin(Series, {
  dropna,
  get hasnans() {
    return !this.look(({ columns }: Frame) => holdsEverywhere(hasCells(columns, 'all')));
  },
  asof(where: unknown) {
    const [rows, several] = asofIn(this, where);
    return several ? rows : rows.look((frame) => cellAt(frame, 0, 0));
  },
});

mixin(DataFrame, {
  dropna,
  asof(where: unknown, options?: unknown) {
    const { subset } = parseOptions('asof', options, { subset: aSubset });
    const [rows, several] = asofIn(this, where, subset);
    return several ? rows : rows.deriveAs(Series, transposed);
  },
});
