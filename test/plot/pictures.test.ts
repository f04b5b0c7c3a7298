import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { scratchFolder } from '../io/scratch-folder.js';
import { parsed } from './pictures.js';

const { file, fresh } = scratchFolder();
const KINDS = ['line', 'area', 'bar', 'barh', 'scatter', 'hist', 'box', 'kde', 'pie'];
const numbers = () => new sb.DataFrame({ a: [1, 3, 2], b: [2, 5, 4] });

function chartOf(df: sb.DataFrame, kind: string, options = {}) {
  const [x, y] = df.columns.toArray();
  const columns = { scatter: { x, y }, pie: { y } }[kind];
  return df.plot({ kind, ...columns, ...options });
}

describe.each(KINDS)('a %s', (kind) => {
  test('is drawn, from a specification that is plain JSON', async () => {
    const chart = chartOf(numbers(), kind);
    expect(await chart.toSvg()).toMatch(/role-mark[^>]*><path [^>]*#1f77b4/);
    expect(JSON.parse(JSON.stringify(chart.spec))).toEqual(chart.spec);
  });

  test('of no rows is empty axes, or an error for a density', async () => {
    const svg = chartOf(numbers().head(0), kind, { title: 'None' }).toSvg();
    if (kind === 'kde') await expect(svg).rejects.toThrow(/two different values/);
    else expect(parsed(await svg).texts).toContain('None');
  });

  test('keeps text as text', async () => {
    const texts = ['</script><b>&', 'a.b[0]', '__proto__', `"'\\`, 'constructor', `\${x}`];
    const cells = texts.map((_, i) => texts.map((_, j) => 1 + i * j + i));
    const df = new sb.DataFrame(cells, { index: texts, columns: texts });
    const title = texts.join('');
    const chart = chartOf(df, kind, {
      title,
      width: 1200,
      ...(kind !== 'pie' && { ylabel: title }),
    });
    const path = join(fresh(), 'chart.html');
    await chart.save(path);
    for (const found of [parsed(await chart.toSvg()), parsed(readFileSync(path, 'utf8'), false)]) {
      const shown = kind === 'scatter' ? texts.slice(0, 1) : texts;
      expect(found.texts).toEqual(expect.arrayContaining([title, ...shown]));
      expect([...found.elements].filter((name) => name === 'script' || name === 'b')).toEqual([]);
    }
    const code = JSON.stringify(chart.spec).match(
      /"(field|expr|labelExpr|filter|calculate)":"[^"]*"/g,
    );
    expect(code.join()).not.toMatch(/script|proto|constructor|a\.b/);
  });
});

describe('subplots', () => {
  const apart = () =>
    new sb.DataFrame({ a: [1, 3, 2], '<b>': [200, 600, 400] }, { index: [...'xyz'] });

  test.each(['line', 'area', 'bar', 'barh', 'hist', 'kde'])(
    'a %s has a panel for each column',
    async (kind) => {
      const svg = await apart().plot({ kind, subplots: true }).toSvg();
      expect(parsed(svg).texts).toEqual(expect.arrayContaining(['a', '<b>']));
      expect(svg).toMatch(/^<svg [^>]*width="640"/);
      expect(svg).toMatch(
        /concat_0_marks[^>]*><path [^>]*#1f77b4.*concat_1_marks[^>]*><path [^>]*#ff7f0e/s,
      );
    },
  );

  test('each has its own heights, and they share the labels and the bins', async () => {
    const bars = apart().plot.bar({ subplots: true });
    expect(bars.spec.vconcat.map((it) => it.encoding.y.scale.domain[1])).toEqual([3.15, 630]);
    expect(parsed(await bars.toSvg()).texts.filter((text) => text === 'z')).toHaveLength(1);
    await expect(bars.toPng({ scale: 100 })).rejects.toThrow(/50,000,000 pixels/);
    const { values } = apart().plot.hist({ subplots: true, bins: 1 }).spec.data;
    expect(values.map(({ panel, x, x2, y }) => [panel, x, x2, y])).toEqual([
      [0, 1, 600, 3],
      [1, 1, 600, 3],
    ]);
  });
});

test('a large marker does not shrink the axes', async () => {
  const frameOf = async (size: number) => {
    const df = numbers().assign({ size });
    return /class="background"[^>]*stroke="#888"/.exec(
      await df.plot.scatter('a', 'b', { s: 'size' }).toSvg(),
    )[0];
  };
  expect(await frameOf(1e300)).toBe(await frameOf(1));
});

describe('PNG', () => {
  const sizeOf = (png: Buffer) => [png.readUInt32BE(16), png.readUInt32BE(20)];

  test('has the size that is asked for', async () => {
    expect(sizeOf(await numbers().plot().toPng())).toEqual([640, 400]);
    expect(
      sizeOf(
        await numbers()
          .plot({ figsize: [3, 2] })
          .toPng({ scale: 2 }),
      ),
    ).toEqual([600, 400]);
    await expect(numbers().plot().toPng({ scale: 100 })).rejects.toThrow(/50,000,000 pixels/);
  });

  test('shows text, with a font of its own', async () => {
    const titled = (title: string) => numbers().plot({ title, width: 200, height: 150 }).toPng();
    expect((await titled('Жук')).equals(await titled('Жар'))).toBe(false);
  });

  test('takes characters that XML cannot hold', async () => {
    const chart = new sb.Series([1], { index: ['\0\ud800\uffff'] }).plot.bar({ title: 'a\x1b\nb' });
    expect(parsed(await chart.toSvg()).texts).toEqual(
      expect.arrayContaining(['\\u0000\ufffd\ufffd', 'a\\u001b', 'b']),
    );
    expect(sizeOf(await chart.toPng())).toEqual([640, 400]);
  });

  test.each(['line', 'scatter', 'box'])(
    'takes a %s that is wholly beyond the limits',
    async (kind) => {
      expect(sizeOf(await chartOf(numbers(), kind, { ylim: [900, 901] }).toPng())).toEqual([
        640, 400,
      ]);
    },
  );
});

describe('save', () => {
  test('writes the format of the extension, and nothing else', async () => {
    const folder = fresh();
    const starts = { 'a.PNG': '\x89PNG', 'a.html': '<!do', 'a.svg': '<svg' };
    await Promise.all(Object.keys(starts).map((name) => numbers().plot().save(join(folder, name))));
    const startOf = (name: string) => [
      name,
      readFileSync(join(folder, name)).toString('latin1', 0, 4),
    ];
    expect(Object.fromEntries(readdirSync(folder).map(startOf))).toEqual(starts);
    expect(readFileSync(join(folder, 'a.html'), 'utf8')).not.toMatch(/src=|href=|url\(/);
  });

  test('leaves the old file if it fails', async () => {
    const path = file('old', 'old.png');
    const chart = numbers().plot();
    await expect(numbers().plot.pie().save(path)).rejects.toThrow(sb.ValueError);
    await expect(chart.save(path, { fonts: `${path}.ttf` })).rejects.toThrow(sb.FileError);
    await chart.toSpec();
    const controller = new AbortController();
    const saving = chart.save(path, { signal: controller.signal });
    setImmediate(() => controller.abort());
    await expect(saving).rejects.toThrow(sb.AbortError);
    expect(readFileSync(path, 'utf8')).toBe('old');
  });

  test('refuses other formats, and a folder that is not there', async () => {
    const chart = numbers().plot();
    await expect(chart.save(join(fresh(), 'a.jpg'))).rejects.toThrow(/\.svg, \.png or \.html/);
    await expect(chart.save(join(fresh(), 'a.svg'), { scale: 2 })).rejects.toThrow(
      /only for a PNG/,
    );
    await expect(chart.save(join(fresh(), 'no', 'a.svg'))).rejects.toThrow(sb.FileError);
  });
});

test('a change to the specification is drawn, but it can load nothing', async () => {
  const chart = numbers().plot();
  chart.spec.title = 'Changed';
  expect(parsed(await chart.toSvg()).texts).toContain('Changed');
  chart.spec.data = { url: file('x,y,series\n1,2,0\n') };
  await expect(chart.toSvg()).rejects.toThrow(/a chart loads nothing/);
});

describe('in a notebook', () => {
  const display = (object) => object[Symbol.for('Jupyter.display')]();

  test('a frame is a table of its ends, with its text escaped', () => {
    const df = new sb.DataFrame({ '<i>': Array.from({ length: 5000 }, (_, i) => `<b>${i}`) });
    for (const object of [df, df.get('<i>')]) {
      const shown = display(object);
      const { elements, texts } = parsed(shown['text/html'], false);
      expect(texts).toEqual(expect.arrayContaining(['<i>', '<b>0', '<b>4999']));
      expect([texts.length < 200, elements.has('b'), elements.has('i')]).toEqual([
        true,
        false,
        false,
      ]);
      expect(shown['text/plain']).toBe(String(object));
      expect(object._toMime()).toEqual(shown);
    }
  });

  test('a chart is its picture', async () => {
    expect((await display(numbers().plot()))['image/svg+xml']).toMatch(/^<svg/);
  });
});

test('a legend that does not fit says how many entries it leaves out', async () => {
  const wide = new sb.DataFrame([Array.from({ length: 40 }, (_, j) => j)]);
  expect(parsed(await wide.plot().toSvg()).texts).toContain('…21 entries');
});
