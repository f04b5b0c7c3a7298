import type { QueryName, Suite } from '../catalog.js';
import type { DataSet } from '../data/data-set.js';
import { suiteTimer } from '../measure/suite-timer.js';
import * as sb from '../sunbear.js';
import type { Target } from './target.js';

/** Two threads against one, on the queries that are not bound by memory. */
export default async function* threads(data: DataSet): AsyncIterable<Target> {
  yield* speedups(data, 'io', ['bart'], 1.7);
  yield* speedups(data, 'io', ['read_groupby_csv', 'read_taxi_csv'], 1.6);
  yield* speedups(data, 'groupby', ['q2', 'q3', 'q5', 'q6', 'q8', 'q9', 'q10'], 1.6);
  yield* speedups(data, 'join', ['q5'], 1.6);
  yield* speedups(data, 'frame', ['median', 'sort', 'drop_duplicates', 'pivot_table'], 1.6);
}

async function* speedups<S extends Suite>(
  data: DataSet,
  suite: S,
  queries: QueryName<S>[],
  atLeast: number,
): AsyncIterable<Target> {
  const time = await suiteTimer(data, suite);
  for (const query of queries) {
    sb.setOption('threads', 1);
    const one = await time(query);
    sb.setOption('threads', 2);
    const two = await time(query);
    const name = `${suite} ${String(query)}: speed of two threads over one`;
    yield { name, measured: one / two, unit: 'x', atLeast };
  }
}
