import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { scratchFolder } from './scratch-folder.js';

const { folder } = scratchFolder();
const levels = () =>
  new sb.DataFrame({ k: ['a', 'a'], j: [1, 2], x: [0.125, null] }).setIndex(['k', 'j']);
const page = (html: string, options?: sb.ReadHtmlOptions) =>
  sb.readHtml(Buffer.from(html), options);

/** A frame with `text` in every place that text can be. */
function everywhere(text: string): sb.DataFrame {
  const labels = new sb.Index([text, 'b'], { name: text });
  return new sb.DataFrame(
    [
      [text, [text]],
      [null, 1],
    ],
    { index: labels, columns: labels },
  );
}

test('toString writes every row, where String leaves out the middle', () => {
  const s = new sb.Series(
    Array.from({ length: 100 }, () => 'x'.repeat(60)),
    { name: 'n' },
  );
  expect(s.toString().split('\n')).toEqual(
    s.index.toArray().map((i) => `${`${i}`.padEnd(4)}${'x'.repeat(60)}`),
  );
  expect(String(s).split('\n')).toHaveLength(22);
  expect(s.toString({ maxRows: 0, name: true, length: true })).toBe('…  …\nname: n, length: 100');
});

test('the options of toString choose and format what is written', () => {
  const df = new sb.DataFrame({ a: [0.125, null], b: ['long text', 'c'], c: [1, 2] });
  expect(
    df.toString({
      floatFormat: '%.2f',
      naRep: '-',
      maxColwidth: 4,
      formatters: { c: (n) => `#${n}` },
      index: false,
    }),
  ).toBe('   a  b      c\n0.12  lon…  #1\n   -  c     #2');
  expect(
    df
      .toString({ header: ['A', 'B', 'C'], maxCols: 2, maxRows: 1, showDimensions: true })
      .split('\n'),
  ).toEqual(['       A  …  C', '0  0.125  …  1', '…      …  …  …', '[2 rows × 3 columns]']);
  expect(() => df.toString({ formatters: { z: String } as never })).toThrow(sb.KeyError);
});

test.each([
  ['%.0f', [0.5, 1.5, 1e21], ['0', '2', '1000000000000000000000']],
  ['%.1e', [0.125, -1500], ['1.2e-01', '-1.5e+03']],
  ['%g', [100, 0.00001, 1_234_567.5, 0], ['100', '1e-05', '1.23457e+06', '0']],
])('%s prints floats as C does', (floatFormat, cells, texts) => {
  expect(
    new sb.Series(Float64Array.from(cells))
      .toString({ floatFormat, index: false })
      .trim()
      .split(/\s+/),
  ).toEqual(texts);
});

describe('toHtml', () => {
  test("has pandas' elements", () => {
    expect(levels().toHtml({ classes: 'wide', tableId: 't' }).replace(/\n */g, '')).toBe(
      '<table border="1" class="dataframe wide" id="t"><thead>' +
        '<tr style="text-align: right;"><th></th><th></th><th>x</th></tr>' +
        '<tr><th>k</th><th>j</th><th></th></tr></thead><tbody>' +
        '<tr><th rowspan="2" valign="top">a</th><th>1</th><td>0.125</td></tr>' +
        '<tr><th>2</th><td>NaN</td></tr></tbody></table>',
    );
  });

  test('lets no cell, label or option add markup', () => {
    const text = `"'><script>&`;
    const options = { classes: text, tableId: text, naRep: text };
    for (const more of [{}, { header: [text, text] }, { formatters: [() => text, () => text] }])
      expect(everywhere(text).toHtml({ ...options, ...more })).not.toMatch(/<script|"'/);
    expect(() => everywhere(text).toHtml({ justify: text as never })).toThrow(sb.ValueError);
  });

  test('writes a file that readHtml reads back', async () => {
    const path = join(folder, 'table.html');
    await levels().toHtml(path);
    expect(readFileSync(path, 'utf8')).toBe(levels().toHtml());
    expect(sb.readHtml(path, { indexCol: [0, 1] })[0].toRecords()).toEqual(levels().toRecords());
  });
});

test('toMarkdown lines up its columns, and escapes markup', () => {
  expect(levels().toMarkdown({ floatfmt: '.1f' }).split('\n')).toEqual([
    '| k   |   j |   x |',
    '|:----|----:|----:|',
    '| a   |   1 | 0.1 |',
    '| a   |   2 | NaN |',
  ]);
  expect(new sb.Series(['a_b|*[x](y)\n<i>&lt;_']).toMarkdown()).toContain(
    'a_b\\|\\*\\[x\\](y) &lt;i>\\&lt;\\_',
  );
});

test('toLatex escapes commands, unless it is told not to', () => {
  expect(levels().T.toLatex({ caption: '5%', label: 'tab:a', boldRows: true }).split('\n')).toEqual(
    [
      '\\begin{table}',
      '\\caption{5\\%}',
      '\\label{tab:a}',
      '\\begin{tabular}{lrr}',
      '\\toprule',
      'k & \\multicolumn{2}{r}{a} \\\\',
      'j & 1 & 2 \\\\',
      '\\midrule',
      '\\textbf{x} & 0.125 & NaN \\\\',
      '\\bottomrule',
      '\\end{tabular}',
      '\\end{table}',
      '',
    ],
  );
  expect(everywhere('\\input{x}').toLatex()).not.toContain('\\input');
  expect(everywhere('$\\pi$').toLatex({ escape: false })).toContain('$\\pi$');
  expect(() => levels().toLatex({ columnFormat: 'l}\\input{x' })).toThrow(sb.ValueError);
});

describe('readHtml', () => {
  const html = `<table id="a"><tr><th>city<th colspan=2>n
    <tr><td rowspan=2> Saint<br>&Eacute;tienne <td>1,200<td>2024-01-02<span style="display:none">key</span>
    <tr><td><td></table><p><table><tr><td>007<td>"x"</table>`;

  test('types the text of each table, with spans filled in and hidden parts left out', () => {
    const [first, second] = page(html);
    expect(first.toRecords()).toEqual([
      { city: 'Saint Étienne', n: 1200, 'n.1': new sb.Timestamp('2024-01-02') },
      { city: 'Saint Étienne', n: null, 'n.1': null },
    ]);
    expect([second.columns.toArray(), second.values]).toEqual([[0, 1], [['007', '"x"']]]);
  });

  test('chooses tables by their text or attributes', () => {
    expect([
      page(html, { match: /^0/ })[0].length,
      page(html, { attrs: { id: 'a' } }).length,
    ]).toEqual([1, 1]);
    expect(() => page(html, { match: 'Oslo' })).toThrow('no table that matches');
  });

  test('refuses absurd spans and nesting', () => {
    const spans = `<table><tr>${'<td colspan=1000 rowspan=9999>x'.repeat(99)}${'<tr>'.repeat(9999)}`;
    for (const bad of [spans, '<div>'.repeat(1000)])
      expect(() => page(bad)).toThrow(sb.ParserError);
  });
});

test('a frame with no rows or no columns is written in every form', () => {
  const df = new sb.DataFrame({ a: [1] });
  const forms = (it: sb.DataFrame) => [
    it.toString(),
    it.toHtml().replace(/<.*?>|\s/g, ''),
    it.toMarkdown().replace(/[-:|\s]/g, ''),
    it.toLatex().replace(/\\\w+({\w*})*|[\\&\s]/g, ''),
    sb.readExcel(it.toExcel(), { header: null }).values.flat().join(''),
  ];
  expect(forms(df.head(0))).toEqual(['  a', 'a', 'a', 'a', 'a']);
  expect(forms(df.drop({ columns: 'a' }))).toEqual(['\n0', '0', '0', '0', '0']);
  expect(forms(new sb.DataFrame())).toEqual(['', '', '', '', '']);
});
