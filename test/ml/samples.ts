// A small fitted estimator of every kind, and a way to use any of them.
import * as sb from '../../lib/index.js';
import * as ml from '../../lib/ml/index.js';

const numbers = new sb.DataFrame({ a: [0, 1, 2, 7, 9], b: [1, 0, 5, 2, 2] });
const codes = new sb.DataFrame({ a: [0, 1, 1, 0, 1] });
const text = new sb.DataFrame({ a: ['the cat', 'a cat sat', 'the dog', 'dog', 'cat'] });
const lists = new ml.Tokenizer().transform(text);

/** Each estimator's input, and its options. */
const KINDS: Record<string, [sb.DataFrame, unknown?]> = {
  Binarizer: [numbers],
  CountVectorizer: [text, { stopWords: ['the'], ngramRange: [1, 2] }],
  DBSCAN: [numbers, { eps: 3, minSamples: 2 }],
  FPGrowth: [lists, { minSupport: 0.2, minConfidence: 0.5 }],
  GaussianNB: [numbers],
  IndexToString: [codes, { labels: [new sb.Timestamp('2024-01-01', { tz: 'UTC' }), 2n ** 60n] }],
  KMeans: [numbers, { nClusters: 2, nInit: 1, randomState: 0 }],
  KNeighborsClassifier: [numbers, { nNeighbors: 2 }],
  KNeighborsRegressor: [numbers, { nNeighbors: 2, weights: 'distance' }],
  LinearRegression: [numbers],
  LinearSVC: [numbers, { classWeight: new Map([[1, 2]]) }],
  LogisticRegression: [numbers],
  MaxAbsScaler: [numbers],
  MinMaxScaler: [numbers],
  NGram: [lists],
  NearestNeighbors: [numbers, { nNeighbors: 2 }],
  OneHotEncoder: [text],
  PCA: [numbers, { whiten: true }],
  Pipeline: [numbers, [new ml.StandardScaler(), new ml.Binarizer()]],
  PolynomialFeatures: [numbers],
  RegexTokenizer: [text],
  SGDRegressor: [numbers],
  StandardScaler: [numbers],
  StopWordsRemover: [lists, { stopWords: null }],
  StringIndexer: [text],
  TfidfVectorizer: [text],
  Tokenizer: [text],
  VectorAssembler: [numbers, { inputCols: ['b', 'a'] }],
  VectorSlicer: [numbers, { indices: [1] }],
};

export const fitted: ml.Step[] = [];
for (const [name, [x, options]] of Object.entries(KINDS))
  fitted.push(await new (Reflect.get(ml, name))(options).fit(x, codes.get('a')));

/** The cells that an estimator makes of the input for its kind. */
export function use(model: ml.Step): unknown[] {
  const [x] = KINDS[model.name];
  if (model instanceof ml.DBSCAN) return model.labels.values;
  if (model instanceof ml.NearestNeighbors) return model.kneighbors(x).distances.values;
  const method = ['transform', 'predictProba', 'predict'].find((it) => it in model) as string;
  return Reflect.get(model, method).call(model, x).values;
}
