import type { Frame } from '../../algebra/frame.js';
import type { Framing, NewKey, Shape } from '../../engine/json.js';
import type { Task } from '../../engine/task.js';
import { ParserError } from '../../errors.js';
import { readScalar } from '../../planner/look.js';
import { quote } from '../../values/describe.js';
import type { JsonDocument, Region } from './document.js';
import { OBJECTS } from './readings.js';
import { collectRows, type Typing } from './rows.js';

export const regionOf = ({ start, end }: NewKey, framing: Framing, shape: Shape): Region => ({
  framing,
  shape,
  start,
  end,
});

export const lengthOf = ({ rows }: Frame): number => rows.length as number;

export function refuse({ content }: JsonDocument, problem: string): never {
  throw new ParserError(`${content.name}: ${problem}`);
}

/** As in native/json/source.cc: a few bytes could otherwise ask for a table of any size. */
export const mostCells = ({ content }: JsonDocument): number => 2 ** 25 + 32 * content.size;

export function checkDensity(document: JsonDocument, rows: number, columns: number): void {
  if (rows * columns <= mostCells(document)) return;
  refuse(document, `it has too few values to make a table of ${rows} rows and ${columns} columns.`);
}

/** A member as a JavaScript value. */
export function* decodeMember(
  document: JsonDocument,
  member: NewKey,
  typing: Typing,
): Task<unknown> {
  const region = regionOf(member, 'whole', 'cell');
  const { columns } = yield* collectRows(document, region, typing, { readings: [OBJECTS] });
  return yield* readScalar(columns[0]);
}

/** Finds the members that an orient may have. `data` is an array that must be there. */
export function partsOf(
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
