import type { DataFrame } from './dataframe.js';
import type { Series } from './series.js';

/** A class's instances, with no type arguments to get in the way. */
type Instance<T> = T extends { ndim: 2 } ? DataFrame : T extends { ndim: 1 } ? Series : T;

/**
 * Names must be declared. Signatures are not compared: what users see is overloaded and generic,
 * while an implementation takes what JavaScript may really pass.
 */
type Members<T> = { [Name in keyof T]?: unknown } & ThisType<T>;

/**
 * Gives a class one family of methods. The family's file declares them, with their doc comments, by
 * merging them into the class's interface; and implements them here.
 */
export function mixin<T extends object>(
  target: { prototype: T },
  members: Members<Instance<T>>,
): void {
  for (const key of Reflect.ownKeys(members)) {
    const descriptor = Object.getOwnPropertyDescriptor(members, key);
    Object.defineProperty(target.prototype, key, { ...descriptor, enumerable: false });
  }
}
