import { describe, expect, it, vi } from 'vitest';
import * as sb from '../../lib/index.js';
import { manyLines, scratchFolder } from './scratch-folder.js';

const { file } = scratchFolder();
const read = (text: string, options?: sb.ReadCsvOptions) => sb.readCsv(Buffer.from(text), options);
const table = (df: sb.DataFrame) => [df.columns.toArray(), ...df.values];

describe('readCsv', () => {
  it.each([
    [{ comment: '#' }, '# x;y;z "\na,b\n1,x#y\n#\n2,"#"\n', [1, 'x'], [2, '#']],
    [{ quotechar: "'" }, "a,b\n'x,''y''',\"q\nz;'w,'l\nm'\n", ["x,'y'", '"q'], ["z;'w", 'l\nm']],
    [{ quotechar: null }, 'a\tb\n"x\ty"\n', ['"x', 'y"']],
    [{ escapechar: '\\' }, 'a,b\n"x\\"y",c\\,d\n', ['x"y', 'c,d']],
    [{ sep: '\\s+' }, '  a \tb\n 1 "x y" \n\n4 z,w', [1, 'x y'], [4, 'z,w']],
    [{ sep: '::' }, 'a::b\nx:y::1,z\n', ['x:y', '1,z']],
    [{ delimiter: '\\s*\\|\\s*' }, 'a | b\n1 |  x y \n', [1, 'x y']],
    [{ skiprows: [1, 3] }, 'a,b\nu,v\n1,2\n"3\n3",4\n5,6\n', [1, 2], [5, 6]],
    [{ skipfooter: 2 }, 'a,b\r\n1,2\r\ntotal,2\r\nbye\r\n', [1, 2]],
    [{ trueValues: ['y'], falseValues: ['n'] }, 'a,b\ny,y\nn,x\n', [true, 'y'], [false, 'x']],
    [{ thousands: ' ', decimal: ',' }, 'a;b\n1 234,5;1 23\n', [1234.5, '1 23']],
    [{ thousands: ',' }, 'a,b\n"1,23,456","1,2"\n', [123456, '1,2']],
    [{}, 'a;b\n1 234,5;555 123\n\u22121\u202f000;1\n', [1234.5, '555 123'], [-1000, '1']],
    [{ naValues: [-9] }, 'a,b\n-9.00,-9\n1.5,2\n', [null, null], [1.5, 2]],
    [{ usecols: (name) => name < 'c' }, 'a,c,b\n1,2,3\n', [1, 3]],
    [{ usecols: [0, 2], names: ['a', 'b'] }, '1,2,3\n', [1, 3]],
  ])('takes %j', (options, text, ...rows) => {
    expect(table(read(text, options))).toEqual([['a', 'b'], ...rows]);
  });

  it('drops comments and a footer beyond the sample, and keeps the numbers of lines', () => {
    const rows = manyLines((i) => (i % 2 ? '# note' : `${i},1`), 300_000);
    const options = { comment: '#', skipfooter: 1 };
    expect(
      sb
        .readCsv(file(`a,b\n${rows}total,x`), options)
        .get('b')
        .sum(),
    ).toBe(150_000);
    expect(() => read(`a,b\n${rows}1,2,3\nend`, options).length).toThrow(/line 300002:/);
    expect(() => read("a,b\n1,'x\n2,y\n", { quotechar: "'" }).length).toThrow(/line 2: a quote/);
  });

  it('reads back a header of several rows', () => {
    const columns = sb.MultiIndex.fromTuples(
      [
        ['A', 'x'],
        ['A', 'y'],
      ],
      { names: ['top', 'sub'] },
    );
    const df = new sb.DataFrame([[1, 2]], { columns, index: ['r'] });
    for (const frame of [df, df.renameAxis('id')]) {
      const back = read(frame.toCsv(), { header: [0, 1], indexCol: 0 });
      expect([back.toCsv(), back.values]).toEqual([frame.toCsv(), [[1, 2]]]);
    }
  });

  it('tries the index as dates', () => {
    const label = (text: string) =>
      read(`t,x\n${text},1\n`, { indexCol: 0, parseDates: true }).index.toArray()[0];
    expect([+label('20200102'), +label('2020-03'), label('x')]).toEqual([
      Date.UTC(2020, 0, 2),
      Date.UTC(2020, 2),
      'x',
    ]);
  });

  it('reads dates by a format, and asks which of day and month is first', () => {
    const dates = (text: string, options?) =>
      read(`t,x\n${text},1\n`, { parseDates: ['t'], ...options });
    expect(+dates('010220', { dateFormat: '%d%m%y' }).iat(0, 0)).toBe(Date.UTC(2020, 1, 1));
    expect(() => dates('01/02/2020').values).toThrow(/dayfirst/);
  });

  it('warns once of the rows that it skips', () => {
    const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
    const df = read('a,b\n1,2\n3,4,5\n6,7,8\n', { onBadLines: 'warn' });
    expect([df.get('a').sum(), df.values]).toEqual([1, [[1, 2]]]);
    expect(warn.mock.calls).toEqual([
      [expect.stringMatching(/2 lines, from line 3/), 'ParserWarning'],
    ]);
    warn.mockRestore();
  });

  it('refuses marks that clash', () => {
    expect(() => read('a', { sep: ';', comment: ';' })).toThrow(/must all differ/);
  });
});

it('readTable parts fields at tabs, whatever else they have', () => {
  expect(table(sb.readTable(Buffer.from('a;b\nx;y\n')))).toEqual([['a;b'], ['x;y']]);
});

describe('readFwf', () => {
  const fixed = (text: string, options?) => table(sb.readFwf(Buffer.from(text), options));
  const text = 'id  name    v\n 1  Zoë B   1.5\n\n22  "x,y"\n';

  it('finds the fields, or is given them', () => {
    const all = [
      ['id', 'name', 'v'],
      [1, 'Zoë B', 1.5],
      [22, '"x,y"', null],
    ];
    expect(fixed(text)).toEqual(all);
    expect(
      fixed(`A long title line\n${text}# a long last line`, { skiprows: 1, comment: '#' }),
    ).toEqual(all);
    expect(fixed(text, { widths: [4, 8, 3] })).toEqual(all);
    expect(fixed(text, { colspecs: [[12, null]], nrows: 1 })).toEqual([['v'], [1.5]]);
  });

  it('never cuts a value that is wider than those it found the fields from', () => {
    const rows = 'name      n\nab        1\nabcdef    22222\ng      3333\n';
    expect(fixed(rows, { inferNrows: 2 }).slice(1)).toEqual([
      ['ab', 1],
      ['abcdef', 22222],
      ['g', 3333],
    ]);
  });
});

describe('toCsv with escapeFormulas', () => {
  it('escapes text in cells, labels and headers, and no number', () => {
    const df = new sb.DataFrame(
      { '=h': ['=1+1', 'a;@b'], n: [-1, 2], o: ['-x', -2] },
      { index: ['+r', 's'] },
    );
    expect(df.astype({ '=h': 'category' }).renameAxis('@i').toCsv({ escapeFormulas: true })).toBe(
      "'@i,'=h,n,o\n'+r,'=1+1,-1,'-x\ns,\"a;@b\",2,-2\n",
    );
    expect(df.toCsv()).toBe(',=h,n,o\n+r,=1+1,-1,-x\ns,a;@b,2,-2\n');
  });
});
