// Checks of estimators' options, and of what a saved one holds.
import { aCount, type Check, orNull, satisfying } from '../../api/options.js';
import { isList } from '../../values/value.js';

export type Checks = Record<string, Check<unknown>>;

/** Options with their defaults filled in. */
export type Settled<C> = { readonly [Name in keyof C]: C[Name] extends Check<infer T> ? T : never };

function numberWhere(expected: string, test: (value: number) => boolean) {
  return (fallback: number): Check<number> =>
    satisfying(expected, (value) => Number.isFinite(value) && test(value as number), fallback);
}

export const positive = numberWhere('a positive number', (value) => value > 0);
export const notNegative = numberWhere('a number that is not negative', (value) => value >= 0);
export const atLeastOne = numberWhere(
  'a positive integer',
  (value) => Number.isSafeInteger(value) && value > 0,
);

export const aSeed = (): Check<number | null | undefined> => orNull(aCount());

export function required<T>(check: Check<T | undefined>): Check<T> {
  return (value, reject) => check(value, reject) ?? reject('given');
}

type Shape = readonly (number | null)[];

export function hasShape(value: unknown, [length, ...inner]: Shape, least = -Infinity): boolean {
  if (length === undefined) return Number.isFinite(value) && (value as number) >= least;
  if (!isList(value) || (length === null ? value.length === 0 : value.length !== length))
    return false;
  return Array.from(value as unknown[]).every((item) => hasShape(item, inner, least));
}

/** Checks of numbers in lists nested to a shape, in which `null` is any length. */
function numbersFrom(least: number, kind: string) {
  return (...shape: Shape): Check<unknown> => {
    const sides = shape.map((side) => side ?? 'some').join(' by ');
    const expected = shape.length > 0 ? `${sides} ${kind} numbers` : `a ${kind} number`;
    return (value, reject) => (hasShape(value, shape, least) ? value : reject(expected));
  };
}

export const numbers = numbersFrom(-Infinity, 'finite');
export const amounts = numbersFrom(0, 'non-negative');
export const divisors = numbersFrom(Number.MIN_VALUE, 'positive');

/** A copy of a list that is not empty. */
export function someOf<T>(what: string, test = (_: unknown) => true): Check<T[] | undefined> {
  return (value, reject) => {
    if (value === undefined) return undefined;
    const items = isList(value) ? Array.from(value as unknown[]) : [];
    return items.length > 0 && items.every(test) ? (items as T[]) : reject(`a list of ${what}`);
  };
}

export const isFlag: Check<unknown> = (value, reject) =>
  typeof value === 'boolean' ? value : reject('true or false');

export function lengthIn(list: unknown): number {
  return isList(list) ? list.length : 0;
}
