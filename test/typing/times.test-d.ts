import * as sb from 'sunbear';
import { expectTypeOf } from 'vitest';

declare const at: sb.Series<sb.Timestamp>;
declare const time: sb.Timestamp;

expectTypeOf(at.dt.floor('h').dt.hour).toEqualTypeOf<sb.Series<number>>();
expectTypeOf(at.index.isMonthEnd).toEqualTypeOf<boolean[]>();
expectTypeOf(sb.cut(at, 2)).toEqualTypeOf<sb.Series<sb.Interval<sb.Timestamp>>>();
expectTypeOf(time.tzLocalize('UTC', { ambiguous: true })).toEqualTypeOf<sb.Timestamp>();
expectTypeOf(time.tzLocalize('UTC', { ambiguous: 'NaT' })).toEqualTypeOf<sb.Timestamp | null>();
expectTypeOf(sb.Timestamp.now()).toExtend<Date>();
expectTypeOf(sb.col('at').dt.hour).toEqualTypeOf<sb.Col<number>>();
