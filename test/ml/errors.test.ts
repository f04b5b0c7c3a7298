import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import * as ml from '../../lib/ml/index.js';

const good = new sb.DataFrame({ a: [0, 1, 2, 3, 4, 9], b: [1, 0, 5, 2, 2, 1] });
const y = [0, 1, 1, 0, 1, 0];

const NUMERIC = `DBSCAN GaussianNB KMeans KNeighborsClassifier KNeighborsRegressor LinearRegression
  LinearSVC LogisticRegression MaxAbsScaler MinMaxScaler PCA SGDRegressor StandardScaler`.split(
  /\s+/,
);

const make = (name: string) =>
  new (Reflect.get(ml, name))(name === 'KMeans' ? { nClusters: 2 } : undefined);
const apply = (model, x) => (model.predict ?? model.transform).call(model, x).values;

const FLAWED = [
  [[1, null, 2, 3, 4, 5], /column 'b', found a missing value/],
  [[1, Infinity, 2, 3, 4, 5], /column 'b', found an infinite one/],
  [[...'uvwxyz'], /numbers in column 'b', found str/],
  [[1, '2', 3, 4, 5, 6], /numbers in column 'b', found '2'/],
] as const;

describe.each(NUMERIC)('%s', (name) => {
  it('names the column that it cannot fit on', async () => {
    for (const [b, message] of FLAWED)
      await expect(make(name).fit(good.assign({ b }), y)).rejects.toThrow(message);
    await expect(make(name).fit(good.head(0), [])).rejects.toThrow(/found (none|0)/);
  });

  it('says that it is not fitted', () => {
    expect(() => make(name).toJSON()).toThrow(ml.NotFittedError);
    if (name !== 'DBSCAN') expect(() => apply(make(name), good)).toThrow(`${name} is not fitted`);
  });

  it.skipIf(name === 'DBSCAN')('matches columns by label, and names a wrong one', async () => {
    const model = await make(name).fit(good, y);
    expect(apply(model, good.get(['b', 'a']))).toEqual(apply(model, good));
    expect(() => apply(model, good.get(['a']))).toThrow(/column 'b', found none/);
    expect(() => apply(model, good.assign({ c: 1 }))).toThrow(/found also \[ 'c' \]/);
    for (const [b, message] of FLAWED)
      expect(() => apply(model, good.assign({ b }))).toThrow(message);
  });
});

it('a missing cell in a block is found in its own column', async () => {
  const block = [Float64Array.of(1, 2, 3), Float64Array.of(4, 5, NaN)];
  await expect(new ml.PCA().fit(block)).rejects.toThrow(/column 2, found a missing/);
});

it('a singular system names its columns', async () => {
  const fit = (x, model = new ml.LinearRegression()) => model.fit(x, y.slice(0, x.length));
  const dependent = good.assign({ c: [3, 1, 4, 1, 5, 9], d: sb.col('a').div(3).add(sb.col('b')) });
  await expect(fit(dependent)).rejects.toThrow(/singular.*\[ 'a', 'b', 'd' \] are linearly/);
  await expect(fit(dependent, new ml.LogisticRegression({ penalty: null }))).rejects.toThrow(
    /singular/,
  );
  await expect(fit(good.assign({ c: 0.1 }))).rejects.toThrow(/singular.*'c' is constant/);
  await expect(fit(good.head(2))).rejects.toThrow(/singular.*2 rows/);
});

it('a target that does not suit is refused', async () => {
  const fit = (target) => new ml.LogisticRegression().fit(good, target);
  await expect(fit(undefined)).rejects.toThrow(/one column as y, found none/);
  await expect(fit([0, 1])).rejects.toThrow(/as many rows, found 6 and 2/);
  await expect(fit([0, 1, null, 0, 1, 0])).rejects.toThrow(/missing value in y/);
  await expect(fit([0, 1, 0.5, 0, 1, 0])).rejects.toThrow(/continuous value 0.5/);
  await expect(fit([1, 1, 1, 1, 1, 1])).rejects.toThrow(/at least 2 classes/);
  await expect(new ml.LinearRegression().fit(good, [...'uvwxyz'])).rejects.toThrow(/numbers in y/);
});

it('a model says that it has not converged', async () => {
  for (const model of [
    new ml.LogisticRegression({ maxIter: 1 }),
    new ml.SGDRegressor({ maxIter: 1 }),
    new ml.KMeans({
      maxIter: 1,
      nClusters: 2,
      init: [
        [0, 1],
        [1, 0],
      ],
    }),
  ]) {
    expect(await model.fit(good, y)).toMatchObject({ converged: false, nIter: 1 });
  }
  const apart = await new ml.LogisticRegression({ penalty: null, maxIter: 5 }).fit(
    [[0], [1], [2]],
    [0, 0, 1],
  );
  expect(apart.converged).toBe(false);
});

it('options are checked when an estimator is made', () => {
  expect(() => new ml.KMeans({ n_clusters: 2 })).toThrow(/Did you mean 'nClusters'/);
  expect(() => new ml.KMeans({ nClusters: 0 })).toThrow(/positive integer/);
  expect(() => new ml.LogisticRegression({ penalty: 'l1' })).toThrow(/one of 'l2', null/);
  expect(() => new ml.Pipeline([new ml.LinearSVC(), new ml.PCA()])).toThrow(/has transform/);
});

it('more is asked for than the rows can give', async () => {
  await expect(new ml.KMeans().fit(good)).rejects.toThrow(/at least 8 rows, found 6/);
  await expect(new ml.PCA({ nComponents: 3 }).fit(good)).rejects.toThrow(/at most 2 components/);
  await expect(new ml.PCA().fit([[1e200], [-1e200]])).rejects.toThrow(/overflow/);
});

it('metrics refuse what they cannot score', () => {
  expect(() => ml.f1Score([0, 1, 2], [0, 1, 1])).toThrow(/Pass an average/);
  expect(() => ml.f1Score(['a', 'b'], ['a', 'a'])).toThrow(/posLabel/);
  expect(() => ml.accuracyScore([0, 1], ['0', '1'])).toThrow(/cannot compare/);
  expect(() => ml.accuracyScore([0, 1], [0.2, 0.9])).toThrow(/continuous/);
  expect(() => ml.accuracyScore([0, 1], [0, null])).toThrow(/missing value in yPred/);
  expect(() => ml.hammingLoss([[0, 2]], [[0, 1]])).toThrow(/0 or 1/);
  expect(() => ml.rocAucScore([1, 1], [0.2, 0.9])).toThrow(/at least 2 classes/);
  expect(() => ml.logLoss([0, 1], [0.2, 1.5])).toThrow(/from 0 to 1, found 1.5/);
  expect(() => ml.r2Score([1], [1], { sampleWeight: [2] })).toThrow(/no option 'sampleWeight'/);
  expect(() => ml.r2Score([], [])).toThrow(/at least one row/);
});

it('a fit can be aborted', async () => {
  const model = new ml.PCA();
  await expect(model.fit(good, { signal: AbortSignal.abort() })).rejects.toThrow(sb.AbortError);
  expect(() => model.components).toThrow(ml.NotFittedError);
});
