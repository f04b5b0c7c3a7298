import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { manyLines, scratchFolder } from './scratch-folder.js';

const { file } = scratchFolder();
const read = (text: string, options?: sb.ReadCsvOptions) => sb.readCsv(Buffer.from(text), options);
const table = (df: sb.DataFrame) => [df.columns.toArray(), ...df.values];

/** One column's dtype and cells. */
function column(cells: readonly string[], options?: sb.ReadCsvOptions) {
  const x = read(`i,x\n${cells.map((cell, i) => `${i},"${cell}"\n`).join('')}`, options).get('x');
  return [
    x.dtype,
    ...x.toArray().map((cell) => (cell instanceof Date ? new Date(+cell).toISOString() : cell)),
  ];
}

/** The rules, a character at a time. Nothing if a quote stays open, or spans lines to end within a field. */
function naiveRows(text: string): string[][] | undefined {
  const rows: string[][] = [];
  let row = [''];
  let state: 'first' | 'plain' | 'quoted' | 'closed' = 'first';
  let line = '';
  for (const c of `${text}\n`) {
    if (state !== 'quoted' && /[\r\n]/.test(c)) {
      if (line.trim() !== '') rows.push(row);
      [row, state, line] = [[''], 'first', ''];
      continue;
    }
    line += c;
    if (
      state !== 'quoted' &&
      !' ,'.includes(c) &&
      (c !== '"' || state === 'plain') &&
      /[\r\n]/.test(row.at(-1) as string)
    )
      return undefined;
    if (c === '"' && state !== 'plain') {
      if (state === 'closed') row[row.length - 1] += c;
      state = state === 'quoted' ? 'closed' : 'quoted';
    } else if (c === ',' && state !== 'quoted') {
      row.push('');
      state = 'first';
    } else {
      row[row.length - 1] += c;
      if (state !== 'quoted') state = 'plain';
    }
  }
  return state === 'quoted' ? undefined : rows;
}

describeEverywhere('readCsv', () => {
  it('splits any text as a naive reader does', () => {
    const usual = [',', '\n', '\r\n', '\r', 'a', 'é', ' ', 'b'.repeat(29), 'c"', 'c""'];
    const quoted = [',"x\n1,""y"",\r\n",', '\n"""",', ',"a,b"c', `,"${'d,\n'.repeat(30)}"\n`];
    const piece = fc.constantFrom(
      ...usual,
      ...usual,
      ...usual,
      ...quoted,
      ...quoted,
      ...quoted,
      '"',
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 80, size: 'max' }), (pieces) => {
        const text = `${pieces.join('')}\nend`;
        const rows = naiveRows(text);
        const width = rows ? Math.max(...rows.map((row) => row.length)) : text.length;
        const names = Array.from({ length: width }, (_, j) => j);
        const options = {
          names,
          sep: ',',
          dtype: 'str',
          keepDefaultNa: false,
          skipinitialspace: false,
        };
        if (rows)
          expect(read(text, options).values).toEqual(
            rows.map((row) => names.map((j) => row[j] ?? '')),
          );
        else expect(() => read(text, options).values).toThrow(/never closes/);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it('numbers rows truly across morsels and quoted line ends', () => {
    const df = sb.readCsv(
      file(`n,note\n${manyLines((i) => `${i},"${'1,x\n'.repeat(i % 40)}"`, 200)}`),
    );
    const late = df.filter(df.get('n').ge(197));
    expect(late.index.toArray()).toEqual([197, 198, 199]);
    expect(late.get('note').toArray()).toEqual([37, 38, 39].map((count) => '1,x\n'.repeat(count)));
  });

  it('stops at nrows, and judges nothing after them', () => {
    expect(table(read('a,b\n1,2\n3,4\nx,y,z\n"', { nrows: 2 }))).toEqual([
      ['a', 'b'],
      [1, 2],
      [3, 4],
    ]);
    expect(read('a,b\n1,2\n', { nrows: 0 }).shape).toEqual([0, 2]);
  });
});

describe('types', () => {
  it.each([
    [
      ['-7', '+3', '0', ' 12 ', 'NA', '1234567890123'],
      ['int64', -7, 3, 0, 12, null, 1234567890123],
    ],
    [
      ['9007199254740993', ''],
      ['int64', 9007199254740993n, null],
    ],
    [
      ['18446744073709551615', '1'],
      ['uint64', 18446744073709551615n, 1],
    ],
    [
      ['18446744073709551615', '-1'],
      ['str', '18446744073709551615', '-1'],
    ],
    [
      ['9007199254740993', '0.5'],
      ['str', '9007199254740993', '0.5'],
    ],
    [
      ['1.5E+03', '-.25', '7', '1.', '-inf', 'nan'],
      ['float64', 1500, -0.25, 7, 1, -Infinity, null],
    ],
    [
      ['007', '10'],
      ['str', '007', '10'],
    ],
    [
      ['12e34567', '1'],
      ['str', '12e34567', '1'],
    ],
    [
      ['-', '1'],
      ['str', '-', '1'],
    ],
    [
      ['812,000', '950'],
      ['int64', 812000, 950],
    ],
    [
      ['1.234,5', '0,25'],
      ['float64', 1234.5, 0.25],
    ],
    [
      ['1,23,456', '1'],
      ['str', '1,23,456', '1'],
    ],
    [
      ['TRUE', 'false', ''],
      ['bool', true, false, null],
    ],
    [
      ['', 'null'],
      ['float64', null, null],
    ],
    [
      ['Nuts', 'None', 'NA'],
      ['str', 'Nuts', 'None', null],
    ],
    [
      ['DE', 'NA', ''],
      ['str', 'DE', 'NA', null],
    ],
    [
      ['2020-02-29', '1969-07-20 20:17:40'],
      ['datetime64[us]', '2020-02-29T00:00:00.000Z', '1969-07-20T20:17:40.000Z'],
    ],
    [['2021-03-28T12:00:00+02:00'], ['datetime64[us, UTC]', '2021-03-28T10:00:00.000Z']],
    [['2021-03-28T12:00:00.000000001'], ['datetime64[ns]', '2021-03-28T12:00:00.000Z']],
    [
      ['2021-03-28T12:00Z', '2021-03-28'],
      ['str', '2021-03-28T12:00Z', '2021-03-28'],
    ],
    [['2021-02-30'], ['str', '2021-02-30']],
    [['2021-02-28 24:00:00'], ['str', '2021-02-28 24:00:00']],
    [
      ['01/02/2020', '04/03/2021'],
      ['str', '01/02/2020', '04/03/2021'],
    ],
    [
      ['01/02/2020', '31.12.2020'],
      ['datetime64[us]', '2020-02-01T00:00:00.000Z', '2020-12-31T00:00:00.000Z'],
    ],
    [
      ['12/31/2020 6:05 PM', 'Feb 1, 2020'],
      ['datetime64[us]', '2020-12-31T18:05:00.000Z', '2020-02-01T00:00:00.000Z'],
    ],
  ])('reads %j', (cells, expected) => expect(column(cells)).toEqual(expected));

  it('rounds every decimal to the nearest double', () => {
    const decimal = fc.stringMatching(/^-?(0|[1-9]\d{0,9})\.\d{1,18}(e-?\d\d?)?$/);
    const cells = fc.sample(decimal, { seed: 2, numRuns: 5000 });
    expect(column(cells)).toEqual(['float64', ...cells.map(Number)]);
  });

  it('reads near misses the same with and without its fast paths', () => {
    const usual = [
      '-1234567.12345678',
      '-123456789012345',
      '0,25',
      '2024-02-29 23:59:59.123456',
      '2024-12-01T00:00:00Z',
    ];
    const slip = fc.tuple(
      fc.constantFrom(...usual),
      fc.nat(27),
      fc.nat(9),
      fc.stringMatching(/^[0-9.,:+ eTZ-]{0,2}$/),
    );
    const cells = fc
      .sample(slip, { seed: 4, numRuns: 1500 })
      .map(([text, at, cut, put]) => `"${text.slice(0, at)}${put}${text.slice(at + cut)}"`);
    const text = `${cells.map((_, j) => j)}\n${cells}`;
    const facts = (df: sb.DataFrame) => [df.dtypes.toArray(), df.toCsv()];
    // A missing value that is spelled as a number turns them off.
    expect(facts(read(text))).toEqual(facts(read(text, { naValues: -4242 })));
  });

  it('keeps text exactly, whether or not it repeats', () => {
    const cells = Array.from(
      { length: 3000 },
      (_, i) => `${'shared prefix '.repeat(i % 4)}é${i % 300}`,
    );
    expect(column(cells)).toEqual(['str', ...cells]);
    const distinct = cells.map((cell, i) => (i % 100 === 0 ? '' : cell + i));
    expect(column(distinct)).toEqual(['str', ...distinct.map((cell) => cell || null)]);
  });

  it('lets one column settle the decimal mark of another', () => {
    expect(read('a;b\n1.234;0,5\n').values).toEqual([[1234, 0.5]]);
    expect(read('a;b\n1.234;0.5\n').values).toEqual([[1.234, 0.5]]);
  });
});

describe('layout', () => {
  const fruit = [
    ['item', 'qty'],
    ['fig', 3],
    ['pear', 10],
  ];
  it.each([
    'item\tqty\nfig\t3\npear\t10',
    'item;qty\r\nfig;3\r\npear;10\r\n',
    'item|qty\rfig|3\rpear|10\r',
    '\ufeff"item","qty"\n\nfig,3\n  \npear,10\n,\n,\n',
    'sep=~\nitem~qty\nfig~3\npear~10\n',
    'Fruit, by weight\n\nitem;qty\nfig;3\npear;10\n',
    'Fruit,\n,\nitem,qty\nfig,3\npear,10\n',
    'item,qty,\nfig,3,\npear,10,\n',
    'item,qty\nfig,3,\npear,10,\n',
    'item, qty\nfig, "3"\npear, 10\n',
  ])('finds the table in %j', (text) => expect(table(read(text))).toEqual(fruit));

  it.each([
    ['Staff\nname\tcity\nAnn\tOslo\n', ['name', 'city']],
    ['Report,Sales\nShop,North\ncountry,2019,2020\nPeru,1,5\n', ['country', '2019', '2020']],
    ['Report,Sales,,\na,b,c,d\nw,x,y,z\n', ['a', 'b', 'c', 'd']],
    ['name,\nAnn,x\nBo,y\n', ['name', 'Unnamed: 1']],
    ['id,note\n1,"see\na;b\n1;2\n3;4\n5;6"\n', ['id', 'note']],
    ['tags\nred;green\nblue;grey\n', ['tags']],
  ])('tells titles from the header in %j', (text, names) => {
    expect(read(text).columns.toArray()).toEqual(names);
  });

  it('reads a field that is far longer than the sample', () => {
    expect(
      read(`a,b\n1,"${'x""'.repeat(2e6)}"\n2,y\n`)
        .get('a')
        .toArray(),
    ).toEqual([1, 2]);
  });

  it('fills short rows, and keeps stray quotes', () => {
    expect(read('a,b\n5" disk\n8" x 10",2\n').values).toEqual([
      ['5" disk', null],
      ['8" x 10"', 2],
    ]);
  });

  it('names columns as pandas does', () => {
    const names = read('a,,a,a.1,__proto__,2024\n1,2,3,4,5,6\n').columns.toArray();
    expect(names).toEqual(['a', 'Unnamed: 1', 'a.2', 'a.1', '__proto__', '2024']);
  });

  it('reads a header that is longer than the sample', () => {
    const names = Array.from({ length: 300 }, (_, j) => `${'n'.repeat(300)}${j}`);
    expect(table(read(`${names}\n${names.map((_, j) => j)}`))).toEqual([
      names,
      names.map((_, j) => j),
    ]);
  });

  it('reports its guesses', () => {
    expect(sb.sniffCsv(Buffer.from('Prices\n\nitem;price\nfig;1,25\n'))).toEqual({
      encoding: 'utf-8',
      sep: ';',
      skipinitialspace: false,
      skiprows: 2,
      header: 0,
      decimal: ',',
      columns: ['item', 'price'],
      dtypes: ['str', 'float64'],
    });
  });
});

describe('options', () => {
  const text = 'k,n,x\na,007,-999\nb,2,1.5\n';

  it('takes names, header, skiprows and sep', () => {
    expect(table(read('1,2\n', { names: ['a', 'b'] }))).toEqual([
      ['a', 'b'],
      [1, 2],
    ]);
    expect(table(read('x,y\n1,2\n', { names: ['a', 'b'], header: 0 }))).toEqual([
      ['a', 'b'],
      [1, 2],
    ]);
    expect(table(read('1,2\n', { header: null }))).toEqual([
      [0, 1],
      [1, 2],
    ]);
    expect(table(read('x,y\n\na,b\n1,2\n', { header: 1 }))).toEqual([
      ['a', 'b'],
      [1, 2],
    ]);
    expect(table(read('"\na,b;c\n1,2;3\n', { skiprows: 1, sep: ';', decimal: '.' }))).toEqual([
      ['a,b', 'c'],
      ['1,2', 3],
    ]);
  });

  it('takes usecols and indexCol', () => {
    const df = read(text, { usecols: ['x', 0], indexCol: 'k' });
    expect([df.index.names, df.index.toArray(), table(df)]).toEqual([
      ['k'],
      ['a', 'b'],
      [['x'], [-999], [1.5]],
    ]);
    expect(read(',a\nr,1\n', { indexCol: 0 }).index.names).toEqual([null]);
  });

  it('takes dtype, and refuses a value that it would change', () => {
    const df = read(text, { dtype: { k: 'category', n: 'int8', x: 'str' } });
    expect(df.dtypes.toArray()).toEqual(['category', 'int8', 'str']);
    expect(df.values).toEqual([
      ['a', 7, '-999'],
      ['b', 2, '1.5'],
    ]);
    expect(() => read(text, { dtype: { x: 'int64' } }).values).toThrow(/column 'x' has 1.5/);
    expect(() => read(text, { dtype: { k: 'bool' } }).values).toThrow(/column 'k' has 'a'/);
    expect(column(['0', '1', ''], { dtype: { x: 'bool' } })).toEqual(['bool', false, true, null]);
  });

  it('takes naValues and keepDefaultNa', () => {
    expect(read(text, { naValues: { x: -999, k: ['b'] } }).values).toEqual([
      ['a', '007', null],
      [null, '2', 1.5],
    ]);
    expect(column(['null', '', '?'], { keepDefaultNa: false, naValues: '?' })).toEqual([
      'str',
      'null',
      '',
      null,
    ]);
  });

  it('takes thousands, dayfirst and parseDates', () => {
    expect(column(['1.234'], { thousands: '.' })).toEqual(['int64', 1234]);
    expect(column(['01/02/2020'], { dayfirst: true })[1]).toBe('2020-02-01T00:00:00.000Z');
    expect(column(['2020-01-02'], { parseDates: false })).toEqual(['str', '2020-01-02']);
    expect(() => column(['soon'], { parseDates: ['x'] })).toThrow(/'soon'/);
  });

  it('skips bad lines only when told to', () => {
    const df = read('a,b\n1,2\nx,y,z\n3,4\n', { onBadLines: 'skip' });
    expect([df.index.toArray(), df.get('b').toArray()]).toEqual([
      [0, 1],
      [2, 4],
    ]);
  });

  it('refuses what it cannot use, at the call', () => {
    expect(() => read(text, { usecols: ['xx'] })).toThrow(sb.KeyError);
    expect(() => read(text, { indexCol: 3 })).toThrow(sb.IndexError);
    expect(() => read(text, { sep: '[,;]' })).toThrow(/expected sep to be text/);
    expect(() => read(text, { names: ['a', 'a'] })).toThrow(/none repeated/);
    expect(() => read(text, { names: ['a'], header: 0, sep: ',' })).toThrow(
      /1 names for the 3 columns/,
    );
    expect(() => read(text, { encoding: 'runes' })).toThrow(/encoding/);
  });
});

describe('sources', () => {
  const text = `n,word\n${manyLines((i) => `${i},plain`)}20000,Crème brûlée à l’été\n`;
  const last = [[20000, 'Crème brûlée à l’été']];
  const windows = Buffer.from(text.replace('’', '\x92'), 'latin1');

  it.each([
    ['a file URL', () => pathToFileURL(file(text))],
    ['gzip', () => file(gzipSync(text))],
    ['gzip in memory', () => gzipSync(text)],
    ['UTF-16', () => file(Buffer.from(`\ufeff${text}`, 'utf16le'))],
    ['Windows-1252 that is ASCII at first', () => file(windows)],
  ])('reads %s, blocking or awaited', async (_, source) => {
    expect(sb.readCsv(source()).tail(1).values).toEqual(last);
    expect((await sb.readCsv(source()).collect()).tail(1).values).toEqual(last);
  });

  it('copies bytes at the call', () => {
    const bytes = Buffer.from('a\n1\n');
    const df = sb.readCsv(bytes);
    bytes.fill('2');
    expect(df.values).toEqual([[1]]);
  });
});
