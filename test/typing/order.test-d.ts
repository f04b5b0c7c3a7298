import * as sb from 'sunbear';
import { expectTypeOf } from 'vitest';

const df = new sb.DataFrame({ city: ['Oslo'], n: [1] });

expectTypeOf(df.sortValues(['n', 'city'])).toEqualTypeOf(df);
expectTypeOf(df.rank().get('city')).toEqualTypeOf<sb.Series<number>>();
expectTypeOf(df.toRecords()).toEqualTypeOf<{ city: string | null; n: number | null }[]>();
expectTypeOf(df.toDict('list').n).toEqualTypeOf<(number | null)[]>();
expectTypeOf(df.get('n').searchsorted(1)).toEqualTypeOf<number>();
expectTypeOf(df.get('n').searchsorted([1])).toEqualTypeOf<number[]>();

// @ts-expect-error: a misspelt column
df.sortValues('cty');
// @ts-expect-error: a misspelt column
df.nlargest(1, 'm');
