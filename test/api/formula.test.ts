import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';

const df = new sb.DataFrame({
  a: [1, 2, 3, 4, null],
  x: [0.5, -1.5, null, 4, 2],
  s: ['tea', 'Rice', null, 'salt', "it's"],
  'unit price': [5, 4, 3, 2, 1],
  on: sb.dateRange('2024-01-30', { periods: 5 }),
});
const locals = {
  low: 2,
  names: new Set(['tea']),
  limits: { high: [1, 3] },
  other: df,
  fn: () => 1,
};

const QUERIES = {
  '1 < a <= 3': [1, 2],
  'a > 1 & x > 0 | s == "tea"': [0, 3],
  'not a > 1 and x < 1': [0],
  '~(a > 1)': [0, 4],
  'a not in (1, -2,)': [1, 2, 3, 4],
  '"tea" in s': [0],
  "s != [\"tea\", 'it\\'s']": [1, 2, 3],
  's in @names or a == @limits.high[-1]': [0, 2],
  'a in @other.x': [1, 3, 4],
  '`unit price` > @low ** 2': [0],
  'a > a.mean() - x.quantile(0.25)': [2, 3],
  'x.between(0, a.median(), inclusive="left")': [0, 4],
  's.str.contains("^[rt].+[ae]$", case=False)': [0, 1],
  's.str[0].str.isupper() or s.str[-2:] == "lt"': [1, 3],
  '"2024-02-01" < on': [3, 4],
  'on.dt.day_of_week == 1 or on > Timestamp("2024-02-01") + Timedelta("1D")': [0, 4],
  '(index >\n 3) # the last': [4],
};

describeEverywhere('query', () => {
  test.each(Object.entries(QUERIES))('%s', (formula, rows) => {
    expect(df.query(formula, { locals }).index.toArray()).toEqual(rows);
  });
});

describe('eval', () => {
  test("has Python's precedence and numbers", () => {
    const formulas = [
      '-2 ** 2',
      '2 ** 3 ** 2',
      '-7 // 2',
      '-7 % 3',
      '1_0 + 0x10 + 1e1',
      '2.0 ** -1',
    ];
    expect(formulas.map((formula) => sb.eval(formula))).toEqual([-4, 512, -4, 2, 36, 0.5]);
    expect(['a * 1', 'a * 1.0', '4 / 2 * a'].map((it) => df.eval(it).dtype)).toEqual([
      'int64',
      'float64',
      'float64',
    ]);
    expect(df.eval('a.sum() + 1')).toBe(11);
    expect(df.eval('arctan2(a, -a)').iat(0)).toBeCloseTo(0.75 * Math.PI);
  });

  test('assigns line by line', () => {
    const result = df.eval('b = a + 1\n\n`c d` = b * b.max()\na = 0.0');
    expect(result.get(['a', 'b', 'c d']).head(1).values).toEqual([[0, 2, 10]]);
  });

  test('is lazy', () => {
    const overflowing = new sb.DataFrame({ a: [2n ** 62n] }).query('a * 4 > (a * 4).mean()');
    expect(() => overflowing.length).toThrow(sb.OverflowError);
  });

  test('shows where an error is', () => {
    expect(() => df.query('a > 1 and nope')).toThrow(
      /'nope'.*character 11:\n {2}a > 1 and nope\n {12}\^$/,
    );
    expect(() => df.eval('b = 1\nc = (a +)')).toThrow(
      "expected a value, found ')'. At line 2, character 9",
    );
    expect(() => df.query('a = 1')).toThrow('write ==');
    expect(() => df.query('a + 1')).toThrow(sb.DTypeError);
  });
});

describe("a stranger's formula", () => {
  test.each([
    ...['a.constructor', 'a.__proto__', '@constructor', '@low.constructor', '@limits["__proto__"]'],
    ...[
      '"".constructor("x")',
      '@limits.high.length',
      '@other.toCsv("f")',
      'a.to_csv("f")',
      '@fn()',
    ],
    ...[
      'a.pipe(@fn)',
      'process.exit()',
      '__import__("os")',
      'a.str.__proto__',
      'a.round(__proto__=1)',
    ],
    ...['9 ** 9 ** 9', 's * 1000000000', '"a" * 1000000000', '[1] * 1000000000', 's.str.repeat(9)'],
    's.str.contains("((a{999}){999}){999}")',
    `s.str.contains("${'a|'.repeat(40_000)}")`,
    's = s + s\n'.repeat(50),
    '('.repeat(5000),
    `${'-'.repeat(5000)}a`,
    `a${'.abs()'.repeat(5000)}`,
    `a${'+a'.repeat(5000)}`,
    ' '.repeat(200_000),
  ])('is refused: %#', (formula) => {
    expect(() => df.eval(formula, { locals })).toThrow(sb.SunbearError);
  });

  test('cannot hang on a pattern', () => {
    const long = new sb.DataFrame({ s: [`${'a'.repeat(5000)}!`] });
    expect(long.query('s.str.match("(a+)+$")').length).toBe(0);
  });

  test('may have a long list', () => {
    const list = Array.from({ length: 5000 }, (_, i) => 2 - i);
    expect(df.query(`a in [${list}]`).length).toBe(2);
  });

  test('gives a result or a SunbearError, however it is mutated', () => {
    const words = Object.keys(QUERIES).map((it) => it.match(/\w+|"[^"]*"|[^\w\s]+|\s+/g));
    const odd = [
      'None',
      'True',
      '1e999',
      '99999999999999999999',
      '[]',
      '()',
      '\\',
      '\ud800',
      '__proto__',
    ];
    const edit = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom('', ...odd, ...words.flat()));
    const property = fc.property(
      fc.constantFrom(...words),
      fc.array(edit, { minLength: 1, maxLength: 2 }),
      (base, edits) => {
        const mutated = [...base];
        for (const [at, count, word] of edits) mutated.splice(at % base.length, count, word);
        try {
          df.eval(mutated.join(''), { locals })?.toArray?.();
        } catch (error) {
          if (!(error instanceof sb.SunbearError)) throw error;
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 4000 });
  });
});
