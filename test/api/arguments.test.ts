import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';

describe('an argument that changes after the call', () => {
  const days = sb.toDatetime(new sb.Series([1, 3, null]), { unit: 'D' });
  const [first, second, third] = [1, 2, 3].map((day) => new sb.Timestamp(new Date(day * 864e5)));
  const byDay = new sb.Series([1, 3], { index: [first, third] });

  it.each<[string, (date: Date) => sb.Series, unknown[]]>([
    ['an operand', (date) => days.gt(date), [false, true, false]],
    ['a filler', (date) => days.fillna(date), [first, third, second]],
    ['a replacement', (date) => days.replace(first, date), [second, third, null]],
    ['an option', (date) => days.shift(1, { fillValue: date }), [second, first, third]],
    ['a bound', (date) => byDay.add(0).loc(sb.slice(date)), [3]],
  ])('is not seen: a Date as %s', (_, use, expected) => {
    const date = new Date(2 * 864e5);
    const result = use(date);
    date.setTime(0);
    expect(result.toArray().map(String)).toEqual(expected.map(String));
  });

  it('is not seen by sb.col', () => {
    const wanted = [1];
    const isWanted = sb.col('a').isin(wanted);
    wanted[0] = 2;
    expect(new sb.DataFrame({ a: [1, 2] }).filter(isWanted).values).toEqual([[1]]);
  });
});

describe('an argument that cannot be used', () => {
  const df = new sb.DataFrame({ a: [1, 2] });
  const junk = (value: unknown) => value as never;

  it.each<[RegExp, () => unknown]>([
    [/pipe: expected a function/, () => df.rolling(2).pipe(junk(1))],
    [/keys for 1 to 1 levels, found 0/, () => df.index.getLocs([])],
    [/expected a list of labels/, () => df.index.getIndexerFor(junk(df))],
    [
      /expected a frequency/,
      () => sb.dateRange('2024-01-01', { periods: 2, freq: junk(Symbol()) }),
    ],
    [/text for prefix/, () => sb.getDummies(['a'], { prefix: junk(Symbol()) })],
    [/a number or a Timedelta/, () => new sb.Timedelta('1h').div(junk(2n))],
    [/found Invalid Date/, () => new sb.Timestamp('2024-01-01').lt(new Date(Number.NaN))],
    [/toRecords has no option 'index'/, () => Reflect.apply(df.toRecords, df, [{ index: false }])],
    [/toArray has no option 'naValue'/, () => Reflect.apply(df.toArray, df, [{ naValue: 0 }])],
  ])('is an error that says %s', (cause, call) => {
    expect(call).toThrow(sb.SunbearError);
    expect(call).toThrow(cause);
  });
});
