// adm-zip reads and writes zips, and loads on first use.
import { createRequire } from 'node:module';
import type AdmZip from 'adm-zip';
import { ParserError, SunbearError } from '../errors.js';

export function newZip(bytes?: Buffer): AdmZip {
  const Library: typeof AdmZip = createRequire(import.meta.url)('adm-zip');
  return new Library(bytes, { noSort: true });
}

/** Real files shrink 5 to 30 times. A zip bomb does a thousand. */
const unpackedLimit = (packed: number): number => Math.min(2 ** 24 + 100 * packed, 2 ** 31);

export function asParserError<T>(what: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    if (cause instanceof SunbearError) throw cause;
    const reason = String((cause as Error).message).replace('ADM-ZIP: ', '');
    throw new ParserError(`${what} is cut short or corrupt: ${reason}`, { cause });
  }
}

export class Zip {
  /** Names of parts are the same in either case. */
  readonly #parts: ReadonlyMap<string, AdmZip.IZipEntry>;
  readonly #size: number;
  #unpacked = 0;

  /** @param name What errors call it. */
  constructor(bytes: Buffer, name: string) {
    const entries = asParserError(name, () => newZip(bytes).getEntries());
    this.#parts = new Map(
      entries.map((entry) => [entry.entryName.replaceAll('\\', '/').toLowerCase(), entry]),
    );
    this.#size = bytes.length;
  }

  /** The bytes of the parts that have been read. */
  get unpacked(): number {
    return this.#unpacked;
  }

  /** In lower case. */
  get paths(): string[] {
    return [...this.#parts.keys()];
  }

  has(path: string): boolean {
    return this.#parts.has(path.toLowerCase());
  }

  read(path: string): Buffer {
    const entry = this.#parts.get(path.toLowerCase());
    if (!entry) throw new ParserError(`expected a part named ${path}`);
    // The library unpacks no more than is declared.
    this.#unpacked += Math.max(entry.header.size, entry.header.compressedSize);
    if (this.#unpacked > unpackedLimit(this.#size)) {
      throw new ParserError(
        `its ${this.#size} bytes would unpack to ${this.#unpacked}, and the limit is ${unpackedLimit(this.#size)}`,
      );
    }
    return asParserError(path, () => entry.getData());
  }
}
