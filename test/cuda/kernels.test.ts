import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { withOptions } from '../configurations.js';
import { draws, hasEngine, outcomeOn, placesOfSame } from './placements.js';

/** Floats are multiples of a power of two, so that sums in any order are the same to the bit. */
function sample(length: number, seed = 1) {
  const draw = draws(seed);
  const column = (cell: () => unknown, dtype: string, holes = true) =>
    new sb.Series(Array.from({ length }, () => (holes && draw(9) === 0 ? null : cell()))).astype(
      dtype,
    );
  const ends = [-(2n ** 63n), 2n ** 63n - 1n, 0n, 5n];
  return withOptions({ engine: 'cpu' }, () =>
    new sb.DataFrame({
      few: column(() => draw(5) - 2, 'int32'),
      many: column(() => draw(length), 'int64', false),
      sparse: column(() => draw(40) * 1e13 - 1e14, 'int64'),
      ends: column(() => ends[draw(4)], 'int64'),
      small: column(() => draw(256), 'uint8'),
      huge: column(() => 2n ** 63n + BigInt(draw(3)), 'uint64'),
      x: column(() => (draw(4001) - 2000) / 8, 'float64'),
      odd: column(() => [0, Infinity, -Infinity, 1.5, -3][draw(5)], 'float64'),
      single: column(() => draw(99) / 4, 'float32'),
      flag: column(() => draw(2) === 0, 'bool'),
      word: column(() => `w${draw(7)}`, 'str'),
      kind: column(() => `k${draw(4)}`, 'category'),
    }).collectSync(),
  );
}

const KEYS = ['few', 'many', 'sparse', 'ends', 'small', 'huge', 'odd', 'single', 'flag', 'kind'];
const KEY_SETS = [...KEYS.map((key) => [key]), ['few', 'flag'], ['ends', 'odd', 'sparse'], KEYS];
const UNSORTED = { sort: false, dropna: false };

/** The device ran the sink, and refused nothing. */
function onDevice(sink: string, make: () => unknown) {
  const places = placesOfSame(make);
  expect(places).toContain(`${sink}:device`);
  expect(places.filter((place) => /declined|full/.test(place))).toEqual([]);
}

describe.runIf(hasEngine).each([1, 70, 1100])('the device, on %i rows', (length) => {
  const df = hasEngine && sample(length);
  const get = (name: string) => df.get(name);

  test.each(['add', 'sub', 'mul', 'div', 'floordiv', 'mod', 'lt', 'ge', 'eq', 'ne'])('%s', (op) => {
    for (const left of ['few', 'small', 'x', 'odd', 'single'])
      for (const right of [get('few'), get('single'), get('odd'), -1, 0.5])
        onDevice('collect', () => get(left)[op](right));
  });

  test('fuses expressions that are longer than its registers', () => {
    const step = (s, i) => s.add(get('few')).where(get('flag').or(s.gt(i)), s.abs().round(1));
    onDevice('collect', () => [...Array(20).keys()].reduce(step, get('x')));
  });

  test('casts between all types, or fails as the CPU does', () => {
    const types = ['bool', 'int8', 'uint16', 'int32', 'int64', 'uint64', 'float32', 'float64'];
    for (const name of ['few', 'ends', 'small', 'huge', 'x', 'odd', 'flag'])
      for (const type of types) placesOfSame(() => get(name).astype(type));
  });

  test('filters and gathers every type', () => {
    onDevice('collect', () => df.filter(get('x').gt(0)).filter(sb.col('flag')));
    onDevice('collect', () => df.take([length - 1, 0, 0]));
  });

  test.each([...KEY_SETS, ['word'], ['word', 'few']].map((keys) => [keys]))(
    'groups by %j in order of first appearance',
    (keys) => {
      const names = ['sum', 'mean', 'min', 'max', 'first', 'last', 'count', 'median'];
      for (const name of ['x', 'sparse'])
        onDevice('aggregate', () => df.groupby(keys, UNSORTED).get(name).agg(names));
      onDevice('group', () => df.groupby(keys, UNSORTED).get('few').cumsum());
    },
  );

  test('reduces', () => {
    for (const name of ['sum', 'mean', 'min', 'max'])
      onDevice('aggregate', () => df.get(['few', 'x', 'odd', 'single', 'flag'])[name]());
    onDevice('aggregate', () => df.get(['ends']).max());
  });

  test.each(KEY_SETS.map((keys) => [keys]))('sorts stably by %j', (keys) => {
    for (const ascending of [true, false])
      for (const naPosition of ['first', 'last'])
        onDevice('sort', () => df.sortValues(keys, { ascending, naPosition }));
    onDevice('leaders', () => df.sortValues(keys).groupby('few').head(2));
  });

  test.each(KEY_SETS.map((keys) => [keys]))('joins on %j', (on) => {
    const other = sample(12, 2);
    const unique = withOptions({ engine: 'cpu' }, () => other.dropDuplicates(on).collectSync());
    for (const how of ['inner', 'left', 'outer'])
      for (const right of [other, unique]) onDevice('index', () => df.merge(right, { on, how }));
  });

  test('runs windows, whole and within groups', () => {
    for (const of of [get, (name) => df.groupby('few').get(name)]) {
      for (const fn of ['cumsum', 'cummin', 'cummax', 'shift'])
        for (const name of ['x', 'sparse', 'odd']) onDevice('window', () => of(name)[fn]());
      for (const width of [1, 4, 17, 9999])
        for (const center of [false, true])
          onDevice('window', () => of('x').rolling(width, { center, minPeriods: 1 }).sum());
      onDevice('window', () => of('odd').rolling(4, { minPeriods: 2 }).mean());
      onDevice('window', () => of('x').expanding().sum());
    }
  });

  test('transposes and multiplies', () => {
    const cells = (rows: number, columns: number) =>
      Array.from({ length: rows }, (_, i) => Array.from({ length: columns }, (_, j) => i - j / 2));
    const [tall, square] = [new sb.DataFrame(cells(length, 11)), new sb.DataFrame(cells(11, 11))];
    onDevice('transpose', () => df.get(['many', 'sparse', 'ends']).T);
    onDevice('transpose', () => tall.T.collectSync().T);
    onDevice('collect', () => tall.dot(square));
    if (length > 44) onDevice('gram', () => tall.T.dot(tall));
  });
});

describe.runIf(hasEngine)('floats on the device', () => {
  const cellsOf = (make) => outcomeOn('cuda', make).cells.flat();

  test('are summed exactly, whatever their sizes', () => {
    const x = [1e300, 1e-300, -1e300, 5e-324, 1e16, 1, -1e16, -0.1, -0.2];
    const df = new sb.DataFrame({ k: [0, 0, 0, 1, 2, 2, 2, 3, 3], x });
    expect(cellsOf(() => df.groupby('k').sum())).toEqual([1e-300, 5e-324, 1, -0.1 - 0.2]);
  });

  test('have a variance that a large mean does not disturb', () => {
    const df = new sb.DataFrame({
      k: [0, 0, 0, 1, 1, 1, 2, 3, 3],
      x: [1e15 + 1, 1e15 + 2, 1e15 + 3, 0.1, 0.1, 0.1, 7, 1, Infinity],
    });
    expect(cellsOf(() => df.groupby('k').var())).toEqual([1, 0, null, null]);
  });

  test('leave no trace in a window that they have left', () => {
    const sums = cellsOf(() => new sb.Series([1e300, 0.1, 0.2, 0.3]).rolling(2).sum());
    expect(sums).toEqual([null, 1e300, 0.1 + 0.2, 0.2 + 0.3]);
  });
});

describe.runIf(hasEngine)('an overflow on the device', () => {
  const large = () => new sb.Series([1n, 2n ** 62n, null, 2n ** 62n]);

  test.each([
    ['add', () => large().add(large())],
    ['mul', () => large().mul(-3)],
    ['pow', () => large().pow(2)],
    ['sum', () => large().toFrame('a').sum()],
    ['cumsum', () => large().cumsum()],
  ])("of %s is the CPU's error", (_, make) => {
    expect(outcomeOn('cuda', make)).toMatch(/^OverflowError/);
    expect(placesOfSame(make).join()).toContain('declined');
  });
});
