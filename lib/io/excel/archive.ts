// A workbook is a zip of XML parts. adm-zip and saxes read them; both load on first use.
import { createRequire } from 'node:module';
import { StringDecoder } from 'node:string_decoder';
import type AdmZip from 'adm-zip';
import { ParserError, SunbearError } from '../../errors.js';

const require = createRequire(import.meta.url);

export function newZip(bytes?: Buffer): AdmZip {
  const Zip: typeof AdmZip = require('adm-zip');
  return new Zip(bytes, { noSort: true });
}

/** Real sheets shrink 5 to 30 times. A zip bomb does a thousand. */
const unpackedLimit = (packed: number): number => Math.min(2 ** 24 + 100 * packed, 2 ** 31);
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

function asParserError<T>(what: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    if (cause instanceof SunbearError) throw cause;
    const reason = String((cause as Error).message).replace('ADM-ZIP: ', '');
    throw new ParserError(`${what} is cut short or corrupt: ${reason}`, { cause });
  }
}

export class Archive {
  /** Names of parts are the same in either case. */
  readonly #parts: ReadonlyMap<string, AdmZip.IZipEntry>;
  readonly #size: number;
  #unpacked = 0;

  constructor(bytes: Buffer) {
    if (bytes.subarray(0, 4).equals(COMPOUND_FILE))
      throw new ParserError('this is an .xls file, or it has a password. Save it as a plain .xlsx');
    if (bytes.toString('latin1', 0, 2) !== 'PK')
      throw new ParserError('expected an .xlsx workbook, found other bytes');
    const entries = asParserError('the workbook', () => newZip(bytes).getEntries());
    this.#parts = new Map(
      entries.map((entry) => [entry.entryName.replaceAll('\\', '/').toLowerCase(), entry]),
    );
    this.#size = bytes.length;
  }

  /** The bytes of the parts that have been read. */
  get unpacked(): number {
    return this.#unpacked;
  }

  has(path: string): boolean {
    return this.#parts.has(path.toLowerCase());
  }

  #read(path: string): Buffer {
    const entry = this.#parts.get(path.toLowerCase());
    if (!entry) throw new ParserError(`expected a part named ${path}`);
    // The library unpacks no more than is declared.
    this.#unpacked += Math.max(entry.header.size, entry.header.compressedSize);
    if (this.#unpacked > unpackedLimit(this.#size)) {
      throw new ParserError(
        `its ${this.#size} bytes would unpack to ${this.#unpacked}, and the limit is ${unpackedLimit(this.#size)}`,
      );
    }
    return entry.getData();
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
      const bytes = this.#read(path);
      const decoder = new StringDecoder();
      for (let at = 0; at < bytes.length && !visitor.done; at += PIECE)
        parser.write(decoder.write(bytes.subarray(at, at + PIECE)));
      if (!visitor.done) parser.close();
    });
  }
}
