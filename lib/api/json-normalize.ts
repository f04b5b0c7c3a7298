// Nested objects as flat rows.
import { KeyError, ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { isPlainObject, listOf } from '../values/value.js';
import { DataFrame } from './dataframe.js';
import { aCount, aString, oneOf, orNull, parseOptions, satisfying } from './options.js';
import { Series } from './series.js';
import type { OneOrMore } from './typing.js';

type Path = OneOrMore<string>;
type Row = Map<string, unknown>;

export interface JsonNormalizeOptions {
  /** The keys that lead to lists of records, which become the rows. */
  recordPath?: Path;
  /** Fields from outside those records, repeated beside each. */
  meta?: OneOrMore<Path>;
  metaPrefix?: string;
  recordPrefix?: string;
  /** With `'ignore'`, a `meta` field that an object lacks is missing. */
  errors?: 'raise' | 'ignore';
  /** Joins the keys of nested fields. By default `'.'`. */
  sep?: string;
  /** Objects that are nested deeper stay as cells. */
  maxLevel?: number | null;
}

/** An object's plain fields come before those of the objects in it, as in pandas. */
function flatten(
  record: Record<string, unknown>,
  sep: string,
  levels: number,
  prefix = '',
  row: Row = new Map(),
): Row {
  const isNested = (value: unknown): boolean => levels > 0 && isPlainObject(value);
  const entries = Object.entries(record);
  if (prefix === '') entries.sort(([, a], [, b]) => Number(isNested(a)) - Number(isNested(b)));
  for (const [key, value] of entries) {
    if (isNested(value)) flatten(value as typeof record, sep, levels - 1, prefix + key + sep, row);
    else row.set(prefix + key, value);
  }
  return row;
}

function fieldOf(object: unknown, key: string): unknown {
  if (isPlainObject(object) && Object.hasOwn(object, key)) return object[key];
  throw new KeyError(`jsonNormalize: no field ${quote(key)} in ${quote(object)}`);
}

/** Each record at the end of `path`, after the objects that lead to it. */
function* trails(
  objects: unknown,
  path: readonly string[],
  trail: readonly unknown[] = [],
): Generator<unknown[]> {
  for (const object of listOf(objects ?? [])) {
    if (trail.length === path.length) yield [...trail, object];
    else yield* trails(fieldOf(object, path[trail.length]), path, [...trail, object]);
  }
}

function frameOf(rows: readonly Row[], last: readonly string[]): DataFrame {
  const found = new Set(rows.flatMap((row) => [...row.keys()]));
  const labels = [...found].filter((label) => !last.includes(label)).concat(last);
  return new DataFrame<Record<string, unknown>>(
    new Map(labels.map((label) => [label, rows.map((row) => row.get(label))])),
  );
}

/** An object that contains itself is flattened no further than this. */
const DEEPEST = 64;

const somePaths = satisfying<OneOrMore<Path>>('a key or a list of keys', (value) =>
  [value].flat(2).every((key) => typeof key === 'string'),
);

/**
 * A row for each object, and a column for each field, however deep it is nested. A Series
 * of objects keeps its labels, unless `recordPath` makes other rows.
 * @example sb.jsonNormalize([{ id: 1, at: { x: 2 } }]).columns.toArray() // ['id', 'at.x']
 */
export function jsonNormalize(data: OneOrMore<object>, options?: JsonNormalizeOptions): DataFrame {
  const {
    recordPath = [],
    meta = [],
    metaPrefix,
    recordPrefix,
    errors,
    sep,
    maxLevel,
  } = parseOptions('jsonNormalize', options, {
    recordPath: somePaths,
    meta: somePaths,
    metaPrefix: aString(''),
    recordPrefix: aString(''),
    errors: oneOf(['raise', 'ignore'], 'raise'),
    sep: aString('.'),
    maxLevel: orNull(aCount()),
  });
  const path = listOf(recordPath).flat();
  const fields = path.length > 0 ? listOf(meta).map((field) => listOf(field)) : [];
  const metaOf = (trail: readonly unknown[], keys: readonly string[]): unknown => {
    const level = Math.min(keys.length, path.length) - 1;
    try {
      return keys.slice(level).reduce(fieldOf, trail[level]);
    } catch (error) {
      if (errors === 'raise') throw error;
      return null;
    }
  };
  const rowOf = (trail: readonly unknown[]): Row => {
    const record = trail.at(-1) ?? {};
    if (path.length === 0 && !isPlainObject(record))
      throw new ValueError(`jsonNormalize: expected plain objects, found ${quote(record)}`);
    const own = flatten(isPlainObject(record) ? record : { 0: record }, sep, maxLevel ?? DEEPEST);
    const row: Row = new Map([...own].map(([key, value]) => [recordPrefix + key, value]));
    for (const keys of fields) {
      const label = metaPrefix + keys.join(sep);
      if (row.has(label))
        throw new ValueError(
          `jsonNormalize: two fields are named ${quote(label)}. Pass a metaPrefix`,
        );
      row.set(label, metaOf(trail, keys));
    }
    return row;
  };
  const rows = Array.from(trails(data instanceof Series ? data.toArray() : data, path), rowOf);
  const frame = frameOf(
    rows,
    fields.map((keys) => metaPrefix + keys.join(sep)),
  );
  if (!(data instanceof Series) || path.length > 0) return frame;
  return frame.columns.length > 0
    ? frame.setAxis(data.index)
    : new DataFrame({}, { index: data.index });
}
