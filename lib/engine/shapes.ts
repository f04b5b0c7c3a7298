// What `object` cells hold, for the formats that must give them a type. See native/objects.

/** Into an `object` cell: to each item of a list, a field of a struct, or one side of a map. */
export type Step = { kind: 'item' | 'key' | 'value' } | { kind: 'field'; field: string };

/** Reports a `Shape` for each output, all of which are `object` cells. */
export type ShapesSink = { kind: 'shapes' };

/** All the cells at one place. */
export type Shape = {
  /** A bit for each tag of theirs, and each of their `TRAITS`. */
  seen: number;
  /** That of the first timestamp that has one. */
  zone: string;
  /** A struct's fields in order of appearance; a list's `item`; or a map's `key` and `value`. */
  names: string[];
  children: Shape[];
};

export const TRAITS = {
  fraction: 16,
  negative: 17,
  /** An integer that a float64 would round. */
  unsafe: 18,
  aboveInt64: 19,
  nanoseconds: 20,
  naive: 21,
  severalZones: 22,
  tooDeep: 23,
  tooWide: 24,
} as const;

/** Where `tooDeep` and `tooWide` begin. */
export const [DEEPEST, MOST_FIELDS] = [32, 1000];
