import { compileFunction } from 'node:vm';
import { ValueError } from '../../errors.js';
import { quote } from '../../values/describe.js';

/** A function as JavaScript that another thread can compile. */
export function sourceOf(fn: (...args: unknown[]) => unknown): string {
  if (Symbol.toStringTag in fn)
    throw new ValueError(`udf: expected a function that returns its result, found ${quote(fn)}`);
  const source = Function.prototype.toString.call(fn);
  try {
    compileFunction(`return ${source}`);
    return source;
  } catch (cause) {
    throw new ValueError(
      `udf: ${quote(fn)} is not self-contained: it is built in, bound, a method, or uses its module. Write it as (x) => ...`,
      { cause },
    );
  }
}
