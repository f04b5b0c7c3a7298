// Text that is not UTF-8. chardet names its encoding and iconv-lite decodes it; both load on first use.
import { createRequire } from 'node:module';
import { setImmediate } from 'node:timers/promises';
import { perform } from '../engine/task.js';
import { ParserError } from '../errors.js';
import type { Content } from './content.js';
import { joined } from './large-bytes.js';

const require = createRequire(import.meta.url);
const chardet = (): typeof import('chardet') => require('chardet');
const iconv = (): typeof import('iconv-lite') => require('iconv-lite');

/** Decoded at once: far less than the longest string, and quick enough not to stall a server. */
const PIECE = 2 ** 18;

export function isEncoding(name: unknown): boolean {
  return typeof name === 'string' && iconv().encodingExists(name);
}

export function encodingOf(sample: Uint8Array, name: string): string {
  const encoding = chardet().detect(sample);
  // As the Encoding Standard reads that label. A sample need not have the bytes where they differ.
  if (encoding === 'ISO-8859-1') return 'windows-1252';
  if (isEncoding(encoding)) return encoding as string;
  throw new ParserError(
    `${name} is not text in any known encoding. If it is text, pass { encoding }.`,
  );
}

export function decodeText(bytes: Buffer, encoding: string): string {
  return iconv().decode(bytes, encoding);
}

/** The same content, as UTF-8. */
export function decoded(content: Content, encoding: string): Content {
  return {
    name: content.name,
    size: content.size,
    head(count) {
      const { bytes, whole } = content.head(count);
      return { bytes: Buffer.from(iconv().decode(bytes, encoding)), whole };
    },
    *read() {
      const bytes = yield* content.read();
      const decoder = iconv().getDecoder(
        encoding as Parameters<ReturnType<typeof iconv>['getDecoder']>[0],
      );
      const pieces: Buffer[] = [];
      for (let at = 0; at < bytes.length; at += PIECE) {
        const run = (): Buffer => Buffer.from(decoder.write(bytes.subarray(at, at + PIECE)));
        pieces.push(yield* perform({ run, start: () => setImmediate().then(run) }));
      }
      return yield* joined([...pieces, Buffer.from(decoder.end() ?? '')]);
    },
    verify: () => content.verify(),
  };
}
