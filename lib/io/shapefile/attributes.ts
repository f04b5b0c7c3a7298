// The table of a shapefile: a dBASE file of fixed-width text.
import { isUtf8 } from 'node:buffer';
import { ParserError } from '../../errors.js';
import { BOOL, type DType, datetime, FLOAT64, INT64, STR } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { decodeText, encodingOf, isEncoding } from '../encoding.js';

export interface Attribute {
  readonly name: string;
  readonly values: unknown[];
  /** Undefined where the values decide. */
  readonly type: DType | undefined;
}

export interface Attributes {
  readonly columns: readonly Attribute[];
  /** For each record, whether it is marked as deleted. The columns leave those out. */
  readonly deleted: readonly boolean[];
}

const DESCRIPTOR = 32;
const END_OF_FIELDS = 0x0d;
const DELETED = 0x2a;
const SAMPLE_BYTES = 2 ** 16;

/** The code pages of the common language drivers. 0x57 is "whatever the machine had". */
const DRIVERS: Readonly<Record<number, number>> = {
  1: 437,
  2: 850,
  3: 1252,
  19: 932,
  38: 866,
  77: 936,
  78: 949,
  79: 950,
  80: 874,
  88: 1252,
  89: 1252,
  100: 852,
  101: 866,
  120: 950,
  121: 949,
  122: 936,
  123: 932,
  124: 874,
  125: 1255,
  126: 1256,
  200: 1250,
  201: 1251,
  202: 1254,
  203: 1253,
  204: 1257,
};

const DECIMAL = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;

/** Stars fill a field that has no number, or is too narrow for it. */
function numberIn(text: string): number | bigint | null | undefined {
  if (/^(\*+|nan)$/i.test(text)) return null;
  if (!DECIMAL.test(text)) return undefined;
  const value = Number(text.replace(',', '.'));
  return /^[+-]?\d+$/.test(text) && !Number.isSafeInteger(value) ? BigInt(text) : value;
}

function dayIn(text: string): Date | null | undefined {
  if (/^0+$/.test(text)) return null;
  const iso = text.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3');
  const day = new Date(iso);
  return day.toJSON()?.slice(0, 10) === iso ? day : undefined;
}

function flagIn(text: string): boolean | null | undefined {
  if (text === '?') return null;
  return /^[tyfn]$/i.test(text) ? /[ty]/i.test(text) : undefined;
}

/** For each kind of field but text: what it holds, and a parser that gives undefined if it fails. */
const KINDS: Record<string, [string, (text: string) => unknown, DType]> = {
  N: ['a number', numberIn, FLOAT64],
  F: ['a number', numberIn, FLOAT64],
  D: ['a date', dayIn, datetime('us')],
  L: ['T or F', flagIn, BOOL],
};

/** Bytes up to their padding, which is spaces or zeros. */
function unpadded(bytes: Buffer): Buffer {
  let end = bytes.includes(0) ? bytes.indexOf(0) : bytes.length;
  while (end > 0 && bytes[end - 1] === 0x20) end--;
  return bytes.subarray(0, end);
}

interface Field {
  readonly name: Buffer;
  readonly kind: string;
  readonly decimals: number;
  readonly cells: Buffer[];
}

function tableIn(name: string, dbf: Buffer): { fields: Field[]; deleted: boolean[] } {
  const start = dbf.length > DESCRIPTOR ? dbf.readUInt16LE(8) : 0;
  if (start <= DESCRIPTOR || start > dbf.length || dbf.readUInt16LE(10) === 0)
    throw new ParserError(`${name}: expected a dBASE table, found other bytes`);
  const [count, stride] = [dbf.readUInt32LE(4), dbf.readUInt16LE(10)];
  if (start + count * stride > dbf.length)
    throw new ParserError(`${name} is cut short: expected ${count} records of ${stride} bytes`);
  const all = Array.from({ length: count }, (_, i) => start + i * stride);
  const kept = all.filter((at) => dbf[at] !== DELETED);
  const fields: Field[] = [];
  for (
    let at = DESCRIPTOR, end = 1;
    at + DESCRIPTOR <= start && dbf[at] !== END_OF_FIELDS;
    at += DESCRIPTOR
  ) {
    const [first, width] = [end, dbf[at + 16]];
    end += width;
    if (width === 0 || end > stride)
      throw new ParserError(`${name}: field ${fields.length + 1} does not fit its records`);
    fields.push({
      name: unpadded(dbf.subarray(at, at + 11)),
      kind: String.fromCharCode(dbf[at + 11]),
      decimals: dbf[at + 17],
      cells: kept.map((record) => unpadded(dbf.subarray(record + first, record + first + width))),
    });
  }
  return { fields, deleted: all.map((at) => dbf[at] === DELETED) };
}

/** A .cpg holds a name such as `UTF-8`, `1252`, `ANSI 1251` or `88591`. */
export function encodingIn(name: string, cpg: Buffer): string | undefined {
  const text = decodeText(cpg.subarray(0, 64), 'utf8').trim();
  const page = text
    .replace(/^(ANSI|OEM)\s*/i, '')
    .replace(/^65001$/, 'utf8')
    .replace(/^8859/, 'iso8859');
  if (page === '' || /^system$/i.test(page)) return undefined;
  if (isEncoding(page)) return page;
  throw new ParserError(`${name}: expected an encoding, found ${quote(text)}. Pass { encoding }.`);
}

function undeclaredEncoding(name: string, driver: number, fields: readonly Field[]): string {
  if (DRIVERS[driver]) return `cp${DRIVERS[driver]}`;
  const texts = fields
    .flatMap((field) => [[field.name], field.kind === 'C' ? field.cells : []])
    .flat();
  const odd = texts.filter((text) => !isUtf8(text));
  if (odd.length === 0) return 'utf8';
  const lines = odd.slice(0, SAMPLE_BYTES / 16).flatMap((text) => [text, Buffer.from(' ')]);
  return encodingOf(Buffer.concat(lines), name);
}

export function readAttributes(name: string, dbf: Buffer, declared?: string): Attributes {
  const { fields, deleted } = tableIn(name, dbf);
  const encoding = declared ?? undeclaredEncoding(name, dbf[29], fields);
  const columns = fields.map(({ name: bytes, kind, decimals, cells }): Attribute => {
    const label = decodeText(bytes, encoding);
    if (kind === 'C')
      return {
        name: label,
        values: cells.map((it) => decodeText(it, encoding) || null),
        type: STR,
      };
    if (!KINDS[kind])
      throw new ParserError(
        `${name}: expected field ${quote(label)} to be of type C, N, F, D or L, found ${quote(kind)}`,
      );
    const [expected, parse, type] = KINDS[kind];
    const values = cells.map((cell, row) => {
      const text = cell.toString('latin1').trim();
      const value = text === '' ? null : parse(text);
      if (value !== undefined) return value;
      throw new ParserError(
        `${name}, row ${row + 1}: expected ${expected} in ${quote(label)}, found ${quote(text)}`,
      );
    });
    if (kind !== 'N' || decimals > 0) return { name: label, values, type };
    return { name: label, values, type: values.every((it) => it === null) ? INT64 : undefined };
  });
  return { columns, deleted };
}
