// The figures that the log keeps for each file, by which queries skip files.
import type { Key, Summary } from '../../algebra/conditions.js';
import type { Expr } from '../../algebra/expr.js';
import type { Grouped } from '../../algebra/operators/groupby.js';
import { Timestamp } from '../../values/timestamp.js';
import { isPlainObject } from '../../values/value.js';
import type { Column } from './schema.js';

type ByColumn = Readonly<Record<string, unknown>> | undefined;

export interface Statistics {
  readonly numRecords?: number;
  readonly minValues?: ByColumn;
  readonly maxValues?: ByColumn;
  readonly nullCount?: ByColumn;
}

/** They are optional, so ones that cannot be read are as good as none. */
export function statisticsIn(json: string | undefined): Statistics {
  try {
    const stats = JSON.parse(json ?? '{}');
    const isCount = Number.isSafeInteger(stats.numRecords) && stats.numRecords >= 0;
    return isPlainObject(stats) && isCount ? stats : {};
  } catch {
    return {};
  }
}

/** `side` is -1 for a least value, and 1 for a greatest. */
type Bound = (value: unknown, side: -1 | 1) => Key | undefined;

/** JSON rounds larger ones. */
const integer: Bound = (value) => (Number.isSafeInteger(value) ? (value as number) : undefined);

/** Writers cut times short at the millisecond. */
const time =
  (slack: number): Bound =>
  (value, side) => {
    const [, day, clock = 'T00:00', zone = 'Z'] =
      /^(\d{4}-\d\d-\d\d)([T ][\d:.]+)?(Z|[-+]\d\d:\d\d)?$/.exec(String(value)) ?? [];
    const ms = Date.parse(`${day}T${clock.slice(1)}${zone}`);
    return day && Number.isFinite(ms) ? BigInt(ms + side * slack) * 1_000_000n : undefined;
  };

const BOUNDS = new Map<unknown, Bound>(
  Object.entries({
    byte: integer,
    short: integer,
    integer,
    long: integer,
    float: (value) => (typeof value === 'number' ? Math.fround(value) : undefined),
    double: (value) => (typeof value === 'number' ? value : undefined),
    // Writers cut text short too, so the greatest is past all that starts with it.
    string: (value, side) =>
      typeof value === 'string'
        ? Buffer.concat([
            Buffer.from(value.replace(/[\ud800-\udbff]$/, '')),
            Buffer.alloc(Number(side > 0), 0xff),
          ])
        : undefined,
    date: time(0),
    timestamp: time(1),
    timestamp_ntz: time(1),
  } satisfies Record<string, Bound>),
);

export function summaryIn(stats: Statistics, { name, type }: Column): Summary | undefined {
  const bound = BOUNDS.get(type);
  if (!bound) return undefined;
  const nulls = stats.nullCount?.[name];
  return {
    min: bound(stats.minValues?.[name], -1),
    max: bound(stats.maxValues?.[name], 1),
    // NaN is missing to us, and is not counted.
    missing: nulls !== 0 || type === 'float' || type === 'double',
    present: nulls === undefined || nulls !== stats.numRecords,
  };
}

/** As other writers do, we keep figures for the first columns only, and cut long text short. */
const MOST_COLUMNS = 32;
const LONGEST_TEXT = 64;

/** For each column that has figures: its count, and its least and greatest values. */
export function measuresOf(cells: readonly Expr[], { aggregate }: Grouped): Expr[] {
  return cells
    .slice(0, MOST_COLUMNS)
    .flatMap((column) => (['count', 'min', 'max'] as const).map((fn) => aggregate(fn, [column])));
}

const LAST_CHARACTER = '\u{10ffff}';

/** Some readers take a bound that is left out for one that nothing passes, so text always has both. */
function shortened(text: string, side: -1 | 1): string {
  const [start] = new RegExp(`^.{0,${LONGEST_TEXT}}${LAST_CHARACTER}*`, 'su').exec(
    text,
  ) as string[];
  return start === text || side < 0 ? start : start + LAST_CHARACTER;
}

/** A bound as JSON, with every digit; or nothing if it has no such form. */
function boundText(value: unknown, { type }: Column, side: -1 | 1): string | undefined {
  if (value instanceof Timestamp) {
    const isCut = side > 0 && value.microsecond % 1000 > 0;
    const text = new Date(value.getTime() + Number(isCut)).toISOString();
    const written =
      type === 'date' ? text.slice(0, 10) : type === 'timestamp' ? text : text.slice(0, -1);
    return /^\d{4}-/.test(text) ? `"${written}"` : undefined;
  }
  if (value === null) return undefined;
  if (value === Infinity || value === -Infinity) return `"${value}"`;
  if (type !== 'string') return String(value);
  return JSON.stringify(shortened(value as string, side));
}

/** The JSON for a file of `rows` rows, from what `measuresOf` gave. */
export function statisticsText(
  columns: readonly Column[],
  rows: number,
  measures: readonly unknown[],
): string {
  const byColumn = (text: (column: Column, own: unknown[]) => string | undefined): string => {
    const entries = columns.slice(0, MOST_COLUMNS).flatMap((column, j) => {
      const json = text(column, measures.slice(3 * j, 3 * j + 3));
      return json === undefined ? [] : `${JSON.stringify(column.name)}:${json}`;
    });
    return `{${entries.join()}}`;
  };
  const least = byColumn((column, [, min]) => boundText(min, column, -1));
  const greatest = byColumn((column, [, , max]) => boundText(max, column, 1));
  const nulls = byColumn((_, [count]) => String(rows - (count as number)));
  return `{"numRecords":${rows},"minValues":${least},"maxValues":${greatest},"nullCount":${nulls}}`;
}
