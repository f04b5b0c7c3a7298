// Checking the options of a call. An unknown option, or a value that cannot be used, is an error.
import { ValueError } from '../errors.js';
import { quote, suggestion } from '../values/describe.js';
import { patternOf } from '../values/pattern.js';
import { copyIfDate, isPlainObject, listOf } from '../values/value.js';
import type { Axis } from '../verbs/reduce.js';

/** Gives an option's value, or its default if it is `undefined`. `reject` throws. */
export type Check<T> = (value: unknown, reject: (expected: string) => never) => T;

type Checked<Checks> = { [Name in keyof Checks]: Checks[Name] extends Check<infer T> ? T : never };

/** @example const { axis, skipna } = parseOptions('sum', options, { axis: anAxis(), skipna: aFlag(true) }) */
export function parseOptions<Checks extends Record<string, Check<unknown>>>(
  method: string,
  given: unknown,
  checks: Checks,
): Checked<Checks> {
  if (given !== undefined && !isPlainObject(given)) {
    throw new ValueError(`${method}: expected an object of options, found ${quote(given)}`);
  }
  for (const name in given) {
    if (Object.hasOwn(checks, name) || given[name] === undefined) continue;
    const known = Object.keys(checks);
    const hint =
      suggestion(name, known) || (known.length > 0 ? ` It has: ${known.join(', ')}.` : '');
    throw new ValueError(`${method} has no option ${quote(name)}.${hint}`);
  }
  const options: Record<string, unknown> = {};
  for (const name in checks) options[name] = checked(method, name, given?.[name], checks[name]);
  return options as Checked<Checks>;
}

/** Checks one argument. */
export function checked<T>(method: string, name: string, value: unknown, check: Check<T>): T {
  return check(value, (expected) => {
    throw new ValueError(`${method}: expected ${name} to be ${expected}, found ${quote(value)}`);
  });
}

/** Folds an optional first argument into the options: `shift(2)` is `shift({ periods: 2 })`. */
export function withFirst(name: string, first: unknown, options?: unknown): unknown {
  if (isPlainObject(first) && options === undefined) return first;
  if (first === undefined || (options !== undefined && !isPlainObject(options))) return options;
  if (options?.[name] !== undefined) throw new ValueError(`${name} is given twice`);
  return { ...options, [name]: first };
}

/** With no fallback, the option is `undefined` when it is not given. */
export function satisfying<T, Fallback = undefined>(
  expected: string,
  test: (value: unknown) => boolean,
  fallback?: Fallback,
): Check<T | Fallback> {
  return (value, reject) => {
    if (value === undefined) return fallback as Fallback;
    return test(value) ? (value as T) : reject(expected);
  };
}

/** Also lets `null`, Python's `None`, through. */
export function orNull<T>(check: Check<T>): Check<T | null> {
  return (value, reject) => (value === null ? null : check(value, reject));
}

/** Takes `null`, Python's `None`, to mean that the option is not given. */
export function orAbsent<T>(check: Check<T>): Check<T> {
  return (value, reject) => check(value ?? undefined, reject);
}

export function anything<T = unknown>(): Check<T | undefined> {
  return (value) => copyIfDate(value as T | undefined);
}

/** One thing or a list of them, as a copy of the list. `null` is as if it were not given. */
export function aList<T = unknown>(): Check<T[] | undefined> {
  return (value) => (value === undefined || value === null ? undefined : listOf(value as T));
}

export function aFlag<Fallback extends boolean | undefined = undefined>(fallback?: Fallback) {
  return satisfying<boolean, Fallback>(
    'true or false',
    (value) => typeof value === 'boolean',
    fallback,
  );
}

export function aNumber<Fallback extends number | undefined = undefined>(fallback?: Fallback) {
  return satisfying<number, Fallback>(
    'a number',
    (value) => typeof value === 'number' && !Number.isNaN(value),
    fallback,
  );
}

export function anInteger<Fallback extends number | undefined = undefined>(fallback?: Fallback) {
  return satisfying<number, Fallback>('an integer', Number.isSafeInteger, fallback);
}

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

export function aCount<Fallback extends number | undefined = undefined>(fallback?: Fallback) {
  return satisfying<number, Fallback>('an integer that is not negative', isCount, fallback);
}

export function aPositiveCount(): Check<number | undefined> {
  return satisfying<number>('a positive integer', (value) => isCount(value) && value > 0);
}

export function aString<Fallback extends string | undefined = undefined>(fallback?: Fallback) {
  return satisfying<string, Fallback>('text', (value) => typeof value === 'string', fallback);
}

export function aCallback<T>(): Check<T | undefined> {
  return satisfying<T>('a function', (value) => typeof value === 'function');
}

/** A RegExp, or its source, in which Python's spellings of named groups and of the ends also work. */
export function aPattern(): Check<RegExp | undefined> {
  return (value, reject) => {
    if (value === undefined || value instanceof RegExp) return value;
    if (typeof value !== 'string') return reject('a pattern');
    try {
      return patternOf(value);
    } catch {
      return reject('a pattern that is well formed');
    }
  };
}

export function oneOf<const T, const Fallback extends T | undefined = undefined>(
  choices: readonly T[],
  fallback?: Fallback,
) {
  const expected = `one of ${choices.map(quote).join(', ')}`;
  return satisfying<T, Fallback>(expected, (value) => choices.includes(value as T), fallback);
}

export type AxisName = Axis | 'index' | 'rows' | 'columns';

/** @param dimensions 1 for a Series, which has only axis 0. */
export function anAxis<Fallback extends Axis | undefined = 0>(
  dimensions = 2,
  ...fallback: [Fallback?]
): Check<Axis | Fallback> {
  return (value, reject) => {
    if (value === undefined) return (fallback.length > 0 ? fallback[0] : 0) as Fallback;
    if (value === 0 || value === 'index' || value === 'rows') return 0;
    if (dimensions === 2 && (value === 1 || value === 'columns')) return 1;
    return reject(dimensions === 2 ? "0, 1, 'index' or 'columns'" : "0 or 'index'");
  };
}
