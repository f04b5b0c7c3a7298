import * as sb from 'sunbear';
import { expectTypeOf } from 'vitest';

declare const orders: sb.DataFrame<{ sku: string; n: number; at: sb.Timestamp }>;
declare const prices: sb.DataFrame<{ sku: string; n: boolean; price: number }>;
declare const unknown: sb.DataFrame;

type RowOf<Frame> = Frame extends sb.DataFrame<infer Row> ? Row : never;
declare function rowOf<Frame>(frame: Frame): RowOf<Frame>;

// A key is one column, and other shared columns take suffixes.
expectTypeOf(rowOf(orders.merge(prices, { on: 'sku' }))).toEqualTypeOf<{
  sku: string;
  n_x: number;
  at: sb.Timestamp;
  n_y: boolean;
  price: number;
}>();
expectTypeOf<keyof RowOf<typeof byDefault>>().toEqualTypeOf<'sku' | 'n' | 'at' | 'price'>();
const byDefault = orders.merge(prices);

const marked = sb.merge(orders, prices, {
  on: ['sku'],
  how: 'outer',
  suffixes: ['', '_r'],
  indicator: true,
});
expectTypeOf(marked.get('n')).toEqualTypeOf<sb.Series<number>>();
expectTypeOf(marked.get('n_r')).toEqualTypeOf<sb.Series<boolean>>();
expectTypeOf(marked.get('_merge')).toEqualTypeOf<sb.Series<'left_only' | 'right_only' | 'both'>>();

orders.merge(prices, { leftOn: 'n', rightOn: 'price' }).get(['sku_x', 'sku_y', 'n_x', 'price']);
orders.merge(prices, { how: 'cross' }).get('sku_y');
orders.join(prices, { rsuffix: '2' }).get(['sku', 'sku2']);
sb.mergeAsof(orders, prices, { leftOn: 'n', rightOn: 'price', by: 'sku' }).get(['sku', 'n_y']);
orders.merge(unknown, { on: 'sku' }).get('anything');

// @ts-expect-error a misspelt key
orders.merge(prices, { on: 'skew' });
// @ts-expect-error a key of the other side
orders.merge(prices, { leftOn: 'price', rightOn: 'n' });
// @ts-expect-error a misspelt option
orders.merge(prices, { on: 'sku', sufixes: ['a', 'b'] });
// @ts-expect-error it has a suffix now
orders.merge(prices, { on: 'sku' }).get('n');

// Operators and concat.
const n = orders.get('n');
expectTypeOf(n.add(1).div(n)).toEqualTypeOf<sb.Series<number>>();
expectTypeOf(n.gt(1).and(n.lt(5))).toEqualTypeOf<sb.Series<boolean>>();
expectTypeOf(n.gt(1).mul(2)).toEqualTypeOf<sb.Series<number>>();
expectTypeOf(orders.get('at').sub(orders.get('at'))).toEqualTypeOf<sb.Series<sb.Timedelta>>();
expectTypeOf(prices.eq(1).get('sku')).toEqualTypeOf<sb.Series<boolean>>();
expectTypeOf(orders.assign({ big: sb.col('n').gt(1) }).get('big')).toEqualTypeOf<
  sb.Series<boolean>
>();
expectTypeOf(sb.concat([orders, orders])).toEqualTypeOf<typeof orders>();
expectTypeOf(sb.concat([n, n])).toEqualTypeOf<sb.Series<number>>();
expectTypeOf(sb.concat([n, n], { axis: 1 })).toEqualTypeOf<sb.DataFrame>();
