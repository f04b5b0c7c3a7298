// The orient 'table'.

import type { Expr } from '../../algebra/expr.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { literal, over } from '../../algebra/primitives.js';
import type { NewKey } from '../../engine/json.js';
import type { Task } from '../../engine/task.js';
import { OverflowError } from '../../errors.js';
import { datetime } from '../../types/dtype.js';
import { dropColumnsAt } from '../../verbs/columns.js';
import { converted } from '../column-options.js';
import type { JsonDocument, Region } from './document.js';
import { checkDensity, decodeMember, lengthOf, partsOf, refuse, regionOf } from './parts.js';
import type { ReadOptions } from './read.js';
import { collectRows } from './rows.js';
import { parseSchema, type Schema } from './table-schema.js';

/** Times are nanoseconds, as in pandas; but if some are beyond their years, as fine as they are written. */
function* typedRecords(
  document: JsonDocument,
  region: Region,
  fields: Schema['fields'],
  options: ReadOptions,
): Task<Frame> {
  const targets = new Map(fields.map(({ name, target }) => [String(name), target]));
  const target = (key: string) => targets.get(key);
  const typing = { ...options, target, dating: () => 'none' as const, convertAxes: false };
  try {
    return yield* collectRows(document, region, typing);
  } catch (error) {
    if (!(error instanceof OverflowError)) throw error;
  }
  const isTime = (key: string): boolean => target(key)?.kind === 'datetime';
  const { columns, labels } = yield* collectRows(document, region, {
    ...typing,
    target: (key) => (isTime(key) ? undefined : target(key)),
    dating: (key) => (isTime(key) ? 'certain' : 'none'),
  });
  columns.forEach(({ type }, j) => {
    const key = labels.at(j) as string;
    const wanted = target(key);
    if (wanted?.kind === 'datetime' && type.kind === 'datetime')
      targets.set(key, datetime(type.unit, wanted.tz));
  });
  return yield* collectRows(document, region, typing);
}

/** Table Schema: `schema` gives the columns, their types and the index. */
export function* bySchema(
  document: JsonDocument,
  members: readonly NewKey[],
  options: ReadOptions,
): Task<Frame> {
  const { schema, data } = partsOf(document, members, 'table', ['schema']);
  const { fields, index } =
    parseSchema(schema && (yield* decodeMember(document, schema, options))) ??
    refuse(document, 'expected a schema whose fields have names, and hold its primary key.');
  const records = yield* typedRecords(document, regionOf(data, 'items', 'record'), fields, options);
  checkDensity(document, lengthOf(records), fields.length);

  const columns: Expr[] = [];
  for (const { name, target, blank } of fields) {
    const [at] = records.labels.positionsOf(String(name));
    const cells = records.columns[at] ?? over(records.rows, literal(null, blank));
    const converts = at === undefined && target;
    columns.push(converts ? yield* converted('readJson', cells, target, name) : cells);
  }
  const places = index.map(({ place }) => place);
  const frame = dropColumnsAt(
    toLabels(
      withColumns(records, columns, Labels.of(fields.map(({ name }) => name))),
      places.map((place) => columns[place]),
      index.map(({ name }) => name),
    ),
    places,
  );
  if (options.isSeries && frame.labels.length !== 1) {
    refuse(document, `expected one column for a Series, found ${frame.labels.length}.`);
  }
  return frame;
}
