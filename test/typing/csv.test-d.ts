import * as sb from 'sunbear';
import { expectTypeOf } from 'vitest';

const trips = sb.readCsv<{ day: Date; count: number }>('trips.csv');
expectTypeOf(trips.get('count')).toEqualTypeOf<sb.Series<number>>();
// @ts-expect-error: no such column
trips.get('cuont');
sb.readCsv('trips.csv').get('any label');

expectTypeOf(trips.toCsv({ index: false })).toEqualTypeOf<string>();
expectTypeOf(trips.toCsv('out.csv')).toEqualTypeOf<Promise<void>>();
// @ts-expect-error: no such column
trips.toCsv({ columns: ['cuont'] });
