import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { copyIfDate, isList, isPlainObject, type Label } from '../values/value.js';
import type { DataFrame } from './dataframe.js';
import type { NDFrame } from './labelled.js';
import type { Series } from './series.js';

declare const cells: unique symbol;

type Deferred<Result> = Result extends Series<infer T> ? Col<T> : Col<NonNullable<Result>>;
type OrCol<Args extends unknown[]> = { [I in keyof Args]: Args[I] | Col };

type DeferredMember<Member> = Member extends (...args: infer Args) => infer Result
  ? (...args: OrCol<Args>) => Deferred<Result>
  : Deferred<Member>;

type DeferredAccessor<Accessor> = { readonly [K in keyof Accessor]: DeferredMember<Accessor[K]> };

type DeferredMembers<T> = {
  readonly [K in keyof Series]: K extends 'str' | 'dt' | 'cat' | 'list' | 'struct'
    ? DeferredAccessor<Series<T>[K]>
    : DeferredMember<Series<T>[K]>;
};

/** A column of whichever frame it is given to. It has every method of a Series. */
export interface Col<
  /**
   * As a Series does, it goes wherever its cells do; the compiler cannot see that through the mapping.
   * @ts-expect-error */
  out T = unknown,
> extends DeferredMembers<T> {
  readonly [cells]: T;
}

/** How a Col was made: from a label, or from another by reading a property or calling it. */
type Step =
  | { readonly label: Label }
  | { readonly of: Step; readonly property: string }
  | { readonly of: Step; readonly args: readonly unknown[] };

const steps = new WeakMap<object, Step>();

/** A Col is evaluated later, and must not see what its caller changes meanwhile. */
function copyOfArgument(value: unknown): unknown {
  const copyOf = (item: unknown): unknown => (isList(item) ? item.slice() : copyIfDate(item));
  if (value instanceof Map) return new Map(value);
  if (!isPlainObject(value)) return copyOf(value);
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, copyOf(item)]));
}

function record(step: Step): Col {
  const proxy = new Proxy(() => {}, {
    // With a `then`, `await` would take it for a promise.
    get: (_, property) =>
      typeof property === 'string' && property !== 'then'
        ? record({ of: step, property })
        : undefined,
    apply: (_, __, args) => record({ of: step, args: args.map(copyOfArgument) }),
  });
  steps.set(proxy, step);
  return proxy as unknown as Col;
}

/**
 * Stands for a column of the frame that it is given to, in `assign`, `get`, `filter` or `loc`.
 * @example new sb.DataFrame({ a: [1, 2] }).assign({ b: sb.col('a').mul(2) }).get('b').toArray() // [2, 4]
 */
export function col<T = unknown>(label: Label): Col<T> {
  return record({ label }) as Col<T>;
}

export function isCol(value: unknown): value is Col {
  return steps.has(value as object);
}

export function evaluateCol(expression: Col, frame: NDFrame): unknown {
  const argument = (value: unknown): unknown => {
    if (isCol(value)) return evaluateCol(value, frame);
    if (!isPlainObject(value) || !Object.values(value).some(isCol)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, option]) => [name, argument(option)]),
    );
  };
  const chain = [steps.get(expression) as Step];
  for (let step = chain[0]; 'of' in step; step = step.of) chain.push(step.of);

  let receiver: unknown;
  let value: unknown;
  for (const step of chain.reverse()) {
    if ('label' in step) {
      value = (frame as DataFrame).get(step.label);
    } else if ('args' in step) {
      if (typeof value !== 'function')
        throw new ValueError(`sb.col: ${quote(value)} is not a method`);
      value = value.apply(receiver, step.args.map(argument));
    } else {
      if (!(step.property in Object(value)))
        throw new ValueError(`sb.col: no method ${quote(step.property)}`);
      [receiver, value] = [value, (value as Record<string, unknown>)[step.property]];
    }
  }
  return value;
}
