import { join } from 'node:path';
import AdmZip from 'adm-zip';
import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { scratchFolder } from './scratch-folder.js';

const { folder } = scratchFolder();
const SHEET = 'xl/worksheets/sheet1.xml';

/** A sheet with these cells from A1 on. */
const sheet = (...rows: unknown[][]): Buffer =>
  new sb.DataFrame(rows).toExcel({ index: false, header: false });

/** A workbook with these rows of XML, and with other parts edited. */
function workbook(rows: string, edits: Record<string, (xml: string) => string> = {}): Buffer {
  const zip = new AdmZip(sheet([1]));
  zip.updateFile(
    SHEET,
    Buffer.from(`<x:worksheet xmlns:x="x"><x:sheetData>${rows}</x:sheetData></x:worksheet>`),
  );
  for (const [path, edit] of Object.entries(edits))
    zip.addFile(path, Buffer.from(edit(zip.readAsText(path))));
  return zip.toBuffer();
}

const withStrings = (items: string) => ({
  'xl/strings.xml': () => `<sst>${items}</sst>`,
  'xl/_rels/workbook.xml.rels': (xml: string) =>
    xml.replace(
      '<Relationship ',
      '<Relationship Id="s" Type="a/sharedStrings" Target="/xl/Strings.xml"/>$&',
    ),
});

const firstRow = (bytes: Buffer) => sb.readExcel(bytes, { header: null }).values[0];
const contents = (df: sb.DataFrame) => [
  df.dtypes.toArray(),
  df.values,
  ...[df.index, df.columns].map((axis) => [axis.names, axis.toArray()]),
];

test('values and their types come back as they went', () => {
  const df: sb.DataFrame = new sb.DataFrame({
    n: [1, null, -3],
    x: [0.1 + 0.2, 1e-300, null],
    flag: [true, false, null],
    text: [' 007 ', '<a & "b">\r\n\u001b_x0041_😀', 'None'],
    code: ['NA', 'NO', null],
    time: ['2024-02-29 23:59:59.123', '1900-03-01', null].map((it) => it && new sb.Timestamp(it)),
    gap: [new sb.Timedelta('36h'), null, new sb.Timedelta('1s')],
  });
  expect(contents(sb.readExcel(df.toExcel(), { indexCol: 0 }))).toEqual(contents(df));
});

test('labels of several levels come back on both axes', () => {
  const df = new sb.DataFrame({ k: ['a', 'a', 'b'], j: [1, 2, 2], v: [5, 6, 7] });
  const wide = df.groupby(['k', 'j']).agg({ v: ['min', 'max'] }) as sb.DataFrame;
  expect(contents(sb.readExcel(wide.toExcel(), { header: [0, 1], indexCol: [0, 1] }))).toEqual(
    contents(wide),
  );
});

test('text is never a formula, and nothing is rounded to fit', () => {
  const cells = [
    '=1+1',
    '@SUM(A1)',
    2n ** 60n,
    Number.NEGATIVE_INFINITY,
    new sb.Timestamp('1850-01-01'),
    [1, 'a'],
  ];
  expect(firstRow(sheet(cells))).toEqual([
    '=1+1',
    '@SUM(A1)',
    2n ** 60n,
    Number.NEGATIVE_INFINITY,
    '1850-01-01 00:00:00',
    "[1, 'a']",
  ]);
  expect(new AdmZip(sheet(cells)).readAsText(SHEET)).not.toContain('<f');
});

test('several sheets are written, and read by name, by position or all at once', async () => {
  const path = join(folder, 'book.xlsx');
  const book = new sb.ExcelWriter(path);
  new sb.DataFrame({ a: [1] }).toExcel(book, { sheetName: 'P&L', index: false });
  new sb.Series([2], { name: 'b' }).toExcel(book, { sheetName: 'Other', index: false });
  expect(() => new sb.Series([2]).toExcel(book, { sheetName: 'OTHER' })).toThrow(
    'already has a sheet',
  );
  await book.close();
  expect(Object.keys(sb.readExcel(path, { sheetName: null }))).toEqual(['P&L', 'Other']);
  expect([sb.readExcel(path, 1).toRecords(), sb.readExcel(path, 'P&L').toRecords()]).toEqual([
    [{ b: 2 }],
    [{ a: 1 }],
  ]);
  expect(() => sb.readExcel(path, 'other')).toThrow("Did you mean 'Other'?");
});

test('the options of toExcel place and round the table', () => {
  const df = new sb.DataFrame({ x: [0.125, null], y: [1, 2] });
  const options = {
    columns: ['x'],
    header: ['X'],
    indexLabel: 'i',
    naRep: '?',
    floatFormat: '%.2f',
    startrow: 1,
    startcol: 1,
    freezePanes: [2, 0],
  } as const;
  expect(sb.readExcel(df.toExcel(options), { header: null }).values).toEqual([
    [null, null, null],
    [null, 'i', 'X'],
    [null, 0, 0.12],
    [null, 1, '?'],
  ]);
  expect(new AdmZip(df.toExcel(options)).readAsText(SHEET)).toContain('topLeftCell="A3"');
});

test('what a sheet cannot hold is refused, with its place', () => {
  expect(() => sheet([1, 'x'.repeat(40_000)])).toThrow('cell B1: a cell holds 32767 characters');
  expect(() => sheet([new sb.Timestamp('2024-01-01', { tz: 'UTC' })])).toThrow('no time zones');
  expect(() => new sb.Series(new Int8Array(2 ** 20)).toExcel()).toThrow('holds 1048576 rows');
  expect(() => new sb.Series([1]).toExcel({ sheetName: 'a/b' })).toThrow(sb.ValueError);
});

test('the options of readExcel choose rows, columns and types', () => {
  const bytes = sheet(
    ['a', 'a', null, 2024],
    [1, '2024-01-02', 'x', -9],
    [2, '2024-01-03', 'y', 5],
    ['total'],
  );
  const read = (options: sb.ReadExcelOptions) => sb.readExcel(bytes, { skipfooter: 1, ...options });
  expect(read({}).columns.toArray()).toEqual(['a', 'a.1', 'Unnamed: 2', 2024]);
  expect(read({ usecols: 'A,D:Z', naValues: -9 }).values).toEqual([
    [1, null],
    [2, 5],
  ]);
  expect(read({ usecols: [0, 2], names: ['p', 'q'], skiprows: [1] }).toRecords()).toEqual([
    { p: 2, q: 'y' },
  ]);
  expect(read({ nrows: 1, dtype: { a: 'str' }, parseDates: ['a.1'] }).values).toEqual([
    ['1', new sb.Timestamp('2024-01-02'), 'x', -9],
  ]);
});

test('numbers that were typed as text are numbers, unless something would be lost', () => {
  const kept = ['007', '+4712345678', '1.2345678901234567890', '1,200', '12E3'];
  const bytes = sheet([1, '2.5', 'TRUE', ...kept], [' 2', null, false]);
  const read = (options = {}) => sb.readExcel(bytes, { header: null, ...options }).values[0];
  expect(read()).toEqual([1, 2.5, true, ...kept]);
  expect(read({ usecols: [1, 6], thousands: ',', dtype: { 1: 'str' } })).toEqual(['2.5', 1200]);
});

test('a table may stand anywhere on its sheet', () => {
  const df = new sb.DataFrame({ a: [1], b: ['x'] });
  expect(sb.readExcel(df.toExcel({ index: false, startrow: 2, startcol: 3 })).toRecords()).toEqual(
    df.toRecords(),
  );
});

test('titles above the table are passed over, unless the header is given', () => {
  const bytes = sheet(['Sales'], ['in euros'], ['city', 'n'], ['Oslo', 3]);
  expect(sb.readExcel(bytes).toRecords()).toEqual([{ city: 'Oslo', n: 3 }]);
  expect(sb.readExcel(bytes, { header: 0 }).length).toBe(3);
  expect(sb.readExcel(sheet(['name'], ['Ann', 'note'], ['Bo', 'too'])).length).toBe(2);
});

test('cells as Excel saves them: shared and rich text, formulas, errors and times', () => {
  const strings = '<si><r><t>ri</t></r><r><t>ch</t></r><rPh><t>sound</t></rPh></si>';
  const cells = [
    't="s"><v>0</v>',
    '><f>1+1</f><v>2</v>',
    't="e"><v>#DIV/0!</v>',
    's="2"><v>0.5</v>',
    's="1"><v>1</v>',
  ];
  const row = `<row>${cells.map((cell) => `<c ${cell}</c>`).join('')}<c r="XFD1" s="1"/></row>`;
  expect(firstRow(workbook(row, withStrings(strings)))).toEqual([
    'rich',
    2,
    null,
    '12:00:00',
    new sb.Timestamp('1900-01-01'),
  ]);
  const mac = {
    'xl/workbook.xml': (xml: string) => xml.replace('<bookViews', '<workbookPr date1904="1"/>$&'),
  };
  expect(firstRow(workbook('<row><c s="1"><v>1</v></c></row>', mac))).toEqual([
    new sb.Timestamp('1904-01-02'),
  ]);
});

describe('bad input is a ParserError', () => {
  const far = '<row><c><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>';
  const repeats = '<row><c t="s"><v>0</v></c></row>'.repeat(9000);

  test.each<[string, () => Uint8Array]>([
    ['other bytes', () => Buffer.from('a,b\n1,2\n')],
    ['an .xls file', () => Buffer.from('d0cf11e0a1b11ae1', 'hex')],
    ['not an .xlsx workbook', () => new AdmZip().toBuffer()],
    ['cut short', () => sheet([1]).subarray(0, 900)],
    ['would unpack to', () => workbook(' '.repeat(2 ** 25))],
    ['are spread over', () => workbook(far)],
    ['from A1 to XFD1048576', () => workbook('<row r="1e12"><c><v>1</v></c></row>')],
    ['nests more than', () => workbook('<a>'.repeat(100))],
    ['undefined entity', () => workbook('&bomb;')],
    ["sheet 'Sheet1': cell A1 is corrupt", () => workbook('<row><c t="s"><v>7</v></c></row>')],
    [
      'far more text',
      () => workbook(repeats, withStrings(`<si><t>${'x'.repeat(30_000)}</t></si>`)),
    ],
  ])('%s', (message, bytes) => {
    expect(() => sb.readExcel(bytes())).toThrow(
      expect.objectContaining({ name: 'ParserError', message: expect.stringContaining(message) }),
    );
  });

  test('any one byte changed, unless the cells are as they were', () => {
    const sound = sheet(['a', 'b'], [1, 'x']);
    for (let at = 0; at < sound.length; at += 11) {
      const bytes = Buffer.from(sound).fill(sound[at] ^ 0x55, at, at + 1);
      let values: unknown;
      try {
        ({ values } = sb.readExcel(bytes));
      } catch (error) {
        expect(error).toBeInstanceOf(sb.ParserError);
        continue;
      }
      expect(values).toEqual([[1, 'x']]);
    }
  });
});
