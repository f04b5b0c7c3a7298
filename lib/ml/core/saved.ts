// The saved form of an estimator. docs/ml.md describes it.
import { readFile, writeFile } from 'node:fs/promises';
import { DataFrame } from '../../api/dataframe.js';
import { Series } from '../../api/series.js';
import type { Json } from '../../engine/stage.js';
import { ParserError, SunbearError, ValueError } from '../../errors.js';
import { Index, MultiIndex } from '../../index.js';
import { fileError, placeOf } from '../../io/paths.js';
import { replaceFile } from '../../io/replace-file.js';
import { quote } from '../../values/describe.js';
import { Timedelta } from '../../values/timedelta.js';
import { Timestamp } from '../../values/timestamp.js';
import { isPlainObject } from '../../values/value.js';

const FORMAT = 'sunbear-ml';
const VERSION = 1;

export interface SavedModel {
  readonly format: typeof FORMAT;
  readonly version: number;
  /** The class's name. */
  readonly model: string;
  readonly options: Json;
  /** What `fit` learnt, or `null` if there was nothing to learn. */
  readonly fitted: Json;
}

interface Tag<T = never> {
  is(value: unknown): boolean;
  write(value: T): unknown;
  read(saved: never): unknown;
}

/** What JSON has no spelling for is an object with one key: `$` and a name from here. */
const TAGS: Record<string, Tag> = {
  number: {
    is: (value) => typeof value === 'number' && !Number.isFinite(value),
    write: String,
    read: Number,
  },
  bigint: { is: (value) => typeof value === 'bigint', write: String, read: BigInt },
  timestamp: {
    is: (value) => value instanceof Date,
    write: (date: Date) => [new Timestamp(date).isoformat(), (date as Timestamp).tz ?? null],
    read: ([text, tz]: [string, string | null]) =>
      tz === null ? new Timestamp(text) : new Timestamp(text).tzConvert(tz),
  },
  timedelta: {
    is: (value) => value instanceof Timedelta,
    write: (span: Timedelta) => span.isoformat(),
    read: (text: string) => new Timedelta(text),
  },
  pattern: {
    is: (value) => value instanceof RegExp,
    write: ({ source, flags }: RegExp) => [source, flags],
    read: ([source, flags]: string[]) => new RegExp(source, flags),
  },
  map: {
    is: (value) => value instanceof Map,
    write: (map: Map<unknown, unknown>) => [...map],
    read: (entries: [unknown, unknown][]) => new Map(entries),
  },
  series: {
    is: (value) => value instanceof Series,
    write: (series: Series) => [series.toArray(), series.index.toArray(), series.index.names],
    read([values, labels, names]: [unknown[], never[], string[]]) {
      const index =
        names.length > 1
          ? MultiIndex.fromTuples(labels, { names })
          : new Index(labels, { name: names[0] });
      return new Series(values, { index });
    },
  },
  rows: {
    is: (value) => value instanceof DataFrame,
    write: (frame: DataFrame) => frame.values,
    read: (rows: unknown[][]) => new DataFrame(rows),
  },
};

function mapValues(record: object, fn: (value: unknown) => unknown): Record<string, unknown> {
  const entries = Object.entries(record).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries.map(([key, value]) => [key, fn(value)]));
}

function encode(value: unknown): unknown {
  if (value === null || Number.isFinite(value)) return value;
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  if (Array.isArray(value)) return Array.from(value, encode);
  if (isPlainObject(value)) return mapValues(value, encode);
  for (const [name, tag] of Object.entries(TAGS))
    if (tag.is(value)) return { [`$${name}`]: encode(tag.write(value as never)) };
  throw new ValueError(`cannot save ${quote(value)} as JSON. Convert its column to text first.`);
}

function decode(saved: unknown): unknown {
  if (Array.isArray(saved)) return saved.map(decode);
  if (!isPlainObject(saved)) return saved;
  if (saved.format === FORMAT) return saved;
  const name = Object.keys(TAGS).find((it) => Object.hasOwn(saved, `$${it}`));
  return name ? TAGS[name].read(decode(saved[`$${name}`]) as never) : mapValues(saved, decode);
}

export function pack(model: string, options: object, fitted: object | null): SavedModel {
  const contents = encode({ options, fitted }) as Pick<SavedModel, 'options' | 'fitted'>;
  return { format: FORMAT, version: VERSION, model, ...contents };
}

export interface Unpacked {
  readonly model: unknown;
  readonly options: unknown;
  readonly fitted: unknown;
}

/** Lists and objects within one another. A model has a few levels, and a pipeline four more. */
const DEEPEST = 100;

function checkDepth(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > DEEPEST) throw new ParserError(`the saved model is nested more than ${DEEPEST} deep`);
  for (const item of Object.values(value)) checkDepth(item, depth + 1);
}

function parse(json: unknown): Unpacked {
  const saved = typeof json === 'string' ? JSON.parse(json) : json;
  checkDepth(saved, 0);
  if (!isPlainObject(saved) || saved.format !== FORMAT)
    throw new ValueError(`expected a model that sunbear/ml saved, found ${quote(saved)}`);
  if (saved.version !== VERSION) {
    throw new ValueError(
      `expected a saved model of version ${VERSION}, found version ${quote(saved.version)}`,
    );
  }
  return { model: saved.model, options: decode(saved.options), fitted: decode(saved.fitted) };
}

/** @param json A saved model, or its text. Models that are nested in it stay packed. */
export function unpack(json: unknown): Unpacked {
  try {
    return parse(json);
  } catch (cause) {
    if (cause instanceof SunbearError) throw cause;
    throw new ParserError(`cannot read the saved model: ${(cause as Error).message}`, { cause });
  }
}

const A_PATH = 'a path or a file URL';

export function readSaved(path: string | URL): Promise<string> {
  const place = placeOf('load', path, A_PATH);
  return readFile(place.path).then(
    (bytes) => new TextDecoder().decode(bytes),
    (cause) => Promise.reject(fileError('read', place, cause)),
  );
}

/** An earlier file is whole until the new one is. */
export function writeSaved(path: string | URL, saved: SavedModel): Promise<void> {
  const text = `${JSON.stringify(saved)}\n`;
  return replaceFile(placeOf('save', path, A_PATH), (draft) => writeFile(draft, text));
}
