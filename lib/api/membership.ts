// Whether cells, or whole rows, are among others.
import { type Frame, withColumns } from '../algebra/frame.js';
import { compare } from '../algebra/functions.js';
import { map } from '../algebra/operators/map.js';
import { literal } from '../algebra/primitives.js';
import { singleColumns } from '../algebra/runs.js';
import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { labelKey } from '../values/label-key.js';
import { isList, type Label, type TypedArray } from '../values/value.js';
import { broadcast, mapWith } from '../verbs/broadcast.js';
import { isInColumn, isInList, rowsAgainst } from '../verbs/membership.js';
import { ofSameKind } from './combine.js';
import { entriesOf } from './construct.js';
import { DataFrame } from './dataframe.js';
import { Index } from './index-class.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { aFlag, parseOptions } from './options.js';
import { deriveBeside } from './others.js';
import { Series } from './series.js';
import type { Flags } from './typing.js';

type Values = readonly unknown[] | TypedArray | ReadonlySet<unknown> | Index | Series;

export interface SetOptions {
  /** Keeps repeated rows, each row of the other answering for one. By default the result is distinct. */
  all?: boolean;
}

declare module './labelled.js' {
  interface NDFrame {
    /**
     * The rows that another object has too, in order and with their labels. Missing equals missing.
     * @example new sb.Series([1, 1, 2]).intersect(new sb.Series([1, 3])).toArray() // [1]
     */
    intersect(other: NDFrame, options?: SetOptions): this;
    /**
     * The rows that another object lacks, in order and with their labels. Missing equals missing.
     * @example new sb.Series([1, 1, 2]).difference(new sb.Series([1]), { all: true }).toArray() // [1, 2]
     */
    difference(other: NDFrame, options?: SetOptions): this;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * Whether each cell is among some values. A missing cell is, if they include a missing one.
     * @example new sb.Series(['a', 'b']).isin(['b', 'z']).toArray() // [false, true]
     */
    isin(values: Values): Series<boolean>;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Whether each cell is among some values, which a dict gives by column. With a Series or a
     * DataFrame, whether it equals the cell with the same labels.
     * @example new sb.DataFrame({ a: [1, 2], b: [2, 3] }).isin([2]).values // [[false, true], [true, false]]
     */
    isin(
      values: Values | NDFrame | Readonly<Record<string, Values>> | ReadonlyMap<Label, Values>,
    ): DataFrame<Flags<Row>>;
  }
}

function listIn(values: unknown): unknown[] {
  if (isList(values) || values instanceof Set) return [...values];
  if (values instanceof Series || values instanceof Index) return values.toArray();
  throw new ValueError(`isin: expected a list of values, found ${quote(values)}`);
}

function inList(self: NDFrame, values: unknown): NDFrame {
  const list = listIn(values);
  return self.derive((frame) => map(frame, (run) => isInList(run, list)));
}

function against(
  method: 'intersect' | 'difference',
  self: NDFrame,
  other: unknown,
  options: unknown,
): NDFrame {
  const { all } = parseOptions(method, options, { all: aFlag(false) });
  const verb = (a: Frame, b: Frame): Frame =>
    rowsAgainst(a, self.ndim === 1 ? { ...b, labels: a.labels } : b, method === 'intersect', all);
  return self.derive(verb, ofSameKind(method, self, other));
}

mixin(NDFrame, {
  intersect(other: unknown, options?: unknown) {
    return against('intersect', this, other, options);
  },
  difference(other: unknown, options?: unknown) {
    return against('difference', this, other, options);
  },
});

mixin(Series, {
  isin(values: unknown) {
    const isColumn = values instanceof Series || (values instanceof Index && values.nlevels === 1);
    if (!isColumn) return inList(this, values);
    return this.derive((frame, { columns, index }) => {
      const [column] = values instanceof Series ? columns : index;
      return map(frame, (run) => isInColumn(run, column));
    }, values);
  },
});

mixin(DataFrame, {
  isin(values: unknown) {
    if (values instanceof NDFrame) {
      return deriveBeside(this, [values], function* (frame, other) {
        const { right } = yield* broadcast(frame, other, { axis: 0 });
        return mapWith(frame, [right], (a, b) => compare('eq', a, b));
      });
    }
    const entries = entriesOf(values);
    if (!entries) return inList(this, values);
    const lists = new Map(entries.map(([label, list]) => [labelKey(label), listIn(list)]));
    return this.derive((frame) => {
      const columns = singleColumns(frame.columns).map((column, j) => {
        const list = lists.get(labelKey(frame.labels.at(j)));
        return list ? isInList(column, list) : literal(false);
      });
      return withColumns(frame, columns);
    });
  },
});
