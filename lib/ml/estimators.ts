// Every class that can be saved, by the name that it is saved under, and nothing else.
export { IndexToString, StringIndexer } from './features/indexers.js';
export { OneHotEncoder } from './features/one-hot.js';
export { PCA } from './features/pca.js';
export { PolynomialFeatures } from './features/polynomial.js';
export { MaxAbsScaler, MinMaxScaler, StandardScaler } from './features/scalers.js';
export { Binarizer, VectorAssembler, VectorSlicer } from './features/vectors.js';
export { DBSCAN } from './models/dbscan.js';
export { FPGrowth } from './models/fp-growth.js';
export { KMeans } from './models/k-means.js';
export { LinearSVC, LogisticRegression } from './models/linear-classifiers.js';
export { LinearRegression, SGDRegressor } from './models/linear-regression.js';
export { GaussianNB } from './models/naive-bayes.js';
export { KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors } from './models/neighbors.js';
export { Pipeline } from './pipeline.js';
export { NGram, RegexTokenizer, StopWordsRemover, Tokenizer } from './text/tokens.js';
export { CountVectorizer, TfidfVectorizer } from './text/vectorizers.js';
