// Partitions as `key=value` folders, in Hive's spelling.
import { ParserError } from '../../errors.js';
import { BOOL, type DType, FLOAT64, INT64, STR } from '../../types/dtype.js';
import { digitsAt } from '../../values/decimal.js';
import { quote } from '../../values/describe.js';
import { Period } from '../../values/frequencies/period.js';
import { Timedelta } from '../../values/timedelta.js';
import { Timestamp } from '../../values/timestamp.js';
import type { Member } from './find-files.js';

const MISSING = '__HIVE_DEFAULT_PARTITION__';

/** Of a folder, in bytes, on the usual file systems. */
export const LONGEST_NAME = 255;

/** A key, and its value in each file. */
export interface KeyTexts {
  readonly name: string;
  readonly texts: readonly (string | null)[];
}

const percent = (character: string): string =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

/** Every ASCII character that some file system or reader could take for more than text. */
const escaped = (text: string): string => text.replace(/[^\w.\-\u0080-\uffff]|\.$/g, percent);

/** One folder's name. It has no separator in it, and is neither hidden nor `..`. */
export function folderName(key: string, text: string | null): string {
  const value = text === MISSING ? text.replace('_', percent) : escaped(text ?? MISSING);
  return `${escaped(key).replace(/^[._]/, percent)}=${value}`;
}

/** A percent sign that starts no escape stands for itself. */
export function unescaped(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) =>
    Buffer.from(run.replaceAll('%', ''), 'hex').toString(),
  );
}

/** The keys in the files' folders, in order of first appearance. A file without one has it missing. */
export function keysOf(files: readonly Member[]): KeyTexts[] {
  const keys = new Map<string, (string | null)[]>();
  files.forEach(({ folders }, file) => {
    for (const folder of folders) {
      const at = folder.indexOf('=');
      if (at < 1) continue;
      const [name, value] = [unescaped(folder.slice(0, at)), folder.slice(at + 1)];
      const texts = keys.get(name) ?? files.map(() => null);
      texts[file] = value === MISSING ? null : unescaped(value);
      keys.set(name, texts);
    }
  });
  return [...keys].map(([name, texts]) => ({ name, texts }));
}

const isInt64 = (text: string): boolean =>
  /^(0|-?[1-9]\d{0,18})$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text);

/** Only where the text is how the value is written, so that `007` and `1.10` stay what they are. */
const GUESSES: readonly (readonly [DType, (text: string) => boolean])[] = [
  [INT64, isInt64],
  [FLOAT64, (text) => /\d$/.test(text) && String(Number(text)) === text.replace(/\.0$/, '')],
  [BOOL, (text) => /^(true|false)$/i.test(text)],
];

export function guessedType({ texts }: KeyTexts): DType {
  const present = [...new Set(texts)].filter((text) => text !== null);
  return GUESSES.find(([, fits]) => present.length > 0 && present.every(fits))?.[0] ?? STR;
}

function parsed(text: string, type: DType): unknown {
  switch (type.kind) {
    case 'bool':
      return { true: true, false: false }[text.toLowerCase()];
    case 'int':
    case 'uint': {
      const value = /^[-+]?\d+$/.test(text) ? BigInt(text) : undefined;
      const wrap = type.kind === 'int' ? BigInt.asIntN : BigInt.asUintN;
      return value !== undefined && wrap(type.bits, value) === value ? value : undefined;
    }
    case 'float': {
      const value = Number(text.replace(/^(-?)inf$/, '$1Infinity') || 'none');
      return Number.isNaN(value) ? (/^nan$/i.test(text) ? null : undefined) : value;
    }
    case 'datetime':
      return new Timestamp(text, { tz: type.tz });
    case 'timedelta':
      return new Timedelta(text);
    case 'period':
      return new Period(text, { freq: type.unit.name });
    case 'decimal':
      return digitsAt(type.scale, text) === undefined ? undefined : text;
    case 'object':
      return Uint8Array.from(Buffer.from(text));
    default:
      return text;
  }
}

/** A key's values as those of `type`. */
export function valuesOfKey({ name, texts }: KeyTexts, type: DType): unknown[] {
  const values = new Map<string | null, unknown>([[null, null]]);
  return texts.map((text) => {
    if (text === null || values.has(text)) return values.get(text);
    let cause: unknown;
    try {
      values.set(text, parsed(text, type));
    } catch (error) {
      cause = error;
    }
    if (values.get(text) !== undefined) return values.get(text);
    throw new ParserError(
      `the partition ${quote(name)} has the value ${quote(text)}, which is not of dtype ${type.name}`,
      { cause },
    );
  });
}

/** A value as `valuesOfKey` reads it. */
export function textOfKey(value: unknown, type: DType): string | null {
  if (value === null) return null;
  if (type.kind === 'float') return String(value).replace(/^-?\d+$/, '$&.0');
  return value instanceof Timestamp ? String(value).replace(/ 00:00:00$/, '') : String(value);
}
