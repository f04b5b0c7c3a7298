// Printing.

import { type InspectOptionsStylized, inspect } from 'node:util';
import { settings } from '../engine/settings.js';
import { excerptOf } from '../io/display/excerpt.js';
import { glanceText, type Layout, tableText } from '../io/display/table.js';
import { DataFrame } from './dataframe.js';
import { Labelled, NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { aFlag, aPositiveCount, orAbsent, parseOptions } from './options.js';
import { Series } from './series.js';
import {
  ABRIDGING,
  type AbridgingOptions,
  formatterFinder,
  LEVELS,
  type LevelOptions,
  type TableTextOptions,
  TEXT_OPTIONS,
} from './text-options.js';
import { chosen } from './to-csv.js';
import type { AnyRow } from './typing.js';

export interface ToStringOptions<Row = AnyRow>
  extends TableTextOptions<Row>,
    LevelOptions,
    AbridgingOptions {
  /** Longer cells are cut. By default none is. */
  maxColwidth?: number | null;
}

export interface SeriesToStringOptions
  extends Pick<ToStringOptions, 'index' | 'naRep' | 'floatFormat' | 'maxRows'> {
  /** Whether the names of the index are written, as they are by default. */
  header?: boolean;
  /** Whether each of these follows the values. By default none does. */
  name?: boolean;
  length?: boolean;
  dtype?: boolean;
}

declare module './labelled.js' {
  interface Labelled {
    /**
     * A table, as `console.log` prints it. The middle is left out where there are more rows than the
     * option `display.maxRows`, or more columns than `display.maxColumns`.
     * @example String(new sb.Series([1.5, null])) // '0   1.5\n1  null\ndtype: float64'
     */
    [Symbol.toPrimitive](): string;
    /** A table of text. */
    toString(): string;
    /** @internal */
    [inspect.custom](depth: number | null, options: InspectOptionsStylized): string;
  }
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Every row and column as a table of text. `String(df)` and `console.log` leave out the middle.
     * @example new sb.DataFrame({ x: [0.5, null] }).toString({ index: false, naRep: '-' }) // '  x\n0.5\n  -'
     */
    toString(options?: ToStringOptions<Row>): string;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * Every row as a line of text. `String(s)` and `console.log` leave out the middle.
     * @example new sb.Series([1, 2.5]).toString({ floatFormat: '%.2f' }) // '0  1.00\n1  2.50'
     */
    toString(options?: SeriesToStringOptions): string;
  }
}

function layoutOf(object: Labelled): Layout {
  if (!(object instanceof NDFrame)) return 'Index';
  return object.ndim === 2 ? 'DataFrame' : 'Series';
}

function glance(object: Labelled): string {
  const [rows, columns] = [settings['display.maxRows'], settings['display.maxColumns']];
  const excerpt = object.look((frame) => excerptOf(frame, rows, columns));
  return glanceText(excerpt, layoutOf(object));
}

mixin(Labelled, {
  toString(options?: unknown) {
    parseOptions('toString', options, {});
    return glance(this);
  },

  [Symbol.toPrimitive]() {
    return glance(this);
  },

  [inspect.custom](depth: number | null, options: InspectOptionsStylized) {
    const nameOnly = 'brief' in options || (depth !== null && depth < 0);
    if (nameOnly) return options.stylize(`[${layoutOf(this)}]`, 'special');
    // Inside another value, the first line would start further right than the rest.
    return depth === options.depth ? glance(this) : `\n${glance(this)}`;
  },
});

mixin(DataFrame, {
  toString(given?: unknown) {
    const checks = {
      ...TEXT_OPTIONS,
      ...LEVELS,
      ...ABRIDGING,
      maxColwidth: orAbsent(aPositiveCount()),
    };
    const options = parseOptions('toString', given, checks);
    const table = chosen('toString', this, options.columns);
    const formatterAt = formatterFinder(table.frame, options.formatters);
    const excerpt = table.look((frame) => excerptOf(frame, options.maxRows, options.maxCols));
    return tableText(excerpt, 'DataFrame', { ...options, formatterAt });
  },
});

mixin(Series, {
  toString(given?: unknown) {
    const { index, naRep, floatFormat } = TEXT_OPTIONS;
    const flags = { header: aFlag(true), name: aFlag(), length: aFlag(), dtype: aFlag() };
    const options = parseOptions('toString', given, {
      index,
      naRep,
      floatFormat,
      maxRows: ABRIDGING.maxRows,
      ...flags,
    });
    const excerpt = this.look((frame) => excerptOf(frame, options.maxRows));
    return tableText(excerpt, 'Series', { ...options, indexNames: options.header });
  },
});
