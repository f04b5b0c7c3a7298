// Only collected frames live outside a query: sunbear remembers what it computed for a lazy one.

import { join } from 'node:path';
import { sunbearTable } from '../check/sunbear-table.js';
import { recordsTable } from '../check/table.js';
import { BART_COLUMNS } from '../data/bart.js';
import { compactType, type DataSet, fileIn } from '../data/data-set.js';
import { matrix, records } from '../data/in-memory.js';
import { JOIN_TABLES } from '../data/join.js';
import { NEEDLE } from '../data/messages.js';
import { MEDIAN_WINDOW, ZONE } from '../data/sensors.js';
import { TAXI_CHARGES } from '../data/taxi.js';
import type { Job } from '../job.js';
import * as sb from '../sunbear.js';
import type { Engine, Queries, Query } from './engine.js';

export function sunbearEngine(job: Pick<Job, 'data' | 'threads' | 'scratch'>): Engine {
  const { data, threads, scratch } = job;
  if (threads) sb.setOption('threads', threads);
  return {
    entryPoint: sb.entryPoint,
    suites: {
      groupby: () => groupbySuite(data),
      join: () => joinSuite(data),
      frame: () => frameSuite(data),
      io: () => ioSuite(data, scratch),
      timetext: () => timetextSuite(data),
      small: () => smallSuite(data),
    },
  };
}

function query(plan: () => sb.DataFrame | sb.Series): Query {
  return () => {
    const result = plan().collectSync();
    return () => sunbearTable(result);
  };
}

/** For a result whose labels are part of the answer. */
function labelledQuery(plan: () => sb.Series): Query {
  return () => {
    const result = plan().collectSync();
    return () => sunbearTable(result.toFrame('value').resetIndex());
  };
}

export function load(data: DataSet, kind: 'groupby' | 'join', name: string): sb.DataFrame {
  const frame = sb.readCsv(fileIn(data, name)).collectSync();
  const types = frame.columns.toArray().flatMap((column) => {
    const type = compactType(data, kind, String(column));
    return type ? [[column, type]] : [];
  });
  return frame.astype(Object.fromEntries(types)).collectSync();
}

function groupbySuite(data: DataSet): Queries<'groupby'> {
  const x = load(data, 'groupby', 'groupby.csv');
  const by = (keys: string[], frame = x) => frame.groupby(keys, { asIndex: false, sort: false });
  const [v1, v2, xy, xx, yy] = ['v1', 'v2', 'xy', 'xx', 'yy'].map((name) => sb.col(name));
  const covariance = xy.sub(v1.mul(v2));
  const variances = xx.sub(v1.pow(2)).mul(yy.sub(v2.pow(2)));
  return {
    q1: query(() => by(['id1']).get('v1').sum()),
    q2: query(() => by(['id1', 'id2']).get('v1').sum()),
    q3: query(() => by(['id3']).agg({ v1: 'sum', v3: 'mean' })),
    q4: query(() => by(['id4']).get(['v1', 'v2', 'v3']).mean()),
    q5: query(() => by(['id6']).get(['v1', 'v2', 'v3']).sum()),
    q6: query(() => by(['id4', 'id5']).get('v3').agg(['median', 'std'])),
    q7: query(() =>
      by(['id3'])
        .agg({ v1: 'max', v2: 'min' })
        .assign({ spread: v1.sub(v2) })
        .get(['id3', 'spread']),
    ),
    q8: query(() =>
      by(['id6'], x.get(['id6', 'v3']).sortValues('v3', { ascending: false })).head(2),
    ),
    q9: query(() =>
      by(['id2', 'id4'], x.assign({ xy: v1.mul(v2), xx: v1.mul(v1), yy: v2.mul(v2) }))
        .get(['v1', 'v2', 'xy', 'xx', 'yy'])
        .mean()
        .assign({ r2: covariance.pow(2).div(variances) })
        .get(['id2', 'id4', 'r2']),
    ),
    q10: query(() => by(['id1', 'id2', 'id3', 'id4', 'id5', 'id6']).get('v3').agg(['sum', 'size'])),
  };
}

function joinSuite(data: DataSet): Queries<'join'> {
  const [x, small, medium, big] = JOIN_TABLES.map((name) => load(data, 'join', `join_${name}.csv`));
  return {
    q1: query(() => x.merge(small, { on: 'id1' })),
    q2: query(() => x.merge(medium, { on: 'id2' })),
    q3: query(() => x.merge(medium, { on: 'id2', how: 'left' })),
    q4: query(() => x.merge(medium, { on: 'id5' })),
    q5: query(() => x.merge(big, { on: 'id3' })),
  };
}

function frameSuite(data: DataSet): Queries<'frame'> {
  const t = sb.readParquet(fileIn(data, 'taxi.parquet')).collectSync();
  const floats = (rows: number, columns: number) =>
    new sb.DataFrame(matrix(rows, columns)).collectSync();
  const [tall, square, m] = [floats(100_000, 20), floats(2000, 2000), floats(1_000_000, 20)];
  const weights = new sb.DataFrame(matrix(20, 20), { index: m.columns }).collectSync();
  return {
    isna: query(() => t.isna()),
    groupby_count: query(() => t.groupby('passenger_count', { asIndex: false }).size()),
    count: query(() => t.count().toFrame().T),
    median: query(() => t.median({ numericOnly: true }).toFrame().T),
    sort: query(() => t.sortValues('total_amount')),
    filter_arith: query(() => {
      const kept = t.filter(t.get('trip_distance').gt(1).and(t.get('fare_amount').lt(20)));
      return kept
        .get('fare_amount')
        .add(kept.get('tip_amount'))
        .add(kept.get('tolls_amount'))
        .div(kept.get('trip_distance'))
        .mul(1.1)
        .sub(kept.get('extra'));
    }),
    sum_axis1: query(() => t.get(TAXI_CHARGES).sum({ axis: 1 })),
    shift_sub: query(() => t.get('total_amount').sub(t.get('total_amount').shift())),
    rolling_mean: query(() => t.get('total_amount').rolling(30).mean()),
    cumsum: query(() => t.get('total_amount').cumsum()),
    value_counts: labelledQuery(() => t.get('payment_type').valueCounts()),
    drop_duplicates: query(() => t.dropDuplicates(['pu_location', 'do_location'])),
    pivot_table: query(() =>
      t
        .pivotTable({ values: 'tip_amount', index: 'pu_location', columns: 'payment_type' })
        .resetIndex(),
    ),
    transpose_tall: query(() => tall.T.sum()),
    transpose_square: query(() => square.T.sum()),
    dot: query(() => m.dot(weights)),
  };
}

function ioSuite(data: DataSet, scratch: string): Queries<'io'> {
  const taxi = sb.readCsv(fileIn(data, 'taxi.csv')).collectSync();
  const t = taxi.head(Math.floor(taxi.length / 5)).collectSync();
  const written = join(scratch, 'written.csv');
  return {
    read_groupby_csv: query(() => sb.readCsv(fileIn(data, 'groupby.csv'))),
    read_taxi_csv: query(() => sb.readCsv(fileIn(data, 'taxi.csv'))),
    read_taxi_parquet: query(() => sb.readParquet(fileIn(data, 'taxi.parquet'))),
    read_jsonl: query(() => sb.readJson(fileIn(data, 'groupby.jsonl'), { lines: true })),
    write_csv: async () => {
      await t.toCsv(written, { index: false });
      return () => written;
    },
    write_parquet: async () => {
      const path = join(scratch, 'written.parquet');
      await t.toParquet(path, { index: false, compression: 'snappy' });
      return () => path;
    },
    bart: labelledQuery(() =>
      sb
        .readCsv(fileIn(data, 'bart.csv'), { names: BART_COLUMNS })
        .groupby('Date')
        .get('Trip Count')
        .mean()
        .rolling(30)
        .mean(),
    ),
  };
}

function timetextSuite(data: DataSet): Queries<'timetext'> {
  const [readings, settings] = ['readings', 'settings'].map((name) =>
    sb.readParquet(fileIn(data, `${name}.parquet`)).collectSync(),
  );
  const { str } = sb.readParquet(fileIn(data, 'messages.parquet')).get('message').collectSync();
  const instants = readings.get('seen').dt.tzLocalize('UTC').collectSync();
  const values = () => readings.setIndex('time').get('value');
  return {
    str_contains: query(() => str.contains(NEEDLE)),
    str_split: query(() => str.split(' ')),
    str_lower: query(() => str.lower()),
    to_datetime: query(() => sb.toDatetime(readings.get('stamp'))),
    resample: labelledQuery(() => values().resample('h').mean()),
    zone_hour: query(() => instants.dt.tzConvert(ZONE).dt.hour),
    rolling_1h: labelledQuery(() => values().rolling('1h').mean()),
    rolling_median: query(() =>
      readings.get('value').rolling(MEDIAN_WINDOW, { minPeriods: 1 }).median(),
    ),
    merge_asof: query(() =>
      sb.mergeAsof(readings.get(['time', 'sensor', 'value']), settings, {
        on: 'time',
        by: 'sensor',
      }),
    ),
  };
}

function smallSuite(data: DataSet): Queries<'small'> {
  const t = new sb.DataFrame(records(data.name, 1000)).collectSync();
  const objects = records(data.name, 100_000);
  return {
    groupby_1k: labelledQuery(() => t.groupby('key').get('x').sum()),
    filter_1k: query(() => t.filter(t.get('x').gt(30))),
    objects_100k: () => {
      const copies = new sb.DataFrame(objects).toRecords();
      return () => recordsTable(copies);
    },
  };
}
