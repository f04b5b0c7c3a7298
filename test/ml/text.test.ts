import fc from 'fast-check';
import { expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import * as ml from '../../lib/ml/index.js';
import { describeEverywhere } from '../configurations.js';
import { expectClose, uniforms } from './close.js';

const cellsOf = (step, values) =>
  step.transform(new sb.Series(values)).values.map(([cell]) => cell);

describeEverywhere('terms', () => {
  it('text is cut at spaces, at gaps or into matches', () => {
    const texts = [' Été, a\tB ', '', '😀 ab'];
    expect(cellsOf(new ml.Tokenizer(), texts)).toEqual([['été,', 'a', 'b'], [], ['😀', 'ab']]);
    const gaps = new ml.RegexTokenizer({ pattern: '([\\s,])', minTokenLength: 2 });
    expect(cellsOf(gaps, texts)).toEqual([['été'], [], ['ab']]);
    const words = new ml.RegexTokenizer({ pattern: '\\w+', gaps: false, toLowercase: false });
    expect(cellsOf(ml.fromJSON(words.toJSON()), texts)).toEqual([['Été', 'a', 'B'], [], ['ab']]);
    expect(() => cellsOf(words, ['a', null])).toThrow(/missing value/);
    expect(() => cellsOf(words, [1])).toThrow(/expected text/);
  });

  it('stop words go, in any case unless asked', () => {
    const lists = [[], ['ÉtÉ', 'the', 'x'], [], ['été', 'The', null]];
    const remover = (options) => new ml.StopWordsRemover({ stopWords: ['été', 'The'], ...options });
    expect(cellsOf(remover({}), lists)).toEqual([[], ['x'], [], [null]]);
    expect(cellsOf(remover({ caseSensitive: true }), lists)).toEqual([[], lists[1], [], [null]]);
    expect(cellsOf(remover({ stopWords: 'deu' }), [['der', 'Bär']])).toEqual([['Bär']]);
  });

  it('n-grams need enough tokens, of text', () => {
    expect(cellsOf(new ml.NGram({ n: 3 }), [[...'abcd'], [...'ab']])).toEqual([
      ['a b c', 'b c d'],
      [],
    ]);
    expect(() => cellsOf(new ml.NGram(), [[1, 2]])).toThrow(sb.DTypeError);
    expect(() => cellsOf(new ml.NGram(), ['a b'])).toThrow(/expected lists/);
  });
});

it('linear models give on sparse vectors what they give on dense ones', async () => {
  const next = uniforms(5);
  const y = Array.from({ length: 120 }, (_, i) => i % 3);
  const word = (topic: number) => `w${Math.floor(next() * 900) + 100 * topic}`;
  const texts = y.map((topic) => Array.from({ length: 20 }, () => word(topic)).join(' '));
  const dense = await new ml.TfidfVectorizer({ sparseOutput: false }).fitTransform(texts);
  expect(dense.shape[1]).toBeGreaterThan(700);
  for (const Kind of [ml.LogisticRegression, ml.SGDRegressor]) {
    const sparse = await new ml.Pipeline([new ml.TfidfVectorizer(), new Kind()]).fit(texts, y);
    const expected = await new Kind().fit(dense.collectSync(), y);
    expectClose(sparse.steps[1][1].coef, expected.coef, 1e-5);
    expectClose(ml.fromJSON(sparse.toJSON()).predict(texts), expected.predict(dense), 1e-5);
  }
});

const subsets = (items: number[]): number[][] =>
  items.reduce((sets, item) => sets.flatMap((set) => [set, [...set, item]]), [[]]);

const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();

it('FP-Growth finds the sets and the rules that brute force does', async () => {
  const someBaskets = fc.array(fc.array(fc.nat(6), { maxLength: 8 }), {
    minLength: 1,
    maxLength: 40,
    size: 'max',
  });
  const property = fc.asyncProperty(someBaskets, fc.nat(5), async (baskets, tenths) => {
    const options = { minSupport: tenths / 10, minConfidence: 0.6 };
    const model = await new ml.FPGrowth(options).fit(new sb.Series(baskets));
    const count = (set) => baskets.filter((it) => set.every((item) => it.includes(item))).length;
    const sets = subsets([0, 1, 2, 3, 4, 5, 6]).filter(
      (set) => set.length > 0 && count(set) > 0 && 10 * count(set) >= tenths * baskets.length,
    );
    const found = model.freqItemsets.values.map(([items, freq]) => [items.toSorted(), freq]);
    expect(sorted(found)).toEqual(sorted(sets.map((set) => [set, count(set)])));

    const rules = sets
      .flatMap((set) => set.map((item, i) => [set.toSpliced(i, 1), [item], count(set)] as const))
      .filter(([given, , both]) => given.length > 0 && both / count(given) >= 0.6);
    const measured = rules.map(([given, then, both]) => {
      const confidence = both / count(given);
      return [
        given,
        then,
        confidence,
        (confidence * baskets.length) / count(then),
        both / baskets.length,
      ];
    });
    const listed = model.associationRules.values.map(([given, ...rest]) => [
      given.toSorted(),
      ...rest,
    ]);
    expect(sorted(listed)).toEqual(sorted(measured));

    const implied = (basket) =>
      rules.flatMap(([given, [item]]) =>
        given.every((it) => basket.includes(it)) && !basket.includes(item) ? item : [],
      );
    const predicted = ml
      .fromJSON(model.toJSON())
      .transform(new sb.Series(baskets))
      .get('prediction');
    expect(predicted.values.map((it) => new Set(it))).toEqual(
      baskets.map((it) => new Set(implied(it))),
    );
  });
  await fc.assert(property, { seed: 2, numRuns: 40 });
});

it('FP-Growth refuses to list sets without end, and can stop at a length', async () => {
  const df = new sb.DataFrame({ id: [1], items: [Array.from({ length: 100 }, (_, i) => `i${i}`)] });
  await expect(new ml.FPGrowth({ itemsCol: 'items' }).fit(df)).rejects.toThrow(/Raise minSupport/);
  const pairs = await new ml.FPGrowth({ itemsCol: 'items', maxLength: 2 }).fit(df);
  expect(pairs.freqItemsets.length).toBe(100 + 4950);
});
