import * as sb from 'sunbear';
import { expectTypeOf, test } from 'vitest';

interface Sale {
  city: string;
  qty: number;
}
declare const sales: sb.DataFrame<Sale>;
declare const name: string;
declare const names: string[];
declare const label: sb.Label;
const loose = sb.readCsv('sales.csv');

test('every frame is a DataFrame, and every series a Series', () => {
  sales satisfies sb.DataFrame;
  sales.isna() satisfies sb.DataFrame;
  loose.corr() satisfies sb.DataFrame;
  sales.groupby('city').sum() satisfies sb.DataFrame;
  sales.get('qty') satisfies sb.Series;
  sb.col('qty').gt(1) satisfies sb.Col;
  sales.groupby('city') satisfies sb.DataFrameGroupBy;
  sales.groupby('city').get('qty') satisfies sb.SeriesGroupBy;
  sales.rolling(2) satisfies sb.Rolling;
  (<Row>(frame: sb.DataFrame<Row>): sb.DataFrame => frame)(sales);
  (<T>(series: sb.Series<T>): sb.Series => series)(sales.get('qty'));
});

test('a frame goes wherever its row does, and nowhere else', () => {
  sales satisfies sb.DataFrame<{ qty: number | string }>;
  // @ts-expect-error: a column of another type
  sales satisfies sb.DataFrame<{ qty: string }>;
  // @ts-expect-error: a column that it lacks
  sales satisfies sb.DataFrame<{ price: number }>;
  // @ts-expect-error: nothing is known of its columns
  loose satisfies sb.DataFrame<Sale>;
  // @ts-expect-error: not a frame
  sales.get('qty') satisfies sb.DataFrame;
});

test('instanceof tells a frame from a series', () => {
  const either = sales as sb.DataFrame | sb.Series;
  if (either instanceof sb.Series) expectTypeOf(either).toEqualTypeOf<sb.Series>();
  else expectTypeOf(either).toEqualTypeOf<sb.DataFrame>();
});

test('one label gives a series and a list gives a frame, known or not', () => {
  expectTypeOf(loose.get('a')).toEqualTypeOf<sb.Series>();
  expectTypeOf(loose.get(label)).toEqualTypeOf<sb.Series>();
  expectTypeOf(loose.get(['a', 'b'])).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(loose.get(names)).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(loose.get([true, false])).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(loose.get(loose.get('a').gt(1))).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(loose.loc(sb.slice(), 'a')).toEqualTypeOf<sb.Series>();
  expectTypeOf(loose.loc(sb.slice(), names)).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(loose.loc(['r'], ['a'])).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(loose.iloc(sb.slice(), 0)).toEqualTypeOf<sb.Series>();
  expectTypeOf(loose.iloc(sb.slice(), [0])).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(loose.iloc(0)).toEqualTypeOf<sb.Series>();
  expectTypeOf(loose.groupby('a').get(names).sum()).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(sales.get(name)).toEqualTypeOf<sb.Series<string | number>>();
  expectTypeOf(sales.get(label)).toEqualTypeOf<sb.Series<string | number>>();
  expectTypeOf(sales.get(names)).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(sales.drop({ columns: names })).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(sales.get([true, false])).toEqualTypeOf<typeof sales>();
  expectTypeOf(sales.iloc(sb.slice(), 0)).toEqualTypeOf<sb.Series<string | number>>();
});

test('what is made from unknown columns still takes any label', () => {
  loose.assign({ a: 1 }).get('b');
  loose.astype('float64').get('b');
  loose.astype({ a: 'str' }).get('b');
  loose.cumsum().diff().rank().pctChange().get('b');
  loose.map(String).get('b');
  loose.explode('a').drop({ columns: 'c' }).get('b');
  loose.rename({ columns: { a: 'z' } }).get('b');
  loose.rolling(2).mean().get('b');
  loose.groupby('a').cumsum().get('b');
  loose.groupby('a', { asIndex: false }).size().get('b');
  loose.agg({ a: 'sum' });
  loose.round({ a: 1 });
  sales.add(loose).get('b');
  sales.combineFirst(loose).get('b');
  sales.join(loose).get('b');
  expectTypeOf(loose.isna().get('b')).toEqualTypeOf<sb.Series<boolean>>();
  expectTypeOf(loose.toRecords()).toEqualTypeOf<Record<string, unknown>[]>();
  expectTypeOf(loose.values).toEqualTypeOf<unknown[][]>();
  expectTypeOf(loose.sum({ axis: 1 })).toEqualTypeOf<sb.Series>();
});

test('a misspelt column does not compile, however the frame was made', () => {
  // @ts-expect-error
  sales.assign({ twice: (d) => d.get('qyt').mul(2) });
  // @ts-expect-error
  sales.assign({ twice: 2 }).get('twcie');
  // @ts-expect-error
  sales.rename({ columns: { qyt: 'n' } });
  // @ts-expect-error
  sales.rename({ columns: { city: 'town', qyt: 'n' } });
  // @ts-expect-error
  sales.merge(sales, { on: 'city' }).get('qty');
  // @ts-expect-error
  sales.groupby('city').sum().get('qyt');
  sales.rename({ columns: { absent: 'n' }, errors: 'ignore' });
  sales.rename({ columns: Object.fromEntries(names.map((each) => [each, each.trim()])) });
});
