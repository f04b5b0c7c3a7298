// The columns of a merge, worked out from those of its sides and from its options.
import type { AnyRow, AreKnown, Simplify } from './typing.js';

type Items<T> = T extends readonly (infer Item)[] ? Item : T;

/** The keys that have one name on both sides, and so make one column. */
type Shared<Left, Right, Options> = Options extends { on: infer On }
  ? Items<On>
  : Options extends { leftOn: infer LeftOn; rightOn: infer RightOn }
    ? Items<LeftOn> & Items<RightOn>
    : Options extends { how: 'cross' } | { leftIndex: true } | { rightIndex: true }
      ? never
      : keyof Left & keyof Right;

type Suffixed<K, Suffix> = Suffix extends string ? `${K & (string | number)}${Suffix}` : K;

type Suffixes<Options> = Options extends { suffixes: readonly [infer A, infer B] }
  ? [A, B]
  : ['_x', '_y'];

type Indicator<Options> = Options extends { indicator: infer Name extends string | true }
  ? Record<Name extends string ? Name : '_merge', 'left_only' | 'right_only' | 'both'>
  : unknown;

/** The columns of both sides. Those that both have take a suffix, unless they are `Keys`. */
type SideBySide<Left, Right, Keys, Suffix extends [unknown, unknown], More = unknown> =
  AreKnown<Left, Right> extends true
    ? Simplify<
        {
          [K in keyof Left as K extends Exclude<keyof Right, Keys>
            ? Suffixed<K, Suffix[0]>
            : K]: Left[K];
        } & {
          [K in keyof Right as K extends keyof Left
            ? K extends Keys
              ? never
              : Suffixed<K, Suffix[1]>
            : K]: Right[K];
        } & More
      >
    : AnyRow;

export type Merged<Left, Right, Options, MoreKeys = never> = SideBySide<
  Left,
  Right,
  Shared<Left, Right, Options> | MoreKeys,
  Suffixes<Options>,
  Indicator<Options>
>;

export type Joined<Left, Right, Options> = SideBySide<
  Left,
  Right,
  never,
  [Options extends { lsuffix: infer A } ? A : '', Options extends { rsuffix: infer B } ? B : '']
>;

/** The `by` keys of a `mergeAsof`. */
export type ByKeys<Options> = Options extends { by: infer By } ? Items<By> : never;
