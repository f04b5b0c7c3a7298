// Columns from the text in which PostgreSQL sends each of its types.
import { cast } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { stacked } from '../../algebra/operators/concat.js';
import { fromValues, retype } from '../../algebra/primitives.js';
import { refuseLost } from '../../algebra/refuse.js';
import { parsedNumbers, parsedTimes } from '../../algebra/text.js';
import { ValueError } from '../../errors.js';
import {
  BOOL,
  type DatetimeType,
  type DType,
  datetime,
  decimal,
  FLOAT_DIGITS,
  FLOAT32,
  FLOAT64,
  INT32,
  INT64,
  MOST_DIGITS,
  OBJECT,
  PLAIN,
  STR,
  timedelta,
  UINT64,
} from '../../types/dtype.js';
import { holds } from '../../types/infer.js';
import { quote } from '../../values/describe.js';
import { fromBigInt } from '../../values/value.js';
import { fitsFloat, textColumn } from './columns.js';
import type { ColumnReader } from './database.js';
import { fromJsonText } from './json-text.js';
import type { PgClient, PgField } from './postgres-session.js';
import { digitsOf } from './postgres-types.js';

const AS_TEXT_ADVICE = "Convert it in the query, or give the column the dtype 'str'";

const TEXT: ColumnReader = { batch: textColumn, finish: stacked };

/** Each cell is parsed to a value that `type` holds. */
function parsing(type: DType, parse: (text: string) => unknown, finish = stacked): ColumnReader {
  return {
    batch(cells) {
      for (let i = 0; i < cells.length; i++)
        if (cells[i] !== null) cells[i] = parse(cells[i] as string);
      return fromValues(cells, type);
    },
    finish,
  };
}

const integer = (text: string) =>
  text.length <= FLOAT_DIGITS ? Number(text) : fromBigInt(BigInt(text));

/** Of all the shortest spellings of a float, one is misread by rounding it to a double first. */
const single = (text: string): number =>
  Number(text.endsWith('e-26') ? text.replace('7.038531e', '7.0385307e') : text);

function times(type: DatetimeType, { name }: PgField): ColumnReader {
  const message = `readSql: column ${quote(name)} has {}, which is not in the years 1 to 9999. ${AS_TEXT_ADVICE}`;
  const parsed = (text: Expr) =>
    refuseLost(text, parsedTimes(text, type, { iso: true }), { message });
  return { batch: (cells) => parsed(textColumn(cells)), finish: stacked };
}

function microseconds(text: string): bigint {
  const [whole, days = 0, sign, hours = 0, minutes = 0, seconds = 0, fraction = ''] =
    /^(?:([+-]?\d+) days? ?)?(?:([+-]?)(\d+):(\d+):(\d+)(?:\.(\d+))?)?$/.exec(text) ?? [];
  const clock =
    ((BigInt(hours) * 60n + BigInt(minutes)) * 60n + BigInt(seconds)) * 1_000_000n +
    BigInt(fraction.padEnd(6, '0'));
  const total = BigInt(days) * 86_400_000_000n + (sign === '-' ? -clock : clock);
  if (whole !== undefined && holds(INT64, total)) return total;
  throw new ValueError(
    `the interval ${quote(text)} has no fixed length, or is too long. ${AS_TEXT_ADVICE}`,
  );
}

/** A `numeric` that does not say what it holds has the plainest type that keeps all its digits. */
function numerics({ dataTypeModifier }: PgField): ColumnReader {
  const declared = digitsOf(dataTypeModifier);
  const seen = { whole: 0, scale: 0, tooFine: false, infinite: false };
  const integers = new Set([INT64, UINT64]);
  const note = (text: string): string | null => {
    const [, whole, decimals = ''] = /^-?0?(\d*)(?:\.(\d+))?$/.exec(text) ?? [];
    if (whole === undefined) {
      seen.infinite ||= text !== 'NaN';
      return text === 'NaN' ? null : text;
    }
    seen.whole = Math.max(seen.whole, whole.length);
    seen.scale = Math.max(seen.scale, decimals.length);
    seen.tooFine ||= !fitsFloat(text);
    if (decimals === '' && (whole.length > FLOAT_DIGITS || text[0] === '-'))
      for (const type of integers) if (!holds(type, BigInt(text))) integers.delete(type);
    return text;
  };
  const typeOfAll = (): DType => {
    if (declared?.precision === 20 && declared.scale === 0 && integers.has(UINT64)) return UINT64;
    if (declared && Math.max(declared.precision, declared.scale) <= MOST_DIGITS)
      return decimal(Math.max(declared.precision, declared.scale), declared.scale);
    if (seen.scale === 0 && !seen.infinite && integers.size > 0) return [...integers][0];
    if (!seen.tooFine) return FLOAT64;
    return seen.infinite || seen.whole + seen.scale > MOST_DIGITS
      ? STR
      : decimal(MOST_DIGITS, seen.scale);
  };
  return parsing(STR, note, (parts) => {
    const type = typeOfAll();
    return ('bits' in type ? parsedNumbers : cast)(stacked(parts), type);
  });
}

/** pg parses an array. Its own readings of the items lose nothing for these types, but are text for `int8`. */
function arrays(field: PgField, client: PgClient, item = (value: unknown) => value): ColumnReader {
  const parse = client.getTypeParser(field.dataTypeID, 'text');
  const each = (value: unknown): unknown => (Array.isArray(value) ? value.map(each) : item(value));
  return parsing(OBJECT, (text) => each(parse(text)));
}

const json = () => parsing(OBJECT, fromJsonText);

/** By a type's OID. Any other type is text. */
const READERS: Readonly<Record<number, (field: PgField, client: PgClient) => ColumnReader>> = {
  16: () => parsing(BOOL, (text) => text === 't'),
  17: () => parsing(OBJECT, (text) => new Uint8Array(Buffer.from(text.slice(2), 'hex'))),
  20: () => parsing(INT64, integer),
  21: () => parsing(PLAIN.int16, Number),
  23: () => parsing(INT32, Number),
  26: () => parsing(PLAIN.uint32, Number),
  114: json,
  700: () => parsing(FLOAT32, single),
  701: () => parsing(FLOAT64, Number),
  1016: (field, client) =>
    arrays(field, client, (id) => (typeof id === 'string' ? integer(id) : id)),
  1082: (field) => times(datetime('ms'), field),
  1114: (field) => times(datetime('us'), field),
  1184: (field) => times(datetime('us', 'UTC'), field),
  1186: () => parsing(INT64, microseconds, (parts) => retype(stacked(parts), timedelta('us'))),
  1700: numerics,
  3802: json,
  // Arrays of boolean, int2, int4, text, varchar, float4, float8 and uuid.
  ...Object.fromEntries([1000, 1005, 1007, 1009, 1015, 1021, 1022, 2951].map((id) => [id, arrays])),
};

export function readerOf(field: PgField, verbatim: boolean, client: PgClient): ColumnReader {
  if (field.format === 'binary')
    throw new ValueError('readSql: expected a client without the option { binary: true }');
  return (!verbatim && READERS[field.dataTypeID]?.(field, client)) || TEXT;
}
