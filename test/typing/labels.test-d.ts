import * as sb from 'sunbear';
import { expectTypeOf, test } from 'vitest';

type Sale = { city: string; qty: number; paid: boolean };

const sales = new sb.DataFrame<Sale>([{ city: 'Oslo', qty: 1, paid: true }]);
const anything = new sb.DataFrame([[1, 2]]) as sb.DataFrame;

test('selecting columns keeps their names and types', () => {
  expectTypeOf(sales.get('qty')).toEqualTypeOf<sb.Series<number>>();
  expectTypeOf(sales.get(['city', 'qty'])).toEqualTypeOf<
    sb.DataFrame<{ city: string; qty: number }>
  >();
  expectTypeOf(sales.loc(sb.slice(), 'city')).toEqualTypeOf<sb.Series<string>>();
  expectTypeOf(sales.loc([0], ['qty'])).toEqualTypeOf<sb.DataFrame<{ qty: number }>>();
  expectTypeOf(sales.at(0, 'paid')).toEqualTypeOf<boolean | null>();
  expectTypeOf(sales.get('qty').iat(0)).toEqualTypeOf<number | null>();
  expectTypeOf(sales.get('qty').get(5, { default: 'none' })).toEqualTypeOf<
    number | string | null
  >();
});

test('selecting rows keeps the whole type', () => {
  expectTypeOf(sales.get(sales.get('paid'))).toEqualTypeOf<sb.DataFrame<Sale>>();
  expectTypeOf(sales.filter((d) => d.get('qty').gt(1))).toEqualTypeOf<sb.DataFrame<Sale>>();
  expectTypeOf(sales.filter(sb.col('qty').gt(1))).toEqualTypeOf<sb.DataFrame<Sale>>();
  expectTypeOf(sales.loc((d) => d.get('paid'))).toEqualTypeOf<sb.DataFrame<Sale>>();
  expectTypeOf(sales.loc(sales.get('qty'))).toEqualTypeOf<sb.DataFrame<Sale>>();
  expectTypeOf(sales.iloc([0, 0])).toEqualTypeOf<sb.DataFrame<Sale>>();
  expectTypeOf(sales.drop(0)).toEqualTypeOf<sb.DataFrame<Sale>>();
  expectTypeOf(sales.resetIndex({ drop: true })).toEqualTypeOf<sb.DataFrame<Sale>>();
  expectTypeOf(sales.setLoc(0, 'qty', 5)).toEqualTypeOf<sb.DataFrame<Sale>>();
});

test('assign, drop, rename and setIndex change it', () => {
  expectTypeOf(sales.assign({ half: (d) => d.get('qty').div(2), city: 1 })).toEqualTypeOf<
    sb.DataFrame<{ qty: number; paid: boolean; half: number; city: number }>
  >();
  expectTypeOf(sales.drop({ columns: ['city', 'paid'] })).toEqualTypeOf<
    sb.DataFrame<{ qty: number }>
  >();
  expectTypeOf(sales.rename({ columns: { qty: 'n' } })).toEqualTypeOf<
    sb.DataFrame<{ city: string; n: number; paid: boolean }>
  >();
  expectTypeOf(sales.setIndex('city')).toEqualTypeOf<
    sb.DataFrame<{ qty: number; paid: boolean }>
  >();
  expectTypeOf(sales.setIndex('city', { drop: false })).toEqualTypeOf<sb.DataFrame<Sale>>();
  expectTypeOf(sales.get('qty').toFrame('n')).toEqualTypeOf<sb.DataFrame<Record<'n', number>>>();
  expectTypeOf(sales.setLoc(0, 'note', 'x').get('note')).toEqualTypeOf<sb.Series<string>>();
});

test('a misspelt column does not compile', () => {
  // @ts-expect-error
  sales.get('qyt');
  // @ts-expect-error
  sales.get(['city', 'qyt']);
  // @ts-expect-error
  sales.loc(sb.slice(), 'qyt');
  // @ts-expect-error
  sales.loc(sb.slice(), ['qyt']);
  // @ts-expect-error
  sales.at(0, 'qyt');
  // @ts-expect-error
  sales.drop({ columns: 'qyt' });
  // @ts-expect-error
  sales.setIndex('qyt');
  // @ts-expect-error
  sales.setIndex(['city', 'qyt']);
  // @ts-expect-error
  sales.rename({ columns: { qty: 'n' } }).get('qty');
});

test('columns that are only known at run time take any label', () => {
  expectTypeOf(anything.get(2021)).toEqualTypeOf<sb.Series<unknown>>();
  expectTypeOf(anything.get(sb.tuple('a', 1))).toEqualTypeOf<sb.Series<unknown>>();
  expectTypeOf(anything.get(['a', 1])).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(anything.loc(sb.slice(), sb.tuple('a', 1))).toEqualTypeOf<sb.Series<unknown>>();
  expectTypeOf(anything.loc(sb.tuple(sb.slice(), 2021), sb.slice())).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(anything.loc(sb.slice(), sb.tuple(sb.slice(), 'lo'))).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(
    anything.rename({ columns: (label: string) => label.trim() }),
  ).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(anything.rename({ a: 'b' }, { axis: 1 })).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(
    anything.setAxis(
      [
        ['a', 'b'],
        [1, 2],
      ],
      { axis: 1 },
    ),
  ).toEqualTypeOf<sb.DataFrame>();
});
