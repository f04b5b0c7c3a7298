// Data on which the textbook formulas fail.
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import * as ml from '../../lib/ml/index.js';
import { expectClose, uniforms } from './close.js';

const years = Array.from({ length: 63 }, (_, i) => 2000 + (i % 21));

test('least squares fits columns that are nearly dependent', async () => {
  const quartic = years.map((year) => [1, 2, 3, 4].map((power) => year ** power));
  const y = years.map((year) => (year - 2010) ** 4 / 100);
  expectClose((await new ml.LinearRegression().fit(quartic, y)).predict(quartic), y, 1e-3);
});

test('a column that is a sum of others is refused, however far they are from zero', async () => {
  const draw = uniforms(1);
  for (const offset of [0, 1e6, 1e11]) {
    const [a, b, c] = [0, 1, 2].map(() => years.map(() => offset + 100 * draw()));
    const x = new sb.DataFrame({ a, b, c }).assign({ d: sb.col('a').add(sb.col('b')) });
    await expect(new ml.LinearRegression().fit(x, years)).rejects.toThrow(/'a', 'b', 'd' \]/);
  }
});

test('PCA whitens a component that is faint beside the first', async () => {
  const cubic = years.map((year) => [year, year ** 2, year ** 3]);
  const white = await new ml.PCA({ whiten: true }).fitTransform(cubic);
  expectClose(white.cov().values.flat(), [1, 0, 0, 0, 1, 0, 0, 0, 1], 1e-4);
});

test('PCA of a few long rows needs no matrix of the columns', async () => {
  const draw = uniforms(2);
  const rows = [0, 1, 2].map(() => new Float64Array(5000).map(draw));
  const pca = await new ml.PCA({ nComponents: 2 }).fit(rows);
  expectClose(pca.inverseTransform(pca.transform(rows)).values[1], [...rows[1]]);
});

test.each(['k-means++', 'k-means||', 'random'] as const)(
  'k-means from %s converges among fewer distinct rows than clusters',
  async (init) => {
    const rows = years.map((_, i) => [0.1 + (i % 2) / 3]);
    const model = await new ml.KMeans({ nClusters: 4, init, randomState: 0 }).fit(rows);
    expect([model.converged, model.nIter < 9, model.inertia < 1e-20]).toEqual([true, true, true]);
  },
);

test('a sparse vector may not claim more features than can be held', async () => {
  const x = sb.readJson(
    Buffer.from('[{"v": {"size": 2147483648, "indices": [0], "values": [1]}}]'),
  );
  await expect(new ml.MaxAbsScaler().fit(x)).rejects.toThrow(/at most \d+ features/);
});

test('a plain list has no labels, so it is matched by position', async () => {
  const x = new sb.DataFrame({ a: [1, 2], b: [8, 4] });
  const [onFrame, onList] = await Promise.all(
    [x, x.values].map((it) => new ml.MaxAbsScaler().fit(it)),
  );
  expect(onFrame.transform([[1, 2]]).toRecords()).toEqual([{ a: 0.5, b: 0.25 }]);
  expect(onList.transform(x).values).toEqual(onFrame.transform(x).values);
  expect(() => onFrame.transform([[1, 2, 3]])).toThrow(/column 'a', found none/);
  expect(() => onFrame.transform(x.addPrefix('other'))).toThrow(/column 'a', found none/);
  const reviews = new sb.Series(['good film', 'bad film'], { name: 'text' });
  const judge = new ml.Pipeline([new ml.TfidfVectorizer(), new ml.LogisticRegression()]);
  expect((await judge.fit(reviews, ['+', '-'])).predict(['so bad']).toArray()).toEqual(['-']);
});

test('an infinite C is no penalty', async () => {
  const fit = (options) =>
    new ml.LogisticRegression(options).fit([[0], [1], [2], [3]], [0, 1, 0, 1]);
  expect((await fit({ C: Infinity })).coef).toEqual((await fit({ penalty: null })).coef);
});
