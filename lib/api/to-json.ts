// Writing JSON and JSON Lines.

import { nameOf } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { ValueError } from '../errors.js';
import type { Handler } from '../io/json/cells.js';
import { ORIENTS, type Orient } from '../io/json/read.js';
import { writeJson } from '../io/json/write.js';
import { type TimeUnit, ticksPerSecond } from '../values/time-unit.js';
import { DataFrame } from './dataframe.js';
import { mixin } from './mixin.js';
import { aCallback, aFlag, oneOf, orAbsent, satisfying } from './options.js';
import { aDateUnit } from './read-json.js';
import { Series } from './series.js';
import { type DeliveryOptions, type Destination, writerMethod } from './writer.js';

export interface ToJsonOptions {
  /** By default `'columns'`, or `'index'` for a Series, or `'records'` with `lines`. */
  orient?: Orient;
  /** Whether each record is a line of its own. */
  lines?: boolean;
  /** Times as numbers, as they are by default, or as ISO 8601 text. */
  dateFormat?: 'epoch' | 'iso';
  /** The unit of those numbers, or the precision of that text. By default `'ms'`. */
  dateUnit?: TimeUnit;
  /** The decimals that floats are rounded to. By default none is rounded. */
  doublePrecision?: number;
  /** Whether characters beyond ASCII are escaped, as they are by default. */
  forceAscii?: boolean;
  /** Whether the orients `'split'` and `'table'` have the row labels, as they do by default. */
  index?: boolean;
  /** The spaces for each level. By default there is no white space. */
  indent?: number;
  /** Gives what to write for an object that JSON has no form for. */
  defaultHandler?: (value: unknown) => unknown;
}

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * Writes JSON to a file or a stream, on other threads. A file is replaced at one stroke once all
     * is written. A name that ends in `.gz` is compressed.
     */
    toJson(destination: Destination, options?: ToJsonOptions & DeliveryOptions): Promise<void>;
    /**
     * The frame as JSON text.
     * @example new sb.DataFrame({ a: [1, 2], b: ['x', null] }).toJson({ orient: 'records' }) // '[{"a":1,"b":"x"},{"a":2,"b":null}]'
     */
    toJson(options?: ToJsonOptions): string;
  }
}

declare module './series.js' {
  interface Series<T> {
    /** Writes JSON to a file or a stream, on other threads. */
    toJson(destination: Destination, options?: ToJsonOptions & DeliveryOptions): Promise<void>;
    /**
     * The Series as JSON text.
     * @example new sb.Series([1.5, null], { index: ['a', 'b'] }).toJson() // '{"a":1.5,"b":null}'
     */
    toJson(options?: ToJsonOptions): string;
  }
}

const upTo = (most: number) =>
  orAbsent(
    satisfying<number>(
      `an integer from 0 to ${most}`,
      (value) => Number.isInteger(value) && (value as number) >= 0 && (value as number) <= most,
    ),
  );

const OPTIONS = {
  orient: orAbsent(oneOf(ORIENTS)),
  lines: aFlag(false),
  dateFormat: orAbsent(oneOf(['epoch', 'iso'])),
  dateUnit: aDateUnit('ms'),
  doublePrecision: upTo(15),
  forceAscii: aFlag(true),
  index: orAbsent(aFlag()),
  indent: upTo(100),
  defaultHandler: aCallback<Handler>(),
};

/** What each orient must have as `index`, unless it takes either. */
const HAS_INDEX: Partial<Record<Orient, boolean>> = {
  columns: true,
  index: true,
  records: false,
  values: false,
};

function refuseIf(conflict: boolean, problem: string): void {
  if (conflict) throw new ValueError(`toJson: ${problem}`);
}

const toJson = writerMethod({
  method: 'toJson',
  options: OPTIONS,
  gives: 'text',
  prepare(object, { lines, dateFormat, indent = 0, defaultHandler, ...given }) {
    const isSeries = object.ndim === 1;
    const orient = given.orient ?? (lines ? 'records' : isSeries ? 'index' : 'columns');
    const index = given.index ?? HAS_INDEX[orient] ?? true;
    refuseIf(
      lines && orient !== 'records',
      `with lines, orient must be 'records', not '${orient}'`,
    );
    refuseIf(lines && indent > 0, 'with lines, there can be no indent');
    refuseIf(
      index !== (HAS_INDEX[orient] ?? index),
      `orient '${orient}' cannot have index: ${index}`,
    );
    refuseIf(orient === 'table' && dateFormat === 'epoch', "orient 'table' has ISO dates");
    const style = {
      ascii: given.forceAscii,
      iso: dateFormat === 'iso' || orient === 'table',
      perSecond: ticksPerSecond(given.dateUnit),
      decimals: given.doublePrecision,
      indent,
    };
    const named =
      isSeries && orient === 'table'
        ? object.derive((frame) => ({ ...frame, labels: Labels.of([nameOf(frame) ?? 'values']) }))
        : object;
    const options = { orient, isSeries, lines, index, style, defaultHandler };
    return [named, (frame, outlet) => writeJson(frame, outlet, options)];
  },
});

mixin(DataFrame, { toJson });
mixin(Series, { toJson });
