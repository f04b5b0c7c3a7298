import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';

function contents<Row>(frame: sb.DataFrame<Row>) {
  return [frame.index.toArray(), frame.columns.toArray(), frame.values];
}

test('the data is copied', () => {
  const [list, typed] = [[1, 2], Float32Array.of(1, 2)];
  const frame = new sb.DataFrame({ list, typed });
  list[0] = typed[0] = 9;
  expect(frame.values).toEqual([
    [1, 1],
    [2, 2],
  ]);
  expect(frame.dtypes.toArray()).toEqual(['int64', 'float32']);
});

test('records may lack keys, reorder them, or have awkward ones', () => {
  const records = JSON.parse('[{"a": 1, "__proto__": 2}, {"": 3, "a": 4}, {}, {"length": 5}]');
  expect(contents(new sb.DataFrame(records as object[]))).toEqual([
    [0, 1, 2, 3],
    ['a', '__proto__', '', 'length'],
    [
      [1, 2, null, null],
      [4, null, 3, null],
      [null, null, null, null],
      [null, null, null, 5],
    ],
  ]);
});

test('what a record inherits is not a column', () => {
  const record = Object.assign(Object.create({ inherited: 1 }), { own: 2 });
  expect(new sb.DataFrame([record, record] as object[]).columns.toArray()).toEqual(['own']);
});

test('Series are aligned on their sorted labels, and dicts in order of appearance', () => {
  const [x, y] = [{ b: 1, a: 2 }, { c: 3 }];
  const series = new sb.DataFrame({ x: new sb.Series(x), y: new sb.Series(y), z: 0 });
  expect(contents(series)).toEqual([
    ['a', 'b', 'c'],
    ['x', 'y', 'z'],
    [
      [2, null, 0],
      [1, null, 0],
      [null, 3, 0],
    ],
  ]);
  expect(new sb.DataFrame({ x, y }).index.toArray()).toEqual(['b', 'a', 'c']);
  expect(new sb.DataFrame({ x }, { index: ['a', 'z'] }).values).toEqual([[2], [null]]);
});

test('columns picks from data that has labels', () => {
  const expected = [[0], ['b', 'z'], [[2, null]]];
  const records = [{ a: 1, b: 2 }];
  for (const data of [records, { a: [1], b: [2] }, new sb.DataFrame(records)]) {
    expect(contents(new sb.DataFrame(data, { columns: ['b', 'z'] }))).toEqual(expected);
  }
});

test('Series in a list are rows', () => {
  const rows = [new sb.Series({ n: 1, s: 'x' }, { name: 'r' }), new sb.Series({ n: 2 })];
  const frame = new sb.DataFrame(rows);
  expect(contents(frame)).toEqual([
    ['r', 'Unnamed 0'],
    ['n', 's'],
    [
      [1, 'x'],
      [2, null],
    ],
  ]);
  expect(frame.dtypes.toArray()).toEqual(['int64', 'str']);
});

test('rows that are typed arrays keep their type, however wide', () => {
  for (const width of [2, 100]) {
    const rows = [0, 1].map((i) => Int16Array.from({ length: width }, (_, j) => i * width + j));
    const frame = new sb.DataFrame(rows);
    expect(frame.values).toEqual(rows.map((row) => [...row]));
    expect(frame.get(1).dtype).toBe('int16');
  }
});

test('fromDict and fromRecords label the rows', () => {
  const expected = [['r'], ['n'], [[1]]];
  expect(contents(sb.DataFrame.fromDict({ r: { n: 1 } }, { orient: 'index' }))).toEqual(expected);
  const records = [{ id: 'r', n: 1, skip: 0 }];
  expect(contents(sb.DataFrame.fromRecords(records, { index: 'id', exclude: 'skip' }))).toEqual(
    expected,
  );
});

test('text is made of each value as it was given', () => {
  expect(new sb.Series([1, 2.5, true, null], { dtype: 'str' }).toArray()).toEqual([
    '1',
    '2.5',
    'True',
    null,
  ]);
});

test.each<[() => unknown, string]>([
  [() => new sb.DataFrame({ a: [1], b: [1, 2] }), "expected 1 values in column 'b'"],
  [() => new sb.DataFrame({ a: [1] }, { index: [1, 2] }), 'expected 2 values'],
  [() => new sb.DataFrame({ a: 1 }), 'give an index'],
  [() => new sb.DataFrame([{ a: 1 }, null]), 'expected row 1 to be an object'],
  [() => new sb.DataFrame([{ a: 1 }, [2]]), 'expected row 1 to be an object'],
  [() => new sb.DataFrame([[1], 2]), 'expected row 1 to be an array'],
  [() => new sb.DataFrame('text'), 'expected columns by name or a list of rows'],
  [() => new sb.Series([1.5], { dtype: 'int64' }), 'cannot hold 1.5 as int64'],
  [() => new sb.Series([300], { dtype: 'int8' }), 'cannot convert 300 to int8'],
  [() => new sb.Series([1], { dtype: 'flot64' }), "Did you mean 'float64'?"],
  [() => new sb.Series(new sb.DataFrame({ a: [1] })), 'found a DataFrame'],
])('bad data is an error at the call: %#', (make, message) => {
  expect(make).toThrow(message);
});
