import { execFileSync } from 'node:child_process';
import { deserialize, serialize } from 'node:v8';
import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { packFrame, packValue } from '../../lib/verbs/udf/parcel.js';
import { runStep } from '../../lib/workers/run-step.js';
import { withOptions } from '../configurations.js';

const N = 50;
const of = (cell) => Array.from({ length: N }, (_, i) => cell(i));
const df = new sb.DataFrame(
  {
    k: of((i) => (i === 7 ? null : 'abc'[i % 3])),
    n: of((i) => (i % 9 === 4 ? null : i)),
    x: of((i) => i / 4),
  },
  { index: of((i) => `r${i}`) },
);
const numbers = df.get(['n', 'x']);
const n = df.get('n');
const byTwos = () => df.groupby(df.get('x').floordiv(0.5).rename('pair'));

const seen = (it) => ({
  kind: it.constructor.name,
  labels: [it.index.names, it.index.toArray(), it.ndim === 1 ? it.name : it.columns.toArray()],
  types: it.ndim === 1 ? it.dtype : it.dtypes.toArray(),
  cells: it.toArray(),
});

/** Each takes what to wrap its function in. */
const CALLS = {
  'numbers that become fractions late': (f) => n.map(f((v) => (v > 40 ? v + 0.5 : v))),
  'results that are missing at first': (f) => n.map(f((v) => (v > 40 ? `#${v}` : null))),
  'mixed results': (f) => n.map(f((v) => (v > 20 ? [v, { v }] : v > 10))),
  'ignored cells and args': (f) =>
    n.map(
      f((v, k) => v * k.by),
      { naAction: 'ignore', args: [{ by: 3 }] },
    ),
  'blank results': (f) => df.groupby('k').apply(f((g) => g.assign({ z: null }))),
  'no rows': (f) => n.head(0).apply(f((v) => v)),
  'cells of a frame': (f) => df.map(f((v) => `${v}`)),
  'cells of a block': (f) => numbers.T.head(1).T.map(f((v) => v)),
  rows: (f) =>
    df.apply(
      f((row) => `${row.name}${row.get('k')}`),
      { axis: 1 },
    ),
  'raw rows': (f) =>
    numbers.apply(
      f(([a, b]) => a + b),
      { axis: 1, raw: true },
    ),
  'expanded rows': (f) =>
    df.apply(
      f((row) => [row.get('x'), 1]),
      { axis: 1, resultType: 'expand' },
    ),
  'columns to values': (f) => numbers.apply(f((s) => s.sum())),
  'columns to columns': (f) => numbers.apply(f((s) => s.cumsum())),
  'a whole Series': (f) => n.transform(f((s) => s.sub(s.mean()))),
  'a transformed frame': (f) => numbers.transform(f((s) => s.mul(2))),
  'groups to values': (f) => df.groupby('k').apply(f((g) => `${g.name}${g.length}`)),
  'groups to rows': (f) => df.groupby('k').apply(f((g) => g.sum())),
  'groups to frames': (f) => df.groupby(['k', 'n']).apply(f((g) => g.head(1))),
  'transformed groups': (f) => df.groupby('k').transform(f((s) => s.sub(s.min()))),
  'groups to frames of any length, or to nothing': (f) =>
    byTwos().apply(f((g) => (g.name % 7 < 5 ? g.head(g.name % 3) : null))),
  'groups to frames with other columns': (f) =>
    byTwos().apply(f((g) => (g.name > 20 ? g.get(['n']).div(2) : g.get(['x', 'n'])))),
  'groups to Series that differ only late': (f) =>
    byTwos().apply(f((g) => (g.name > 22 ? g.get('x') : g.get(['x']).sum()))),
  'groups to their own rows': (f) =>
    df.groupby(df.get('x').mod(5), { groupKeys: false }).apply(f((g) => g.get(['n']).cumsum())),
  'groups to other rows': (f) =>
    df.groupby(df.get('x').mod(5), { groupKeys: false }).apply(f((g) => g.sortValues('k'))),
  'groups of a Series to Series': (f) =>
    byTwos()
      .get('n')
      .apply(f((s) => s.dropna())),
  'groups transformed to Series, lists and values': (f) =>
    byTwos()
      .get('x')
      .transform(f((s) => (s.name < 9 ? 1 : s.name % 2 ? s.tail(1) : [null, s.name]))),
  'filtered groups': (f) => df.groupby('k').filter(f((g) => g.length > 16)),
  'groups that pass, fail or neither': (f) =>
    byTwos().filter(f((g) => (g.name < 9 ? null : g.name % 2 === 0))),
  'groups of categories, some empty': (f) =>
    df
      .groupby(sb.cut(df.get('x'), [-9, -5, 3, 20, 30]), { observed: false })
      .apply(f((g) => `${g.name}${g.length}`)),
  'groups of times and missing keys': (f) =>
    df
      .groupby([sb.toDatetime(n, { unit: 'D', utc: true }), 'k'], { dropna: false })
      .apply(f((g) => `${g.name[0]?.tz} ${g.name}`)),
};

/** What call number `i` may give. A step's results are packed by their kind. */
const RESULTS = [
  'null',
  'i',
  '-0',
  'i % 3 ? NaN : i',
  'i % 3 ? 2n ** 60n + 1n : 0.5',
  '2n ** 63n + 1n',
  'new sb.Timestamp(0, { tz: i % 3 ? "UTC" : "Asia/Tokyo" })',
  'new sb.Timestamp(i % 3 ? "3000-01-01" : "2020-01-01 00:00:00.000000001")',
  'new Date(NaN)',
  '"x" + i',
  '[i, i / 2]',
  '[null, "x" + i]',
  '[i, true, [i]]',
  '{ b: i, a: "x" + i }',
  'new sb.Series({ b: i, a: 0.5 }, { name: "r" })',
  'new sb.Series({ b: "x", a: null }, { name: i })',
  'new sb.Series(new Float64Array([i, 1]), { index: ["a", "c"] })',
  'new sb.Series([i, 2])',
  'i % 3 ? new sb.Series({ b: -0, a: 0.5 }, { name: new Date(0) }) : null',
  'new sb.Series([i % 3 ? 2n ** 60n + 1n : 0.5], { index: ["r" + i] })',
  'new sb.DataFrame({ a: [i] })',
];

const byRow = (resultType) => [
  'it.get("x") * 4',
  (fn) => numbers.apply(fn, { axis: 1, resultType }),
];

describe.each([
  ['expand', 28, ...byRow('expand')],
  ['broadcast', 28, ...byRow('broadcast')],
  ['apply', 24, 'it.name * 2', (fn) => byTwos().apply(fn)],
  ['transform', 24, 'it.name * 2', (fn) => byTwos().get('x').transform(fn)],
])('in %s, a udf gives what the plain function does', (name, betweenSteps, number, method) => {
  function outcome(fn) {
    try {
      const found = withOptions({ threads: 1 }, () => seen(method(fn)));
      // A udf that is asked for a frame refuses to give a Series.
      return name === 'expand' && found.kind === 'Series' ? 'ValueError' : found;
    } catch (error) {
      if (!(error instanceof sb.SunbearError)) throw error;
      return error.name;
    }
  }

  test.each(RESULTS)('if %s is followed by others', (early) => {
    for (const late of RESULTS.filter((_, k) => (k + RESULTS.indexOf(early)) % 4 === 0)) {
      for (const change of [betweenSteps, 45]) {
        const body = `const i = ${number}; return i < ${change} ? ${early} : ${late};`;
        const fn = new Function('sb', `return (it) => { ${body} }`)(sb);
        expect(outcome(sb.udf(fn)), body).toEqual(outcome(fn));
      }
    }
  });
});

describe('a udf gives what the plain function does', () => {
  test.each(Object.entries(CALLS))('for %s', async (_, call) => {
    const expected = seen(call((fn) => fn));
    expect(seen(call(sb.udf))).toEqual(expected);
    expect(seen(await call(sb.udf).collect())).toEqual(expected);
    expect(withOptions({ chunkRows: 3, threads: 1 }, () => seen(call(sb.udf)))).toEqual(expected);
  });

  test.each(
    [
      new sb.Series([2n ** 60n, null, 1]),
      new sb.Series([true, null, false]),
      new sb.Series(['😀', null, '']),
      new sb.Series(['b', null, 'a'], { dtype: 'category' }),
      new sb.Series(['1.50', null]).astype('decimal(9, 2)'),
      new sb.Series(sb.dateRange('2024-03-30', { periods: 3, tz: 'Europe/Paris' })),
      new sb.Series(sb.periodRange('2024-01', { periods: 3, freq: 'M' })),
      new sb.Series([
        { at: new sb.Timedelta('1h') },
        new Map([[1, 2]]),
        [1],
        new sb.Interval(0, 1),
      ]),
      sb.cut(new sb.Series([1, 5]), [0, 2, 9]),
    ].map((series) => [series.dtype, series]),
  )('for cells of %s', (_, series) => {
    expect(seen(series.map(sb.udf((v) => v)))).toEqual(seen(series.map((v) => v)));
    expect(seen(series.transform(sb.udf((s) => s)))).toEqual(seen(series));
  });
});

describe('a udf', () => {
  const failing = sb.udf(function check(v) {
    if (v >= 30) throw Object.assign(new RangeError('too big'), { code: 'BIG' });
    return v;
  });

  test('does not run until its result is needed', () => {
    const fails = sb.udf(() => null.x);
    df.assign({ a: n.map(fails).add(1), b: df.apply(fails, { axis: 1 }) });
    for (const method of ['apply', 'transform', 'filter']) df.groupby('k')[method](fails);
    expect(() => df.apply(fails).length).toThrow(TypeError);
  });

  test('reports its first error, with the stack and the label', async () => {
    const error = await n
      .map(failing)
      .collect()
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(RangeError);
    expect(error).toMatchObject({ message: "too big (at row 'r30')", code: 'BIG' });
    expect(error.stack).toContain('at check');
    expect(() => numbers.map(failing).values).toThrow("(at row 'r30') (at column 'n')");
  });

  test('does not block for more than maxBlockingRows', () => {
    const blocking = () => n.map(sb.udf((v) => v)).toArray();
    expect(() => withOptions({ maxBlockingRows: 10 }, blocking)).toThrow(sb.BlockingError);
  });

  test('must be self-contained', () => {
    const outside = N + 1;
    expect(() => n.map(sb.udf((v) => v + outside)).toArray()).toThrow(
      /not self-contained.*'outside'/,
    );
    expect(() => sb.udf(Math.abs)).toThrow('not self-contained');
    expect(() => sb.udf(async (v) => v)).toThrow('returns its result');
    expect(() => n.map(sb.udf(() => () => 1)).toArray()).toThrow('Only plain data');
  });

  test('must give true or false to a filter', () => {
    const silent = sb.udf((g) => (g.name === 'b' ? undefined : true));
    expect(() => df.groupby('k').filter(silent).length).toThrow(/found undefined \(at group 'b'\)/);
  });

  test('must say if its rows make a frame', () => {
    expect(
      () =>
        df.apply(
          sb.udf((row) => row),
          { axis: 1 },
        ).length,
    ).toThrow("'expand'");
  });

  test('is stopped by a signal, even in an endless loop', async () => {
    const endless = n.map(
      sb.udf(() => {
        for (;;);
      }),
    );
    await expect(endless.collect({ signal: AbortSignal.timeout(100) })).rejects.toThrow(
      sb.AbortError,
    );
    expect(n.head(2).map(failing).toArray()).toEqual([0, 1]);
  });

  test('that ends its thread is an error, even to a caller that blocks', () => {
    expect(() =>
      n
        .head(1)
        .map(sb.udf(() => process.exit(3)))
        .toArray(),
    ).toThrow('exit code 3');
  });

  test('sees sb, and lets the process end', () => {
    const script = `import * as sb from 'sunbear';
      const days = new sb.Series([1]).map(sb.udf((n) => new sb.Timedelta(n + 'D')));
      console.log((await days.collect()).dtype);`;
    const cwd = new URL('../..', import.meta.url);
    const printed = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
      cwd,
      timeout: 9000,
    });
    expect(String(printed)).toBe('timedelta64[us]\n');
  });

  test('has steps that survive being written as bytes', () => {
    const frame = packFrame(n.head(2).collectSync().frame);
    const step = {
      source: '(v, k) => new Set([v + k])',
      args: packValue([5]),
      each: 'cell',
      frame,
    };
    expect(runStep(deserialize(serialize(step)))).toEqual({
      results: [5, 6].map((v) => packValue(new Set([v]))),
    });
  });
});
