// Column labels as the names of stored fields, and back, as pyarrow spells them: `str(label)`, or
// a tuple of those for several levels.
import { typeOfValues } from '../types/infer.js';
import { Period } from '../values/frequencies/period.js';
import { pythonText } from '../values/python-text.js';
import { Timedelta } from '../values/timedelta.js';
import { Timestamp } from '../values/timestamp.js';
import { fromBigInt, type Label } from '../values/value.js';

export function fieldNameOf(label: Label): string {
  if (!Array.isArray(label)) return pythonText(label);
  const parts = label.map((part) => (part === null ? null : fieldNameOf(part)));
  return `(${pythonText(parts).slice(1, -1)}${parts.length === 1 ? ',' : ''})`;
}

const ESCAPE = /\\(?:x(\w{2})|u(\w{4})|U(\w{8})|(.))/g;
const CONTROLS: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, x, u, wide, letter) =>
    letter ? (CONTROLS[letter] ?? letter) : String.fromCodePoint(Number(`0x${x ?? u ?? wide}`)),
  );
}

/** The items of a Python tuple of strings, numbers and `None`. */
export function tupleItems(name: string): (string | null)[] {
  const item = /\s*(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([\w.+-]+))\s*(?:,|$)/gy;
  if (!name.startsWith('(') || !name.endsWith(')')) return [];
  return Array.from(name.slice(1, -1).matchAll(item), ([, single, double, bare]) => {
    if (bare === undefined) return unescaped(single ?? double);
    return bare === 'None' || bare === 'nan' ? null : bare;
  });
}

function integer(text: string): Label {
  if (!/^-?\d{1,20}$/.test(text)) throw new RangeError('not an integer');
  return fromBigInt(BigInt(text));
}

function float(text: string): Label {
  const value = Number(text.replace('inf', 'Infinity'));
  if (Number.isNaN(value) || text.trim() === '') throw new RangeError('not a number');
  return value;
}

/** By the start of a dtype's name. Each throws on text that is not of its type. */
const PARSERS: readonly [RegExp, (text: string, tz: string | null, dtype: string) => Label][] = [
  [/^u?int/i, integer],
  [/^float/i, float],
  [/^bool/, (text) => text === 'True'],
  [/^datetime/, (text, tz) => new Timestamp(text, { tz })],
  [/^timedelta/, (text) => new Timedelta(text)],
  [/^period\[/, (text, _, dtype) => new Period(text, { freq: dtype.slice('period['.length, -1) })],
  [/^none$/, () => null],
];

/** The label of this dtype that `text` spells. */
export function labelFrom(text: string | null, dtype: string, tz: string | null): Label {
  const parse = PARSERS.find(([name]) => name.test(dtype))?.[1];
  if (!parse || text === null) return text;
  return ['None', 'nan', 'NaT', '<NA>'].includes(text) ? null : parse(text, tz, dtype);
}

/** What `labelFrom` needs to know of one label in a level of mixed types. */
export function dtypeOfLabel(label: Label): string {
  return label === null ? 'none' : typeOfValues([label]).name;
}
