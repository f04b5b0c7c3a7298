import './api/arithmetic.js';
import './api/assign.js';
import './api/attributes.js';
import './api/reductions.js';
import './api/selection.js';
import './api/transpose.js';

export { type Col, col } from './api/col.js';
export { DataFrame } from './api/dataframe.js';
export { type CollectOptions, collect } from './api/execution.js';
export { Index } from './api/index-class.js';
export { info } from './api/info.js';
export { Series } from './api/series.js';
export { getOption, resetOption, setOption } from './engine/settings.js';
export * from './errors.js';
export { type Slice, slice } from './values/slice.js';
export { Timedelta } from './values/timedelta.js';
export { Timestamp } from './values/timestamp.js';
export { type Label, type Scalar, tuple } from './values/value.js';
