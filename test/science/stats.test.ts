import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { frequentItems, ks2samp, kstest, pearsonr } from '../../lib/stats/index.js';
import { describeEverywhere } from '../configurations.js';
import { expectClose } from '../ml/close.js';
import { recorded } from './recorded.js';

const spread = ([count, power, step]) =>
  new Float64Array(count).map((_, i) => (((i + 1) * step) % 1) ** power);

/** Tiny p-values are compared by their digits too. */
function expectTest(found, { statistic, pvalue }) {
  expectClose([found.statistic, found.pvalue / pvalue], [statistic, 1]);
}

function checkOneSample({ sample, cdf, options, ...expected }) {
  const found = kstest(spread(sample), cdf, options);
  expectTest(found, expected);
  expectClose(
    [found.statisticLocation, found.statisticSign],
    [expected.statisticLocation, expected.statisticSign],
  );
}

function checkTwoSamples({ samples, options, ...expected }) {
  const [first, second] = samples.map((it) => spread(it).map((x) => Math.floor(64 * x)));
  expectTest(ks2samp(first, second, options), expected);
}

describe('as SciPy', () => {
  test.each(recorded.kstest)('kstest of $sample, $cdf, $options', checkOneSample);
  test.each(recorded.ks2samp)('ks2samp of $samples, $options', checkTwoSamples);

  test.each(recorded.pearsonr)('pearsonr of $x.length pairs', ({ x, y, results }) => {
    for (const [alternative, [statistic, pvalue, ...interval]] of Object.entries(results)) {
      const found = pearsonr(x, new sb.Series(y), { alternative });
      expectTest(found, { statistic, pvalue });
      expectClose(Object.values(found.confidenceInterval(0.9)), interval);
    }
  });
});

describeEverywhere('statistics', () => {
  test('Kolmogorov-Smirnov tests do not depend on chunks', () => {
    checkOneSample(recorded.kstest.at(-1));
    checkTwoSamples(recorded.ks2samp.find(({ samples }) => samples[0][0] === 30));
  });

  test('frequent items are counted exactly, and a missing value is no item', () => {
    const df = new sb.DataFrame({
      n: [1, 2, 2, 2, 3, 1, 4, 5],
      s: ['a', null, null, null, 'b', 'a', 'c', 'd'],
    });
    expect(frequentItems(df, { support: 0.25 }).values).toEqual([
      ['n', 2, 3, 0.375],
      ['n', 1, 2, 0.25],
      ['s', 'a', 2, 0.25],
    ]);
  });
});

test('kstest takes a function, or a second sample', () => {
  const sample = [0.1, 0.9, 0.4, 0.45];
  const scaled = kstest(sample, (x, top) => x / top, { args: [2] });
  expect(scaled).toEqual(kstest(sample, 'uniform', { args: [0, 2] }));
  expect(kstest(sample, [0.5, 0.6])).toMatchObject({
    statistic: 0.75,
    statisticLocation: 0.45,
    statisticSign: 1,
  });
});

test.each([1e-200, 1e200])('a correlation does not overflow or vanish near %d', (scale) => {
  expectClose(
    pearsonr(
      [1, 2, 3, 4].map((x) => x * scale),
      [1, 3, 2, 4],
    ).statistic,
    0.8,
  );
});

test('a constant has no correlation', () => {
  expect(pearsonr([1, 1, 1], [1, 2, 3])).toMatchObject({ statistic: NaN, pvalue: NaN });
});

test.each([
  [() => kstest([1, null], 'norm'), /kstest: .* found a missing value/],
  [() => kstest(new sb.Series(['a'], { name: 'k' }), 'norm'), /numbers in column 'k', found str/],
  [() => kstest([1, 'a'], 'norm'), /numbers in the data, found 'a'/],
  [() => kstest([], 'norm'), /at least one value/],
  [() => kstest([1], 'gauss'), /one of 'norm'/],
  [() => kstest([1], 'norm', { args: [0, -1] }), /scale > 0/],
  [() => kstest([3], (x) => x), /cdf\(3\) to be from 0 to 1/],
  [() => ks2samp([1], [NaN]), /ks2samp: .* missing value/],
  [() => pearsonr([1, 2], [1, 2, 3]), /expected 2 values/],
  [() => pearsonr([1], [1]), /at least 2 pairs/],
  [() => frequentItems(new sb.Series([1]), { support: 5 }), /at most 1/],
])('bad input %# names its cause', (call, message) => {
  expect(call).toThrow(message);
});
