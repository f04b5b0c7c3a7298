// What TypeScript reads of CSV, fixed-width text, JSON, HTML, workbooks and Delta logs.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as sb from '../../../lib/index.js';
import { newZip } from '../../../lib/io/excel/archive.js';
import { CSV, flat, JSONS, TABLES } from '../../samples.js';
import { look, type Parser } from '../parser.js';

export { SunbearError } from '../../../lib/errors.js';
export const SOURCES = /lib\/io\/(csv|json|markup|excel|delta)\//;

/** The first byte picks the options. */
function withOptions<T>(
  name: string,
  samples: readonly [string, T][],
  read: (bytes: Buffer, options: T) => sb.DataFrame,
): Parser {
  return {
    name,
    seeds: samples.map(([text], i) => String.fromCharCode(i) + text),
    parse: (bytes) => look(read(bytes.subarray(1), samples[(bytes[0] ?? 0) % samples.length][1])),
  };
}

/** One part of a workbook, which the first byte picks. A change to the zip only fails a checksum. */
function workbookParts(): Parser {
  const workbook = flat.toExcel();
  const parts = newZip(workbook).getEntries();
  return {
    name: 'xlsx',
    seeds: parts.map((part, i) => String.fromCharCode(i) + part.getData()),
    parse(bytes) {
      const zip = newZip(workbook);
      zip.updateFile(parts[(bytes[0] ?? 0) % parts.length].entryName, bytes.subarray(1));
      return Object.values(sb.readExcel(zip.toBuffer(), null)).map(look);
    },
  };
}

async function deltaLog(): Promise<Parser> {
  const folder = mkdtempSync(join(tmpdir(), 'sunbear-fuzz-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  await flat.toDelta(folder, { partitionCols: ['b'] });
  const log = join(folder, '_delta_log', `${'0'.repeat(20)}.json`);
  return {
    name: 'delta',
    seeds: [readFileSync(log)],
    parse(bytes) {
      // A log can name any file. Only those in the table are tried.
      if (/[/%]|\.\./.test(bytes.toString().replace(/=\w+\//g, ''))) return;
      writeFileSync(log, bytes);
      const df = sb.readDelta(folder);
      return [look(df), look(df.filter(sb.col('n').gt(0)))];
    },
  };
}

export const parsers: Parser[] = [
  withOptions('csv', CSV, sb.readCsv),
  withOptions('fwf', [[flat.toString(), {}]], sb.readFwf),
  withOptions('json', JSONS, sb.readJson),
  {
    name: 'html',
    seeds: [flat, TABLES[3]].map((df) => df.toHtml()),
    parse: (bytes) => sb.readHtml(bytes).map(look),
  },
  workbookParts(),
  await deltaLog(),
];
