import * as sb from 'sunbear';
import { expectTypeOf, test } from 'vitest';

test('a Series has the type of its data', () => {
  expectTypeOf(new sb.Series([1, null])).toEqualTypeOf<sb.Series<number>>();
  expectTypeOf(new sb.Series([1, 'a'])).toEqualTypeOf<sb.Series<number | string>>();
  expectTypeOf(new sb.Series(new Float64Array(2))).toEqualTypeOf<sb.Series<number>>();
  expectTypeOf(new sb.Series({ a: true })).toEqualTypeOf<sb.Series<boolean>>();
  expectTypeOf(new sb.Series(new Map([[1, 'a']]))).toEqualTypeOf<sb.Series<string>>();
  expectTypeOf(new sb.Series('x', { index: [1] })).toEqualTypeOf<sb.Series<string>>();
  expectTypeOf(new sb.Series(new sb.Categorical(['a']))).toEqualTypeOf<sb.Series<string>>();
  expectTypeOf(new sb.Series([1], { dtype: 'str' })).toEqualTypeOf<sb.Series<string>>();
  expectTypeOf(new sb.Series([])).toEqualTypeOf<sb.Series>();
  expectTypeOf(new sb.Series()).toEqualTypeOf<sb.Series>();
  // @ts-expect-error: no such option
  new sb.Series([1], { indx: ['a'] });
});

test('a frame has the names and types of its columns', () => {
  const frame = new sb.DataFrame({
    n: [1, null],
    s: new sb.Series(['a', 'b']),
    f: new Float32Array(2),
    ok: true,
  });
  expectTypeOf(frame).toEqualTypeOf<
    sb.DataFrame<{ n: number; s: string; f: number; ok: boolean }>
  >();
  expectTypeOf(new sb.DataFrame(frame)).toEqualTypeOf<typeof frame>();
  expectTypeOf(new sb.DataFrame([{ a: 1 }])).toEqualTypeOf<sb.DataFrame<{ a: number }>>();
  expectTypeOf(new sb.DataFrame<{ id: number | bigint }>({ id: [1] }).get('id')).toEqualTypeOf<
    sb.Series<number | bigint>
  >();
  // @ts-expect-error: no such column
  frame.get('nope');
});

test('columns that are only known at run time take any label', () => {
  expectTypeOf(new sb.DataFrame([[1, 2]])).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(new sb.DataFrame(new Map([[1, [2]]]))).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(new sb.DataFrame({ a: [1] }, { columns: ['b'] })).toEqualTypeOf<sb.DataFrame>();
  expectTypeOf(new sb.DataFrame()).toEqualTypeOf<sb.DataFrame>();
});

test('records give their type to the frame, unless they are arrays', () => {
  interface Visit {
    n: number;
  }
  const visits: Visit[] = [{ n: 1 }];
  expectTypeOf(sb.DataFrame.fromRecords(visits)).toEqualTypeOf<sb.DataFrame<Visit>>();
  expectTypeOf(sb.DataFrame.fromRecords([[1, 2]])).toEqualTypeOf<sb.DataFrame>();
});

test('a Series goes wherever one of wider cells is expected', () => {
  expectTypeOf(new sb.Series([1])).toExtend<sb.Series<number | string>>();
  // @ts-expect-error: not the other way
  new sb.Series([1, 'a']) satisfies sb.Series<number>;
});

test('a conversion changes what cells read as', () => {
  const frame = new sb.DataFrame({ n: ['1'], s: ['x'] });
  expectTypeOf(frame.astype({ n: 'int8' })).toEqualTypeOf<sb.DataFrame<{ n: number; s: string }>>();
  expectTypeOf(frame.get('s').astype('category')).toEqualTypeOf<sb.Series<string>>();
  expectTypeOf(frame.get('s').astype('datetime64[us]')).toEqualTypeOf<sb.Series<sb.Timestamp>>();
  expectTypeOf(sb.toNumeric(frame.get('n'))).toEqualTypeOf<sb.Series<number>>();
  // @ts-expect-error: no such column
  frame.astype({ nope: 'int8' });
});
