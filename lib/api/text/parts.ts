// Splitting and joining.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { textColumns } from '../../algebra/lists.js';
import { split } from '../../algebra/strings.js';
import { ValueError } from '../../errors.js';
import { isNumeric } from '../../types/dtype.js';
import { typeNamed } from '../../types/spelling.js';
import { quote } from '../../values/describe.js';
import { isList } from '../../values/value.js';
import { byPosition, isFrame } from '../../verbs/conform.js';
import { splitAtMatches } from '../../verbs/text/patterns.js';
import { expanded, joinedAcross, joinedDown, partIndicators } from '../../verbs/text/tables.js';
import type { Index } from '../index-class.js';
import { Labelled, type NDFrame } from '../labelled.js';
import { mixin } from '../mixin.js';
import { operandsOf } from '../operands.js';
import {
  aFlag,
  anInteger,
  anything,
  aString,
  oneOf,
  orAbsent,
  parseOptions,
  withFirst,
} from '../options.js';
import { type Cells, type Columns, type Owner, StringMethods } from './accessor.js';
import { type PatternLike, patternIn, separatorIn } from './arguments.js';

interface RsplitOptions {
  /** The most cuts in a cell. By default, no limit. */
  n?: number | null;
}

interface SplitOptions extends RsplitOptions {
  /** Whether a string is a pattern. By default it is, unless it is one character. */
  regex?: boolean | null;
}

type Expanding<Options> = Options & { expand: true };
type Listing<Options> = Options & { expand?: false };

interface CatOptions {
  sep?: string | null;
  /** Stands for a missing cell. */
  naRep?: string | null;
}

/** Joined by label if it has labels, and otherwise by position. */
type Other = NDFrame | Index | readonly (string | null)[];

interface CatAcrossOptions extends CatOptions {
  join?: 'left' | 'right' | 'outer' | 'inner';
}

declare module './accessor.js' {
  interface StringMethods<O> {
    /** With `expand`, a column for each part. */
    split(pat: PatternLike | null, options: Expanding<SplitOptions>): Columns<O>;
    split(options: Expanding<SplitOptions> & { pat?: PatternLike | null }): Columns<O>;
    split(options: Listing<SplitOptions> & { pat?: PatternLike | null }): Cells<O, string[]>;
    /**
     * Lists of the parts between separators; by default, between runs of spaces.
     * @example new sb.Series(['a,b']).str.split(',').toArray() // [['a', 'b']]
     */
    split(pat?: PatternLike | null, options?: Listing<SplitOptions>): Cells<O, string[]>;

    /** With `expand`, a column for each part. */
    rsplit(pat: string | null, options: Expanding<RsplitOptions>): Columns<O>;
    rsplit(options: Expanding<RsplitOptions> & { pat?: string | null }): Columns<O>;
    rsplit(options: Listing<RsplitOptions> & { pat?: string | null }): Cells<O, string[]>;
    /**
     * As `split`, from the right. The separator is never a pattern.
     * @example new sb.Series(['a.b.c']).str.rsplit('.', { n: 1 }).toArray() // [['a.b', 'c']]
     */
    rsplit(pat?: string | null, options?: Listing<RsplitOptions>): Cells<O, string[]>;

    /** With `expand: false`, lists of the three. */
    partition(sep: string, options: { expand: false }): Cells<O, string[]>;
    partition(options: { sep?: string; expand: false }): Cells<O, string[]>;
    /**
     * Three columns: what is before the first separator, the separator, and what is after it.
     * @example new sb.Series(['a=b=c']).str.partition('=').values // [['a', '=', 'b=c']]
     */
    partition(
      sep?: string | { sep?: string; expand?: true },
      options?: { expand?: true },
    ): Columns<O>;

    /** With `expand: false`, lists of the three. */
    rpartition(sep: string, options: { expand: false }): Cells<O, string[]>;
    rpartition(options: { sep?: string; expand: false }): Cells<O, string[]>;
    /**
     * Three columns: what is before the last separator, the separator, and what is after it.
     * @example new sb.Series(['a=b=c']).str.rpartition('=').values // [['a=b', '=', 'c']]
     */
    rpartition(
      sep?: string | { sep?: string; expand?: true },
      options?: { expand?: true },
    ): Columns<O>;

    /**
     * A column of 0 and 1 for each distinct part, in sorted order.
     * @example new sb.Series(['a|b', 'b']).str.getDummies().values // [[1, 1], [0, 1]]
     */
    getDummies(
      sep?: string | { sep?: string; dtype?: string },
      options?: { dtype?: string },
    ): Columns<O>;

    /**
     * All the cells as one text. Missing ones are left out, unless `naRep` is given.
     * @example new sb.Series(['a', null, 'b']).str.cat({ sep: '|' }) // 'a|b'
     */
    cat(options?: CatOptions): string;
    cat(options: CatAcrossOptions & { others: Other | readonly Other[] }): Cells<O, string>;
    /**
     * Each row's text joined with that of others. It is missing where any is, unless `naRep` is given.
     * @example new sb.Series(['a']).str.cat(['b'], { sep: '-' }).toArray() // ['a-b']
     */
    cat(others: Other | readonly Other[], options?: CatAcrossOptions): Cells<O, string>;
  }
}

const SPLIT = { pat: orAbsent(anything()), n: orAbsent(anInteger(-1)), expand: aFlag(false) };

function listed(self: StringMethods<Owner>, expand: boolean, lists: (text: Expr) => Expr) {
  if (!expand) return self.ofText(lists);
  return self.table((frame, text) => expanded(frame, lists(text)));
}

function partitioning(method: string, fromRight: boolean) {
  return function (this: StringMethods, first?: unknown, options?: unknown) {
    const { sep, expand } = parseOptions(method, withFirst('sep', first, options), {
      sep: aString(' '),
      expand: aFlag(true),
    });
    const how = { separator: separatorIn(method, 'sep', sep), partition: true, fromRight };
    if (!expand) return this.ofText((text) => split(text, how));
    return this.table((frame, text) =>
      withColumns(frame, textColumns(split(text, how), 3), Labels.range(3)),
    );
  };
}

function othersIn(others: unknown): unknown[] {
  const isColumn = (it: unknown): boolean => it instanceof Labelled || isList(it);
  if (Array.isArray(others) && others.length > 0 && others.every(isColumn)) return others;
  if (isColumn(others)) return [others];
  throw new ValueError(
    `str.cat: expected a Series, a frame or a list, found ${quote(others)}. A separator goes in { sep }.`,
  );
}

mixin(StringMethods, {
  partition: partitioning('str.partition', false),
  rpartition: partitioning('str.rpartition', true),

  split(first?: unknown, options?: unknown) {
    const { pat, n, expand, regex } = parseOptions('str.split', withFirst('pat', first, options), {
      ...SPLIT,
      regex: orAbsent(aFlag()),
    });
    const limit = n > 0 ? n : undefined;
    if (pat === undefined) return listed(this, expand, (text) => split(text, { limit }));
    if (regex === false && pat === '') separatorIn('str.split', 'pat', pat);
    const isCharacter = typeof pat === 'string' && [...pat].length === 1;
    const pattern = patternIn('str.split', pat, { regex: regex ?? !isCharacter });
    return listed(this, expand, (text) => splitAtMatches(text, pattern, limit));
  },

  rsplit(first?: unknown, options?: unknown) {
    const { pat, n, expand } = parseOptions('str.rsplit', withFirst('pat', first, options), SPLIT);
    const separator = pat === undefined ? pat : separatorIn('str.rsplit', 'pat', pat);
    const how = { separator, limit: n > 0 ? n : undefined, fromRight: true };
    return listed(this, expand, (text) => split(text, how));
  },

  getDummies(first?: unknown, options?: unknown) {
    const { sep, dtype } = parseOptions('str.getDummies', withFirst('sep', first, options), {
      sep: aString('|'),
      dtype: orAbsent(aString('int64')),
    });
    const type = typeNamed(dtype);
    if (!isNumeric(type))
      throw new ValueError(
        `str.getDummies: expected a dtype of numbers or booleans, found ${quote(dtype)}`,
      );
    const separator = separatorIn('str.getDummies', 'sep', sep);
    return this.table((frame, text) => partIndicators(frame, text, separator, type), true);
  },

  cat(first?: unknown, options?: unknown) {
    const { others, join, ...how } = parseOptions('str.cat', withFirst('others', first, options), {
      others: orAbsent(anything()),
      sep: orAbsent(aString('')),
      naRep: orAbsent(aString()),
      join: oneOf(['left', 'right', 'outer', 'inner'], 'left'),
    });
    if (others === undefined) return this.series.look(({ columns }) => joinedDown(columns[0], how));
    const { inputs, verb } = operandsOf(...othersIn(others));
    const joined = verb(function* (frame, ...operands) {
      const frames: Frame[] = [];
      for (const it of operands)
        frames.push(isFrame(it) ? it : withColumns(frame, [yield* byPosition(it, frame)]));
      return yield* joinedAcross(frame, frames, join, how);
    });
    return this.shown(this.series.derive(joined, ...inputs));
  },
});
