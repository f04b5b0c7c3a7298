// A file of clusters, and the fits that must come out the same wherever they run.
import * as ml from '../../lib/ml/index.js';
import { manyLines } from '../io/scratch-folder.js';
import { uniforms } from './close.js';

export function blobsCsv(rows: number): string {
  const next = uniforms(3);
  const line = (i: number) => {
    const [a, b, c] = [0, 1, 2].map((axis) => 4 * Number(i % 3 === axis) + 3 * next());
    const y = a - 2 * b + 9 * next();
    return [a, b, c, y, Number(y > 1)].map((cell) => cell.toFixed(3));
  };
  return `a,b,c,y,label\n${manyLines((i) => line(i).join(), rows)}`;
}

const kMeans = (init) => async (df, control) => {
  const options = { nClusters: 3, init, nInit: 1, randomState: 4, inputCols: ['a', 'b', 'c'] };
  const model = await new ml.KMeans(options).fit(df, control);
  return [model.clusterCenters, model.inertia];
};

const linear = (Kind, target: string) => async (df, control) => {
  const model = await new Kind().fit(df.get(['a', 'b', 'c']), df.get(target), control);
  return [model.coef, model.intercept, model.converged];
};

export const FITS = {
  'k-means++': kMeans('k-means++'),
  'k-means||': kMeans('k-means||'),
  'k-means from random rows': kMeans('random'),
  'least squares': linear(ml.LinearRegression, 'y'),
  'gradient descent': linear(ml.SGDRegressor, 'y'),
  'logistic regression': linear(ml.LogisticRegression, 'label'),
  PCA: async (df, control) => (await new ml.PCA().fit(df, control)).components,
};
