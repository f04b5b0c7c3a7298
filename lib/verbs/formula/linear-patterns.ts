// A stranger's pattern is matched by RE2's method, whose time is linear in the text. RegExp's may be exponential.
import { createRequire } from 'node:module';
import type * as Library from 're2js';
import type { Expr } from '../../algebra/expr.js';
import { ValueError } from '../../errors.js';
import { BOOL } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { eachValue } from '../text/each-value.js';
import type { Reach } from '../text/patterns.js';

const MOST_CHARACTERS = 1000;
/** Each character of a cell may cost a step of each instruction. */
const MOST_INSTRUCTIONS = 2000;

function compiled(source: string, ignoreCase: boolean): Library.RE2JS {
  const { RE2JS }: typeof Library = createRequire(import.meta.url)('re2js');
  try {
    const flags = ignoreCase ? RE2JS.CASE_INSENSITIVE : 0;
    const pattern = source.length <= MOST_CHARACTERS && RE2JS.compile(source, flags);
    if (pattern && pattern.programSize() <= MOST_INSTRUCTIONS) return pattern;
  } catch (cause) {
    const reason = (cause as Error).message;
    throw new ValueError(`the pattern ${quote(source)} is not in RE2's syntax: ${reason}`, {
      cause,
    });
  }
  throw new ValueError(`the pattern ${quote(source)} is too large`);
}

/** The test of a column of text. A pattern that cannot be used throws now. */
export function linearTest(
  source: string,
  reach: Reach,
  ignoreCase: boolean,
): (text: Expr) => Expr {
  const pattern = compiled(source, ignoreCase);
  const tests = {
    contains: (cell: string) => pattern.test(cell),
    match: (cell: string) => pattern.matcher(cell).lookingAt(),
    fullmatch: (cell: string) => pattern.testExact(cell),
  };
  return (text) => eachValue(text, BOOL, tests[reach]);
}
