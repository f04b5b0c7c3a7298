import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';

test('records are led by named index levels, and keep any column name as data', () => {
  const names = ['k', '__proto__', '', '"]);', 'toJSON'];
  const df = new sb.DataFrame([['a', { n: 1 }, 2, null, 3]], { columns: names }).setIndex('k');
  const [record] = df.toRecords();
  expect(Object.keys(record)).toEqual(names);
  expect(Object.values(record)).toEqual(['a', { n: 1 }, 2, null, 3]);
  expect(Object.getPrototypeOf(record)).toBe(Object.prototype);
});

test('columns that would overwrite each other are refused', () => {
  expect(() => new sb.DataFrame([[1, 2]], { columns: [1, '1'] }).toRecords()).toThrow(
    sb.ValueError,
  );
});

test('iteration gives the records, across batches and from blocks', () => {
  const records = Array.from({ length: 25_000 }, (_, i) => ({ i, text: `t${i % 7}` }));
  expect(JSON.stringify([...new sb.DataFrame(records)])).toBe(JSON.stringify(records));
  expect([...new sb.DataFrame({ a: [1, 2], b: [3, 4] }).T]).toEqual([
    { 0: 1, 1: 2 },
    { 0: 3, 1: 4 },
  ]);
});

test('JSON has large integers as text, however deep they lie', () => {
  const large = 2n ** 60n;
  const df = new sb.DataFrame({ id: [large], more: [{ ids: [large] }] });
  expect(JSON.parse(JSON.stringify(df))).toEqual([{ id: `${large}`, more: { ids: [`${large}`] } }]);
  expect(JSON.stringify(new sb.Series([new Date(0)]))).toBe('[{"0":"1970-01-01T00:00:00.000Z"}]');
});

test('a dict is a Map where an object would change or move its keys', () => {
  const df = new sb.DataFrame({ a: [1, 2] }, { index: ['x', '7'] });
  expect(df.toDict()).toEqual({
    a: new Map([
      ['x', 1],
      ['7', 2],
    ]),
  });
  expect(df.toDict('split', { index: false })).toEqual({ columns: ['a'], data: [[1], [2]] });
  expect(() => df.setAxis(['x', 'x']).toDict('index')).toThrow(sb.ValueError);
});

test('a typed array is a copy, with NaN where a cell is missing', () => {
  const s = new sb.Series(Float32Array.of(1, Number.NaN));
  s.toTypedArray().reverse();
  expect(s.toTypedArray()).toEqual(Float32Array.of(1, Number.NaN));
  expect(new sb.Series([1, null]).toTypedArray()).toEqual(Float64Array.of(1, Number.NaN));
  expect(new sb.Series([7]).resetIndex().get('index').toTypedArray()).toEqual(BigInt64Array.of(0n));
  expect(() => new sb.Series(['a']).toTypedArray()).toThrow(sb.DTypeError);
});
