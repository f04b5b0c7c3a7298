import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import * as ml from '../../lib/ml/index.js';
import { describeEverywhere } from '../configurations.js';
import { scratchFolder } from '../io/scratch-folder.js';
import { expectClose } from './close.js';

const { folder } = scratchFolder();

const table = () =>
  new sb.DataFrame(
    { city: ['b', 'a', 'c', 'c', 'a', 'c'], x: [0, 1, 2, 3, 4, 8], z: [1, 0, 5, 2, 2, 1] },
    { index: [...'uvwxyz'] },
  );

describeEverywhere('features', () => {
  it('inputCols leaves the other columns, and keeps the order', async () => {
    const scaled = await new ml.MaxAbsScaler({ inputCols: ['x'] }).fitTransform(table());
    expect(scaled.equals(table().assign({ x: sb.col('x').div(8) }))).toBe(true);
    const encoded = await new ml.OneHotEncoder({ inputCols: ['city'] }).fitTransform(table());
    expect(encoded.head(1).toRecords()).toMatchObject([{ x: 0, z: 1, city_a: 0, city_b: 1 }]);
  });

  it('a value that is new is refused, or gets no indicator', async () => {
    const [seen, fresh] = [table().astype({ city: 'category' }), new sb.DataFrame({ city: ['q'] })];
    const fit = (options) => new ml.OneHotEncoder(options).fit(seen.get(['city']));
    const strict = await fit({});
    expect(() => strict.transform(fresh).values).toThrow(/unknown value 'q' in column 'city'/);
    expect((await fit({ handleUnknown: 'ignore' })).transform(fresh).values).toEqual([[0, 0, 0]]);
  });

  it.each([
    ['frequencyDesc', 'cab'],
    ['frequencyAsc', 'bac'],
    ['alphabetDesc', 'cba'],
    ['alphabetAsc', 'abc'],
  ])('values are numbered by %s, and come back', async (stringOrderType, order) => {
    const indexer = new ml.StringIndexer({ inputCol: 'city', outputCol: 'n', stringOrderType });
    const numbered = await indexer.fitTransform(table());
    expect(indexer.labels).toEqual([...order]);
    const back = new ml.IndexToString({ inputCol: 'n', labels: indexer.labels });
    expect(back.transform(numbered).get('n').toArray()).toEqual(table().get('city').toArray());
    expect(() => back.transform(numbered.assign({ n: 3 })).values).toThrow(/from 0 to 2/);
  });

  it('an indexer refuses, skips or keeps what it has not seen', async () => {
    const later = new sb.DataFrame({ city: ['q', 'a', null] });
    const fit = (handleInvalid) =>
      new ml.StringIndexer({ inputCol: 'city', handleInvalid }).fit(table());
    expect((await fit('keep')).transform(later).values).toEqual([[3], [1], [3]]);
    expect((await fit('skip')).transform(later).index.toArray()).toEqual([1]);
    const strict = await fit('error');
    expect(() => strict.transform(later.head(1)).values).toThrow(/unknown value 'q'/);
  });

  it('a column of vectors is assembled, sliced and fitted on', async () => {
    const packed = new ml.VectorAssembler({ inputCols: ['z', 'x'], outputCol: 'v' }).transform(
      table(),
    );
    const sliced = new ml.VectorSlicer({ inputCol: 'v', outputCol: 'w', indices: [1] }).transform(
      packed,
    );
    expect(sliced.get(['v', 'w']).tail(1).values).toEqual([[[1, 8], [8]]]);
    const y = table().get('x').mul(2).sub(table().get('z'));
    const model = await new ml.LinearRegression({ inputCols: ['v'] }).fit(packed, y);
    expectClose(model.coef, [-1, 2]);
    expect(() => model.predict(new sb.DataFrame({ v: [[1, 2, 3]] })).values).toThrow(
      /vectors of 2/,
    );
  });
});

describe('a pipeline', () => {
  const y = ['no', 'no', 'yes', 'yes', 'no', 'yes'];
  const steps = () => [
    new ml.OneHotEncoder({ inputCols: ['city'] }),
    new ml.Binarizer({ inputCols: ['z'], threshold: 1 }),
    new ml.StandardScaler(),
    new ml.PCA({ nComponents: 3 }),
    new ml.LogisticRegression({ classWeight: { no: 2 } }),
  ];

  it('is its steps, one after another, and keeps the index', async () => {
    const pipeline = await new ml.Pipeline(steps()).fit(table(), y);
    let rows = table();
    for (const step of steps().slice(0, -1)) rows = await step.fitTransform(rows);
    const last = await steps().at(-1).fit(rows, y);
    expect(pipeline.predictProba(table()).equals(last.predictProba(rows))).toBe(true);
    expect(pipeline.predict(table()).index.toArray()).toEqual([...'uvwxyz']);
    expect(pipeline.score(table(), y)).toBe(1);
  });

  it('loads from a file with the same answers', async () => {
    const pipeline = await new ml.Pipeline(steps()).fit(table(), y);
    await pipeline.save(join(folder, 'model.json'));
    const loaded = await ml.Pipeline.load(join(folder, 'model.json'));
    expect(loaded.predictProba(table()).values).toEqual(pipeline.predictProba(table()).values);
    expect(loaded.toJSON()).toEqual(pipeline.toJSON());
  });
});

describe('a saved model', () => {
  it.each([
    [[true, false]],
    [[2n ** 60n, 2n ** 60n + 1n]],
    [['2024-01-01', '2024-07-01'].map((day) => new sb.Timestamp(day, { tz: 'Europe/Paris' }))],
    [['1h', '36h'].map((span) => new sb.Timedelta(span))],
  ])('keeps the classes %s', async (classes) => {
    const model = await new ml.LinearSVC().fit([[-1], [1]], classes);
    expect(
      ml
        .fromJSON(JSON.stringify(model))
        .predict([[-1], [1]])
        .toArray(),
    ).toEqual(classes);
  });

  it('is refused if it is of another version or kind, or is damaged', async () => {
    const saved = (await new ml.PCA().fit(table().get(['x', 'z']))).toJSON();
    const state = { ...saved.fitted.state, mean: [1] };
    expect(() => ml.fromJSON({ ...saved, version: 2 })).toThrow(/version 1, found version 2/);
    expect(() => ml.KMeans.fromJSON(saved)).toThrow(/saved KMeans, found 'PCA'/);
    expect(() => ml.fromJSON({ ...saved, model: 'Forest' })).toThrow(/found 'Forest'/);
    expect(() => ml.fromJSON({ ...saved, fitted: { ...saved.fitted, state } })).toThrow(
      /mean to be 2/,
    );
    expect(() => ml.fromJSON(JSON.stringify(saved).slice(0, -9))).toThrow(sb.ParserError);
    await expect(ml.load(join(folder, 'none.json'))).rejects.toThrow(sb.FileError);
  });
});

describeEverywhere('trainTestSplit', () => {
  const numbers = Array.from({ length: 50 }, (_, i) => i);
  const x = () => new sb.DataFrame({ n: numbers }, { index: numbers.map((n) => `r${n}`) });

  it('deals every row once, alike in each frame', () => {
    const parts = ml.trainTestSplit(x(), new sb.Series(numbers), { randomState: 1 });
    const [train, test, yTrain, yTest] = parts.map((part) => part.values.flat());
    expect([train.length, test.length]).toEqual([37, 13]);
    expect([yTrain, yTest]).toEqual([train, test]);
    expect([...train, ...test].sort((a, b) => a - b)).toEqual(numbers);
    expect(parts[1].index.toArray()).toEqual(test.map((n) => `r${n}`));
    expect(ml.trainTestSplit(x(), { randomState: 2 })[1].values.flat()).not.toEqual(test);
  });

  it('keeps the proportions of the classes', () => {
    const stratify = numbers.map((n) => (n < 10 ? 'rare' : 'common'));
    for (let randomState = 0; randomState < 3; randomState++) {
      const [, test] = ml.trainTestSplit(x(), { testSize: 10, stratify, randomState });
      expect([test.length, test.get('n').lt(10).sum()]).toEqual([10, 2]);
    }
  });

  it('refuses sizes that do not fit', () => {
    expect(() => ml.trainTestSplit(x(), { testSize: 50 })).toThrow(/cannot take 0 and 50/);
    expect(() => ml.trainTestSplit(x(), x().head())).toThrow(/found 50 and 5/);
  });
});
