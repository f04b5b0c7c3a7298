import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';

const RUNS = { seed: 11, numRuns: 15 };

const label = fc.integer({ min: 0, max: 9 });
const labels = fc.array(label, { minLength: 1, maxLength: 12 });
const end = (values: fc.Arbitrary<number>) => fc.option(values, { nil: null });
const step = fc.constantFrom(-3, -1, 1, 2);
const ascending = (values: number[]) => values.toSorted((a, b) => a - b);

/** Each cell is its row's position, so a result's cells say which rows it has. */
function numbered(index: readonly sb.Label[]): sb.Series<number> {
  return new sb.Series(
    index.map((_, i) => i),
    { index },
  );
}

function where<T>(items: readonly T[], keep: (item: T) => boolean): number[] {
  return items.flatMap((item, i) => (keep(item) ? [i] : []));
}

function everyNth(positions: number[], by: number): number[] {
  return (by > 0 ? positions : positions.toReversed()).filter((_, i) => i % by === 0);
}

function pythonSlice(length: number, start: number | null, stop: number | null, by: number) {
  const place = (at: number) => (at < 0 ? at + length : at);
  const inside = (i: number) =>
    by > 0
      ? (start === null || i >= place(start)) && (stop === null || i < place(stop))
      : (start === null || i <= place(start)) && (stop === null || i > place(stop));
  return everyNth(where([...new Array(length).keys()], inside), by);
}

describeEverywhere('selecting agrees with a model', () => {
  const position = end(fc.integer({ min: -14, max: 14 }));

  test('a slice of positions selects and sets as in Python, on both axes', () => {
    fc.assert(
      fc.property(labels, position, position, step, (index, start, stop, by) => {
        const [series, key] = [numbered(index), sb.slice(start, stop, by)];
        const expected = pythonSlice(index.length, start, stop, by);
        expect(series.iloc(key).index.toArray()).toEqual(expected.map((i) => index[i]));
        expect(series.toFrame().T.iloc(sb.slice(), key).values).toEqual([expected]);
        const set = series.setIloc(
          key,
          expected.map((_, n) => 100 + n),
        );
        expect(set.toArray()).toEqual(
          index.map((_, i) => (expected.includes(i) ? 100 + expected.indexOf(i) : i)),
        );
      }),
      RUNS,
    );
  });

  test('a label gives its cell, its duplicates or an error, scanned or hashed', () => {
    fc.assert(
      fc.property(fc.array(end(label), { minLength: 1, maxLength: 12 }), (values) => {
        const index = values.map((value) => (value === null ? null : `k${value}`));
        const series = numbered(index);
        for (const key of ['k0', 'k1', null, 'k2', 'k3', 7]) {
          const expected = where(index, (it) => it === key);
          const found = series.get(key, { default: 'none' }) as unknown;
          if (found instanceof sb.Series) expect(found.toArray()).toEqual(expected);
          else expect(found).toBe(expected.length === 1 ? expected[0] : 'none');
          expect(found instanceof sb.Series).toBe(expected.length > 1);
        }
      }),
      RUNS,
    );
  });

  test('a list gives every row of each label in its order, and drop gives the others', () => {
    fc.assert(
      fc.property(labels, fc.array(fc.nat(), { maxLength: 5 }), (index, picks) => {
        const keys = picks.map((pick) => index[pick % index.length]);
        const series = numbered(index);
        expect(series.loc(keys).toArray()).toEqual(
          keys.flatMap((key) => where(index, (it) => it === key)),
        );
        expect(series.drop(keys).toArray()).toEqual(where(index, (it) => !keys.includes(it)));
      }),
      RUNS,
    );
  });

  test('a slice of sorted labels includes both ends, there or not', () => {
    fc.assert(
      fc.property(labels, end(label), end(label), step, (values, start, stop, by) => {
        const index = ascending(values);
        const [low, high] = by > 0 ? [start, stop] : [stop, start];
        const inside = where(index, (it) => it >= (low ?? 0) && it <= (high ?? 9));
        expect(
          numbered(index)
            .loc(sb.slice(start, stop, by))
            .toArray(),
        ).toEqual(everyNth(inside, by));
      }),
      RUNS,
    );
  });

  test('set operations match those of sets', () => {
    fc.assert(
      fc.property(labels, labels, (a, b) => {
        const [left, right] = [[...new Set(a)], [...new Set(b)]];
        const index = new sb.Index(left);
        const only = (x: number[], y: number[]) => x.filter((it) => !y.includes(it));
        expect(index.union(right, { sort: true }).toArray()).toEqual(
          ascending([...left, ...only(right, left)]),
        );
        expect(index.intersection(b).toArray()).toEqual(left.filter((it) => b.includes(it)));
        expect(index.symmetricDifference(b).toArray()).toEqual(
          ascending([...only(left, right), ...only(right, left)]),
        );
        expect(index.getIndexer(b)).toEqual(b.map((it) => left.indexOf(it)));
      }),
      { ...RUNS, numRuns: 6 },
    );
  });
});

const scores = new sb.DataFrame({ x: [4, -1, 7], y: [0.5, null, 2.5] }, { index: ['c', 'a', 'b'] });

describe('slices of labels that are not ascending', () => {
  test('run between where the two ends stand', () => {
    expect(scores.loc(sb.slice('c', 'a'), 'x').toArray()).toEqual([4, -1]);
    expect(numbered([9, 5, 5, 1]).loc(sb.slice(6, 2)).toArray()).toEqual([1, 2]);
  });

  test('refuse an end that is not there, or whose duplicates are apart', () => {
    expect(() => scores.loc(sb.slice('z', null)).values).toThrow(/not there.*sortIndex/);
    expect(() => numbered(['b', 'a', 'b']).loc(sb.slice('b', null)).values).toThrow(/apart/);
  });
});

describe('dates in text', () => {
  const times = (texts: string[], tz?: string) =>
    numbered(texts.map((text) => new sb.Timestamp(text, { tz })));
  const days = ['2024-03-30', '2024-03-31', '2024-04-01', '2024-06-01'];

  test.each([undefined, 'Europe/Paris'])(
    'are one label if as fine as the labels, in zone %s',
    (tz) => {
      expect(times(days, tz).loc('2024-04-01')).toBe(2);
      expect((times(days, tz).loc('2024-03') as sb.Series).toArray()).toEqual([0, 1]);
    },
  );

  test('are a range if the labels are finer', () => {
    const hours = times(['2024-01-01 00:00', '2024-01-01 09:30', '2024-01-02 00:00']);
    expect((hours.loc('2024-01-02') as sb.Series).toArray()).toEqual([2]);
    expect(hours.loc(sb.slice(null, '2024-01-01')).toArray()).toEqual([0, 1]);
  });

  test('may be times of day, on the clocks of the zone and across midnight', () => {
    const night = times(
      ['2024-03-30 23:00', '2024-03-31 06:00', '2024-03-31 12:00'],
      'Europe/Paris',
    );
    expect(night.betweenTime('10pm', '06:00').toArray()).toEqual([0, 1]);
    expect(night.betweenTime('06:00', '12:00', { inclusive: 'right' }).toArray()).toEqual([2]);
    expect(night.atTime('6:00').toArray()).toEqual([1]);
    expect(() => night.atTime('25:00')).toThrow(/time of day/);
  });

  test('give no rows in a gap, and an error beyond the ends', () => {
    expect((times(days).loc('2024-05') as sb.Series).length).toBe(0);
    expect(() => times(days).loc('2025')).toThrow(sb.KeyError);
  });
});

describe('setting cells', () => {
  test('leaves the original as it was', () => {
    expect(scores.setLoc('a', 'x', 0).get('x').toArray()).toEqual([4, 0, 7]);
    expect(scores.at('a', 'x')).toBe(-1);
  });

  test('widens numbers for a number, and makes objects for anything else', () => {
    expect(scores.setIloc(0, 0, 0.5).get('x').dtype).toBe('float64');
    expect(scores.setIloc(0, 0, null).get('x').dtype).toBe('int64');
    const mixed = scores.setIloc(0, 0, 'four').get('x');
    expect([mixed.dtype, mixed.toArray()]).toEqual(['object', ['four', -1, 7]]);
  });

  test('adds a row and a column whose labels are new', () => {
    const larger = scores.setLoc('d', 'note', 'hi');
    expect(larger.values.at(-1)).toEqual([null, null, 'hi']);
    expect(larger.dtypes.toArray()).toEqual(['int64', 'float64', 'str']);
  });

  test('aligns a Series for setLoc, and not for setIloc', () => {
    const other = new sb.Series([1, 2, 3], { index: ['a', 'b', 'c'] });
    expect(scores.setLoc(sb.slice(), 'x', other).get('x').toArray()).toEqual([3, 1, 2]);
    expect(scores.setIloc(sb.slice(), 0, other).get('x').toArray()).toEqual([1, 2, 3]);
  });

  test('takes back what loc gave, although its labels are repeated', () => {
    const series = numbered(['b', 'a', 'b']);
    expect(series.setLoc('b', (series.loc('b') as sb.Series<number>).add(10)).toArray()).toEqual([
      10, 1, 12,
    ]);
  });

  test('keeps a categorical one, and refuses what is not a category', () => {
    const sizes = new sb.Series(['s', 'm', 's']).astype('category');
    const set = sizes.setIloc([0, 1], ['m', 's']);
    expect([set.dtype, set.toArray()]).toEqual(['category', ['m', 's', 's']]);
    expect(() => sizes.setIloc([0], ['xl']).toArray()).toThrow(/not one of the categories/);
  });

  test('keeps the last of two values for one row', () => {
    expect(scores.setLoc(['a', 'a'], 'x', [1, 2]).at('a', 'x')).toBe(2);
  });

  test('spreads a list along a row of a block, which stays one', () => {
    const set = scores.T.setLoc('y', [1, 2, 3.5]);
    expect(set.values).toEqual([
      [4, -1, 7],
      [1, 2, 3.5],
    ]);
    expect(set.frame.columns).toHaveLength(1);
  });

  test('refuses a list of the wrong length', () => {
    expect(() => scores.setIloc(sb.slice(0, 2), 0, [1, 2, 3])).toThrow(/expected 2 values/);
    expect(() => scores.setIloc(0, [1, 2, 3])).toThrow(/one for each column/);
  });
});

describe('keys', () => {
  test('are copied at the call', () => {
    const keys = ['a'];
    const picked = scores.loc(keys);
    keys[0] = 'b';
    expect(picked.index.toArray()).toEqual(['a']);
  });

  test('that are wrong name the cause', () => {
    expect(() => scores.get('X' as 'x')).toThrow("no column 'X'. Did you mean 'x'?");
    expect(() => scores.loc(['a', 'zz'])).toThrow(/not there: \[ 'zz' \]/);
    expect(() => scores.iloc([3])).toThrow(sb.IndexError);
    expect(() => scores.iloc('a' as never)).toThrow(/use loc/);
    expect(() => scores.loc([true])).toThrow(/expected 3 values/);
    expect(() => scores.loc(scores.get('x').gt(0).head(1)).values).toThrow(/mask lacks/);
    expect(() => scores.filter(scores.get('x') as never)).toThrow(/a Series of int64/);
  });

  test('may be anything that an object would mistake for its own', () => {
    const names = ['__proto__', 'length', '', '2024'];
    const frame = new sb.DataFrame([[1, 2, 3, 4]], { columns: names }) as sb.DataFrame;
    expect(names.map((name) => frame.at(0, name))).toEqual([1, 2, 3, 4]);
    expect(frame.rename({ columns: { length: 'n' } }).columns.toArray()).toEqual(
      names.with(1, 'n'),
    );
    expect(frame.setIndex('__proto__').resetIndex().columns.toArray()).toEqual(names);
  });

  test('find a cell of a wide block', () => {
    const wide = new sb.DataFrame({
      a: new Int32Array(1000).map((_, i) => i),
      b: new Int32Array(1000),
    }).T;
    expect([wide.iat(0, 700), wide.at('b', 700), wide.setIloc(1, 3, 9).iat(1, 3)]).toEqual([
      700, 0, 9,
    ]);
  });
});

describe('labels cost nothing per row', () => {
  const stagesIn = (frame: sb.DataFrame) => frame.explain();
  const frame = new sb.DataFrame({ k: [3, 1, 2], v: [1, 2, 3] }) as sb.DataFrame;

  test.each<[string, (it: sb.DataFrame) => sb.DataFrame]>([
    ['setIndex', (it) => it.setIndex('k')],
    ['resetIndex', (it) => it.setIndex('k').resetIndex()],
    ['rename', (it) => it.rename({ columns: { k: 'key' } })],
    ['get', (it) => it.get(['v', 'k'])],
    ['drop', (it) => it.drop({ columns: 'v' })],
  ])('%s plans no stage', (_, change) => {
    expect(stagesIn(change(frame))).toBe(stagesIn(frame));
  });
});

describe('assign', () => {
  test('keeps apart two frames that grew from one', () => {
    const base = scores.assign({ p: 1 });
    const [left, right] = [base.assign({ q: 2 }), base.assign({ r: 3, q: 4 })];
    expect([base, left, right].map((it) => it.columns.toArray().join(''))).toEqual([
      'xyp',
      'xypq',
      'xyprq',
    ]);
    expect([base.get('q', { default: null }), left.at('a', 'q'), right.at('a', 'q')]).toEqual([
      null,
      2,
      4,
    ]);
  });

  test('gives a frame with no rows those of its first column', () => {
    expect(new sb.DataFrame().assign({ a: [1, 2], b: 'x' }).values).toEqual([
      [1, 'x'],
      [2, 'x'],
    ]);
  });
});

test('a label is found although it does not fit the type that was guessed for its column', () => {
  const lines = Array.from({ length: 60_000 }, (_, i) => `${i === 30_123 ? 'odd' : i},${i}`);
  const frame = sb.readCsv(Buffer.from(['k,v', ...lines].join('\n')));
  expect(frame.setIndex('k').at('odd', 'v')).toBe(30_123);
});
