// A workbook is a zip of XML parts. saxes reads those, and loads on first use.
import { createRequire } from 'node:module';
import { StringDecoder } from 'node:string_decoder';
import { ParserError } from '../../errors.js';
import { asParserError, Zip } from '../zip.js';

const require = createRequire(import.meta.url);

const DEEPEST = 64;
const PIECE = 2 ** 16;

/** How old workbooks start, and those with a password. */
const COMPOUND_FILE = Buffer.from('d0cf11e0', 'hex');

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Elements are named with no prefix. */
export interface Visitor {
  open?(name: string, attributes: Attributes, parent: string | undefined): void;
  /** `text` is that since the last tag. */
  close?(name: string, text: string, parent: string | undefined): void;
  /** Whether the rest can be left unread. */
  readonly done?: boolean;
}

export class Archive extends Zip {
  constructor(bytes: Buffer) {
    if (bytes.subarray(0, 4).equals(COMPOUND_FILE))
      throw new ParserError('this is an .xls file, or it has a password. Save it as a plain .xlsx');
    if (bytes.toString('latin1', 0, 2) !== 'PK')
      throw new ParserError('expected an .xlsx workbook, found other bytes');
    super(bytes, 'the workbook');
  }

  walk(path: string, visitor: Visitor): void {
    const { SaxesParser }: typeof import('saxes') = require('saxes');
    const parser = new SaxesParser();
    const within: string[] = [];
    let text = '';
    parser.on('opentag', ({ name: prefixed, attributes }) => {
      const name = prefixed.slice(prefixed.indexOf(':') + 1);
      visitor.open?.(name, attributes, within.at(-1));
      if (within.push(name) > DEEPEST)
        throw new ParserError(`${path} nests more than ${DEEPEST} deep`);
      text = '';
    });
    parser.on('closetag', () => {
      const name = within.pop() as string;
      visitor.close?.(name, text, within.at(-1));
      text = '';
    });
    const gather = (more: string): void => {
      text += more;
    };
    parser.on('text', gather);
    parser.on('cdata', gather);

    asParserError(path, () => {
      const bytes = this.read(path);
      const decoder = new StringDecoder();
      for (let at = 0; at < bytes.length && !visitor.done; at += PIECE)
        parser.write(decoder.write(bytes.subarray(at, at + PIECE)));
      if (!visitor.done) parser.close();
    });
  }
}
