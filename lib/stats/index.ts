// sunbear/stats: tests with SciPy's names and fields. Like any reduction to a scalar, a test blocks.
import '../index.js';

export type { Distribution } from './distributions.js';
export { type FrequentItem, frequentItems } from './frequent-items.js';
export type { Alternative } from './kolmogorov.js';
export {
  type Ks2sampOptions,
  type KstestOptions,
  type KstestResult,
  ks2samp,
  kstest,
} from './ks.js';
export { type PearsonResult, pearsonr } from './pearson.js';
