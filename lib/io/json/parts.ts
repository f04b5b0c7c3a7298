// The orients whose document is an object of parts: 'columns', 'split' and 'table'.
import type { Expr } from '../../algebra/expr.js';
import {
  type Frame,
  indexFrame,
  NO_LABELS,
  newFrame,
  withColumns,
  zipFrame,
} from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { concatRows } from '../../algebra/operators/concat.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { literal, over, zip } from '../../algebra/primitives.js';
import { tableRows } from '../../algebra/rows.js';
import type { Framing, NewKey, Shape } from '../../engine/json.js';
import type { Task } from '../../engine/task.js';
import { OverflowError, ParserError } from '../../errors.js';
import { lengthOf as countRows, readScalar } from '../../planner/look.js';
import { datetime } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { type Label, tuple } from '../../values/value.js';
import { dropColumnsAt } from '../../verbs/columns.js';
import { concatSideBySide } from '../../verbs/concat.js';
import { converted } from '../column-options.js';
import type { JsonDocument, Region } from './document.js';
import type { ReadOptions } from './read.js';
import { forLabels, OBJECTS } from './readings.js';
import { collectRows, labelsOfKeys, type Typing } from './rows.js';
import { parseSchema, type Schema } from './table-schema.js';

const regionOf = ({ start, end }: NewKey, framing: Framing, shape: Shape): Region => ({
  framing,
  shape,
  start,
  end,
});

const lengthOf = ({ rows }: Frame): number => rows.length as number;

function refuse({ content }: JsonDocument, problem: string): never {
  throw new ParserError(`${content.name}: ${problem}`);
}

/** As in native/json/source.cc: a few bytes could otherwise ask for a table of any size. */
const mostCells = ({ content }: JsonDocument): number => 2 ** 25 + 32 * content.size;

function checkDensity(document: JsonDocument, rows: number, columns: number): void {
  if (rows * columns <= mostCells(document)) return;
  refuse(document, `it has too few values to make a table of ${rows} rows and ${columns} columns.`);
}

/** Columns side by side, with all of their labels. */
function* alignedOnLabels(document: JsonDocument, columns: readonly Frame[]): Task<Frame> {
  const cells = columns.reduce((sum, column) => sum + lengthOf(column), 0);
  if (cells * columns.length > mostCells(document)) {
    const { index } = concatRows(columns.map((column) => indexFrame(column.index, [null])));
    checkDensity(document, yield* countRows(groupby(index).rows), columns.length);
  }
  return yield* concatSideBySide(columns);
}

/** A member as a JavaScript value. */
function* decodeMember(document: JsonDocument, member: NewKey, typing: Typing): Task<unknown> {
  const region = regionOf(member, 'whole', 'cell');
  const { columns } = yield* collectRows(document, region, typing, { readings: [OBJECTS] });
  return yield* readScalar(columns[0]);
}

/** Finds the members that an orient may have. `data` is an array that must be there. */
function partsOf(
  document: JsonDocument,
  members: readonly NewKey[],
  orient: string,
  others: readonly string[],
): Partial<Record<string, NewKey>> & { data: NewKey } {
  const names = ['data', ...others];
  const expected = `orient '${orient}' has the keys ${quote(names)}`;
  const stray = members.find(({ key }) => !names.includes(key));
  if (stray) refuse(document, `${expected}, and not ${quote(stray.key)}.`);
  const parts = Object.fromEntries(members.map((member) => [member.key, member]));
  if (parts.data?.opener !== '[') refuse(document, `${expected}, and its data is an array.`);
  return { ...parts, data: parts.data };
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
