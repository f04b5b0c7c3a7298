// Choosing rows by the text of their labels.
import { decategorize } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { coalesce } from '../../algebra/functions.js';
import { filter } from '../../algebra/operators/filter.js';
import { fromValues, literal, zip } from '../../algebra/primitives.js';
import { printed } from '../../algebra/text.js';
import type { Task } from '../../engine/task.js';
import { isInteger, STR } from '../../types/dtype.js';
import { escaped } from '../../values/pattern.js';
import { rowLabelValues } from '../values.js';
import { matches } from './patterns.js';

/** What `String` makes of each label. The kernels write only text and integers as it does. */
function* labelTexts(frame: Frame): Task<Expr> {
  const level = decategorize(frame.index[0]);
  if (frame.index.length === 1 && (level.type === STR || isInteger(level.type)))
    return coalesce(printed(level), literal('null'));
  return zip(frame.rows, fromValues((yield* rowLabelValues(frame)).map(String), STR));
}

/** The rows whose labels contain some text, or a match of a pattern. */
export function* keepMatching(frame: Frame, wanted: string | RegExp): Task<Frame> {
  const texts = yield* labelTexts(frame);
  if (typeof wanted === 'string') {
    const literals = [{ text: wanted, atStart: false, atEnd: false }];
    const regexp = new RegExp(escaped(wanted));
    return filter(frame, matches(texts, { regexp, literals }, 'contains'));
  }
  const regexp = new RegExp(wanted.source, wanted.flags.replace(/[gy]/g, ''));
  return filter(frame, matches(texts, { regexp }, wanted.sticky ? 'match' : 'contains'));
}
