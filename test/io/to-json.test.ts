import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { manyLines, scratchFolder } from './scratch-folder.js';

const { folder } = scratchFolder();
const df = () => new sb.DataFrame({ a: [1, 2], b: ['x', null] }, { index: ['r', 's'] });
const cells = (values: unknown[], options?: sb.ToJsonOptions) =>
  new sb.Series(values).toJson({ orient: 'values', ...options });

describe('layouts', () => {
  it.each([
    [{}, '{"a":{"r":1,"s":2},"b":{"r":"x","s":null}}'],
    [{ orient: 'index' }, '{"r":{"a":1,"b":"x"},"s":{"a":2,"b":null}}'],
    [{ orient: 'records' }, '[{"a":1,"b":"x"},{"a":2,"b":null}]'],
    [{ lines: true }, '{"a":1,"b":"x"}\n{"a":2,"b":null}\n'],
    [{ orient: 'values' }, '[[1,"x"],[2,null]]'],
    [{ orient: 'split' }, '{"columns":["a","b"],"index":["r","s"],"data":[[1,"x"],[2,null]]}'],
    [{ orient: 'split', index: false }, '{"columns":["a","b"],"data":[[1,"x"],[2,null]]}'],
    [
      { orient: 'table', index: false },
      '{"schema":{"fields":[{"name":"a","type":"integer"},{"name":"b","type":"string","extDtype":"str"}],' +
        '"pandas_version":"1.4.0"},"data":[{"a":1,"b":"x"},{"a":2,"b":null}]}',
    ],
  ])('writes %j', (options, expected) => {
    expect(df().toJson(options)).toBe(expected);
  });

  it('indents as JSON.stringify does, but for the space after a colon', () => {
    const nested = df().assign({ c: new sb.Series([[1, { k: [] }], {}], { index: ['r', 's'] }) });
    for (const orient of ['columns', 'index', 'records', 'split', 'table', 'values']) {
      const expected = JSON.stringify(JSON.parse(nested.toJson({ orient })), null, 2);
      expect(nested.toJson({ orient, indent: 2 })).toBe(expected.replaceAll('": ', '":'));
    }
  });

  it('writes a Series, and labels of several levels', () => {
    const index = sb.MultiIndex.fromTuples([['a', 1]]);
    const s = new sb.Series([5], { name: 'n', index });
    expect(s.toJson()).toBe(`{"('a', 1)":5}`);
    expect(s.toJson({ orient: 'split' })).toBe('{"name":"n","index":[["a",1]],"data":[5]}');
  });

  it('refuses a layout that would lose something', () => {
    expect(() => df().setAxis(['r', 'r']).toJson()).toThrow(/row labels are repeated/);
    const twice = df().setAxis([1, '1'], { axis: 1 });
    expect(() => twice.toJson({ orient: 'records' })).toThrow(/several columns have the key "1"/);
    expect(() => df().toJson({ orient: 'index', lines: true })).toThrow(sb.ValueError);
    expect(() => df().toJson({ orient: 'records', index: true })).toThrow(sb.ValueError);
  });
});

describe('cells', () => {
  it('writes numbers exactly, unless asked to round', () => {
    expect(cells([1, 0.1 + 0.2, 1e21, Infinity])).toBe('[1.0,0.30000000000000004,1e+21,null]');
    expect(cells([2n ** 63n, -(10n ** 30n)])).toBe(`[${2n ** 63n},${-(10n ** 30n)}]`);
    expect(cells([1.256, 2.0004], { doublePrecision: 2 })).toBe('[1.26,2.0]');
  });

  it('escapes text, in keys too', () => {
    const odd = '</script>"\\\n\x01é🐻';
    const escaped = '"<\\/script>\\"\\\\\\n\\u0001\\u00e9\\ud83d\\udc3b"';
    const frame = new sb.DataFrame({ [odd]: [odd] });
    expect(frame.toJson({ orient: 'records' })).toBe(`[{${escaped}:${escaped}}]`);
    expect(cells(['é'], { forceAscii: false })).toBe('["é"]');
  });

  it('writes times as counts or as ISO text', () => {
    const naive = [new sb.Timestamp('1969-12-31 23:59:59.9995')];
    const zoned = [new sb.Timestamp('2020-01-01', { tz: 'Europe/Paris' })];
    expect(cells(naive, { dateUnit: 'us' })).toBe('[-500]');
    expect(cells(naive, { dateFormat: 'iso' })).toBe('["1969-12-31T23:59:59.999"]');
    expect(cells(zoned, { dateFormat: 'iso', dateUnit: 's' })).toBe('["2019-12-31T23:00:00Z"]');
    expect(cells([new sb.Timedelta('-1h')], { dateFormat: 'iso' })).toBe('["P-1DT23H0M0S"]');
  });

  it("writes JavaScript's own values, or says why not", () => {
    const values = [{ a: [new Map([[1, new Date(5)]])] }, new Set([true]), new URL('file:///')];
    expect(cells(values)).toBe('[{"a":[{"1":5}]},[true],"file:\\/\\/\\/"]');
    expect(() => cells([/x/])).toThrow(/defaultHandler/);
    expect(cells([/x/], { defaultHandler: (it) => it.source })).toBe('["x"]');
    const loop: Record<string, unknown> = {};
    loop.self = loop;
    expect(() => cells([loop])).toThrow(/contains itself/);
    expect(sb.cut(new sb.Series([1]), [0, 2]).toJson()).toBe('{"0":"(0, 2]"}');
  });
});

describeEverywhere('round trips', () => {
  it('reads back the values of every orient', () => {
    const row = fc.tuple(
      fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
      fc.option(fc.double({ noNaN: true, noDefaultInfinity: true })),
      fc.option(fc.string({ unit: 'grapheme' })),
      fc.array(fc.record({ k: fc.integer() }, { noNullPrototype: true })),
    );
    const property = fc.property(fc.array(row, { minLength: 1 }), (rows) => {
      const frame = new sb.DataFrame(rows);
      for (const orient of ['columns', 'index', 'records', 'split', 'table', 'values']) {
        const back = sb.readJson(Buffer.from(frame.toJson({ orient })), { orient });
        expect([back.columns.toArray(), back.values]).toEqual([[0, 1, 2, 3], frame.values]);
      }
    });
    fc.assert(property, { seed: 3, numRuns: 5 });
  });

  it('parts rows rightly when the first morsels have none', () => {
    const numbers = new sb.Series(Array.from({ length: 40 }, (_, i) => i));
    expect(numbers.filter(numbers.gt(36)).toJson()).toBe('{"37":37,"38":38,"39":39}');
    expect(numbers.filter(numbers.lt(0)).toJson()).toBe('{}');
  });
});

it("keeps the index, categories and zones in the orient 'table'", () => {
  const size = new sb.CategoricalDtype(['S', 'M', 'L'], { ordered: true });
  const frame = new sb.DataFrame({
    id: ['a', 'b'],
    n: [1, 2],
    size: ['L', null],
    at: [new sb.Timestamp('2020-06-01', { tz: 'Europe/Paris' }), null],
    wait: [new sb.Timedelta('-1.5s'), null],
  })
    .astype({ size })
    .setIndex(['id', 'n']);
  const back = sb.readJson(Buffer.from(frame.toJson({ orient: 'table' })), { orient: 'table' });
  expect(back.toRecords()).toEqual(frame.toRecords());
  expect(back.index.names).toEqual(['id', 'n']);
  expect(back.dtypes.toArray()).toEqual([
    'category',
    'datetime64[ns, Europe/Paris]',
    'timedelta64[ns]',
  ]);
  expect(back.get('size').cat.categories.toArray()).toEqual(['S', 'M', 'L']);
});

it('streams part of a file whose other columns were guessed wrongly', async () => {
  const lines = Buffer.from(`${manyLines((i) => `{"a":${i % 2},"b":1}`)}{"a":1,"b":0.5}`);
  const ones = () => sb.readJson(lines).groupby('a').size();
  const stream = new PassThrough();
  const [streamed] = await Promise.all([text(stream), ones().toJson(stream, { orient: 'split' })]);
  expect(streamed).toBe('{"name":null,"index":[0,1],"data":[10000,10001]}');
});

it('writes the same to a file, to gzip and to a stream', async () => {
  const [plain, packed] = ['a.json', 'a.json.gz'].map((name) => join(folder, name));
  const stream = new PassThrough();
  const [streamed] = await Promise.all([
    text(stream),
    ...[stream, plain, packed].map((to) => df().toJson(to)),
  ]);
  const written = [streamed, readFileSync(plain, 'utf8'), sb.readJson(packed).toJson()];
  expect(written).toEqual(new Array(3).fill(df().toJson()));
});
