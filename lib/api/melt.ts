import { ValueError } from '../errors.js';
import { type Label, listOf } from '../values/value.js';
import { wideToLong as lengthen, melt as meltFrame } from '../verbs/reshape/melt.js';
import { frameIn } from './data-arguments.js';
import { DataFrame } from './dataframe.js';
import { mixin } from './mixin.js';
import { aFlag, aList, anything, aString, checked, parseOptions, withFirst } from './options.js';
import type { AnyRow, Key, OneOrMore } from './typing.js';

export interface MeltOptions<Row = AnyRow> {
  /** The columns that are repeated beside each value. */
  idVars?: OneOrMore<Key<Row>>;
  /** The columns to put one below another. By default, all the others. */
  valueVars?: OneOrMore<Key<Row>>;
  varName?: OneOrMore<Label>;
  valueName?: Label;
  /** If false, the row labels are repeated too. */
  ignoreIndex?: boolean;
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Puts columns one below another, beside their labels.
     * @example new sb.DataFrame({ k: [1], a: [5], b: [6] }).melt('k').values // [[1, 'a', 5], [1, 'b', 6]]
     */
    melt(idVars?: OneOrMore<Key<Row>> | MeltOptions<Row>, options?: MeltOptions<Row>): DataFrame;
  }
}

mixin(DataFrame, {
  melt(first?: unknown, given?: unknown) {
    const {
      idVars = [],
      valueName = 'value',
      ...options
    } = parseOptions('melt', withFirst('idVars', first, given), {
      idVars: aList<Label>(),
      valueVars: aList<Label>(),
      varName: aList<Label>(),
      valueName: anything<Label>(),
      ignoreIndex: aFlag(true),
    });
    return this.derive((frame) => meltFrame(frame, { ...options, idVars, valueName }));
  },
});

/** The same as `data.melt(options)`. */
export function melt<Row>(data: DataFrame<Row>, options?: MeltOptions<Row>): DataFrame {
  return frameIn('melt', data).melt(options);
}

/**
 * Gathers columns such as `a1` and `a2` into one for each stub, labelled by the ids `i` and by their
 * suffixes, in a level named `j`. By default a suffix is digits.
 * @example sb.wideToLong(new sb.DataFrame({ id: [7], a1: [5], a2: [6] }), 'a', 'id', 'n').index.toArray() // [[7, 1], [7, 2]]
 */
export function wideToLong<Row>(
  data: DataFrame<Row>,
  stubnames: OneOrMore<string>,
  i: OneOrMore<Key<Row>>,
  j: Label,
  options?: { sep?: string; suffix?: string | RegExp },
): DataFrame {
  const { sep, suffix } = parseOptions('wideToLong', options, {
    sep: aString(''),
    suffix: aWholePattern,
  });
  const stubs = listOf(stubnames).map((stub) =>
    checked('wideToLong', 'stubnames', stub ?? null, aString('')),
  );
  const ids = listOf<Label>(i);
  if (ids.length === 0 || j === undefined)
    throw new ValueError('wideToLong: expected i, the ids, and j, a name for the suffixes');
  return frameIn('wideToLong', data).deriveAs(DataFrame, (frame) =>
    lengthen(frame, { stubnames: stubs, ids, name: j, sep, suffix }),
  );
}

function aWholePattern(value: unknown = /\d+/, reject: (expected: string) => never): RegExp {
  if (typeof value !== 'string' && !(value instanceof RegExp)) return reject('a pattern');
  try {
    const { source, flags } = new RegExp(value);
    return new RegExp(`^(?:${source})$`, flags.replace(/[gym]/g, ''));
  } catch {
    return reject('a valid pattern');
  }
}
