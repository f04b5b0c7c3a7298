// Replacing text, by what it is or by where it is.
import { withColumns } from '../../algebra/frame.js';
import { fromValues, zip } from '../../algebra/primitives.js';
import { replaceSlice } from '../../algebra/strings.js';
import { ValueError } from '../../errors.js';
import { STR } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { groupNames, REFERENCE } from '../../values/pattern.js';
import { isPlainObject } from '../../values/value.js';
import { type Pattern, replaceMatches, replacer } from '../../verbs/text/patterns.js';
import { aFunction } from '../callbacks.js';
import { entriesOf } from '../construct.js';
import { callOnCells } from '../map.js';
import { mixin } from '../mixin.js';
import {
  aFlag,
  anInteger,
  anything,
  aString,
  orAbsent,
  parseOptions,
  withFirst,
} from '../options.js';
import { type Cells, type Owner, StringMethods } from './accessor.js';
import {
  aPosition,
  CASE,
  type CaseOptions,
  type PatternLike,
  patternIn,
  textIn,
} from './arguments.js';

type Replacement = string | ((match: RegExpExecArray) => string);

interface ReplaceOptions extends CaseOptions {
  /** The most replacements in a cell. By default, no limit. */
  n?: number;
  /** Whether a string is a pattern. By default it is not. */
  regex?: boolean;
}

interface SliceReplaceOptions {
  stop?: number | null;
  repl?: string | null;
}

declare module './accessor.js' {
  interface StringMethods<O> {
    /** Each key of a dict by its value, in turn. */
    replace(
      pat: Readonly<Record<string, string>> | ReadonlyMap<PatternLike, string>,
      options?: ReplaceOptions,
    ): Cells<O, string>;
    replace(pat: PatternLike, options: ReplaceOptions & { repl: Replacement }): Cells<O, string>;
    /**
     * Replaces a text or a pattern's matches. `\1` and `\g<name>` stand for groups, and so does `$1`
     * with a RegExp. A function is called now, with each match.
     * @example new sb.Series(['a.b']).str.replace('.', '-').toArray() // ['a-b']
     */
    replace(pat: PatternLike, repl: Replacement, options?: ReplaceOptions): Cells<O, string>;

    sliceReplace(options: SliceReplaceOptions & { start?: number | null }): Cells<O, string>;
    /**
     * Puts `repl` in place of a slice.
     * @example new sb.Series(['abcd']).str.sliceReplace(1, { stop: 3, repl: '-' }).toArray() // ['a-d']
     */
    sliceReplace(start?: number | null, options?: SliceReplaceOptions): Cells<O, string>;
  }
}

const METHOD = 'str.replace';

const OPTIONS = { ...CASE, repl: anything(), n: anInteger(-1), regex: aFlag() };

function checkReferences(template: string, { regexp }: Pattern): void {
  const names = groupNames(regexp);
  for (const [token, digits, name] of template.matchAll(REFERENCE)) {
    const group = digits ?? name;
    if (group === undefined || Number(group) <= names.length || names.includes(group)) continue;
    throw new ValueError(`${METHOD}: the pattern has no group for ${quote(token)}`);
  }
}

/** Only with a RegExp is `$` special, and only with a pattern, or where case is ignored, the backslash. */
function templateOf(repl: string, pat: unknown, regex: boolean): string {
  if (pat instanceof RegExp) return repl;
  const plain = repl.replaceAll('$', '$$$$');
  return regex ? plain : plain.replaceAll('\\', '\\\\');
}

function replacedByCalls(
  self: StringMethods<Owner>,
  pattern: Pattern,
  repl: unknown,
  limit?: number,
) {
  const fn = aFunction(METHOD, repl);
  const by = (match: RegExpExecArray): string => textIn(METHOD, "the function's result", fn(match));
  const replace = replacer(pattern.regexp, by, limit);
  const texts = callOnCells(self.series, (cell) =>
    typeof cell === 'string' ? replace(cell) : null,
  );
  const column = fromValues(texts, STR);
  return self.shown(self.series.derive((frame) => withColumns(frame, [zip(frame.rows, column)])));
}

mixin(StringMethods, {
  replace(pat: unknown, second?: unknown, third?: unknown) {
    const { repl, n, ...how } = parseOptions(METHOD, withFirst('repl', second, third), OPTIONS);
    const limit = n < 0 ? undefined : n;
    const dict = isPlainObject(pat) || pat instanceof Map ? entriesOf(pat) : undefined;
    if (dict && repl !== undefined && repl !== null)
      throw new ValueError(`${METHOD}: give a dict or repl, but not both`);
    const read = (found: unknown): Pattern =>
      patternIn(METHOD, found, { ...how, regex: how.regex ?? found instanceof RegExp });
    if (typeof repl === 'function') return replacedByCalls(this, read(pat), repl, limit);
    const rules = (dict ?? [[pat, repl]]).map(([found, by]) => {
      const pattern = read(found);
      const template = templateOf(
        textIn(METHOD, 'repl', by),
        found,
        how.regex === true || how.case === false,
      );
      checkReferences(template, pattern);
      return { pattern, template };
    });
    return this.ofText((cells) =>
      rules.reduce((text, rule) => replaceMatches(text, rule.pattern, rule.template, limit), cells),
    );
  },

  sliceReplace(first?: unknown, options?: unknown) {
    const { repl, ...extent } = parseOptions(
      'str.sliceReplace',
      withFirst('start', first, options),
      {
        start: aPosition,
        stop: aPosition,
        repl: orAbsent(aString('')),
      },
    );
    return this.ofText((text) => replaceSlice(text, extent, repl));
  },
});
