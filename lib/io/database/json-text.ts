// `object` cells as JSON, and back, with every digit of an integer.
import { DTypeError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import { fromBigInt, isList, isMissing, isPlainObject } from '../../values/value.js';

const DEEPEST = 100;

/** A value that would not read back as itself is an error. */
export function toJsonText(value: unknown, depth = 0): string {
  if (isMissing(value)) return 'null';
  if (typeof value === 'bigint' || typeof value === 'boolean') return String(value);
  if (typeof value === 'string' || Number.isFinite(value)) return JSON.stringify(value);
  if (depth === DEEPEST)
    throw new DTypeError(`a cell contains itself, or has over ${DEEPEST} levels of nesting`);
  const inner = (item: unknown): string => toJsonText(item, depth + 1);
  if (isList(value) && !(value instanceof Uint8Array))
    return `[${Array.from(value as unknown[], inner)}]`;
  if (isPlainObject(value))
    return `{${Object.entries(value).map(([key, item]) => `${inner(key)}:${inner(item)}`)}}`;
  throw new DTypeError(`${quote(value)} has no form in JSON. Map such cells to plain values first`);
}

/** A string, and the colon after it if it is a key; or a number. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?|-?\d[\d.eE+-]*/g;

/** `JSON.parse` would round a long integer, so that goes through it as text. A first letter tells which is which. */
export function fromJsonText(text: string): unknown {
  if (!/(?<![.\d])\d{16}/.test(text)) return JSON.parse(text);
  const marked = text.replace(TOKEN, (token, colon) => {
    if (token[0] === '"') return colon ? token : `"s${token.slice(1)}`;
    return /^-?\d{16,}$/.test(token) ? `"n${token}"` : token;
  });
  return JSON.parse(marked, (_, value) => {
    if (typeof value !== 'string') return value;
    return value[0] === 's' ? value.slice(1) : fromBigInt(BigInt(value.slice(1)));
  });
}
