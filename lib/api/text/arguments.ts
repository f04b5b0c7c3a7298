// Checking the arguments that several text methods share.
import { ValueError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import { escaped, literalsIn, patternOf } from '../../values/pattern.js';
import type { Pattern } from '../../verbs/text/patterns.js';
import { aFlag, anInteger, checked, orAbsent, satisfying } from '../options.js';

/** A RegExp, or a string that is read as Python reads a pattern. */
export type PatternLike = RegExp | string;

export interface FlagsOption {
  /** Python's flags: letters from `'aimsux'`, or the sum of their numbers in `re`. */
  flags?: string | number;
}

export interface CaseOptions extends FlagsOption {
  /** False ignores case. */
  case?: boolean;
}

const FLAG_BITS = { i: 2, m: 8, s: 16, u: 32, x: 64, a: 256 };

function lettersOf(flags: unknown): string | undefined {
  if (typeof flags === 'string') return /^[aimsux]*$/.test(flags) ? flags : undefined;
  const set = Object.entries(FLAG_BITS).filter(
    ([, bit]) => Number.isInteger(flags) && Number(flags) & bit,
  );
  const sum = set.reduce((total, [, bit]) => total + bit, 0);
  return sum === flags ? set.map(([letter]) => letter).join('') : undefined;
}

export const FLAGS = {
  flags: (value: unknown, reject: (expected: string) => never): string =>
    lettersOf(value ?? '') ?? reject("letters from 'aimsux', or a sum of Python's flags"),
};

export const CASE = { ...FLAGS, case: orAbsent(aFlag(true)) };

export const aPosition = orAbsent(anInteger());

export function textIn(method: string, name: string, value: unknown): string {
  const check = satisfying<string>('text', (it) => typeof it === 'string');
  return checked(method, name, value ?? null, check) as string;
}

export function integerIn(method: string, name: string, value: unknown): number {
  return checked(method, name, value ?? null, anInteger()) as number;
}

export function separatorIn(method: string, name: string, value: unknown): string {
  const check = satisfying('text that is not empty', (it) => typeof it === 'string' && it !== '');
  return checked(method, name, value, check) as string;
}

/** A RegExp keeps its meaning, but goes by code point if its syntax allows. */
function fromRegExp({ source, flags }: RegExp, added: string): RegExp {
  const letters = [...new Set(flags.replace(/[gy]/g, '') + added.replace(/[^ims]/g, ''))].join('');
  try {
    return new RegExp(source, `${letters}u`);
  } catch {
    return new RegExp(source, letters);
  }
}

interface Reading {
  readonly flags?: string;
  readonly case?: boolean;
  readonly regex?: boolean;
}

export function patternIn(method: string, given: unknown, reading: Reading = {}): Pattern {
  const flags = (reading.flags ?? '') + (reading.case === false ? 'i' : '');
  if (given instanceof RegExp) {
    if (reading.regex === false || /[ax]/.test(flags))
      throw new ValueError(
        `${method}: a RegExp goes with neither regex: false nor the flags a and x`,
      );
    const regexp = fromRegExp(given, flags);
    // JavaScript's `$` is not Python's.
    const plain = !regexp.multiline && !regexp.source.includes('$');
    return { regexp, literals: plain ? literalsIn(regexp.source) : undefined };
  }
  const text = textIn(method, 'pat', given);
  const source = reading.regex === false ? escaped(text) : text;
  const own = reading.regex === false ? flags.replace(/[^i]/g, '') : flags;
  try {
    return {
      regexp: patternOf(source, own),
      literals: /[amx]/.test(own) ? undefined : literalsIn(source),
    };
  } catch (cause) {
    const reason = (cause as Error).message.split(': ').pop();
    throw new ValueError(`${method}: the pattern ${quote(text)} is not well formed: ${reason}`, {
      cause,
    });
  }
}
