/** How a query is timed and how its answer is checked. Each engine spells the query itself. */
export interface QuerySpec {
  /** This many leading columns must match exactly, and the rest up to rounding. Default: all. */
  exact?: number;
  /**
   * Who promises the order of the rows. Default: every engine.
   * `'pandas'`: pandas and sunbear. `'stable'`: sunbear alone, as pandas' default sort is unstable.
   */
  order?: 'pandas' | 'stable';
  /** The position of a column that every engine must put in order, however it breaks ties. */
  sortKey?: number;
  /** Too short to time alone: one sample is the mean of this many calls. */
  calls?: number;
  /** Left out of the mean ratio, because the Node peers were not built for it. */
  unrated?: true;
  /** Not one of the yardstick's queries, and so in no mean. */
  extra?: true;
}

const specs = {
  groupby: {
    q1: { order: 'pandas' },
    q2: { order: 'pandas' },
    q3: { order: 'pandas', exact: 2 },
    q4: { order: 'pandas', exact: 1 },
    q5: { order: 'pandas', exact: 3 },
    q6: { order: 'pandas', exact: 2 },
    q7: { order: 'pandas' },
    q8: { order: 'stable' },
    q9: { order: 'pandas', exact: 2 },
    q10: { order: 'pandas', exact: 6 },
  },
  join: {
    q1: { order: 'pandas' },
    q2: { order: 'pandas' },
    q3: { order: 'pandas' },
    q4: { order: 'pandas' },
    q5: { order: 'pandas' },
  },
  frame: {
    isna: {},
    groupby_count: { order: 'pandas' },
    count: {},
    median: { exact: 0 },
    sort: { order: 'stable', sortKey: 19 },
    filter_arith: { exact: 0 },
    sum_axis1: { exact: 0 },
    shift_sub: {},
    rolling_mean: { exact: 0 },
    cumsum: { exact: 0 },
    value_counts: { order: 'stable', sortKey: 1 },
    drop_duplicates: {},
    pivot_table: { order: 'pandas', exact: 1 },
    transpose_tall: { exact: 0, unrated: true },
    transpose_square: { exact: 0, unrated: true },
    dot: { exact: 0, unrated: true },
  },
  io: {
    read_groupby_csv: {},
    read_taxi_csv: {},
    read_taxi_parquet: {},
    read_jsonl: { extra: true },
    write_csv: {},
    write_parquet: { extra: true },
    bart: { exact: 1 },
  },
  timetext: {
    to_datetime: {},
    resample: { order: 'pandas', exact: 1 },
    zone_hour: {},
    rolling_1h: { order: 'pandas', exact: 1 },
    rolling_median: { exact: 0 },
    merge_asof: { order: 'pandas' },
    str_contains: {},
    str_split: {},
    str_lower: {},
  },
  small: {
    groupby_1k: { order: 'pandas', exact: 1, calls: 300 },
    filter_1k: { calls: 300 },
    objects_100k: {},
    import: {},
  },
} satisfies Record<string, Record<string, QuerySpec>>;

export type Suite = keyof typeof specs;

/** The queries that an engine spells. `import` is timed in a fresh process, and has no answer. */
export type QueryName<S extends Suite> = Exclude<keyof (typeof specs)[S], 'import'>;

export const catalog: Record<Suite, Record<string, QuerySpec>> = specs;

export const SUITES = Object.keys(specs) as Suite[];

/** The fastest of these on a query is its mark. */
export const NODE_PEERS = ['polars', 'polars-stream', 'duckdb'] as const;

export const PYTHON_PEERS = ['python-polars', 'pandas'] as const;

export const ENGINES = ['sunbear', ...NODE_PEERS, ...PYTHON_PEERS] as const;

/** `reference` is never timed. It gives every answer in the order that pandas promises. */
export type EngineName = (typeof ENGINES)[number] | 'reference';

export function isPython(engine: EngineName): boolean {
  return PYTHON_PEERS.some((peer) => peer === engine);
}

export const TITLES: Record<EngineName, string> = {
  sunbear: 'sunbear',
  polars: 'Polars',
  'polars-stream': 'Polars, streaming',
  duckdb: 'DuckDB',
  'python-polars': "Python's Polars",
  pandas: 'pandas',
  reference: 'reference',
};
