import {
  chmodSync,
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { manyLines, scratchFolder } from './scratch-folder.js';

const { folder, file } = scratchFolder();

describeEverywhere('what toCsv writes', () => {
  const text = fc
    .array(fc.constantFrom('"', ',', ';', '\t', '|', '\n', '\r', ' ', 'x', 'é', '😀'), {
      minLength: 1,
      maxLength: 5,
    })
    .map((pieces) => pieces.join(''));
  const kinds: fc.Arbitrary<unknown>[] = [
    text,
    fc.maxSafeInteger(),
    fc.double({ noNaN: true }).map((value) => (Number.isSafeInteger(value) ? 0.5 : value)),
    fc.integer().map((value) => (2 * value + 1) / 2000),
    fc.boolean(),
    fc.integer().map((seconds) => new sb.Timestamp(new Date(1001 * seconds))),
  ];
  const columns = fc
    .tuple(fc.nat(12), fc.array(fc.constantFrom(...kinds), { minLength: 1, maxLength: 4 }))
    .chain(([length, chosen]) =>
      fc.tuple(
        ...chosen.map((kind) =>
          fc.array(fc.option(kind, { freq: 3 }), { minLength: length, maxLength: length }),
        ),
      ),
    );

  it('reads back as the same cells', () => {
    fc.assert(
      fc.property(columns, fc.constantFrom(',', ';', '\t', '|'), (cells, sep) => {
        const df = new sb.DataFrame(
          Object.fromEntries(cells.map((column, j) => [`c${j}`, column])),
        );
        const back = sb.readCsv(Buffer.from(df.toCsv({ index: false, sep })));
        expect([back.columns.toArray(), back.values]).toEqual([df.columns.toArray(), df.values]);
      }),
      { seed: 3, numRuns: 50 },
    );
  });

  it('is the same in a file', async () => {
    const a = [...Array.from({ length: 50 }, (_, i) => i / 8), null, null];
    const df = new sb.DataFrame({ a, b: a });
    const path = file('');
    await df.toCsv(path, { index: false });
    expect(readFileSync(path, 'utf8')).toBe(df.toCsv({ index: false }));
    expect(sb.readCsv(path).values).toEqual(df.values);
  });
});

describe('the text', () => {
  const df = new sb.DataFrame({
    n: [1, null],
    x: [1, 0.25],
    s: ['a "b"', 'c,d'],
    ok: [true, false],
  });

  it('is pandas’', () => {
    expect(df.toCsv()).toBe(',n,x,s,ok\n0,1,1.0,"a ""b""",True\n1,,0.25,"c,d",False\n');
    const floats = [1e-5, 0.0001, 0.1 + 0.2, 1e16, -0, 123456789.5, -Infinity];
    expect(new sb.Series(floats).toCsv({ index: false })).toBe(
      '0\n1e-05\n0.0001\n0.30000000000000004\n1e+16\n-0.0\n123456789.5\n-inf\n',
    );
  });

  it('has times, categories, objects and blocks', () => {
    const day = new sb.Timestamp('2024-03-01');
    const mixed = new sb.DataFrame({ day: [day, null], any: [1, 'x'], k: ['a', 'b'] }).astype({
      k: 'category',
    });
    expect(mixed.toCsv({ index: false })).toBe('day,any,k\n2024-03-01,1,a\n,x,b\n');
    expect(new sb.DataFrame({ a: [1, 2], b: [3, 4] }).T.toCsv()).toBe(',0,1\na,1,2\nb,3,4\n');
  });

  it('has a line for each level of the column labels', () => {
    const columns = sb.MultiIndex.fromTuples(
      [
        ['a', 'x'],
        ['a', 'y'],
      ],
      { names: ['top', 'low'] },
    );
    const wide = new sb.DataFrame([[1, 2]], { columns }).renameAxis('row');
    expect(wide.toCsv()).toBe('top,a,a\nlow,x,y\nrow,,\n0,1,2\n');
  });

  it('follows the options', () => {
    const options = {
      sep: ';',
      columns: ['x', 'n'],
      header: ['X', 'N'],
      indexLabel: 'i',
      naRep: '?',
    } as const;
    expect(
      df.toCsv({ ...options, floatFormat: '%.2f', decimal: ',', lineterminator: '\r\n' }),
    ).toBe('i;X;N\r\n0;1,00;1\r\n1;0,25;?\r\n');
    expect(df.get('x').toCsv({ header: false, index: false, decimal: ',' })).toBe(
      '"1,0"\n"0,25"\n',
    );
    expect(() => df.toCsv({ header: ['a'] })).toThrow(/1 names in header for 4 columns/);
    expect(() => df.toCsv({ floatFormat: '%s' })).toThrow(sb.ValueError);
  });

  it('loses no row to a blank name', () => {
    const blank = new sb.DataFrame(
      new Map([
        ['a', ['x', 'y']],
        ['', ['z', 'w']],
      ]),
    );
    expect(sb.readCsv(Buffer.from(blank.toCsv({ index: false }))).values).toEqual(blank.values);
  });
});

describe('the file', () => {
  const onPosix = it.skipIf(process.platform === 'win32');

  it('may be the frame’s own source, even if a guess fails on the way', async () => {
    const path = file(`n\n${manyLines(String)}0.5\n`);
    await sb.readCsv(path).mul(2).toCsv(path, { index: false });
    expect(readFileSync(path, 'utf8')).toBe(`n\n${manyLines((i) => `${2 * i}.0`)}1.0\n`);
  });

  it('is left as it was by a failure or an abort, with no draft beside it', async () => {
    const path = file('old');
    const broken = sb.readCsv(file(`n\n${manyLines(String)}1,2\n`));
    const before = readdirSync(folder);
    await expect(broken.toCsv(path)).rejects.toThrow(sb.ParserError);
    await expect(broken.toCsv(path, { signal: AbortSignal.abort() })).rejects.toThrow(
      sb.AbortError,
    );
    expect([readFileSync(path, 'utf8'), readdirSync(folder)]).toEqual(['old', before]);
  });

  onPosix('keeps its mode, and the links to it', async () => {
    const path = file('old');
    chmodSync(path, 0o640);
    symlinkSync(path, join(folder, 'link.csv'));
    await new sb.Series([1]).toCsv(join(folder, 'link.csv'));
    expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual([',0\n0,1\n', 0o640]);
  });

  it('is compressed if its name says so', async () => {
    await new sb.Series([1]).toCsv(join(folder, 'one.csv.gz'));
    expect(gunzipSync(readFileSync(join(folder, 'one.csv.gz'))).toString()).toBe(',0\n0,1\n');
  });

  onPosix('may be one that is open already, which is added to and not replaced', async () => {
    const path = file('before\n');
    const descriptor = openSync(path, 'a');
    await new sb.Series([1]).toCsv(`/dev/fd/${descriptor}`).finally(() => closeSync(descriptor));
    expect(readFileSync(path, 'utf8')).toBe('before\n,0\n0,1\n');
  });

  it('needs its folder', async () => {
    await expect(new sb.Series([1]).toCsv(join(folder, 'no/x.csv'))).rejects.toThrow(sb.FileError);
  });
});
