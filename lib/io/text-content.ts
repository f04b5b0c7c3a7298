// The bytes of a text format, whatever they were packed or encoded in.
import { isUtf8 } from 'node:buffer';
import { ParserError } from '../errors.js';
import type { Content } from './content.js';
import { decoded, encodingOf } from './encoding.js';
import { gunzipped } from './gzip.js';

/** How much of a file its layout and types are guessed from. */
export const SAMPLE_BYTES = 2 ** 16;

/** Files that get called text, by how they start. */
const FORMATS: readonly (readonly [start: string, what: string])[] = [
  ['PK\x03\x04', 'a zip archive or an Excel workbook'],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook'],
  ['[{"', 'JSON'],
  ['[\n  {', 'JSON'],
  ['{"', 'JSON'],
  ['<?xml', 'XML'],
  ['%PDF-', 'PDF'],
  ['PAR1\x15', 'Parquet'],
  ['ARROW1\0', 'Arrow'],
  ['\x28\xb5\x2f\xfd', 'compressed with zstd'],
  ['\xfd7zXZ', 'compressed with xz'],
  ['BZh91AY', 'compressed with bzip2'],
];

/** The format, other than CSV, whose files start as this text of one byte to a character does. */
export function formatStarting(text: string): string | undefined {
  return FORMATS.find(([start]) => text.startsWith(start))?.[1];
}

function sampleEncoding(content: Content, format: string): string {
  const { bytes, whole } = content.head(SAMPLE_BYTES);
  const opening = bytes.toString('latin1', 0, 8);
  const other = formatStarting(opening);
  if (other && other !== format) {
    throw new ParserError(
      `${content.name} is ${other}, not ${format}. Convert it to plain ${format} first.`,
    );
  }
  // A sample may end within a character. UTF-16 with no mark has NULs from its first name on.
  const end = whole ? bytes.length : bytes.findLastIndex((byte) => (byte & 0xc0) !== 0x80);
  const isPlain = isUtf8(bytes.subarray(0, end)) && !opening.slice(0, 2).includes('\0');
  return isPlain ? 'utf-8' : encodingOf(bytes, content.name);
}

/** The content with gzip undone and as UTF-8; and its encoding, which is found if not given. */
export function asUtf8(
  source: Content,
  given: string | undefined,
  format: 'CSV' | 'JSON',
): { content: Content; encoding: string } {
  const unpacked = gunzipped(source);
  const encoding = given ?? sampleEncoding(unpacked, format);
  const content = /^utf-?8(-sig)?$/i.test(encoding) ? unpacked : decoded(unpacked, encoding);
  return { content, encoding };
}
