import * as sb from 'sunbear';
import { expectTypeOf } from 'vitest';

declare const trips: sb.DataFrame<{ city: string }>;
const { str } = trips.get('city');

expectTypeOf(str.lower()).toEqualTypeOf<sb.Series<string>>();
expectTypeOf(str.split(',')).toEqualTypeOf<sb.Series<string[]>>();
expectTypeOf(str.split(',', { expand: true })).toEqualTypeOf<sb.DataFrame>();
expectTypeOf(str.cat({ sep: ',' })).toEqualTypeOf<string>();
expectTypeOf(trips.columns.str.strip()).toEqualTypeOf<sb.Index>();
expectTypeOf(trips.columns.str.contains(/a/)).toEqualTypeOf<boolean[]>();

const sized = trips.assign({ n: sb.col('city').str.strip().str.len() });
expectTypeOf(sized.get('n')).toEqualTypeOf<sb.Series<number>>();
trips.filter(sb.col('city').str.contains('a', { case: false }));
// @ts-expect-error: no such method
sb.col('city').str.lowercase();
