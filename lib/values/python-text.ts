// JavaScript values as Python's `str` writes them, for `astype('str')` on `object` cells.
import { Timedelta } from './timedelta.js';
import { Timestamp } from './timestamp.js';
import { isList, isMissing, isPlainObject } from './value.js';

function numberText(value: number): string {
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf';
  if (Number.isSafeInteger(value)) return String(value);
  const size = Math.abs(value);
  if (size < 1e-4 || size >= 1e16) return value.toExponential().replace(/(?<=e[+-])\d$/, '0$&');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

/** An item of a list or a dict. */
function represented(value: unknown, within: readonly unknown[]): string {
  if (typeof value !== 'string') return written(value, within);
  const mark = value.includes("'") && !value.includes('"') ? '"' : "'";
  const escaped = JSON.stringify(value).slice(1, -1).replaceAll('\\"', '"');
  return mark + escaped.replaceAll(mark, `\\${mark}`) + mark;
}

function written(value: unknown, within: readonly unknown[]): string {
  if (isMissing(value)) return Number.isNaN(value) ? 'nan' : 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number') return numberText(value);
  if (value instanceof Date) return new Timestamp(value).toString();
  if (value instanceof Timedelta) return value.toString();
  if (within.includes(value)) return '...';
  const item = (it: unknown): string => represented(it, [...within, value]);
  if (isList(value)) return `[${Array.from(value as unknown[], item).join(', ')}]`;
  if (!(value instanceof Map) && !isPlainObject(value)) return String(value);
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return `{${entries.map((entry) => entry.map(item).join(': ')).join(', ')}}`;
}

export function pythonText(value: unknown): string {
  return written(value, []);
}

/** Python's `bool`: zero and what is empty are false. */
export function pythonTruth(value: unknown): boolean {
  if (isList(value)) return value.length > 0;
  if (value instanceof Timedelta) return value.value !== 0n;
  return isPlainObject(value) ? Object.keys(value).length > 0 : Boolean(value);
}
