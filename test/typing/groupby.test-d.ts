import * as sb from 'sunbear';
import { expectTypeOf, test } from 'vitest';

type Sale = { city: string; item: string; qty: number; paid: boolean };
declare const sales: sb.DataFrame<Sale>;
declare const loose: sb.DataFrame;

test('the keys leave the row, and each aggregate has its own type', () => {
  expectTypeOf(sales.groupby(['city', 'item']).sum()).toEqualTypeOf<
    sb.DataFrame<{ qty: number; paid: number }>
  >();
  expectTypeOf(sales.groupby('city').get(['item', 'paid']).max()).toEqualTypeOf<
    sb.DataFrame<{ item: string; paid: boolean }>
  >();
  expectTypeOf(sales.groupby('city').get('item').first()).toEqualTypeOf<sb.Series<string>>();
  expectTypeOf(sales.groupby('city').get('item').count()).toEqualTypeOf<sb.Series<number>>();
  expectTypeOf(sales.groupby('city').size()).toEqualTypeOf<sb.Series<number>>();
});

test('with asIndex: false the keys lead the result', () => {
  const flat = sales.groupby('city', { asIndex: false });
  expectTypeOf(flat.get('qty').mean()).toEqualTypeOf<sb.DataFrame<{ city: string; qty: number }>>();
  expectTypeOf(flat.size()).toEqualTypeOf<sb.DataFrame<{ city: string; size: number }>>();
  expectTypeOf(flat.get('qty').agg(['min', 'any'])).toEqualTypeOf<
    sb.DataFrame<{ city: string; min: number; any: boolean }>
  >();
});

test('agg has the columns that it is given', () => {
  const grouped = sales.groupby('city');
  expectTypeOf(grouped.agg({ item: 'max', paid: 'sum' })).toEqualTypeOf<
    sb.DataFrame<{ item: string; paid: number }>
  >();
  expectTypeOf(
    grouped.agg({ n: sb.namedAgg('item', 'size'), top: sb.namedAgg('item', 'last') }),
  ).toEqualTypeOf<sb.DataFrame<{ n: number; top: string }>>();
  expectTypeOf(grouped.agg({ qty: (s) => s.toArray().join() })).toEqualTypeOf<
    sb.DataFrame<{ qty: string }>
  >();
});

test('rows and callbacks keep their types', () => {
  const grouped = sales.groupby('city');
  expectTypeOf(grouped.head(1)).toEqualTypeOf<sb.DataFrame<Sale>>();
  expectTypeOf(grouped.get('paid').cumsum()).toEqualTypeOf<sb.Series<number>>();
  expectTypeOf(grouped.get('item').transform('min')).toEqualTypeOf<sb.Series<string>>();
  expectTypeOf(grouped.apply((group) => group.get('qty').sum() > 3)).toEqualTypeOf<
    sb.Series<boolean>
  >();
  expectTypeOf(sales.get('item').map((item) => item.length, { naAction: 'ignore' })).toEqualTypeOf<
    sb.Series<number>
  >();
  expectTypeOf(sales.apply((row) => String(row.name), { axis: 1 })).toEqualTypeOf<
    sb.Series<string>
  >();
  expectTypeOf(sales.randomSplit([3, 1])).toEqualTypeOf<[typeof sales, typeof sales]>();
});

test('a misspelt column or aggregate does not compile', () => {
  // @ts-expect-error
  sales.groupby('town');
  // @ts-expect-error
  sales.groupby(['city', 'town']);
  // @ts-expect-error
  sales.groupby('city').get('quantity');
  // @ts-expect-error
  sales.groupby('city').agg({ quantity: 'sum' });
  // @ts-expect-error
  sales.groupby('city').agg({ qty: 'total' });
  // @ts-expect-error
  sales.groupby('city').agg({ n: sb.namedAgg('quantity', 'sum') });
  // @ts-expect-error
  sales.groupby('city').sum().get('city');
  // @ts-expect-error
  sales.dropDuplicates(['town']);
});

test('any label, and any values, can be keys', () => {
  expectTypeOf(loose.groupby(['a', 2]).get('b').count()).toEqualTypeOf<sb.Series<number>>();
  expectTypeOf(
    loose.groupby('a', { asIndex: false }).agg({ b: 'sum' }).get('a'),
  ).toEqualTypeOf<sb.Series>();
  expectTypeOf(
    sales
      .groupby([sales.get('qty').gt(3), 'city'])
      .get('qty')
      .sum(),
  ).toEqualTypeOf<sb.Series<number>>();
  expectTypeOf(sales.groupby({ level: 0 }).get('qty').sum()).toEqualTypeOf<sb.Series<number>>();
  expectTypeOf(sales.get('qty').groupby(sales.get('city')).max()).toEqualTypeOf<
    sb.Series<number>
  >();
});

test('a Series of any cells can be given where a Series is expected', () => {
  expectTypeOf<sb.Series<string>>().toExtend<sb.Series>();
  expectTypeOf<sb.Series<number>>().toExtend<sb.Series<number | string>>();
});
