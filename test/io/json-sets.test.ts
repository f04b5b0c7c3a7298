import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { manyLines, scratchFolder } from './scratch-folder.js';

const { tree } = scratchFolder();

describeEverywhere('a folder of JSON files', () => {
  it('unites keys and types, whatever the layout of each file', () => {
    const root = tree({
      'k=1/a.jsonl': '{"n":1,"t":null}\n',
      'k=1/b.json': '[]',
      'k=2/c.json.gz': gzipSync('[{"t":"x","n":2.5},{"u":[1]}]'),
      'k=2/d.json': '{"n":4}',
      _SUCCESS: '',
    });
    const all = sb.readJson(root);
    expect(all.columns.toArray()).toEqual(['n', 't', 'u', 'k']);
    expect(all.dtypes.toArray().map(String)).toEqual(['float64', 'str', 'object', 'int64']);
    expect(all.values).toEqual([
      [1, null, null, 1],
      [2.5, 'x', null, 2],
      [null, null, [1], 2],
      [4, null, null, 2],
    ]);
    expect(all.filter(sb.col('k').eq(2)).index.toArray()).toEqual([1, 2, 3]);
    const some = sb.readJson(root, { nrows: 2, dtype: { k: 'str' } });
    expect(some.get('k').toArray()).toEqual(['1', '2']);
  });
});

it('finds keys and types past the sample of any file', () => {
  const lines = manyLines(() => '{"n":1}');
  const root = tree({ 'a.jsonl': `${lines}{"late":1}`, 'b.jsonl': `${lines}{"n":0.5,"late":"x"}` });
  const all = sb.readJson(join(root, '*.jsonl'));
  expect(all.get('n').sum()).toBe(40_000.5);
  expect(all.get('late').dropna().toArray()).toEqual([1, 'x']);
});

it('names the file that is at fault', () => {
  const root = tree({ 'a.json': '[{"n":1}]', 'b.json': '{"n":[1]}', 'c.jsonl': '{"n":1}\n{"n":}' });
  const of = (...names: string[]) => sb.readJson(names.map((name) => join(root, name))).values;
  expect(() => of('a.json', 'b.json')).toThrow(/b\.json is neither/);
  expect(() => of('a.json', 'c.jsonl')).toThrow(/c\.jsonl, line 2/);
});
