import type { Frame } from '../algebra/frame.js';
import type { Task } from '../engine/task.js';
import { locateLabels } from './by-label.js';
import { locatePositions } from './by-position.js';
import type { By, Key, Selection } from './selection.js';

/** Finds a key among a frame's rows. */
export function locate(by: By, axis: Frame, key: Key): Task<Selection> {
  return by === 'label' ? locateLabels(axis, key) : locatePositions(axis, key);
}
