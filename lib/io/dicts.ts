// pandas' `to_dict`.
import { ValueError } from '../errors.js';
import { labelKey } from '../values/label-key.js';
import type { Label } from '../values/value.js';

/** A plain object; or a `Map`, where a key is not text or is an integer that an object would move. */
export type Dict<Value> = Record<string, Value> | Map<Label, Value>;

const INTEGER = /^(0|[1-9]\d*)$/;

/** Makes dicts with these keys. Of keys that are equal, the last gives the value. */
export function dictMaker(
  keys: readonly Label[],
): <Value>(values: readonly Value[]) => Dict<Value> {
  if (keys.every((key) => typeof key === 'string' && !INTEGER.test(key)))
    return (values) => Object.fromEntries(keys.map((key, i) => [key, values[i]]));
  // A Map tells equal times and tuples apart, so each is replaced by the first of its equals.
  const firsts = new Map(keys.toReversed().map((key) => [labelKey(key), key]));
  const canonical = keys.map((key) => firsts.get(labelKey(key)) as Label);
  return (values) => new Map(canonical.map((key, i) => [key, values[i]]));
}

export interface Contents {
  readonly index: readonly Label[];
  readonly columns: readonly Label[];
  readonly data: readonly (readonly unknown[])[];
}

function byColumn({ columns, data }: Contents): unknown[][] {
  return columns.map((_, j) => data.map((row) => row[j]));
}

const ORIENTS = {
  dict: (all) => dictMaker(all.columns)(byColumn(all).map(dictMaker(all.index))),
  list: (all) => dictMaker(all.columns)(byColumn(all)),
  records: ({ columns, data }) => data.map(dictMaker(columns)),
  index({ index, columns, data }) {
    if (new Set(index.map(labelKey)).size < index.length)
      throw new ValueError("toDict: orient 'index' needs row labels that all differ");
    return dictMaker(index)(data.map(dictMaker(columns)));
  },
} satisfies Record<string, (contents: Contents) => unknown>;

export function dictOf(orient: keyof typeof ORIENTS, contents: Contents): unknown {
  return ORIENTS[orient](contents);
}
