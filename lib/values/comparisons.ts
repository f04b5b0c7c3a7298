// `eq` to `ge`, for the values that have an order.

/** A Series, an Index, a frame or an `sb.col`, by the method that answers for it. */
type Column<Name extends string, Result> = { rsub: unknown } & Record<
  Name,
  (value: never) => Result
>;

/** With a Series or an Index, each of these compares every cell. */
export interface Comparisons<Other> {
  /**
   * Whether it is the same, to the nanosecond.
   * @example new sb.Timestamp('2024').eq(new sb.Timestamp('2024')) // true
   */
  eq<Result>(other: Column<'eq', Result>): Result;
  eq(other: unknown): boolean;
  /** @example new sb.Timedelta('1h').ne(new sb.Timedelta('60min')) // false */
  ne<Result>(other: Column<'ne', Result>): Result;
  ne(other: unknown): boolean;
  /** @example new sb.Timestamp('2024').lt(sb.toDatetime(['2023', '2025'])) // [false, true] */
  lt(other: Other): boolean;
  lt<Result>(other: Column<'gt', Result>): Result;
  /** @example new sb.Period('2024-01').le(new sb.Period('2024-01')) // true */
  le(other: Other): boolean;
  le<Result>(other: Column<'ge', Result>): Result;
  /** @example new sb.Timedelta('1h').gt(new sb.Timedelta('1min')) // true */
  gt(other: Other): boolean;
  gt<Result>(other: Column<'lt', Result>): Result;
  /** @example new sb.Timestamp('2024').ge(new sb.Timestamp('2025')) // false */
  ge(other: Other): boolean;
  ge<Result>(other: Column<'le', Result>): Result;
}

const MIRRORS = { eq: 'eq', ne: 'ne', lt: 'gt', le: 'ge', gt: 'lt', ge: 'le' } as const;

/**
 * @param isLike Whether `other` can be compared. If not, it is unequal.
 * @param minus How much greater `own` is. It throws for what cannot be compared.
 */
export function addComparisons<T extends object>(
  { prototype }: { prototype: T },
  isLike: (own: T, other: unknown) => boolean,
  minus: (own: T, other: unknown) => bigint,
): void {
  const eq = (own: T, other: unknown): boolean => isLike(own, other) && minus(own, other) === 0n;
  const tests: Record<keyof typeof MIRRORS, typeof eq> = {
    eq,
    ne: (own, other) => !eq(own, other),
    lt: (own, other) => minus(own, other) < 0n,
    le: (own, other) => minus(own, other) <= 0n,
    gt: (own, other) => minus(own, other) > 0n,
    ge: (own, other) => minus(own, other) >= 0n,
  };
  for (const [name, test] of Object.entries(tests)) {
    const mirror = MIRRORS[name as keyof typeof MIRRORS];
    function value(this: T, other: unknown): unknown {
      return Object(other).rsub ? Object(other)[mirror](this) : test(this, other);
    }
    Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  }
}
