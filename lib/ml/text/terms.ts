// Columns of text, and of lists of terms.
import { createRequire } from 'node:module';
import { type Expr, rowsOf } from '../../algebra/expr.js';
import { type Frame, indexFrame, NO_LABELS, newFrame } from '../../algebra/frame.js';
import { isna } from '../../algebra/functions.js';
import { listLength } from '../../algebra/lists.js';
import { unbox } from '../../algebra/objects.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { call, callAcross, literal } from '../../algebra/primitives.js';
import { refuseLost, refuseWhere } from '../../algebra/refuse.js';
import { CASE_CHANGES } from '../../algebra/strings.js';
import type { Check } from '../../api/options.js';
import { DTypeError } from '../../errors.js';
import { OBJECT, STR } from '../../types/dtype.js';
import { flattened } from '../../verbs/text/items.js';
import type { Input } from '../core/column-steps.js';
import { present } from '../core/targets.js';

export function textIn(model: string, { cells, name }: Input): Expr {
  const values = present(model, cells, name);
  const expected = `${model}: expected text in ${name}, found`;
  if (values.type.kind === 'str') return values;
  if (values.type.kind !== 'object') throw new DTypeError(`${expected} ${values.type.name}`);
  return refuseLost(values, unbox(values, STR), { message: `${expected} {}`, dtype: true });
}

export function listsIn(model: string, { cells, name }: Input): Expr {
  const values = present(model, cells, name);
  const expected = `${model}: expected lists in ${name}, found`;
  if (values.type.kind !== 'object') throw new DTypeError(`${expected} ${values.type.name}`);
  const refusal = { message: `${expected} {}`, culprit: values, dtype: true };
  return refuseWhere(isna(listLength(values)), values, refusal);
}

/** A list of words, or a language: `'english'`, or an ISO 639-3 code of the package `stopword`. */
export type StopWords = string | readonly string[];

export function someStopWords(fallback?: StopWords): Check<readonly string[] | null> {
  return (value = fallback, reject) => {
    if (value === undefined || value === null) return null;
    const words =
      typeof value === 'string'
        ? createRequire(import.meta.url)('stopword')[value === 'english' ? 'eng' : value]
        : value;
    if (Array.isArray(words) && words.every((word) => typeof word === 'string')) return [...words];
    return reject("a list of words, 'english', or a language's code such as 'deu'");
  };
}

export function withoutWords(lists: Expr, words: readonly string[], ignoreCase: boolean): Expr {
  if (!ignoreCase) return call('withoutWords', OBJECT, [lists], { words });
  const { params } = CASE_CHANGES.lower(literal('')) as Expr<'call'>;
  const lower = words.map((word) => word.toLowerCase());
  return call('withoutWords', OBJECT, [lists], { ...params, words: lower });
}

export function ngrams(lists: Expr, least: number, most: number): Expr {
  return call('ngrams', OBJECT, [lists], { least, most });
}

/** Row labels: each distinct item, the number of lists that it is in, and its number in all. */
export function termFrequencies(lists: Expr): Frame {
  const { items } = flattened(newFrame(rowsOf(lists), [], NO_LABELS), lists);
  const { keys, aggregate } = groupby(items.columns);
  const counts = [
    aggregate('nunique', items.index, { dropna: true }),
    aggregate('count', items.index),
  ];
  return indexFrame([keys[0], ...counts], [null, null, null]);
}

/** See `count_terms` in native/kernels/functions/terms.cc. */
export type Weighting = {
  readonly binary?: boolean;
  readonly sublinear?: boolean;
  readonly weights?: readonly number[];
  readonly norm?: 1 | 2;
};

/** Sparse vectors, with a position for each term of the vocabulary. */
export function termCounts(lists: Expr, vocabulary: readonly unknown[], how: Weighting): Expr {
  return callAcross('countTerms', OBJECT, 1, [lists, literal(vocabulary, OBJECT)], how);
}
