import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { scratchFolder } from '../io/scratch-folder.js';
import { drawn, labelsOf } from './pictures.js';

const { file } = scratchFolder();
const fruit = () =>
  new sb.DataFrame(
    { a: [3, -5, 2], kind: ['x', 'y', 'x'], b: [4, 1, null] },
    { index: ['pear', 'fig', 'pear'] },
  );
const SKEWED = [1, 2, 2.5, 3, 3.5, 4, 5, 20];
const closeTo = (values: number[], digits = 5) => values.map((it) => expect.closeTo(it, digits));

describeEverywhere('each kind', () => {
  test('a line has the index on x, a series for each column of numbers, and gaps', () => {
    const df = new sb.DataFrame(
      { a: [1, Infinity, 3, 4], ok: [true, true, false, true], b: [5n, 2n ** 60n, null, 8n] },
      { index: [10, 30, 20, 40] },
    );
    const chart = df.plot();
    expect(labelsOf(chart, 'seriesNames')).toEqual(['a', 'b']);
    expect(drawn(chart, 'x', 0)).toEqual([10, 30, 20, 40]);
    expect(drawn(chart, 'y')).toEqual([1, null, 3, 4, 5, 2 ** 60, null, 8]);
    expect(drawn(chart, 'dotted', 0)).toEqual([true, undefined, undefined, undefined]);
  });

  test('areas are stacked by sign, with missing cells as zero', () => {
    const chart = new sb.DataFrame({ a: [1, null], b: [-1, 0], c: [2, 2] }).plot.area();
    expect([0, 1, 2].map((k) => drawn(chart, 'y', k))).toEqual([
      [1, 0],
      [-1, 0],
      [3, 2],
    ]);
    expect(drawn(chart, 'y2', 2)).toEqual([1, 0]);
  });

  test('bars keep the order of the rows, and their repeated labels', () => {
    const chart = fruit().plot.bar();
    expect(labelsOf(chart, 'xTicks')).toEqual(['pear', 'fig', 'pear']);
    expect(drawn(chart, 'y')).toEqual([3, -5, 2, 4, 1]);
    expect(drawn(chart, 'x2', 0).slice(0, 2)).toEqual(closeTo(drawn(chart, 'x', 1)));
  });

  test('stacked bars grow from zero both ways', () => {
    const chart = fruit().plot.barh({ stacked: true });
    expect([drawn(chart, 'x2', 1), drawn(chart, 'x', 1)]).toEqual([
      [3, 0],
      [7, 1],
    ]);
  });

  test('a scatter plot has colours by category, and sizes', () => {
    const chart = fruit().plot.scatter({ x: 'a', y: 'b', c: 'kind', s: 'b' });
    expect(labelsOf(chart, 'seriesNames')).toEqual(['x', 'y']);
    expect(chart.spec.data.values).toEqual([
      { x: 3, y: 4, series: 0, size: expect.closeTo(7.716) },
      { x: -5, y: 1, series: 1, size: expect.closeTo(1.929) },
    ]);
  });

  test("a histogram has NumPy's counts, in ten bins that the columns share", () => {
    const tenths = Array.from({ length: 11 }, (_, i) => i / 10);
    const chart = new sb.DataFrame({
      a: tenths,
      b: tenths.map((it) => (it < 1 ? 0.55 : -Infinity)),
    }).plot.hist();
    expect(drawn(chart, 'y', 0)).toEqual([1, 1, 2, 1, 2, 1, 1, 2]);
    expect(chart.spec.data.values.at(-1)).toMatchObject({ x: 0.5, y: 10, series: 1 });
  });

  test('a histogram takes edges, a range, density and cumulative', () => {
    const { plot } = new sb.Series([1, 2, 2, 5, 11]);
    const heights = (options) => drawn(plot.hist(options), 'y');
    expect(heights({ bins: [0, 2, 3, 10], density: true })).toEqual(closeTo([0.125, 0.5, 1 / 28]));
    expect(heights({ bins: 2, range: [0, 10], cumulative: true })).toEqual([3, 4]);
    expect(heights({ bins: 1 })).toEqual([5]);
  });

  test('whiskers end at the last value within 1.5 interquartile ranges', () => {
    expect(new sb.Series([...SKEWED, null]).plot.box().spec.data.values).toEqual([
      { x: 0, low: 1, q1: 2.375, median: 3.25, q3: 4.25, high: 5 },
      { x: 0, outlier: 20 },
    ]);
  });

  test.each([
    [undefined, [0.0641843, 0.0824979, 0.0215825, 0.012347]],
    ['silverman', [0.0624307, 0.0782574, 0.0236165, 0.0116867]],
    [0.3, [0.0640045, 0.1561183, 0.0008904, 0.0270995]],
  ])("a density with bwMethod %s is SciPy's", (bwMethod, expected) => {
    const chart = new sb.Series([...SKEWED, null]).plot.kde({ bwMethod, ind: [0, 3, 10, 20] });
    expect(drawn(chart, 'y')).toEqual(closeTo(expected));
  });

  test('a pie has a slice for each row that has a value', () => {
    const chart = fruit().plot.pie({ y: 'b', autopct: '%1.0f%%' });
    expect(drawn(chart, 'percent')).toEqual(['80%', '20%']);
    expect(labelsOf(chart, 'seriesNames')).toEqual(['pear', 'fig', 'pear']);
  });
});

describe('choosing columns', () => {
  test('x and y are labels, names of levels, or positions', () => {
    expect(drawn(fruit().plot({ x: 'a' }), 'x')).toEqual([3, -5, 2]);
    expect(drawn(fruit().plot({ x: 2, y: 0 }), 'x')).toEqual([4, 1, null]);
    expect(labelsOf(fruit().renameAxis('name').plot.bar({ x: 'name' }), 'xTicks')[1]).toBe('fig');
    expect(drawn(fruit().plot({ y: 'a', useIndex: false }), 'x')).toEqual([0, 1, 2]);
  });

  test('columns with one label stay apart, and a transpose is drawn', () => {
    const chart = fruit().get(['a', 'b']).T.plot();
    expect(labelsOf(chart, 'seriesNames')).toEqual(['pear', 'fig', 'pear']);
    expect(drawn(chart, 'y', 2)).toEqual([2, null]);
  });

  test("a file's column that turns out to be text is left out", async () => {
    const path = file(`a,b\n${'1,2\n'.repeat(200_000)}3,x\n${'1,2\n'.repeat(90_000)}`);
    const chart = sb.readCsv(path).plot();
    await chart.toSpec();
    expect(labelsOf(chart, 'seriesNames')).toEqual(['a']);
    expect(drawn(chart, 'y')).toContain(3);
  });

  test('only a DataFrame has a legend by default', () => {
    const legendOf = (chart) => chart.spec.encoding.color.legend;
    const df = new sb.DataFrame({ a: [1, 2] });
    expect([df.get('a').plot(), df.plot({ legend: false })].map(legendOf)).toEqual([null, null]);
    expect([df.plot(), df.get('a').plot({ label: 'A' })].map(legendOf)).not.toContain(null);
  });

  test('colours go in turn, by label, or bar by bar', () => {
    const rangeOf = (color) => fruit().plot.bar({ color }).spec.encoding.color.scale.range;
    expect(rangeOf(['k', 'C1'])).toEqual(['#000000', '#ff7f0e']);
    expect(rangeOf({ b: 'teal' })).toEqual(['#1f77b4', '#008080']);
    expect(drawn(fruit().plot.bar({ y: 'a', color: ['red', 'blue'] }), 'fill')).toEqual([
      '#ff0000',
      '#0000ff',
      '#ff0000',
    ]);
  });
});

test('the first parameters may be given by position', () => {
  const { plot } = fruit();
  const same = [
    [plot.scatter('a', 'b', { s: 5 }), plot.scatter({ x: 'a', y: 'b', s: 5 })],
    [plot.bar('kind', { y: 'a' }), plot.bar({ x: 'kind', y: 'a' })],
    [plot.kde(0.3), plot.kde({ bwMethod: 0.3 })],
    [plot.pie('b'), plot.pie({ y: 'b' })],
  ];
  for (const [first, second] of same) expect(first.spec).toEqual(second.spec);
  expect(() => plot.bar('a', { x: 'b' })).toThrow('x is given twice');
});

describe('refusals', () => {
  test.each([
    [{ kind: 'lines' }, /expected kind to be one of/],
    [{ y: 'c' }, /no column 'c'/],
    [{ kind: 'bar', bins: 3 }, /plot.bar has no option 'bins'/],
    [{ color: 'url(#a)' }, /expected color to be colours/],
    [{ kind: 'hist', bins: [2, 1] }, /numbers that increase/],
    [{ kind: 'scatter', x: 'a' }, /one column as x, and one as y/],
    [{ figsize: [4, 3], width: 300 }, /figsize or width, found both/],
    [{ width: 1e9 }, /from 100 to 5000/],
  ])('%o is refused at the call', (options, message) => {
    expect(() => fruit().plot(options)).toThrow(message);
  });

  test.each([
    [{ y: 'kind' }, /expected numbers, times or durations to draw, found str/],
    [{ y: ['a', 'kind'] }, /column 'kind' is str/],
    [{ kind: 'area' }, /column 'a' has both signs/],
    [{ kind: 'pie' }, /a pie shows one column/],
    [{ kind: 'pie', y: 'a' }, /negative value, found -5/],
    [{ logx: true }, /logx needs numbers, found labels/],
    [{ logy: true, ylim: [0, 9] }, /ylim to be positive/],
    [{ ylim: ['a', 9] }, /finite numbers in ylim/],
    [{ color: { z: 'red' } }, /color names 'z'/],
    [{ label: 'one' }, /expected 2 texts in label/],
  ])('%o is refused when it is computed', async (options, message) => {
    await expect(fruit().plot(options).toSpec()).rejects.toThrow(message);
  });

  test('a density needs values that differ', () => {
    expect(() => new sb.DataFrame({ a: [2, 2] }).plot.kde().spec).toThrow(
      /two different values in column 'a'/,
    );
  });
});
