// From text, or lists of tokens, to sparse vectors of term counts.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, seriesOver } from '../../algebra/frame.js';
import { allOf, compare } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import { unbox } from '../../algebra/objects.js';
import { filter } from '../../algebra/operators/filter.js';
import { maskSlice } from '../../algebra/operators/mask.js';
import { sortBy } from '../../algebra/operators/sort-by.js';
import { literal } from '../../algebra/primitives.js';
import { CASE_CHANGES } from '../../algebra/strings.js';
import { aFlag, aPositiveCount, type Check, oneOf, orAbsent } from '../../api/options.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { lengthOf, read } from '../../planner/look.js';
import { STR } from '../../types/dtype.js';
import { groupNames } from '../../values/pattern.js';
import { setColumn } from '../../verbs/columns.js';
import { findAll } from '../../verbs/text/patterns.js';
import {
  type Checks,
  divisors,
  lengthIn,
  notNegative,
  required,
  type Settled,
  someOf,
} from '../core/checks.js';
import { COLUMNS, ColumnEstimator, type ColumnOptions } from '../core/column-steps.js';
import { featuresOf } from '../core/features.js';
import { replacing } from '../core/transformer.js';
import {
  listsIn,
  ngrams,
  type StopWords,
  someStopWords,
  termCounts,
  termFrequencies,
  textIn,
  type Weighting,
  withoutWords,
} from './terms.js';
import { aTokenPattern } from './tokens.js';

export interface CountVectorizerOptions extends ColumnOptions {
  /** Whether to lower the case of text. By default `true`. */
  lowercase?: boolean;
  /** What a token is in text; with a group, that group. By default, two or more letters or digits. */
  tokenPattern?: RegExp | string;
  stopWords?: StopWords | null;
  /** The fewest and the most tokens in a term. By default `[1, 1]`. */
  ngramRange?: readonly [number, number];
  /** The fewest rows that a term must be in; below 1, their share. By default 1. */
  minDf?: number;
  /** The most rows that a term may be in; up to 1, their share. By default all. */
  maxDf?: number;
  /** Keeps only so many of the most frequent terms. */
  maxFeatures?: number | null;
  /** Whether a term counts once in a row, however often it is there. */
  binary?: boolean;
  /** By default a column of `{ size, indices, values }`. Otherwise, a column for each term. */
  sparseOutput?: boolean;
}

const aLengthRange: Check<readonly number[]> = (value = [1, 1], reject) => {
  const [least, most] = Array.isArray(value) && value.every(Number.isSafeInteger) ? value : [];
  return lengthIn(value) === 2 && least > 0 && least <= most
    ? [least, most]
    : reject('two positive integers, the lower first');
};

const COUNTING = {
  ...COLUMNS,
  lowercase: aFlag(true),
  tokenPattern: aTokenPattern('\\w\\w+'),
  stopWords: someStopWords(),
  ngramRange: aLengthRange,
  minDf: notNegative(1),
  maxDf: notNegative(1),
  maxFeatures: orAbsent(aPositiveCount()),
  binary: aFlag(false),
  sparseOutput: aFlag(true),
};

interface Lexicon {
  /** Sorted. */
  readonly terms: readonly string[];
  /** The rows in all, and those that each term is in. */
  readonly rows: number;
  readonly frequencies: readonly number[];
}

abstract class Vectorizer<C extends typeof COUNTING> extends ColumnEstimator<C, Lexicon> {
  /** @internal */
  protected abstract weighting(lexicon: Lexicon): Weighting;

  /** Each term's position in a vector. */
  get vocabulary(): Record<string, number> {
    return Object.fromEntries(this.state.terms.map((term, at) => [term, at]));
  }

  /**
   * The terms, in the order of their positions.
   * @example (await new ml.CountVectorizer().fit(['to be'])).getFeatureNamesOut() // ['be', 'to']
   */
  override getFeatureNamesOut(): string[] {
    return [...this.state.terms];
  }

  get #settings(): Settled<typeof COUNTING> {
    return this.options as never;
  }

  #termsIn(frame: Frame): Expr {
    const { lowercase, tokenPattern: regexp, stopWords, ngramRange } = this.#settings;
    const input = this.inputIn(frame);
    const tokenized = (text: Expr): Expr => {
      if (groupNames(regexp).length > 1)
        throw new ValueError(`${this.name}: expected at most one group in tokenPattern`);
      return findAll(lowercase ? CASE_CHANGES.lower(text) : text, { regexp });
    };
    const given = input.cells.type.kind === 'object';
    const tokens = given ? listsIn(this.name, input) : tokenized(textIn(this.name, input));
    const kept = stopWords ? withoutWords(tokens, stopWords, false) : tokens;
    return ngrams(kept, ngramRange[0], ngramRange[1]);
  }

  /** @internal */
  protected *learn(x: Frame): Task<Lexicon> {
    const { minDf, maxDf, maxFeatures, binary } = this.#settings;
    const all = termFrequencies(this.#termsIn(x));
    const rows = yield* lengthOf(x.rows);
    let kept = filter(
      { ...all, index: all.index.with(0, unbox(all.index[0], STR)) },
      allOf([
        compare('ge', all.index[1], literal(minDf < 1 ? minDf * rows : minDf)),
        compare('le', all.index[1], literal(maxDf <= 1 ? maxDf * rows : maxDf)),
      ]),
    );
    if (maxFeatures) {
      const order = [{ key: kept.index[binary ? 1 : 2], descending: true }, { key: kept.index[0] }];
      kept = maskSlice(sortBy(kept, order), 0, maxFeatures);
    }
    const sorted = sortBy(kept, [{ key: kept.index[0] }]).index.slice(0, 2);
    const [terms, frequencies] = (yield* read(sorted)) as [string[], number[]];
    if (terms.length > 0) return { terms, rows, frequencies };
    throw new ValueError(`${this.name}: found no term that stopWords, minDf and maxDf allow`);
  }

  /** @internal */
  protected make(frame: Frame, lexicon: Lexicon): Frame {
    const { binary, outputCol, sparseOutput } = this.#settings;
    const { terms } = lexicon;
    const vectors = termCounts(this.#termsIn(frame), terms, { binary, ...this.weighting(lexicon) });
    if (sparseOutput) return setColumn(frame, outputCol ?? this.inputIn(frame).label, vectors);
    if (outputCol !== undefined) throw new ValueError(`${this.name}: outputCol needs sparseOutput`);
    const dense = featuresOf(this.name, seriesOver(frame, vectors), [terms.length]);
    return replacing(this.name, frame, this.inputCols, { ...dense, labels: Labels.of(terms) });
  }

  /** @internal */
  protected layout(_: number, saved: Record<string, unknown>): Checks {
    const terms = required(someOf('terms', (term) => typeof term === 'string'));
    return { terms, rows: divisors(), frequencies: divisors(lengthIn(saved.terms)) };
  }
}

/**
 * Counts the terms in text, or in lists of tokens.
 * @example (await new ml.CountVectorizer().fitTransform(['to be to', 'or'])).iat(0, 0) // ({ size: 3, indices: [0, 2], values: [1, 2] })
 */
export class CountVectorizer extends Vectorizer<typeof COUNTING> {
  constructor(options?: CountVectorizerOptions) {
    super('CountVectorizer', options, COUNTING);
  }

  /** @internal */
  protected weighting(): Weighting {
    return {};
  }
}

export interface TfidfVectorizerOptions extends CountVectorizerOptions {
  /** Each vector is scaled to a length of 1 in this norm. By default `'l2'`. */
  norm?: 'l1' | 'l2' | null;
  /** Whether rare terms weigh more. By default `true`. */
  useIdf?: boolean;
  /** Whether to count one more row, that has every term. By default `true`. */
  smoothIdf?: boolean;
  /** Whether a count becomes 1 plus its logarithm. */
  sublinearTf?: boolean;
}

const TFIDF = {
  ...COUNTING,
  norm: oneOf(['l1', 'l2', null], 'l2'),
  useIdf: aFlag(true),
  smoothIdf: aFlag(true),
  sublinearTf: aFlag(false),
};

const NORMS = { l1: 1, l2: 2 } as const;

/**
 * Term counts, weighed by how rare each term is.
 * @example (await new ml.TfidfVectorizer({ norm: 'l1', sparseOutput: false }).fitTransform(['to be'])).toRecords() // [{ be: 0.5, to: 0.5 }]
 */
export class TfidfVectorizer extends Vectorizer<typeof TFIDF> {
  constructor(options?: TfidfVectorizerOptions) {
    super('TfidfVectorizer', options, TFIDF);
  }

  /** The weight of each term. */
  get idf(): number[] {
    return this.#idf(this.state);
  }

  #idf({ rows, frequencies }: Lexicon): number[] {
    const extra = Number(this.options.smoothIdf);
    return frequencies.map((count) => 1 + Math.log((rows + extra) / (count + extra)));
  }

  /** @internal */
  protected weighting(lexicon: Lexicon): Weighting {
    const { norm, useIdf, sublinearTf: sublinear } = this.options;
    return {
      sublinear,
      weights: useIdf ? this.#idf(lexicon) : [],
      norm: norm ? NORMS[norm] : undefined,
    };
  }
}
