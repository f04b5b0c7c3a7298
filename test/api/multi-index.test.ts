import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';

const ALL = sb.slice();

function census(): sb.DataFrame {
  return new sb.DataFrame({
    land: ['fi', 'fi', 'no', 'se', 'se'],
    year: [2020, 2021, 2021, 2020, 2021],
    pop: [1, 2, 3, 4, 5],
  }).setIndex(['land', 'year']) as sb.DataFrame;
}

describeEverywhere('keys for several levels', () => {
  const cases: [string, unknown, unknown[]][] = [
    ['a first level', 'se', [2020, 2021]],
    [
      'a list of first levels',
      ['no', 'fi'],
      [
        ['no', 2021],
        ['fi', 2020],
        ['fi', 2021],
      ],
    ],
    [
      'a list of whole labels',
      [sb.tuple('se', 2020), sb.tuple('fi', 2021)],
      [
        ['se', 2020],
        ['fi', 2021],
      ],
    ],
    [
      'a slice of tuples',
      sb.slice(sb.tuple('fi', 2021), 'no'),
      [
        ['fi', 2021],
        ['no', 2021],
      ],
    ],
    [
      'a later level',
      sb.tuple(ALL, 2020),
      [
        ['fi', 2020],
        ['se', 2020],
      ],
    ],
    [
      'lists, in their order',
      sb.tuple(['se', 'no'], [2021, 2020]),
      [
        ['se', 2021],
        ['se', 2020],
        ['no', 2021],
      ],
    ],
  ];

  test.each(cases)('%s selects alike on rows and on columns', (_, key, expected) => {
    const [rows, columns] = [
      census().loc(key as sb.Slice, ALL),
      census().T.loc(ALL, key as sb.Slice),
    ];
    expect(rows.index.toArray()).toEqual(expected);
    expect(columns.columns.toArray()).toEqual(expected);
    expect(columns.values[0]).toEqual(rows.values.flat());
  });
});

describe('a whole label', () => {
  test('is a row, and may be the array that it reads as', () => {
    expect((census().loc(sb.tuple('no', 2021)) as sb.Series).name).toEqual(['no', 2021]);
    const frame = census();
    expect(frame.index.toArray().map((label) => frame.at(label, 'pop'))).toEqual([1, 2, 3, 4, 5]);
  });

  test('is a frame if any label is repeated', () => {
    expect(census().iloc([0, 0, 1]).loc(sb.tuple('fi', 2021))).toBeInstanceOf(sb.DataFrame);
  });

  test('is added by setLoc', () => {
    expect(census().setLoc(sb.tuple('dk', 2020), 'pop', 6).index.get(-1)).toEqual(['dk', 2020]);
  });
});

describe('levels', () => {
  test('that a cross-section names are dropped, unless it is told not to', () => {
    expect(census().xs(2020, { level: 'year' }).index.toArray()).toEqual(['fi', 'se']);
    expect(census().xs(2020, { level: -1, dropLevel: false }).index.nlevels).toBe(2);
    expect(census().get('pop').loc(sb.tuple(ALL, 2020))).toHaveProperty('index.names', ['land']);
  });

  test('are found by name before number, and a wrong one says what there is', () => {
    expect(census().renameAxis([1, 0]).index.getLevelValues(0).get(0)).toBe(2020);
    expect(() => census().droplevel('yeer')).toThrow("Did you mean 'year'?");
    expect(() => census().droplevel(2)).toThrow(sb.IndexError);
    expect(() => census().droplevel([0, 1])).toThrow(/one level must be left/);
  });

  test('must be sorted to be sliced', () => {
    expect(() => census().swaplevel().loc(sb.slice(2020, 2020)).values).toThrow(/sortIndex/);
  });

  test('and codes make the same index again', () => {
    const index = sb.MultiIndex.fromArrays(
      [
        ['b', null, 'a'],
        [2, 1, 2],
      ],
      { names: ['k', 'n'] },
    );
    const { levels, codes, names } = index;
    expect(codes).toEqual([
      [1, -1, 0],
      [1, 0, 1],
    ]);
    expect(new sb.MultiIndex({ levels, codes, names }).identical(index)).toBe(true);
  });

  test("that a new column does not name are '', and its name alone finds it", () => {
    const wide = census().T.assign({ total: 15 }).resetIndex();
    expect([wide.columns.get(0), wide.columns.get(-1)]).toEqual([
      ['index', ''],
      ['total', ''],
    ]);
    expect([wide.get('total').name, wide.get('total').toArray()]).toEqual(['total', [15]]);
  });
});

test('an Index is of the class that its labels make it', () => {
  const { index } = census();
  expect(index).toBeInstanceOf(sb.MultiIndex);
  expect(index.droplevel(0)).not.toBeInstanceOf(sb.MultiIndex);
  expect(
    census()
      .resetIndex()
      .iloc(sb.slice(1, null, 2)).index,
  ).toMatchObject({ start: 1, step: 2 });
  expect(census().resetIndex().index).toBeInstanceOf(sb.RangeIndex);
});
