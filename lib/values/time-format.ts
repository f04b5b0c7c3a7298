// The formats of `strftime` and `strptime`, cut into the steps that native/text/time_format.cc follows.
import { ValueError } from '../errors.js';
import { quote } from './describe.js';

/** A directive, with the flag between its `%` and its letter; or plain text. */
export type FormatStep = {
  readonly code?: string;
  readonly flag?: string;
  readonly literal?: string;
};

const SHORTHANDS: Readonly<Record<string, string>> = {
  c: '%a %b %e %H:%M:%S %Y',
  D: '%m/%d/%y',
  F: '%Y-%m-%d',
  h: '%b',
  n: '\n',
  r: '%I:%M:%S %p',
  R: '%H:%M',
  t: '\t',
  T: '%H:%M:%S',
  x: '%m/%d/%y',
  X: '%H:%M:%S',
};

const READ = 'aAbBdefGHIjmMpSuUVwWyYzZ';
const CODES = { read: READ, write: `${READ}CgklPs` };

export function formatSteps(format: string, use: keyof typeof CODES): FormatStep[] {
  if (typeof format !== 'string')
    throw new ValueError(`expected a format such as '%Y-%m-%d', found ${quote(format)}`);
  return [...format.matchAll(/%([-_0^:]?)(.?)|[^%]+/gsu)].flatMap(
    ([text, flag, code]): FormatStep[] => {
      if (code === undefined || code === '%')
        return [{ literal: code ?? (use === 'read' ? text.replace(/\s+/g, ' ') : text) }];
      if (Object.hasOwn(SHORTHANDS, code)) return formatSteps(SHORTHANDS[code], use);
      if (code && CODES[use].includes(code)) return [{ code, flag }];
      throw new ValueError(
        `cannot ${use} ${quote(text)} in the format ${quote(format)}. For a percent sign, write %%.`,
      );
    },
  );
}

export function hasDirective(steps: readonly FormatStep[], codes: string): boolean {
  return steps.some(({ code }) => code !== undefined && codes.includes(code));
}
