// sunbear/ml: scikit-learn's names and defaults, or Spark ML's where it has none.
import '../index.js';

export type { ColumnOptions } from './core/column-steps.js';
export { type InputOptions, NotFittedError, type Step } from './core/estimator.js';
export type { SavedModel } from './core/saved.js';
export type { Samples, Targets } from './core/targets.js';
export * from './estimators.js';
export type { IndexToStringOptions, StringIndexerOptions } from './features/indexers.js';
export type { OneHotEncoderOptions } from './features/one-hot.js';
export type { PCAOptions } from './features/pca.js';
export type { PolynomialFeaturesOptions } from './features/polynomial.js';
export type { MinMaxScalerOptions, StandardScalerOptions } from './features/scalers.js';
export type {
  BinarizerOptions,
  VectorAssemblerOptions,
  VectorSlicerOptions,
} from './features/vectors.js';
export { fromJSON, load } from './load.js';
export * from './metrics/classification.js';
export * from './metrics/ranking.js';
export * from './metrics/regression.js';
export type { DBSCANOptions } from './models/dbscan.js';
export type { FPGrowthOptions } from './models/fp-growth.js';
export type { KMeansOptions } from './models/k-means.js';
export type { LinearClassifierOptions, LinearSVCOptions } from './models/linear-classifiers.js';
export type { LinearRegressionOptions, SGDRegressorOptions } from './models/linear-regression.js';
export type { GaussianNBOptions } from './models/naive-bayes.js';
export type { KNeighborsOptions, NearestNeighborsOptions, Neighbors } from './models/neighbors.js';
export { type SplitOptions, trainTestSplit } from './split.js';
export type {
  NGramOptions,
  RegexTokenizerOptions,
  StopWordsRemoverOptions,
} from './text/tokens.js';
export type { CountVectorizerOptions, TfidfVectorizerOptions } from './text/vectorizers.js';
