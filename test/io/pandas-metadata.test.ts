import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';

const labelsOf = (df: sb.DataFrame) =>
  [df.index, df.columns].map((axis) => [axis.names, axis.toArray()]);

const cells = [
  [1, 2],
  [3, 4],
];
const paris = (day: string) => new sb.Timestamp(day, { tz: 'Europe/Paris' });
const levels = sb.MultiIndex.fromTuples([sb.tuple("it's, \\ \n", 1), sb.tuple('"b"', 2)] as never, {
  names: ['a', null],
});

test.each<[string, unknown]>([
  ['a range', new sb.RangeIndex(10, 6, -2)],
  ['named text', new sb.Index(['a', 'b'], { name: 'a' })],
  ['integers', [7, 2n ** 60n]],
  ['floats', [0.5, Number.POSITIVE_INFINITY]],
  ['booleans', [true, false]],
  ['times in a zone', [paris('2024-01-01'), paris('2024-07-01 00:00:00.5')]],
  ['durations', [new sb.Timedelta('1h'), new sb.Timedelta('-1s')]],
  ['mixed', ['1.5', 2]],
  ['missing', ['x', null]],
  ['several levels', levels],
])('labels that are %s survive on both axes', (_, labels) => {
  const df: sb.DataFrame = new sb.DataFrame(cells, { index: labels, columns: labels } as never);
  const back = sb.fromArrow(df.toArrow());
  expect(labelsOf(back)).toEqual(labelsOf(df));
  expect(back.values).toEqual(cells);
});

test('named levels lead a table, others trail it, and index: false leaves them out', () => {
  const df = new sb.DataFrame({ k: ['x', 'y'], v: [2, 1] });
  const names = ({ schema }: ReturnType<typeof df.toArrow>) => schema.names;
  expect(names(df.setIndex('v').toArrow())).toEqual(['v', 'k']);
  expect(names(df.sortValues('v').toArrow())).toEqual(['k', 'v', '__index_level_0__']);
  expect(names(df.sortValues('v').toArrow({ index: false }))).toEqual(['k', 'v']);
});

test.each([
  '{',
  'null',
  '{"index_columns":["gone",5,{"kind":"range","start":0,"stop":9,"step":0}],"columns":[1,null]}',
  '{"index_columns":[{"kind":"range","start":5,"stop":1e15,"step":1}]}',
  '{"column_indexes":[{"numpy_type":"int64"}]}',
  '{"column_indexes":[{},{}],"columns":[{"name":"a","pandas_type":"datetimetz"}]}',
])('metadata that does not fit the table is passed over: %s', (json) => {
  const df = new sb.DataFrame({ a: [1, 2] });
  const table = df.toArrow();
  table.schema.metadata.set('pandas', json);
  expect(labelsOf(sb.fromArrow(table))).toEqual(labelsOf(df as sb.DataFrame));
});
