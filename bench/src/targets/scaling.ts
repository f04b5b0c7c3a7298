import type { QueryName, Suite } from '../catalog.js';
import type { DataSet } from '../data/data-set.js';
import { suiteTimer } from '../measure/suite-timer.js';
import type { Target } from './target.js';

/** Time per row at the full size against a tenth of it, on queries whose input scales. */
export default async function* scaling(data: DataSet): AsyncIterable<Target> {
  yield* growth(data, 'groupby', ['q1', 'q2', 'q3', 'q4', 'q5', 'q6', 'q7', 'q8', 'q9', 'q10']);
  yield* growth(data, 'join', ['q1', 'q2', 'q3', 'q4', 'q5']);
  yield* growth(data, 'frame', [
    'isna',
    'groupby_count',
    'count',
    'median',
    'sort',
    'filter_arith',
    'sum_axis1',
    'shift_sub',
    'rolling_mean',
    'cumsum',
    'value_counts',
    'drop_duplicates',
    'pivot_table',
  ]);
  yield* growth(data, 'io', ['read_groupby_csv', 'read_taxi_csv', 'write_csv', 'bart']);
}

async function* growth<S extends Suite>(
  data: DataSet,
  suite: S,
  queries: QueryName<S>[],
): AsyncIterable<Target> {
  const tenth = { ...data, rows: Math.round(data.rows / 10) };
  const timeTenth = await suiteTimer(tenth, suite);
  const timeFull = await suiteTimer(data, suite);
  for (const query of queries) {
    const before = (await timeTenth(query)) / tenth.rows;
    const after = (await timeFull(query)) / data.rows;
    const name = `${suite} ${String(query)}: per row, ${data.rows} over ${tenth.rows}`;
    yield { name, measured: after / before, unit: 'x', atMost: 2 };
  }
}
