// From text to lists of terms.
import type { Expr } from '../../algebra/expr.js';
import { CASE_CHANGES, split } from '../../algebra/strings.js';
import { aCount, aFlag, type Check } from '../../api/options.js';
import { patternIn } from '../../api/text/arguments.js';
import { OBJECT } from '../../types/dtype.js';
import { eachValue } from '../../verbs/text/each-value.js';
import { matcherOf } from '../../verbs/text/patterns.js';
import { atLeastOne } from '../core/checks.js';
import { COLUMNS, ColumnFunction, type ColumnOptions, type Input } from '../core/column-steps.js';
import { listsIn, ngrams, type StopWords, someStopWords, textIn, withoutWords } from './terms.js';

/**
 * Lowers the case of text, and splits it at runs of spaces.
 * @example new ml.Tokenizer().transform(['To  be']).values // [[['to', 'be']]]
 */
export class Tokenizer extends ColumnFunction<typeof COLUMNS> {
  constructor(options?: ColumnOptions) {
    super('Tokenizer', options, COLUMNS);
  }

  /** @internal */
  protected compute(input: Input): Expr {
    return split(CASE_CHANGES.lower(textIn(this.name, input)), {});
  }
}

export function aTokenPattern(fallback: string): Check<RegExp> {
  return (value = fallback, reject) =>
    typeof value === 'string' || value instanceof RegExp
      ? patternIn('a tokenizer', value).regexp
      : reject('a pattern');
}

export interface RegexTokenizerOptions extends ColumnOptions {
  /** By default, runs of spaces. */
  pattern?: RegExp | string;
  /** Whether the pattern matches what is between the tokens, as by default, or the tokens. */
  gaps?: boolean;
  /** Tokens of fewer code points are dropped. By default 1. */
  minTokenLength?: number;
  /** By default `true`. */
  toLowercase?: boolean;
}

const REGEX = {
  ...COLUMNS,
  pattern: aTokenPattern('\\s+'),
  gaps: aFlag(true),
  minTokenLength: aCount(1),
  toLowercase: aFlag(true),
};

/**
 * Splits text by a pattern.
 * @example new ml.RegexTokenizer({ pattern: /\w+/, gaps: false }).transform(['A-b']).values // [[['a', 'b']]]
 */
export class RegexTokenizer extends ColumnFunction<typeof REGEX> {
  constructor(options?: RegexTokenizerOptions) {
    super('RegexTokenizer', options, REGEX);
  }

  /** @internal */
  protected compute(input: Input): Expr {
    const { pattern, gaps, minTokenLength: least, toLowercase } = this.options;
    const text = textIn(this.name, input);
    const matchesIn = matcherOf(pattern);
    return eachValue(toLowercase ? CASE_CHANGES.lower(text) : text, OBJECT, (cell) => {
      const matches = matchesIn(cell);
      const tokens = gaps
        ? [0, ...matches.map((match) => match.index + match[0].length)].map((start, i) =>
            cell.slice(start, matches[i]?.index),
          )
        : matches.map(([token]) => token);
      return tokens.filter((token) => token.length >= 2 * least || [...token].length >= least);
    });
  }
}

export interface StopWordsRemoverOptions extends ColumnOptions {
  /** By default `'english'`. */
  stopWords?: StopWords;
  caseSensitive?: boolean;
}

const REMOVER = { ...COLUMNS, stopWords: someStopWords('english'), caseSensitive: aFlag(false) };

/**
 * Drops common words from lists of tokens.
 * @example new ml.StopWordsRemover().transform(new sb.Series([['The', 'bear']])).values // [[['bear']]]
 */
export class StopWordsRemover extends ColumnFunction<typeof REMOVER> {
  constructor(options?: StopWordsRemoverOptions) {
    super('StopWordsRemover', options, REMOVER);
  }

  /** @internal */
  protected compute(input: Input): Expr {
    const { stopWords, caseSensitive } = this.options;
    return withoutWords(listsIn(this.name, input), stopWords ?? [], !caseSensitive);
  }
}

export interface NGramOptions extends ColumnOptions {
  /** By default 2. */
  n?: number;
}

const NGRAM = { ...COLUMNS, n: atLeastOne(2) };

/**
 * Each run of `n` tokens, joined by spaces.
 * @example new ml.NGram().transform(new sb.Series([['a', 'b', 'c']])).values // [[['a b', 'b c']]]
 */
export class NGram extends ColumnFunction<typeof NGRAM> {
  constructor(options?: NGramOptions) {
    super('NGram', options, NGRAM);
  }

  /** @internal */
  protected compute(input: Input): Expr {
    return ngrams(listsIn(this.name, input), this.options.n, this.options.n);
  }
}
