// The orient 'columns'.

import type { Expr } from '../../algebra/expr.js';
import { type Frame, indexFrame, NO_LABELS, newFrame, withColumns } from '../../algebra/frame.js';
import { concatRows } from '../../algebra/operators/concat.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { literal, zip } from '../../algebra/primitives.js';
import { tableRows } from '../../algebra/rows.js';
import type { NewKey } from '../../engine/json.js';
import type { Task } from '../../engine/task.js';
import { lengthOf as countRows, readScalar } from '../../planner/look.js';
import { concatSideBySide } from '../../verbs/concat.js';
import type { JsonDocument } from './document.js';
import { checkDensity, lengthOf, mostCells, refuse, regionOf } from './parts.js';
import { collectRows, labelsOfKeys, type Typing } from './rows.js';

/** Columns side by side, with all of their labels. */
function* alignedOnLabels(document: JsonDocument, columns: readonly Frame[]): Task<Frame> {
  const cells = columns.reduce((sum, column) => sum + lengthOf(column), 0);
  if (cells * columns.length > mostCells(document)) {
    const { index } = concatRows(columns.map((column) => indexFrame(column.index, [null])));
    checkDensity(document, yield* countRows(groupby(index).rows), columns.length);
  }
  return yield* concatSideBySide(columns);
}

function* eachColumn(
  document: JsonDocument,
  members: readonly NewKey[],
  typing: Typing,
): Task<Frame[]> {
  const frames: Frame[] = [];
  for (const member of members) {
    const framing = ({ '{': 'members', '[': 'items' } as const)[member.opener] ?? 'whole';
    const naming = { name: () => member.key };
    frames.push(yield* collectRows(document, regionOf(member, framing, 'cell'), typing, naming));
  }
  return frames;
}

/** Each member is a column: an object of labelled cells, an array, or one value for all the rows. */
export function* byColumns(
  document: JsonDocument,
  members: readonly NewKey[],
  typing: Typing,
): Task<Frame> {
  if (members.length === 0) return newFrame(tableRows(0), [], NO_LABELS);
  const opening = <T>(items: readonly T[], opener: string): T[] =>
    items.filter((_, j) => members[j].opener === opener);
  if (!members.some(({ opener }) => opener === '{' || opener === '[')) {
    refuse(
      document,
      "no member of the object is an array or an object, so it is not a table. Pass { typ: 'series' }, or { lines: true } if it is one line of JSON Lines.",
    );
  }
  let frames = yield* eachColumn(document, members, typing);
  const filled = (): Frame[] => opening(frames, '{').filter((frame) => lengthOf(frame) > 0);
  if (new Set(filled().map(({ index }) => index[0].type.name)).size > 1) {
    frames = yield* eachColumn(document, members, { ...typing, convertAxes: false });
  }

  const [labelled, listed] = [filled(), opening(frames, '[')];
  const aligned = labelled.length > 0 ? yield* alignedOnLabels(document, labelled) : undefined;
  const lengths = new Set([...labelled, ...listed].map(lengthOf));
  if (listed.length > 0 && (aligned || lengths.size > 1)) {
    refuse(
      document,
      "the members are not all objects, nor all arrays of one length, so they are not columns. Pass the document's { orient }, or use sb.jsonNormalize.",
    );
  }
  const base = aligned ?? listed[0] ?? opening(frames, '{')[0];
  checkDensity(document, yield* countRows(base.rows), members.length);
  const places = new Map(labelled.map((frame, j) => [frame, j]));
  const columns: Expr[] = [];
  for (const [j, frame] of frames.entries()) {
    const [cells] = frame.columns;
    const { opener } = members[j];
    if (places.has(frame)) columns.push(base.columns[places.get(frame) as number]);
    else if (opener === '[') columns.push(zip(base.rows, cells));
    else columns.push(literal(opener === '{' ? null : yield* readScalar(cells), cells.type));
  }
  const keys = members.map(({ key }) => key);
  return withColumns(base, columns, labelsOfKeys(keys, typing));
}
