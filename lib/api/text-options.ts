// The options that `toString`, `toHtml`, `toMarkdown` and `toLatex` have in common.
import type { Frame } from '../algebra/frame.js';
import { ValueError } from '../errors.js';
import type { TextOptions } from '../io/display/texts.js';
import { printFloat } from '../values/printf.js';
import type { Label } from '../values/value.js';
import { columnPositions } from '../verbs/columns.js';
import { entriesOf } from './construct.js';
import { aCount, aFlag, aString, type Check, oneOf, orAbsent, satisfying } from './options.js';
import { aFloatFormat, aHeader, someLabels, type ToCsvOptions } from './to-csv.js';
import type { AnyRow } from './typing.js';

type Formatter = (cell: never) => unknown;

export interface TableTextOptions<Row = AnyRow>
  extends Pick<ToCsvOptions<Row>, 'columns' | 'header' | 'index'> {
  /** What a missing value is written as. */
  naRep?: string;
  /** Such as `'%.2f'`, `'%.3e'` or `'%.6g'`; or a function. */
  floatFormat?: string | ((value: number) => string);
  /** Functions that write the cells that are present: one for each column, or some by label. */
  formatters?:
    | readonly Formatter[]
    | { readonly [K in keyof Row]?: (cell: NonNullable<Row[K]>) => unknown }
    | ReadonlyMap<Label, Formatter>;
  /** Whether the names of the levels are written, as they are by default. */
  indexNames?: boolean;
}

export interface LevelOptions {
  /** Whether an outer label is left out where it repeats the one before, as it is by default. */
  sparsify?: boolean;
}

export interface AbridgingOptions {
  /** The middle is left out of more rows than this, or columns. By default all are written. */
  maxRows?: number | null;
  maxCols?: number | null;
  /** Whether the shape follows the table; with `'truncate'`, only if some is left out. */
  showDimensions?: boolean | 'truncate';
}

export const aFloatWriter: Check<TextOptions['floatFormat']> = (value, reject) => {
  if (typeof value === 'function') return (cell) => value(cell);
  const format = aFloatFormat(value, reject);
  return format && ((cell) => printFloat(cell, format));
};

const someFormatters = satisfying<unknown>('functions, in a list or by label', (value) =>
  Boolean(
    (Array.isArray(value) ? [...value.entries()] : entriesOf(value))?.every(
      ([, fn]) => typeof fn === 'function',
    ),
  ),
);

export const TEXT_OPTIONS = {
  columns: someLabels,
  header: aHeader,
  index: aFlag(true),
  naRep: aString(),
  floatFormat: aFloatWriter,
  formatters: someFormatters,
  indexNames: aFlag(true),
};

export const LEVELS = { sparsify: aFlag(true) };

export const ABRIDGING = {
  maxRows: orAbsent(aCount()),
  maxCols: orAbsent(aCount()),
  showDimensions: oneOf([true, false, 'truncate'], false),
};

export function formatterFinder(frame: Frame, formatters: unknown): TextOptions['formatterAt'] {
  if (formatters === undefined) return undefined;
  const { length } = frame.labels;
  if (Array.isArray(formatters)) {
    if (formatters.length === length) return (position) => formatters[position];
    throw new ValueError(
      `expected ${length} formatters, one for each column, found ${formatters.length}`,
    );
  }
  const found = new Map<number, Formatter>();
  for (const [label, formatter] of entriesOf(formatters) ?? [])
    for (const position of columnPositions(frame, label))
      found.set(position, formatter as Formatter);
  return (position) => found.get(position);
}
