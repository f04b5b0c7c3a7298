// readJson: where a document's rows are, by its orient and its first characters.
import type { Frame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { maskSlice } from '../../algebra/operators/mask.js';
import type { Shape } from '../../engine/json.js';
import { after, runSync, type Task } from '../../engine/task.js';
import { ParserError, ValueError } from '../../errors.js';
import { Recipe } from '../../planner/recipe.js';
import { STR } from '../../types/dtype.js';
import type { Content } from '../content.js';
import type { Contents } from '../dataset/contents.js';
import { guessedType, valuesOfKey } from '../dataset/hive.js';
import { asUtf8 } from '../text-content.js';
import { byColumns } from './by-columns.js';
import { bySchema } from './by-schema.js';
import { bySplit } from './by-split.js';
import { JsonDocument } from './document.js';
import { rowsIn, rowsOfTable, type Typing } from './rows.js';
import type { Part } from './scan.js';

export const ORIENTS = ['columns', 'index', 'records', 'split', 'table', 'values'] as const;
export type Orient = (typeof ORIENTS)[number];

export interface ReadOptions extends Typing {
  readonly orient: Orient | undefined;
  readonly isSeries: boolean;
  readonly lines: boolean | undefined;
  readonly nrows: number | undefined;
  readonly encoding: string | undefined;
}

/** Each gives the first character of the first row that is not `null`. */
const FIRST_ROW = {
  lines: /^(?:null\s+)*(.)/,
  items: /^\[\s*(?:null\s*,\s*)*(.)/,
  members: /^\{\s*(?:"(?:[^"\\]|\\.)*"\s*:\s*null\s*,\s*)*"(?:[^"\\]|\\.)*"\s*:\s*(.)/,
};

type Listing = keyof typeof FIRST_ROW;

/** A line that closes an object or array, and one that opens another: no one value has that. */
const TWO_LINES = /^[[{][^\r\n]*[\]}][ \t]*[\r\n]\s*[[{]/;

function shapeOf(text: string, framing: Listing): Shape {
  const [, first = '{'] = FIRST_ROW[framing].exec(text) ?? [];
  return first === '[' ? 'list' : '{]n'.includes(first) ? 'record' : 'cell';
}

const unnamed = (series: Frame): Frame => ({ ...series, labels: Labels.of([null]) });

/** A document, with the text that its value starts with and the place of that. */
function opened(source: Content, { encoding }: ReadOptions) {
  const document = new JsonDocument(asUtf8(source, encoding, 'JSON').content);
  const head = document.sample.bytes.toString('latin1');
  const start = (/^(?:\xef\xbb\xbf)?[ \t\r\n]*/.exec(head) as string[])[0].length;
  return { document, start, text: head.slice(start) };
}

type Opened = ReturnType<typeof opened>;

function partOf({ document, start, text }: Opened, framing: Listing, options: ReadOptions): Part {
  const shape = options.isSeries ? 'cell' : shapeOf(text, framing);
  return { document, region: { framing, shape, start, limit: options.nrows } };
}

/** Nothing, unless the document is lines or an array. */
function listingOf(
  { document, text }: Opened,
  { orient, lines }: ReadOptions,
): Listing | undefined {
  const isListed = orient === undefined || orient === 'records' || orient === 'values';
  const isNamed = text[0] !== '[' && /\.(jsonl|ndjson)(\.gz)?$/i.test(document.content.name);
  if (lines ?? (isListed && (isNamed || TWO_LINES.test(text)))) {
    if (isListed) return 'lines';
    throw new ValueError(`readJson: with lines, orient must be 'records', not '${orient}'`);
  }
  return text[0] === '[' && (isListed || orient === 'columns') ? 'items' : undefined;
}

/** Every file is a list of rows. If any is evidently lines, then one with a lone object is a row. */
function readSet({ name, contents, keys }: Contents, options: ReadOptions): Recipe {
  const files = contents.map((content) => opened(content, options));
  const listings = files.map((file) => listingOf(file, options));
  const usual = listings.includes('lines') ? 'lines' : undefined;
  const parts = files.map((file, p) => {
    const framing = listings[p] ?? usual;
    if (framing) return partOf(file, framing, options);
    throw new ParserError(
      `readJson: of several files, each must be JSON Lines or an array of rows, and ${contents[p].name} is neither. If each line is a row, pass { lines: true }.`,
    );
  });
  // A file with no rows has no shape of its own, and one of another shape is refused with its line.
  const shape = parts.find(({ region }) => region.shape !== 'record')?.region.shape ?? 'record';
  const partitions = (options.isSeries ? [] : keys).map((key) => {
    const type = options.target(key.name) ? STR : guessedType(key);
    return { name: key.name, type, values: valuesOfKey(key, type) };
  });
  const alike = parts.map((part) => ({ ...part, region: { ...part.region, shape } }));
  return rowsOfTable({ name, parts: alike, partitions }, options);
}

/** A document that is not a list of rows. */
function readParts({ document, start, text }: Opened, options: ReadOptions): Recipe {
  const { orient, nrows } = options;
  const { name } = document.content;
  if (text[0] === '[')
    throw new ParserError(`${name} is an array, but orient '${orient}' is an object.`);
  if (text[0] !== '{') {
    if (text === '' && document.sample.whole) throw new ParserError(`${name} is empty.`);
    // Whatever is there is refused natively, with its line and column.
    document.survey({ framing: 'whole', shape: 'record', start }, [], []);
    throw new ParserError(`${name} does not start with an array or an object.`);
  }

  const assemble = orient === 'split' ? bySplit : orient === 'table' ? bySchema : byColumns;
  const verb = (): Task<Frame> =>
    after(
      after(document.members(start), (members) => assemble(document, members, options)),
      (frame) => (nrows === undefined ? frame : maskSlice(frame, 0, nrows)),
    );
  return document.sample.whole ? Recipe.of(runSync(verb())) : Recipe.from([], verb);
}

/** Nothing, if the document is not a list of rows. */
function readOne(file: Opened, options: ReadOptions): Recipe | undefined {
  const { orient, isSeries } = options;
  const isKeyed = orient === 'index' || (isSeries && orient !== 'split' && orient !== 'table');
  const framing = listingOf(file, options) ?? (isKeyed && file.text[0] === '{' && 'members');
  return framing
    ? rowsIn(file.document, partOf(file, framing, options).region, options)
    : undefined;
}

export function readJsonContents(all: Contents, options: ReadOptions): Recipe {
  const named = (rows: Recipe): Recipe => (options.isSeries ? Recipe.from([rows], unnamed) : rows);
  if (all.contents.length > 1 || all.keys.length > 0) return named(readSet(all, options));
  const file = opened(all.contents[0], options);
  const rows = readOne(file, options);
  return rows ? named(rows) : readParts(file, options);
}
