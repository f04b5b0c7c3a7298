// What the text in a sheet's column stands for: a missing value, or a number that was typed as text.
import { FLOAT_DIGITS } from '../../types/dtype.js';
import { fromBigInt } from '../../values/value.js';
import { MISSING } from '../csv/readings.js';

export const isText = (cell: unknown): cell is string => typeof cell === 'string';

/** As in a CSV, `None` is a word among others, and `NA` a code among two-letter ones. */
export function withMissing(
  cells: unknown[],
  extra: readonly string[],
  keepDefaultNa: boolean,
): unknown[] {
  const missing = new Set(keepDefaultNa ? MISSING : []);
  const words = cells.filter((cell): cell is string => isText(cell) && !missing.has(cell));
  if (words.length > 0) missing.delete('None');
  if (words.length > 0 && words.every((word) => /^[A-Z]{2}$/.test(word))) missing.delete('NA');
  for (const spelling of extra) missing.add(spelling);
  const isMissing = (cell: unknown): boolean =>
    isText(cell) ? missing.has(cell) : extra.length > 0 && extra.includes(String(cell));
  return cells.map((cell) => (isMissing(cell) ? null : cell));
}

export interface Marks {
  readonly decimal: string;
  readonly thousands: string | undefined;
}

const WORDS = new Map<string, unknown>([
  ...['True', 'TRUE', 'true'].map((word) => [word, true] as const),
  ...['False', 'FALSE', 'false'].map((word) => [word, false] as const),
  ['inf', Number.POSITIVE_INFINITY],
  ['-inf', Number.NEGATIVE_INFINITY],
]);

/** Nothing for text that would lose something as a number: a leading zero or plus, or its last digits. */
function figureReader({ decimal, thousands }: Marks): (text: string) => unknown {
  const groups = thousands ? `|[1-9]\\d{0,2}(?:[${thousands}]\\d{3})+` : '';
  const pattern = new RegExp(
    `^(-?(?:0|[1-9]\\d*${groups}))(?:[${decimal}](\\d+))?([eE][-+]\\d\\d?)?$`,
  );
  return (text) => {
    const [, grouped, fraction = '', exponent = ''] = pattern.exec(text.trim()) ?? [];
    if (grouped === undefined) return WORDS.get(text);
    const whole = grouped.replace(/[^-\d]/g, '');
    const digits = whole.replace('-', '').length + fraction.length;
    if (digits <= FLOAT_DIGITS) return Number(`${whole}.${fraction}${exponent}`);
    const integer = fraction + exponent === '' && digits < 20 ? BigInt(whole) : undefined;
    return integer === BigInt.asIntN(64, integer ?? 0n) ? fromBigInt(integer) : undefined;
  };
}

/** As in pandas, text becomes numbers or booleans if the whole column then is. */
export function withFigures(cells: unknown[], marks: Marks): unknown[] {
  const read = figureReader(marks);
  const figures: unknown[] = [];
  const kinds = new Set<string>();
  for (const cell of cells) {
    const figure = isText(cell) ? read(cell) : cell;
    if (figure !== null) kinds.add(typeof figure === 'bigint' ? 'number' : typeof figure);
    if (figure === undefined || kinds.size > 1) return cells;
    figures.push(figure);
  }
  return figures;
}
