// SQLite stores five kinds of cell in a column of any type, and keeps that type's name as it was
// written. So a name says what the cells mean, and its words choose an affinity that alters none.
import { cast } from '../../algebra/cast.js';
import { convert } from '../../algebra/convert.js';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { stacked } from '../../algebra/operators/concat.js';
import { fromValues, literal, over } from '../../algebra/primitives.js';
import {
  BOOL,
  type DType,
  datetime,
  decimal,
  FLOAT64,
  INT64,
  isNumber,
  MOST_DIGITS,
  OBJECT,
  STR,
  timedelta,
  UINT64,
} from '../../types/dtype.js';
import { holds } from '../../types/infer.js';
import { TIME_UNITS, type TimeUnit } from '../../values/time-unit.js';
import { fromBigInt } from '../../values/value.js';
import { textColumn } from './columns.js';
import type { ColumnReader, Contents, Slot } from './database.js';
import { fromJsonText } from './json-text.js';

const DURATIONS: Readonly<Record<TimeUnit, string>> = {
  s: 'SECONDS INTEGER',
  ms: 'MILLISECONDS INTEGER',
  us: 'MICROSECONDS INTEGER',
  ns: 'NANOSECONDS INTEGER',
};

/** Integers, and text from 2^63 on, which any affinity for numbers would round. */
const UNSIGNED = 'UNSIGNED64 BLOB';
const JSON_TEXT = 'JSON TEXT';

const TYPES = {
  bool: 'BOOLEAN',
  int: 'INTEGER',
  uint: 'INTEGER',
  float: 'REAL',
  str: 'TEXT',
  bytes: 'BLOB',
  json: JSON_TEXT,
};

export function typeFor(contents: Contents): string {
  if (contents.kind === 'decimal') return `DECIMAL TEXT(${contents.precision}, ${contents.scale})`;
  if (contents.kind === 'timedelta') return DURATIONS[contents.unit];
  if (contents.kind === 'datetime')
    return `TIMESTAMP${contents.tz === null ? '' : 'TZ'}${contents.unit === 'ns' ? '(9)' : ''}`;
  return contents === UINT64 ? UNSIGNED : TYPES[contents.kind as keyof typeof TYPES];
}

/** By SQLite's rules, in their order. */
function affinityOf(declared: string): DType {
  if (declared.includes('INT')) return INT64;
  if (/CHAR|CLOB|TEXT/.test(declared)) return STR;
  return /BLOB|^(ANY)?$/.test(declared) ? OBJECT : FLOAT64;
}

const unitOf = (declared: string) => TIME_UNITS.find((unit) => DURATIONS[unit] === declared);

export function slotOf(declared: string): Slot {
  const name = declared.toUpperCase();
  if (name === 'DATE') return { kind: 'date' };
  if (name === JSON_TEXT) return { kind: 'json' };
  return { kind: isNumber(affinityOf(name)) ? 'number' : 'other', unit: unitOf(name) };
}

/** What a declared type may mean. It applies only if every cell that is not NULL fits. */
interface Meaning {
  readonly type: DType;
  fits(cell: unknown): boolean;
}

const isInteger = (cell: unknown): boolean => typeof cell === 'bigint';

function timeMeaning(unit: 'us' | 'ns', tz: 'UTC' | null): Meaning {
  const day = String.raw`\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])`;
  const clock = String.raw`[ T]\d\d:\d\d(:\d\d(\.\d{1,${unit === 'us' ? 6 : 9}})?)?`;
  const form = new RegExp(`^${day}(${clock}${tz ? String.raw`(Z|[+-]\d\d:\d\d)?` : ''})?$`);
  return { type: datetime(unit, tz), fits: (cell) => typeof cell === 'string' && form.test(cell) };
}

/** The first that fits is taken. */
function meaningsOf(declared: string): Meaning[] {
  const unit = unitOf(declared);
  if (unit) return [{ type: timedelta(unit), fits: isInteger }];
  if (/^BOOL(EAN)?$/.test(declared)) return [{ type: BOOL, fits: (it) => it === 0n || it === 1n }];
  if (declared === UNSIGNED) {
    const fits = (cell: unknown) => /^\d+$/.test(`${cell}`) && holds(UINT64, BigInt(`${cell}`));
    return [{ type: UINT64, fits }];
  }
  if (/^(DATE|TIMESTAMP)/.test(declared)) {
    const zones = /TZ|WITH /.test(declared) ? (['UTC'] as const) : ([null, 'UTC'] as const);
    const units = declared.includes('(9)') ? (['ns'] as const) : (['us', 'ns'] as const);
    return zones.flatMap((tz) => units.map((unit) => timeMeaning(unit, tz)));
  }
  const [, precision, scale] = /^DECIMAL TEXT\((\d+), ?(\d+)\)$/.exec(declared)?.map(Number) ?? [];
  if (!(precision > 0 && precision <= MOST_DIGITS && scale <= precision)) return [];
  const type = decimal(precision, scale);
  return [{ type, fits: (cell) => holds(type, cell) }];
}

/** The kinds of cell, as bits. A `LONG` integer is one that a float might round. */
const [INTEGER, LONG, REAL, TEXT, OTHER] = [1, 2, 4, 8, 16];
const KINDS: Readonly<Record<string, number>> = { bigint: INTEGER, number: REAL, string: TEXT };

function typeOfKinds(kinds: number): DType {
  if ((kinds & ~(INTEGER | LONG)) === 0) return INT64;
  return (kinds & ~(INTEGER | REAL)) === 0 ? FLOAT64 : kinds === TEXT ? STR : OBJECT;
}

function parsedJson(cell: unknown): unknown {
  return typeof cell === 'string' ? fromJsonText(cell) : cell;
}

/** @param declared The column's type, if it comes straight from a table. */
export function readerOf(declared: string | null, verbatim: boolean): ColumnReader {
  const name = declared?.toUpperCase() ?? '';
  if (name === JSON_TEXT && !verbatim)
    return { batch: (cells) => fromValues(cells.map(parsedJson), OBJECT), finish: stacked };
  let meanings = verbatim ? [] : meaningsOf(name);
  let seen = 0;
  const blanks = new Set<Expr>();
  return {
    batch(cells) {
      meanings = meanings.filter(({ fits }) => cells.every((cell) => cell === null || fits(cell)));
      let kinds = 0;
      for (let i = 0; i < cells.length; i++) {
        const cell = cells[i];
        if (cell === null) continue;
        kinds |= KINDS[typeof cell] ?? OTHER;
        if (typeof cell === 'bigint') cells[i] = fromBigInt(cell);
        else if (cell instanceof Uint8Array) cells[i] = new Uint8Array(cell);
        if (typeof cells[i] === 'bigint') kinds |= LONG;
      }
      seen |= kinds;
      const part = kinds === TEXT ? textColumn(cells) : fromValues(cells, typeOfKinds(kinds));
      if (kinds === 0) blanks.add(part);
      return part;
    },
    finish(parts) {
      const meant = meanings[0]?.type;
      const stored = seen === 0 ? (meant ?? affinityOf(name)) : typeOfKinds(seen);
      const cells = stacked(
        parts.map((part) =>
          blanks.has(part) ? over(rowsOf(part), literal(null, stored)) : cast(part, stored),
        ),
      );
      return meant ? convert(cells, meant) : cells;
    },
  };
}
