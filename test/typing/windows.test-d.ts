import * as sb from 'sunbear';
import { expectTypeOf } from 'vitest';

declare const trips: sb.DataFrame<{ at: Date; city: string; paid: boolean; n: number }>;

expectTypeOf(trips.get('paid').cumsum()).toEqualTypeOf<sb.Series<number>>();
expectTypeOf(trips.get('at').diff()).toEqualTypeOf<sb.Series<sb.Timedelta>>();
expectTypeOf(trips.get('city').shift().ffill()).toEqualTypeOf<sb.Series<string>>();
expectTypeOf(trips.isna().get('city')).toEqualTypeOf<sb.Series<boolean>>();
expectTypeOf(sb.isna(3)).toEqualTypeOf<boolean>();

const hourly = trips.get(['at', 'paid']).rolling('1h', { on: 'at' });
expectTypeOf(hourly.sum().get('paid')).toEqualTypeOf<sb.Series<number>>();
expectTypeOf(hourly.sum().get('at')).toEqualTypeOf<sb.Series<Date>>();
expectTypeOf(trips.groupby('city').get('n').rolling(3).max()).toEqualTypeOf<sb.Series<number>>();
// @ts-expect-error: no such column
hourly.get('n');
// @ts-expect-error: no such column
trips.rolling('1h', { on: 'when' });
// @ts-expect-error: no such column
trips.dropna({ subset: ['cty'] });
// @ts-expect-error: weighted windows have no median
trips.get('n').ewm({ span: 3 }).median();
