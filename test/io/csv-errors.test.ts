import { rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import * as sb from '../../lib/index.js';
import { CsvScan } from '../../lib/io/csv/scan.js';
import { withOptions } from '../configurations.js';
import { manyLines, scratchFolder } from './scratch-folder.js';

const { folder, file, fresh } = scratchFolder();
const rows = manyLines((i) => `${i},x`);

function failure(work: () => unknown): string {
  try {
    work();
  } catch (error) {
    expect(error).toBeInstanceOf(sb.SunbearError);
    return String(error).replaceAll(folder + sep, '');
  }
  return 'no error';
}

const reading = (contents: string | Uint8Array) =>
  failure(() => sb.readCsv(file(contents, 'bad.csv')).collectSync());

describe('a malformed CSV', () => {
  it('names the line of an extra field, as an editor counts it', () => {
    expect(reading('a,b\r\n1,"x\r\ny"\r\n\r\n2,y,z\r\n')).toMatch(
      /^ParserError: bad.csv, line 5: expected 2 fields, found 3. Quote/,
    );
  });

  it('names the first of several, in columns that are not parsed, with any number of threads', () => {
    const df = sb.readCsv(file(`a,b\n${rows}1,x,y\n${rows}1,x,y,z\n`));
    const sum = () => withOptions({ chunkRows: 100, threads: 5 }, () => df.get('a').sum());
    expect(failure(sum)).toMatch(/line 20002: expected 2 fields, found 3/);
  });

  it('does not take a header for a title because rows are wider', () => {
    expect(reading('a,b\nr1,1,2\nr2,3,4\n')).toMatch(/line 2: expected 2 fields/);
    expect(reading('a,b\nx,y,z\nu,v\nw,t\n')).toMatch(/line 2: expected 2 fields/);
  });

  it('names the line where a quote opens and never closes', () => {
    expect(reading('a,b\n1,2\n3,"4\n5,6\n')).toMatch(
      /^ParserError: bad.csv, line 3: a quote opens/,
    );
    expect(reading(`a,b\n${rows}"${rows}${rows}`)).toMatch(/line 20002: a quote opens/);
    expect(reading('a,b\n1,"x\n2,"y"\n')).toMatch(/line 2: a quote opens/);
    expect(reading('a,"b\n1,2\n')).toMatch(/line 1: a quote opens/);
  });

  it('names the line where UTF-8 breaks', () => {
    const broken = Buffer.concat([Buffer.from(`a,b\n${rows}1,é\n2,`), Buffer.of(0xed, 0xa0, 0x80)]);
    expect(reading(broken)).toMatch(/line 20003: expected UTF-8/);
  });

  it('says what else the file is', () => {
    expect(reading('')).toMatch(/is empty/);
    expect(reading('PK\x03\x04')).toMatch(/Excel workbook/);
    expect(reading(gzipSync(`a,b\n${rows}`).subarray(0, -100))).toMatch(
      /^ParserError.*cannot be unpacked/,
    );
  });
});

describe('a file that cannot be read', () => {
  it('is an error at the call', () => {
    expect(failure(() => sb.readCsv(join(folder, 'no.csv')))).toBe(
      'FileError: cannot read no.csv: no such file or folder',
    );
    expect(failure(() => sb.readCsv(fresh()))).toMatch(/^FileError.*found no files/);
    expect(failure(() => sb.readCsv('a,b\n1,2\n'))).toMatch(/always a path/);
    expect(failure(() => sb.readCsv(7 as never))).toMatch(/^ValueError.*a file URL/);
  });

  it('says to collect first if it has changed or gone', async () => {
    const path = file('a\n1\n');
    const [lazy, kept] = [sb.readCsv(path), sb.readCsv(path).collectSync()];
    writeFileSync(path, 'a\n2\n');
    expect(failure(() => lazy.values)).toMatch(/^FileError.*has changed.*collect\(\) first/);
    rmSync(path);
    await expect(lazy.collect()).rejects.toThrow(/has gone.*collect\(\) first/);
    expect(kept.values).toEqual([[1]]);
  });

  it('is an error if it is cut short during the scan', () => {
    const path = file(`a,b\n${rows}`);
    const { open } = CsvScan.prototype;
    vi.spyOn(CsvScan.prototype, 'open').mockImplementationOnce(function* (this: CsvScan, ...args) {
      const source = yield* open.apply(this, args);
      truncateSync(path, 100);
      return source;
    });
    expect(failure(() => sb.readCsv(path).values)).toMatch(/^FileError.*cut short/);
  });
});
