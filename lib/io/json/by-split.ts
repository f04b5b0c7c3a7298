// The orient 'split': the column labels, the row labels and the cells are each an array.

import { type Frame, withColumns, zipFrame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { literal } from '../../algebra/primitives.js';
import type { NewKey } from '../../engine/json.js';
import type { Task } from '../../engine/task.js';
import { readScalar } from '../../planner/look.js';
import { type Label, tuple } from '../../values/value.js';
import type { JsonDocument } from './document.js';
import { decodeMember, lengthOf, partsOf, refuse, regionOf } from './parts.js';
import type { ReadOptions } from './read.js';
import { forLabels } from './readings.js';
import { collectRows, type Typing } from './rows.js';

/** Labels that are all arrays of one length are tuples. */
function labelsIn(list: readonly Label[]): Labels {
  const [first] = list;
  const depth = Array.isArray(first) ? first.length : 0;
  if (depth < 2 || !list.every((label) => Array.isArray(label) && label.length === depth)) {
    return Labels.of(list);
  }
  const tuples = list.map((label) => tuple(...(label as Label[])));
  return Labels.of(tuples, new Array(depth).fill(null));
}

function* splitIndex(document: JsonDocument, member: NewKey, typing: Typing): Task<Frame> {
  if (member.opener !== '[') refuse(document, 'expected its index to be an array.');
  const naming = { readings: forLabels(false, typing.convertAxes, typing.dateUnit) };
  const index = yield* collectRows(document, regionOf(member, 'items', 'cell'), typing, naming);
  const [labels] = index.columns;
  if (labels.type.kind !== 'object' || !Array.isArray(yield* readScalar(labels))) return index;
  return yield* collectRows(document, regionOf(member, 'items', 'list'), typing, naming);
}

export function* bySplit(
  document: JsonDocument,
  members: readonly NewKey[],
  options: ReadOptions,
): Task<Frame> {
  const { isSeries } = options;
  const heading = isSeries ? 'name' : 'columns';
  const parts = partsOf(document, members, 'split', [heading, 'index']);
  const given = parts[heading] && (yield* decodeMember(document, parts[heading], options));
  if (!isSeries && !Array.isArray(given)) refuse(document, 'expected its columns to be an array.');
  const names = (isSeries ? [given ?? null] : given) as Label[];

  const region = regionOf(parts.data, 'items', isSeries ? 'cell' : 'list');
  const name = (key: string): string => String(names[Number(key)]);
  const data = yield* collectRows(document, region, options, isSeries ? {} : { name });
  const [length, width] = [lengthOf(data), data.columns.length];
  if (length > 0 && width !== names.length) {
    refuse(document, `it names ${names.length} columns, but its rows have ${width} values.`);
  }
  const columns = names.map((_, j) => data.columns[j] ?? literal(null));
  const frame = withColumns(data, columns, isSeries ? Labels.of(names) : labelsIn(names));
  if (!parts.index) return frame;

  const index = yield* splitIndex(document, parts.index, options);
  if (lengthOf(index) !== length) {
    refuse(document, `it has ${lengthOf(index)} labels in its index, but ${length} rows.`);
  }
  const levels = length > 0 ? zipFrame(index, frame.rows).columns : [];
  return toLabels(frame, levels, new Array(levels.length).fill(null));
}
