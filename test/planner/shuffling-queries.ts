// Queries whose stages need all of their input, and random frames for them.
import fc from 'fast-check';
import * as sb from '../../lib/index.js';

export const row = fc.record({
  k: fc.option(fc.oneof(fc.constant(7), fc.integer({ min: -40, max: 40 }))),
  s: fc.option(fc.constantFrom('', 'a', 'ab', 'é', 'a longer text'), { freq: 8 }),
  x: fc.option(
    fc.integer({ min: -50, max: 50 }).map((n) => n / 4),
    { freq: 2 },
  ),
  b: fc.option(fc.boolean()),
  step: fc.nat(3),
});

export function frameOf(rows) {
  const types = { k: 'int64', s: 'str', x: 'float64', b: 'bool', step: 'int64' };
  const df = new sb.DataFrame(rows, { columns: Object.keys(types) }).astype(types);
  return df.assign({ t: sb.toDatetime(df.get('step').cumsum(), { unit: 's' }) });
}

export const QUERIES = {
  sort: (df) => df.sortValues(['s', 'x', 'b'], { ascending: [false, true, false] }),
  'missing first': (df) => df.sortValues(['k', 's'], { naPosition: 'first', ascending: false }),
  'top rows': (df) => df.sortValues('x').head(7),
  groupby: (df) =>
    df
      .groupby(['k', 's'], { sort: false, dropna: false })
      .agg({ x: ['sum', 'median', 'first', 'idxmax'], b: 'nunique' }),
  'group numbers': (df) => df.groupby(['k', 'b'], { sort: false }).ngroup(),
  distinct: (df) => df.dropDuplicates({ subset: ['x', 's'], keep: 'last' }),
  'unique join': (df) => df.merge(df.dropDuplicates({ subset: 'k' }), { on: 'k', how: 'left' }),
  'multiplying join': (df) => df.merge(df.iloc(sb.slice(3, 40)), { on: ['k', 'b'], how: 'outer' }),
  repeat: (df) => df.get('s').repeat(df.get('step')),
  quantiles: (df) =>
    sb.concat(
      ['linear', 'nearest', 'midpoint', 'higher'].map((interpolation) =>
        df.get('x').quantile([0, 0.25, 0.5, 1], { interpolation }),
      ),
    ),
  'distinct counts': (df) => sb.concat([df.nunique(), df.nunique({ dropna: false })]),
  shifts: (df) => df.assign({ a: sb.col('s').shift(5), c: sb.col('x').shift(-2) }),
  fills: (df) => sb.concat([df.ffill(), df.bfill({ limit: 2 }), df.get(['x']).interpolate()]),
  scans: (df) =>
    df.assign({ a: sb.col('x').cumsum(), c: sb.col('s').cummax(), k: sb.col('k').cummin() }),
  rolling: (df) => df.get(['x', 'k']).rolling(5, { center: true, minPeriods: 1 }).median(),
  'rolling by time': (df) => df.setIndex('t').get('x').rolling('4s', { center: true }).sum(),
  'rolling back in time': (df) =>
    df
      .setIndex('t')
      .get('x')
      .iloc(sb.slice(null, null, -1))
      .rolling('3s')
      .sum(),
  expanding: (df) => df.get('x').expanding().agg(['max', 'sum', 'median']),
  ewm: (df) => df.get('x').ewm({ alpha: 0.5 }).mean().round(6),
  'windows in groups': (df) =>
    df.assign({
      a: df.groupby('k').get('x').cumsum(),
      c: df.groupby('b').cumcount({ ascending: false }),
      d: df.groupby('s').get('x').rank(),
    }),
  blocks: (df) =>
    df
      .get(['x', 'k'])
      .cumsum({ axis: 1 })
      .ffill()
      .cumsum()
      .iloc(sb.slice(null, null, -1)),
};

export const contents = (result) => [result.index.toArray(), result.toArray()];
