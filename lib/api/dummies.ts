import type { Frame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { type DType, isNumeric } from '../types/dtype.js';
import { typeNamed } from '../types/spelling.js';
import { quote } from '../values/describe.js';
import { sameLabel } from '../values/label-key.js';
import { isList, isPlainObject, type Label, type TypedArray } from '../values/value.js';
import { columnPositions, selectByType } from '../verbs/columns.js';
import * as verbs from '../verbs/reshape/dummies.js';
import { entriesOf } from './construct.js';
import { frameIn } from './data-arguments.js';
import { DataFrame } from './dataframe.js';
import type { Index } from './index-class.js';
import { aFlag, aList, anything, aString, orNull, parseOptions } from './options.js';
import { Series } from './series.js';
import type { AnyRow, Key } from './typing.js';

/** One for all, one for each in order, or one for each by label. */
type PerColumn<T> = T | readonly T[] | Readonly<Record<string, T>> | ReadonlyMap<Label, T>;

export interface DummiesOptions<Row = AnyRow> {
  /** The columns to encode. By default, those of text, categories and objects. */
  columns?: readonly Key<Row>[];
  /** Starts each new label. In a DataFrame, by default the column's label. */
  prefix?: PerColumn<string> | null;
  /** By default `'_'`. */
  prefixSep?: PerColumn<string>;
  /** Adds an indicator of missing cells. */
  dummyNa?: boolean;
  /** Leaves out the first value's indicator. */
  dropFirst?: boolean;
  /** By default `'bool'`. */
  dtype?: string;
}

/** Reads an option that is given `PerColumn`, for the `i`th of `labels`. The option is copied now. */
function perColumn(name: string, given: unknown): (labels: readonly Label[], i: number) => unknown {
  const entries = entriesOf(given);
  const list = isList(given) ? [...given] : undefined;
  return (labels, i) => {
    const entry = entries?.find(([label]) => sameLabel(label, labels[i]));
    if ((entries && !entry) || (list && list.length !== labels.length))
      throw new ValueError(`expected ${name} for each of ${quote(labels)}, found ${quote(given)}`);
    return entry ? entry[1] : list ? list[i] : given;
  };
}

function textOf(affix: unknown): string {
  if (['symbol', 'function'].includes(typeof affix) || isPlainObject(affix))
    throw new ValueError(
      `getDummies: expected text for prefix and prefixSep, found ${quote(affix)}`,
    );
  return String(affix);
}

function* encodedByDefault(frame: Frame): Task<number[]> {
  const numbered = { ...frame, labels: Labels.range(frame.labels.length) };
  const isNominal = ({ kind }: DType): boolean =>
    kind === 'str' || kind === 'category' || kind === 'object';
  return (yield* selectByType(numbered, isNominal)).labels.values as number[];
}

/**
 * A column of booleans for each value, in sorted order: one-hot encoding.
 * @example sb.getDummies(['b', 'a']).values // [[false, true], [true, false]]
 */
export function getDummies<Row = AnyRow>(
  data: DataFrame<Row> | Series | Index | readonly unknown[] | TypedArray,
  options?: DummiesOptions<Row>,
): DataFrame {
  const {
    columns,
    prefix,
    prefixSep = '_',
    dtype,
    ...flags
  } = parseOptions('getDummies', options, {
    columns: aList<Label>(),
    prefix: anything(),
    prefixSep: anything(),
    dummyNa: aFlag(false),
    dropFirst: aFlag(false),
    dtype: aString('bool'),
  });
  const how = { ...flags, type: typeNamed(dtype) };
  if (!isNumeric(how.type))
    throw new ValueError(
      `getDummies: expected dtype to be of numbers or booleans, found ${quote(dtype)}`,
    );
  const [prefixOf, sepOf] = [perColumn('a prefix', prefix), perColumn('a prefixSep', prefixSep)];
  const starts = (labels: readonly Label[]): string[] =>
    labels.map((label, i) => textOf(prefixOf(labels, i) ?? label) + textOf(sepOf(labels, i)));

  if (data instanceof DataFrame) {
    const result = data.deriveAs(DataFrame, function* (frame) {
      const positions =
        columns?.flatMap((label) => columnPositions(frame, label)) ??
        (yield* encodedByDefault(frame));
      return yield* verbs.getDummies(
        frame,
        positions,
        starts(frame.labels.take(positions).values),
        how,
      );
    });
    return result.resembling(data, 'open');
  }
  if (columns) throw new ValueError('getDummies: columns needs a DataFrame');
  const series = data instanceof Series ? data : new Series(data as unknown[]);
  const [start] = prefix === undefined || prefix === null ? [] : starts([series.name]);
  return series.deriveAs(DataFrame, (frame) => verbs.indicators(frame, 0, start, how));
}

/**
 * Undoes `getDummies`. With `sep`, there is a column for each prefix. `defaultCategory`, for all or by
 * prefix, is the value of a row in which no indicator is set.
 * @example sb.fromDummies(new sb.DataFrame({ k_a: [1, 0], k_b: [0, 1] }), { sep: '_' }).values // [['a'], ['b']]
 */
export function fromDummies<Row>(
  data: DataFrame<Row>,
  options?: { sep?: string | null; defaultCategory?: unknown },
): DataFrame {
  const { sep = null, defaultCategory } = parseOptions('fromDummies', options, {
    sep: orNull(aString()),
    defaultCategory: anything(),
  });
  const defaultOf = perColumn('a defaultCategory', defaultCategory);
  return frameIn('fromDummies', data).deriveAs(DataFrame, (frame) =>
    verbs.fromDummies(frame, sep, (prefix) => defaultOf([prefix], 0)),
  );
}
