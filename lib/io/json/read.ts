// readJson: where a document's rows are, by its orient and its first characters.
import type { Frame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { maskSlice } from '../../algebra/operators/mask.js';
import type { Shape } from '../../engine/json.js';
import { after, runSync, type Task } from '../../engine/task.js';
import { ParserError, ValueError } from '../../errors.js';
import { Recipe } from '../../planner/recipe.js';
import type { Content } from '../content.js';
import { asUtf8 } from '../text-content.js';
import { JsonDocument, type Region } from './document.js';
import { byColumns, bySchema, bySplit } from './parts.js';
import { rowsIn, type Typing } from './rows.js';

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

/** A line that closes an object or array, and one that opens another: no one value has that. */
const TWO_LINES = /^[[{][^\r\n]*[\]}][ \t]*[\r\n]\s*[[{]/;

function shapeOf(text: string, framing: keyof typeof FIRST_ROW): Shape {
  const [, first = '{'] = FIRST_ROW[framing].exec(text) ?? [];
  return first === '[' ? 'list' : '{]n'.includes(first) ? 'record' : 'cell';
}

const unnamed = (series: Frame): Frame => ({ ...series, labels: Labels.of([null]) });

export function readJsonContent(source: Content, options: ReadOptions): Recipe {
  const { orient, isSeries, nrows } = options;
  const document = new JsonDocument(asUtf8(source, options.encoding, 'JSON').content);
  const { name } = source;
  const head = document.sample.bytes.toString('latin1');
  const start = (/^(?:\xef\xbb\xbf)?[ \t\r\n]*/.exec(head) as string[])[0].length;
  const text = head.slice(start);

  const rows = (framing: keyof typeof FIRST_ROW): Recipe => {
    const shape = isSeries ? 'cell' : shapeOf(text, framing);
    const region: Region = { framing, shape, start, limit: nrows };
    const recipe = rowsIn(document, region, options);
    return isSeries ? Recipe.from([recipe], unnamed) : recipe;
  };
  const isListed = orient === undefined || orient === 'records' || orient === 'values';
  const seemsLines = (): boolean =>
    isListed &&
    ((text[0] !== '[' && /\.(jsonl|ndjson)(\.gz)?$/i.test(name)) || TWO_LINES.test(text));
  if (options.lines ?? seemsLines()) {
    if (isListed) return rows('lines');
    throw new ValueError(`readJson: with lines, orient must be 'records', not '${orient}'`);
  }
  if (text[0] === '[' && (isListed || orient === 'columns')) return rows('items');
  if (text[0] === '[')
    throw new ParserError(`${name} is an array, but orient '${orient}' is an object.`);
  if (text[0] !== '{') {
    if (text === '' && document.sample.whole) throw new ParserError(`${name} is empty.`);
    // Whatever is there is refused natively, with its line and column.
    document.survey({ framing: 'whole', shape: 'record', start }, [], []);
    throw new ParserError(`${name} does not start with an array or an object.`);
  }
  if (orient === 'index' || (isSeries && orient !== 'split' && orient !== 'table')) {
    return rows('members');
  }

  const assemble = orient === 'split' ? bySplit : orient === 'table' ? bySchema : byColumns;
  const verb = (): Task<Frame> =>
    after(
      after(document.members(start), (members) => assemble(document, members, options)),
      (frame) => (nrows === undefined ? frame : maskSlice(frame, 0, nrows)),
    );
  return document.sample.whole ? Recipe.of(runSync(verb())) : Recipe.from([], verb);
}
