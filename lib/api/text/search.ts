// Finding text, and the parts of a match.
import { type Frame, nameOf, newFrame, seriesOver, withColumns } from '../../algebra/frame.js';
import { compare } from '../../algebra/functions.js';
import { literal } from '../../algebra/primitives.js';
import { refuseWhere } from '../../algebra/refuse.js';
import { findText, hasAffix } from '../../algebra/strings.js';
import { ValueError } from '../../errors.js';
import type { Verb } from '../../planner/recipe.js';
import { quote } from '../../values/describe.js';
import { groupNames } from '../../values/pattern.js';
import * as verbs from '../../verbs/text/patterns.js';
import { extractAll, groupLabels } from '../../verbs/text/tables.js';
import { DataFrame } from '../dataframe.js';
import { mixin } from '../mixin.js';
import { aFlag, orAbsent, parseOptions } from '../options.js';
import { type Cells, type Flags, type Owner, StringMethods, textOf } from './accessor.js';
import {
  aPosition,
  CASE,
  type CaseOptions,
  FLAGS,
  type FlagsOption,
  type PatternLike,
  patternIn,
  textIn,
} from './arguments.js';

interface NaOption {
  /** The result for a missing cell. By default false, and in an `object` column missing. */
  na?: boolean | null;
}

/** The slice to search. */
interface Within {
  start?: number | null;
  end?: number | null;
}

declare module './accessor.js' {
  interface StringMethods<O> {
    /**
     * Whether a pattern matches anywhere; with `regex: false`, whether a text is there.
     * @example new sb.Series(['a1', 'b', null]).str.contains(/\d/).toArray() // [true, false, false]
     */
    contains(pat: PatternLike, options?: CaseOptions & NaOption & { regex?: boolean }): Flags<O>;

    /**
     * Whether a pattern matches at the start.
     * @example new sb.Series(['ab', 'ba']).str.match('A', { case: false }).toArray() // [true, false]
     */
    match(pat: PatternLike, options?: CaseOptions & NaOption): Flags<O>;

    /**
     * Whether a pattern matches the whole text.
     * @example new sb.Series(['12', '12a']).str.fullmatch('[0-9]+').toArray() // [true, false]
     */
    fullmatch(pat: PatternLike, options?: CaseOptions & NaOption): Flags<O>;

    /**
     * Whether it starts with a text, or with any of several.
     * @example new sb.Series(['ab', 'cd']).str.startswith(['a', 'b']).toArray() // [true, false]
     */
    startswith(pat: string | readonly string[], options?: NaOption): Flags<O>;

    /**
     * Whether it ends with a text, or with any of several.
     * @example new sb.Series(['ab', 'cd']).str.endswith('d').toArray() // [false, true]
     */
    endswith(pat: string | readonly string[], options?: NaOption): Flags<O>;

    /**
     * How many times a pattern matches.
     * @example new sb.Series(['banana']).str.count('an').toArray() // [2]
     */
    count(pat: PatternLike, options?: FlagsOption): Cells<O, number>;

    /**
     * The position at which a text first is, or -1.
     * @example new sb.Series(['😀a', 'b']).str.find('a').toArray() // [1, -1]
     */
    find(sub: string, options?: Within): Cells<O, number>;

    /**
     * The position at which a text last is, or -1.
     * @example new sb.Series(['aba']).str.rfind('a').toArray() // [2]
     */
    rfind(sub: string, options?: Within): Cells<O, number>;

    /**
     * As `find`, but a cell without the text is an error.
     * @example new sb.Series(['aba']).str.index('a', { start: 1 }).toArray() // [2]
     */
    index(sub: string, options?: Within): Cells<O, number>;

    /**
     * As `rfind`, but a cell without the text is an error.
     * @example new sb.Series(['aba']).str.rindex('a', { end: 2 }).toArray() // [0]
     */
    rindex(sub: string, options?: Within): Cells<O, number>;

    /**
     * Lists of all matches: their text, that of the one group, or an array of that of several.
     * @example new sb.Series(['1 22']).str.findall(/\d+/).toArray() // [['1', '22']]
     */
    findall(pat: PatternLike, options?: FlagsOption): Cells<O, string[] | string[][]>;

    /**
     * A column for each group of the first match, labelled by its name or position.
     * @example new sb.Series(['a1']).str.extract('([a-z])([0-9])').values // [['a', '1']]
     */
    extract(pat: PatternLike, options?: FlagsOption & { expand?: true }): DataFrame;
    /** With `expand: false` and one group, its match is not put in a frame. */
    extract(pat: PatternLike, options: FlagsOption & { expand: false }): Cells<O, string>;

    /**
     * A row for each match, numbered in a new level of labels, `'match'`.
     * @example new sb.Series(['1 2']).str.extractall('([0-9])').index.toArray() // [[0, 0], [0, 1]]
     */
    extractall(pat: PatternLike, options?: FlagsOption): DataFrame;
  }
}

const NA = {
  na: (value: unknown, reject: (expected: string) => never) =>
    orAbsent(aFlag())(Number.isNaN(value) ? null : value, reject),
};

function matching(reach: verbs.Reach) {
  const method = `str.${reach}`;
  const checks = { ...CASE, ...NA, ...(reach === 'contains' && { regex: aFlag(true) }) };
  return function (this: StringMethods, pat: unknown, options?: unknown) {
    const { na, ...reading } = parseOptions(method, options, checks as typeof CASE & typeof NA);
    const pattern = patternIn(method, pat, reading);
    return this.test((text) => verbs.matches(text, pattern, reach), na);
  };
}

function affixTest(method: string, atEnd: boolean) {
  return function (this: StringMethods, pat: unknown, options?: unknown) {
    const texts = Array.from(Array.isArray(pat) ? pat : [pat], (it) => textIn(method, 'pat', it));
    return this.test((text) => hasAffix(text, texts, atEnd), parseOptions(method, options, NA).na);
  };
}

function finding(method: string, { last = false, required = false }) {
  return function (this: StringMethods, given: unknown, options?: unknown) {
    const sub = textIn(method, 'sub', given);
    const { start, end } = parseOptions(method, options, { start: aPosition, end: aPosition });
    return this.ofText((text) => {
      const place = findText(text, sub, { start, stop: end }, last);
      if (!required) return place;
      const message = `${method}: {} does not have ${quote(sub)}. find and rfind give -1 instead.`;
      return refuseWhere(compare('lt', place, literal(0)), place, { message, culprit: text });
    });
  };
}

function patternWithGroups(method: string, pat: unknown, flags: string): verbs.Pattern {
  const pattern = patternIn(method, pat, { flags });
  if (groupNames(pattern.regexp).length > 0) return pattern;
  throw new ValueError(
    `${method}: expected a pattern with a group in parentheses, found ${quote(pat)}`,
  );
}

/** A frame made from an Index has the default labels. */
function framed({ series, owner }: StringMethods<Owner>, verb: Verb): DataFrame {
  return series.deriveAs(DataFrame, (frame) =>
    verb(owner === 'series' ? frame : newFrame(frame.rows, frame.columns, frame.labels)),
  );
}

mixin(StringMethods, {
  contains: matching('contains'),
  match: matching('match'),
  fullmatch: matching('fullmatch'),
  startswith: affixTest('str.startswith', false),
  endswith: affixTest('str.endswith', true),
  find: finding('str.find', {}),
  rfind: finding('str.rfind', { last: true }),
  index: finding('str.index', { required: true }),
  rindex: finding('str.rindex', { last: true, required: true }),

  count(pat: unknown, options?: unknown) {
    const pattern = patternIn('str.count', pat, parseOptions('str.count', options, FLAGS));
    return this.ofText((text) => verbs.countMatches(text, pattern));
  },

  findall(pat: unknown, options?: unknown) {
    const pattern = patternIn('str.findall', pat, parseOptions('str.findall', options, FLAGS));
    return this.ofText((text) => verbs.findAll(text, pattern));
  },

  extract(pat: unknown, options?: unknown) {
    const { flags, expand } = parseOptions('str.extract', options, {
      ...FLAGS,
      expand: aFlag(true),
    });
    const pattern = patternWithGroups('str.extract', pat, flags);
    const names = groupNames(pattern.regexp);
    const groupsIn = ({ columns }: Frame) => verbs.extractGroups(textOf(columns[0]), pattern);
    if (!expand && names.length === 1) {
      const single: Verb = (frame) => seriesOver(frame, groupsIn(frame), names[0] ?? nameOf(frame));
      return this.shown(this.series.derive(single));
    }
    if (!expand && this.owner === 'index')
      throw new ValueError('str.extract: an Index holds one group. Leave out expand, for a frame.');
    return framed(this, (frame) => withColumns(frame, [groupsIn(frame)], groupLabels(pattern)));
  },

  extractall(pat: unknown, options?: unknown) {
    const { flags } = parseOptions('str.extractall', options, FLAGS);
    const pattern = patternWithGroups('str.extractall', pat, flags);
    return framed(this, (frame) => extractAll(frame, textOf(frame.columns[0]), pattern));
  },
});
