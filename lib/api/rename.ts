// Changing labels, and the names of their levels.

import { type Frame, labelsFrame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { ValueError } from '../errors.js';
import { rowLabelsOf } from '../planner/look.js';
import { quote } from '../values/describe.js';
import { sameLabel } from '../values/label-key.js';
import { type Label, listOf } from '../values/value.js';
import type { DropOptions } from '../verbs/drop.js';
import { onAxis } from '../verbs/levels.js';
import type { Axis } from '../verbs/reduce.js';
import { mapLabels, withLevelNames, withRowLabels } from '../verbs/relabel.js';
import { affixed, renameColumns, renameRows } from '../verbs/rename.js';
import { entriesOf, itemsOf } from './construct.js';
import { DataFrame } from './dataframe.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import {
  type AxisName,
  anAxis,
  anything,
  aString,
  checked,
  oneOf,
  parseOptions,
  withFirst,
} from './options.js';
import { Series } from './series.js';
import type { Level } from './set-index.js';
import type { AnyRow, OneOrMore, OnlyColumns, Renamed, SomeColumns } from './typing.js';

/** New labels by old, or a function from one to the other. */
export type Mapper<Row = AnyRow> =
  | SomeColumns<Row, Label>
  | ReadonlyMap<Label, Label>
  | Series
  // A method's parameter, so that a function that takes only text is accepted.
  | { map(label: Label): Label }['map'];

export interface RenameOptions {
  /** Among labels of several levels, the one to rename in. By default, all. */
  level?: Level;
  /** Whether a label that is not there is an error. By default it is ignored. */
  errors?: 'ignore' | 'raise';
}

type Names = OneOrMore<Label>;

declare module './labelled.js' {
  interface NDFrame {
    /**
     * Names the levels of an axis: pandas' `df.index.name = name`.
     * @example new sb.Series([1]).renameAxis('id').index.names // ['id']
     */
    renameAxis(names: Names, options?: { axis?: AxisName }): this;
    renameAxis(options: { index?: Names | Mapper; columns?: Names | Mapper }): this;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Changes labels, of the rows or of the columns.
     * @example new sb.DataFrame({ a: [1] }).rename({ columns: { a: 'b' } }).columns.toArray() // ['b']
     */
    rename<const To extends Readonly<Record<string, string>>>(
      options: RenameOptions & { columns: OnlyColumns<To, Row>; index?: Mapper },
    ): DataFrame<Renamed<Row, To>>;
    rename(options: RenameOptions & { index: Mapper; columns?: undefined }): this;
    rename(
      options: RenameOptions & {
        index?: Mapper;
        columns?: Mapper<Row>;
        mapper?: Mapper;
        axis?: AxisName;
      },
    ): DataFrame;
    rename(
      options: RenameOptions & { index?: Mapper; columns: Mapper; errors: 'ignore' },
    ): DataFrame;
    rename(mapper: Mapper, options?: RenameOptions & { axis?: AxisName }): DataFrame;
    /**
     * Puts text before each column label, or with `axis: 0` each row label.
     * @example new sb.DataFrame({ a: [1] }).addPrefix('x_').columns.toArray() // ['x_a']
     */
    addPrefix(prefix: string, options?: { axis?: AxisName }): DataFrame;
    /**
     * Puts text after each column label, or with `axis: 0` each row label.
     * @example new sb.DataFrame({ a: [1] }).addSuffix('_x').columns.toArray() // ['a_x']
     */
    addSuffix(suffix: string, options?: { axis?: AxisName }): DataFrame;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * With a label, names the Series. With a dict or a function, changes its labels.
     * @example new sb.Series([1]).rename('n').name // 'n'
     */
    rename(name?: Label | Mapper, options?: RenameOptions): this;
    /**
     * Puts text before each label.
     * @example new sb.Series([1]).addPrefix('row ').index.toArray() // ['row 0']
     */
    addPrefix(prefix: string, options?: { axis?: AxisName }): this;
    /**
     * Puts text after each label.
     * @example new sb.Series([1]).addSuffix('th').index.toArray() // ['0th']
     */
    addSuffix(suffix: string, options?: { axis?: AxisName }): this;
  }
}

function renamed<T extends NDFrame>(
  self: T,
  axis: Axis,
  mapper: unknown,
  options: DropOptions = {},
): T {
  if (typeof mapper === 'function') {
    const old = axis === 0 ? self.look(rowLabelsOf) : self.outline.labels;
    const labels = mapLabels(old, (label) => mapper(label), options.level);
    return self.derive((frame) =>
      axis === 0 ? withRowLabels(frame, labelsFrame(labels)) : { ...frame, labels },
    );
  }
  const renaming = itemsOf(mapper);
  if (!renaming)
    throw new ValueError(`rename: expected a dict or a function, found ${quote(mapper)}`);
  const result = self.derive((frame) =>
    (axis === 0 ? renameRows : renameColumns)(frame, renaming, options),
  );
  // A new label may be one that the data gives to another column.
  if (axis === 1 && self.recipe.sketch?.fidelity === 'open') result.recipe.dropSketch();
  return result;
}

/** What a call gives for the rows and for the columns: as `index` and `columns`, or with an `axis`. */
export function forEachAxis(
  method: string,
  first: unknown,
  { axis, index, columns }: { axis?: Axis; index?: unknown; columns?: unknown },
): [Axis, unknown][] {
  const named = [index, columns].flatMap((value, k): [Axis, unknown][] =>
    value === undefined ? [] : [[k as Axis, value]],
  );
  if (first === undefined ? named.length === 0 || axis === 1 : named.length > 0) {
    throw new ValueError(
      `${method}: expected either a first argument and its axis, or index and columns`,
    );
  }
  return first === undefined ? named : [[axis ?? 0, first]];
}

/** The names that a list, a dict or a function gives to levels that are called `old`. */
export function namesFrom(given: unknown, old: () => readonly Label[]): Label[] {
  if (typeof given === 'function') return old().map((name) => given(name));
  const renaming = itemsOf(given);
  if (!renaming) return listOf(given as Label) as Label[];
  return old().map(
    (name) => (renaming.find(([from]) => sameLabel(from, name)) ?? [0, name])[1] as Label,
  );
}

function withAxisNames(frame: Frame, axis: Axis, names: readonly Label[]): Frame {
  if (axis === 0) return withLevelNames(frame, names);
  const { indexNames } = withLevelNames(labelsFrame(frame.labels), names);
  return { ...frame, labels: frame.labels.withNames(indexNames) };
}

function affixer(method: string, side: 'before' | 'after') {
  return function affix(this: NDFrame, given: unknown, options?: unknown): NDFrame {
    const text = checked(method, 'its first argument', given ?? null, aString(''));
    const { axis } = parseOptions(method, options, {
      axis: anAxis(this.ndim, (this.ndim - 1) as Axis),
    });
    return this.derive((frame) => onAxis(frame, axis, (labels) => affixed(labels, text, side)));
  };
}

const addPrefix = affixer('addPrefix', 'before');
const addSuffix = affixer('addSuffix', 'after');

const RENAME = { level: anything(), errors: oneOf(['ignore', 'raise'], 'ignore') };

mixin(NDFrame, {
  renameAxis(first?: unknown, options?: unknown) {
    const { mapper, ...axes } = parseOptions('renameAxis', withFirst('mapper', first, options), {
      mapper: anything(),
      axis: anAxis(this.ndim),
      index: anything(),
      ...(this.ndim === 2 && { columns: anything() }),
    });
    return forEachAxis('renameAxis', mapper, axes).reduce((self, [axis, given]) => {
      const names = namesFrom(given, () =>
        axis === 0 ? self.outline.indexNames : self.outline.labels.names,
      );
      return self.derive((frame) => withAxisNames(frame, axis, names));
    }, this as NDFrame);
  },
});

mixin(DataFrame, {
  addPrefix,
  addSuffix,
  rename(first?: unknown, options?: unknown) {
    const given = withFirst('mapper', first, options);
    const { mapper, level, errors, ...axes } = parseOptions('rename', given, {
      ...RENAME,
      mapper: anything(),
      axis: anAxis(),
      index: anything(),
      columns: anything(),
    });
    return forEachAxis('rename', mapper, axes).reduce(
      (self, [axis, mapping]) => renamed(self, axis, mapping, { level, errors }),
      this as DataFrame,
    );
  },
});

mixin(Series, {
  addPrefix,
  addSuffix,
  rename(name: unknown = null, options?: unknown) {
    const settings = parseOptions('rename', options, RENAME);
    const isMapper = typeof name === 'function' || name instanceof Series || entriesOf(name);
    if (isMapper) return renamed(this, 0, name, settings);
    const labels = Labels.of([(Array.isArray(name) ? [...name] : name) as Label]);
    return this.derive((frame) => ({ ...frame, labels }));
  },
});
