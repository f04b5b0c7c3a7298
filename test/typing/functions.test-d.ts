import * as sb from 'sunbear';
import { expectTypeOf } from 'vitest';

const df = new sb.DataFrame({ city: ['Oslo'], n: [1] });

expectTypeOf(df.query('n > 0')).toEqualTypeOf(df);
expectTypeOf(df.eval('n == 1')).toEqualTypeOf<sb.Series>();
expectTypeOf(df.eval('m = n + 1')).toEqualTypeOf<sb.DataFrame>();
expectTypeOf(df.eval<string, number>('n.sum()')).toEqualTypeOf<number>();

const cities = df.get('city');
expectTypeOf(cities.map(sb.udf((city) => city?.length))).toEqualTypeOf<sb.Series<number>>();
expectTypeOf(
  df.apply(
    sb.udf((row) => row.length),
    { axis: 1 },
  ),
).toEqualTypeOf<sb.Series<number>>();

expectTypeOf(sb.intervalRange(0, 2).contains(1)).toEqualTypeOf<boolean[]>();
expectTypeOf(new sb.CategoricalIndex(['a']).addCategories('b').ordered).toEqualTypeOf<boolean>();
