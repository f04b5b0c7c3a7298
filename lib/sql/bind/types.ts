import type { TypeName } from 'libpg-query';
import { BOOL, datetime, decimal, MOST_DIGITS, PLAIN, STR, timedelta } from '../../types/dtype.js';
import { suggestion } from '../../values/describe.js';
import type { Statement } from '../syntax/statement.js';
import type { Target } from '../terms.js';

/** By the names that the parser gives them: `integer` is `int4`, and `double precision` `float8`. */
const TYPES = new Map(
  (
    [
      [BOOL, 'bool'],
      [PLAIN.int8, 'tinyint int1'],
      [PLAIN.int16, 'int2'],
      [PLAIN.int32, 'int4'],
      [PLAIN.int64, 'int8'],
      [PLAIN.uint8, 'utinyint'],
      [PLAIN.uint16, 'usmallint'],
      [PLAIN.uint32, 'uinteger'],
      [PLAIN.uint64, 'ubigint'],
      [PLAIN.float32, 'float4'],
      [PLAIN.float64, 'float8 double'],
      [STR, 'text varchar string'],
      ['date', 'date'],
      [datetime('us'), 'timestamp datetime'],
      [datetime('us', 'UTC'), 'timestamptz'],
      [timedelta('us'), 'interval'],
    ] as [Target, string][]
  ).flatMap(([type, names]) => names.split(' ').map((name) => [name, type] as const)),
);

/** PostgreSQL's codes for the unit in `interval '1' year`. */
const INTERVAL_UNITS: Readonly<Record<number, string>> = {
  2: 'month',
  4: 'year',
  8: 'day',
  1024: 'hour',
  2048: 'minute',
  4096: 'second',
};

export function typeIn(statement: Statement, node: TypeName): { to: Target; unit?: string } {
  const { names = [], typmods = [], ...rest } = node;
  statement.refuseRest(rest, node);
  const at = statement.at(node);
  const path = names.map((name) => statement.name(name).text.toLowerCase());
  const name = path.join('.').replace(/^pg_catalog\./, '');
  const figures = typmods.map((it) => {
    const { ival } = statement.expect(it, 'A_Const');
    return ival ? (ival.ival ?? 0) : Number.NaN;
  });
  if (name === 'numeric') {
    const [precision = 18, scale = figures.length === 0 ? 3 : 0] = figures;
    const fits = precision >= 1 && precision <= MOST_DIGITS && scale >= 0 && scale <= precision;
    if (fits && figures.length <= 2) return { to: decimal(precision, scale) };
    throw at.error(`expected DECIMAL(precision, scale), with at most ${MOST_DIGITS} digits`);
  }
  const to = TYPES.get(name);
  const shown = name === 'bpchar' ? 'char' : name;
  if (!to) throw at.unsupported(`the type ${shown}`, suggestion(name, TYPES.keys()).trim());
  const unit = name === 'interval' && figures.length === 1 ? INTERVAL_UNITS[figures[0]] : undefined;
  if (figures.length > 0 && !unit)
    throw at.unsupported(`a length, a precision or a range of units for ${name}`);
  return { to, unit };
}
