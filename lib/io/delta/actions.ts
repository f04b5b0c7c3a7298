// What the commits of a Delta table's log hold. The files are anyone's, so shapes are checked.
import { ParserError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import { isPlainObject } from '../../values/value.js';

export interface Protocol {
  readonly minReaderVersion: number;
  readonly minWriterVersion: number;
  readonly readerFeatures?: readonly string[];
  readonly writerFeatures?: readonly string[];
}

export interface Metadata {
  readonly id: string;
  readonly format: { readonly provider: string; readonly options: object };
  readonly schemaString: string;
  readonly partitionColumns: readonly string[];
  readonly configuration: Readonly<Record<string, string | null>>;
  readonly createdTime?: number;
}

export interface DataFile {
  /** A URI, usually relative to the table. */
  readonly path: string;
  readonly partitionValues: Readonly<Record<string, string | null>>;
  readonly size: number;
  /** JSON: `numRecords`, and by column `minValues`, `maxValues` and `nullCount`. */
  readonly stats?: string;
  readonly deletionVector?: object;
}

/** One line of a commit, or one row of a checkpoint. The other kinds say nothing about rows. */
export interface Action {
  readonly protocol?: Protocol;
  readonly metaData?: Metadata;
  readonly add?: DataFile;
  readonly remove?: Pick<DataFile, 'path'>;
}

type Test = (value: unknown) => boolean;

const isText: Test = (value) => typeof value === 'string';
const areTexts: Test = (value) => Array.isArray(value) && value.every(isText);
const optional =
  (test: Test): Test =>
  (value) =>
    value === undefined || test(value);
const isTextMap: Test = (value) =>
  isPlainObject(value) && Object.values(value).every((it) => it === null || isText(it));

const SHAPES: Readonly<Record<keyof Action, Record<string, Test>>> = {
  protocol: {
    minReaderVersion: Number.isInteger,
    minWriterVersion: Number.isInteger,
    readerFeatures: optional(areTexts),
    writerFeatures: optional(areTexts),
  },
  metaData: { schemaString: isText, partitionColumns: areTexts, configuration: isTextMap },
  add: { path: isText, partitionValues: isTextMap, stats: optional(isText) },
  remove: { path: isText },
};

/** Maps that writers leave out when they are empty. */
const DEFAULTS: Partial<Record<keyof Action, object>> = {
  metaData: { configuration: {} },
  add: { partitionValues: {} },
};

export const KINDS = Object.keys(SHAPES) as (keyof Action)[];

/** A checkpoint has maps where JSON has objects, and both have nulls for what is absent. */
function plain(record: object): Record<string, unknown> {
  const present = Object.entries(record).filter(([, value]) => value !== null);
  return Object.fromEntries(
    present.map(([name, value]) => [
      name,
      value instanceof Map ? Object.fromEntries(value) : value,
    ]),
  );
}

/** @param where The file, and the place in it. */
export function actionOf(given: unknown, where: string): Action {
  if (!isPlainObject(given))
    throw new ParserError(`${where}: expected a Delta action, found ${quote(given)}`);
  const action: Record<string, unknown> = {};
  for (const kind of KINDS) {
    const body = given[kind];
    if (body === undefined || body === null) continue;
    const fields: Record<string, unknown> = { ...DEFAULTS[kind], ...plain(Object(body)) };
    const [faulty] = Object.entries(SHAPES[kind]).find(([name, fits]) => !fits(fields[name])) ?? [];
    if (faulty)
      throw new ParserError(`${where}: ${kind}.${faulty} cannot be ${quote(fields[faulty])}`);
    action[kind] = fields;
  }
  return action;
}

export function parsedJson(text: string, where: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new ParserError(`${where}: ${(cause as Error).message}`, { cause });
  }
}

export function actionsIn(commit: string, name: string): Action[] {
  const actions = commit.split('\n').flatMap((line, i) => {
    const where = `${name}, line ${i + 1}`;
    return line.trim() === '' ? [] : actionOf(parsedJson(line, where), where);
  });
  if (actions.length === 0) throw new ParserError(`${name} is empty, which no commit can be`);
  return actions;
}
