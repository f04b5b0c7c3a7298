import { join } from 'node:path';
import pl from 'nodejs-polars';
import { _Expr } from 'nodejs-polars/bin/lazy/expr/index.js';
import { polarsTable } from '../check/polars-table.js';
import { recordsTable } from '../check/table.js';
import { compactType, fileIn } from '../data/data-set.js';
import { matrix, matrixCell, range, records } from '../data/in-memory.js';
import { JOIN_TABLES } from '../data/join.js';
import { NEEDLE } from '../data/messages.js';
import { MEDIAN_WINDOW, STAMP_FORMAT, ZONE } from '../data/sensors.js';
import { TAXI_CHARGES, TAXI_NUMBERS } from '../data/taxi.js';
import type { Job } from '../job.js';
import type { Answer, Engine, Queries, Query } from './engine.js';

type Plan = ReturnType<pl.DataFrame['lazy']>;

const { col } = pl;
const WINDOW = { windowSize: 30, minPeriods: 30 };

export function polarsEngine(job: Job): Engine {
  const polars = new Polars(job);
  return {
    entryPoint: import.meta.resolve('nodejs-polars'),
    suites: {
      groupby: () => groupbySuite(polars),
      join: () => joinSuite(polars),
      frame: () => frameSuite(polars),
      io: () => ioSuite(polars),
      timetext: () => timetextSuite(polars),
      small: () => smallSuite(polars),
    },
  };
}

class Polars {
  /** Whether keys may be missing. If not, no query pays for pandas' rules on them. */
  readonly patchy: boolean;

  constructor(readonly job: Job) {
    this.patchy = job.data.name === 'unfriendly';
  }

  file(name: string): string {
    return fileIn(this.job.data, name);
  }

  collect(plan: Plan): pl.DataFrame {
    const engine = this.job.engine === 'polars-stream' ? 'streaming' : 'in-memory';
    return plan.collectSync({ engine });
  }

  query(plan: () => Plan): Query {
    return () => answer(this.collect(plan()));
  }

  groupBy(frame: pl.DataFrame, keys: string[], ...aggregates: pl.Expr[]): Plan {
    // By default this binding keeps the groups in order of appearance, which costs time.
    const groups = frame
      .lazy()
      .groupBy(keys, false)
      .agg(...aggregates);
    // pandas leaves out a group whose key is missing.
    return this.patchy ? groups.dropNulls(keys) : groups;
  }

  load(kind: 'groupby' | 'join', name: string): pl.DataFrame {
    const frame = pl.readCSV(this.file(name));
    const columns = frame.columns.map((column) => {
      const type = compactType(this.job.data, kind, column);
      return type ? col(column).cast(type === 'int32' ? pl.Int32 : pl.Categorical) : col(column);
    });
    return frame.select(...columns).rechunk();
  }
}

function answer(frame: pl.DataFrame): Answer {
  return () => polarsTable(frame);
}

function groupbySuite(polars: Polars): Queries<'groupby'> {
  const x = polars.load('groupby', 'groupby.csv');
  const [v1, v2, v3] = [col('v1'), col('v2'), col('v3')];
  const by = (keys: string[], ...aggregates: pl.Expr[]) =>
    polars.query(() => polars.groupBy(x, keys, ...aggregates));
  // The binding has no top_k.
  const topTwo = v3.sort({ descending: true, nullsLast: polars.patchy }).head(2);
  return {
    q1: by(['id1'], v1.sum()),
    q2: by(['id1', 'id2'], v1.sum()),
    q3: by(['id3'], v1.sum(), v3.mean()),
    q4: by(['id4'], v1.mean(), v2.mean(), v3.mean()),
    q5: by(['id6'], v1.sum(), v2.sum(), v3.sum()),
    q6: by(['id4', 'id5'], v3.median(), v3.std().alias('std')),
    q7: by(['id3'], v1.max().sub(v2.min())),
    q8: polars.query(() => polars.groupBy(x, ['id6'], topTwo).explode('v3')),
    q9: by(['id2', 'id4'], pl.pearsonCorr('v1', 'v2').pow(2)),
    q10: by(['id1', 'id2', 'id3', 'id4', 'id5', 'id6'], v3.sum(), pl.len()),
  };
}

function joinSuite(polars: Polars): Queries<'join'> {
  const [x, small, medium, big] = JOIN_TABLES.map((name) =>
    polars.load('join', `join_${name}.csv`),
  );
  const joined = (right: pl.DataFrame, on: string, how: 'inner' | 'left' = 'inner') =>
    polars.query(() => x.lazy().join(right.lazy(), { on, how }));
  return {
    q1: joined(small, 'id1'),
    q2: joined(medium, 'id2'),
    q3: joined(medium, 'id2', 'left'),
    q4: joined(medium, 'id5'),
    q5: joined(big, 'id3'),
  };
}

function frameSuite(polars: Polars): Queries<'frame'> {
  const t = pl.readParquet(polars.file('taxi.parquet')).rechunk();
  const m = pl.DataFrame(matrix(1_000_000, 20));
  const total = col('total_amount');
  const select = (...columns: pl.Expr[]) => polars.query(() => t.lazy().select(...columns));
  const transposeSum = (rows: number, columns: number): Query => {
    const frame = pl.DataFrame(matrix(rows, columns));
    return () => {
      const sums = frame.transpose().sum();
      return () => ({ rows: sums.width, columns: [Float64Array.from(sums.row(0))] });
    };
  };
  const product = range(20).map((k) =>
    range(20)
      .map((j) => col(`c${j}`).mul(matrixCell(j, k)))
      .reduce((sum, term) => sum.add(term))
      .alias(`c${k}`),
  );
  const shortAndCheap = col('trip_distance').gt(1).and(col('fare_amount').lt(20));
  const perMile = col('fare_amount')
    .add(col('tip_amount'))
    .add(col('tolls_amount'))
    .div(col('trip_distance'))
    .mul(1.1)
    .sub(col('extra'));

  return {
    isna: select(pl.all().isNull()),
    groupby_count: polars.query(() =>
      polars.groupBy(t, ['passenger_count'], pl.len()).dropNulls('passenger_count'),
    ),
    count: select(pl.all().count()),
    median: select(...TAXI_NUMBERS.map((column) => col(column).median())),
    sort: polars.query(() => t.lazy().sort({ by: 'total_amount', nullsLast: polars.patchy })),
    filter_arith: polars.query(() => t.lazy().filter(shortAndCheap).select(perMile)),
    sum_axis1: select(pl.sumHorizontal(TAXI_CHARGES.map((column) => col(column)))),
    shift_sub: select(total.sub(total.shift(1))),
    rolling_mean: select(total.rollingMean(WINDOW)),
    cumsum: select(total.cumSum()),
    value_counts: polars.query(() =>
      polars.groupBy(t, ['payment_type'], pl.len()).sort('len', true),
    ),
    drop_duplicates: polars.query(() =>
      t.lazy().unique(['pu_location', 'do_location'], 'first', true),
    ),
    // Aggregating first is the faster way to pivot.
    pivot_table: () => {
      const means = polars.groupBy(t, ['pu_location', 'payment_type'], col('tip_amount').mean());
      const wide = polars
        .collect(polars.patchy ? means.dropNulls('tip_amount') : means)
        .pivot('tip_amount', { index: 'pu_location', on: 'payment_type' });
      return () => polarsTable(wide.select('pu_location', ...wide.columns.slice(1).sort()));
    },
    transpose_tall: transposeSum(100_000, 20),
    transpose_square: transposeSum(2000, 2000),
    dot: polars.query(() => m.lazy().select(...product)),
  };
}

function ioSuite(polars: Polars): Queries<'io'> {
  const taxi = pl.readParquet(polars.file('taxi.parquet'));
  const t = taxi.head(Math.floor(taxi.height / 5)).rechunk();
  const written = join(polars.job.scratch, 'written.csv');
  // An explicit format is much faster than `tryParseDates`, or than a Datetime in `dtypes`.
  const times = ['pickup_at', 'dropoff_at'].map((column) =>
    col(column).str.strptime(pl.Datetime, '%Y-%m-%d %H:%M:%S'),
  );
  return {
    read_groupby_csv: () => answer(pl.readCSV(polars.file('groupby.csv'))),
    read_taxi_csv: polars.query(() => pl.scanCSV(polars.file('taxi.csv')).withColumns(...times)),
    read_taxi_parquet: () => answer(pl.readParquet(polars.file('taxi.parquet'))),
    read_jsonl: polars.query(() => pl.scanJson(polars.file('groupby.jsonl'))),
    write_csv: () => {
      t.writeCSV(written);
      return () => written;
    },
    write_parquet: () => {
      const path = join(polars.job.scratch, 'written.parquet');
      t.writeParquet(path, { compression: 'snappy' });
      return () => path;
    },
    bart: () => {
      const trend = polars.collect(
        pl
          .scanCSV(polars.file('bart.csv'), { hasHeader: false })
          .select(col('column_1').alias('Date'), col('column_5').alias('trips'))
          .groupBy(['Date'], false)
          .agg(col('trips').mean())
          .sort('Date')
          .withColumns(col('trips').rollingMean(WINDOW)),
      );
      // These dates group and sort as text, so only the check needs them parsed.
      return () => polarsTable(trend.withColumns(col('Date').str.strptime(pl.Date, '%Y-%m-%d')));
    },
  };
}

/** The binding's `strptime` searches each cell for the format, which is many times slower. */
function exactStrptime(name: string, format: string): pl.Expr {
  const [strict, exact, cache] = [false, true, false];
  return _Expr(col(name)._expr.strToDatetime(format, undefined, undefined, strict, exact, cache));
}

function timetextSuite(polars: Polars): Queries<'timetext'> {
  const [readings, settings] = ['readings', 'settings'].map((name) =>
    // Sorting marks the column as sorted, which spares the queries their checks.
    pl
      .readParquet(polars.file(`${name}.parquet`))
      .sort('time')
      .rechunk(),
  );
  const messages = pl.readParquet(polars.file('messages.parquet'));
  const { str } = col('message');
  const found = str.contains(NEEDLE, true);
  const instants = readings.select(col('seen').dt.replaceTimeZone('UTC'));
  const select = (column: pl.Expr, frame = readings) =>
    polars.query(() => frame.lazy().select(column));
  const [indexColumn, mean] = ['time', col('value').mean()];
  return {
    str_contains: select(polars.patchy ? found.fillNull(false) : found, messages),
    str_split: select(str.split(' '), messages),
    str_lower: select(str.toLowerCase(), messages),
    to_datetime: select(exactStrptime('stamp', STAMP_FORMAT)),
    resample: polars.query(() =>
      readings.lazy().groupByDynamic({ indexColumn, every: '1h' }).agg(mean),
    ),
    zone_hour: select(col('seen').dt.convertTimeZone(ZONE).dt.hour(), instants),
    rolling_1h: polars.query(() =>
      readings.lazy().groupByRolling({ indexColumn, period: '1h' }).agg(mean),
    ),
    rolling_median: select(
      col('value').rollingMedian({ windowSize: MEDIAN_WINDOW, minPeriods: 1 }),
    ),
    merge_asof: polars.query(() =>
      readings
        .lazy()
        .select('time', 'sensor', 'value')
        .joinAsof(settings.lazy(), { on: 'time', by: 'sensor', checkSortedness: false }),
    ),
  };
}

function smallSuite(polars: Polars): Queries<'small'> {
  const t = pl.readRecords(records(polars.job.data.name, 1000));
  const objects = records(polars.job.data.name, 100_000);
  return {
    groupby_1k: polars.query(() => polars.groupBy(t, ['key'], col('x').sum())),
    filter_1k: polars.query(() => t.lazy().filter(col('x').gt(30))),
    objects_100k: () => {
      const copies = pl.readRecords(objects).toRecords();
      return () => recordsTable(copies);
    },
  };
}
