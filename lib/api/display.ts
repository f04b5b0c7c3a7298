// Printing.

import { type InspectOptionsStylized, inspect } from 'node:util';
import { type Layout, tableText } from '../io/display/table.js';
import { Labelled, NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { parseOptions } from './options.js';

declare module './labelled.js' {
  interface Labelled {
    /**
     * A table, as `console.log` prints it. The middle is left out where there are more rows than the
     * option `display.maxRows`, or more columns than `display.maxColumns`.
     * @example new sb.Series([1.5, null]).toString() // '0   1.5\n1  null\ndtype: float64'
     */
    toString(): string;
    /** @internal */
    [inspect.custom](depth: number | null, options: InspectOptionsStylized): string;
  }
}

function layoutOf(object: Labelled): Layout {
  if (!(object instanceof NDFrame)) return 'Index';
  return object.ndim === 2 ? 'DataFrame' : 'Series';
}

mixin(Labelled, {
  toString(options?: unknown) {
    parseOptions('toString', options, {});
    return this.look((frame) => tableText(frame, layoutOf(this)));
  },

  [inspect.custom](depth: number | null, options: InspectOptionsStylized) {
    const nameOnly = 'brief' in options || (depth !== null && depth < 0);
    if (nameOnly) return options.stylize(`[${layoutOf(this)}]`, 'special');
    // Inside another value, the first line would start further right than the rest.
    return depth === options.depth ? this.toString() : `\n${this.toString()}`;
  },
});
