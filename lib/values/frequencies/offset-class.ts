import { ValueError } from '../../errors.js';
import { quote, refuseOtherOptions } from '../describe.js';
import { isPlainObject } from '../value.js';
import { BaseOffset, type OffsetOptions, type Rule } from './offset.js';

/** It takes `n`, options, or both. The options can be read back from the offset. */
export type OffsetClass<Options = object> = new (
  n?: number | (Options & OffsetOptions),
  options?: Options & OffsetOptions,
) => BaseOffset & Readonly<Options>;

export function offsetClass<Options extends object>(
  name: string,
  define: (options: Options) => Rule,
  known: readonly string[] = [],
): OffsetClass<Options> {
  class Kind extends BaseOffset {
    constructor(first?: unknown, second: unknown = {}) {
      if (!isPlainObject(second))
        throw new ValueError(`${name}: expected an object of options, found ${quote(second)}`);
      const given = Object.entries({ ...second, ...(isPlainObject(first) ? first : { n: first }) });
      const all = Object.fromEntries(given.filter(([, value]) => value !== undefined));
      refuseOtherOptions(name, all, ['n', 'normalize', ...known]);
      const { n = second.n, normalize, ...options } = all;
      super(define(options as Options), { n, normalize } as OffsetOptions);
    }
  }
  return Object.defineProperty(Kind, 'name', { value: name }) as unknown as OffsetClass<Options>;
}
