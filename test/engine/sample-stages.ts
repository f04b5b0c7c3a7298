// Real stages with their inputs, which between them reach all that the addon has.

import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { vi } from 'vitest';
import { addon } from '../../lib/engine/addon.js';
import { runSync } from '../../lib/engine/task.js';
import { within } from '../../lib/geo/index.js';
import { pageRanks } from '../../lib/graph/pagerank.js';
import * as sb from '../../lib/index.js';
import { factorize } from '../../lib/linalg/tall.js';
import * as ml from '../../lib/ml/index.js';
import { kstest } from '../../lib/stats/index.js';
import { InProcessCluster } from '../cluster/in-process.js';
import { withOptions } from '../configurations.js';
import { scratchFolder } from '../io/scratch-folder.js';

const { tree } = scratchFolder();

import { LAYOUTS } from '../io/ipc-streams.js';

/** The names in the tables of a file under native/, or of those in a folder there. */
function namesIn(path: string, entry: RegExp): string[] {
  const url = new URL(`../../native/${path}`, import.meta.url);
  const files = path.endsWith('/') ? readdirSync(url).map((name) => new URL(name, url)) : [url];
  const text = files.map((file) => readFileSync(file, 'utf8')).join('');
  return Array.from(text.matchAll(entry), ([, name]) => name);
}

const WITH_ARITY = /\{"(\w+)", -?\d,/g;

/** Everything that a stage can name, read from the source so that nothing new goes untested. */
export const NAMES = {
  sources: namesIn('stage/stage.cc', /\{"(\w+)", open_/g),
  instructions: namesIn('stage/program.cc', /\{"(\w+)", Op::/g),
  functions: ['functions', 'strings'].flatMap((it) => namesIn(`kernels/${it}/`, WITH_ARITY)),
  sinks: namesIn('stage/stage.cc', /\{"(\w+)", \w+_sink\}/g),
  aggregates: namesIn('kernels/aggregates/', WITH_ARITY),
  windows: namesIn('stage/sinks/window.cc', /\{"(\w+)", window_/g),
  statistics: namesIn('kernels/window/rolling.cc', /\{"(\w+)", /g),
};

/** Calls each of some methods, which need no arguments or take the same ones. */
const each = (target, methods: string, ...args) =>
  methods.split(' ').map((method) => target[method](...args));

function onTables(df) {
  const numbers = df.get(['k', 'x']);
  return [
    df.filter(df.get('x').gt(1).and(df.get('b'))).assign({ c: 1, d: sb.col('k').floordiv(2) }),
    df.isna(),
    df.groupby(['s', 'k']).agg({ x: ['sum', 'std', 'median', 'max'], b: 'nunique' }),
    ...each(df.groupby('b').get('k'), 'count mean prod min first last idxmin idxmax skew kurt'),
    ...each(df.groupby('b').get('x'), 'cov corr', df.get('k')),
    df.merge(df, { on: 's', how: 'outer' }),
    df.sortValues(['s', 'x']).head(4),
    df.sortValues('x').groupby('b').head(1),
    df.pivotTable({ values: 'x', index: 's', columns: 'k' }).stack(),
    df.sample({ n: 3, randomState: 1 }),
    df.get('x').sortValues().searchsorted([1, 5]),
    sb.concat([df, df]).astype('str').T,
    sb.readCsv(Buffer.from(df.toCsv())),
    sb.readCsv(gzipSync(df.toCsv())),
    sb.readCsv(tree({ 'p=a/0': df.toCsv(), 'p=b/0': numbers.toCsv() })),
    sb.readFeather(
      df.astype({ s: 'category', k: 'decimal(20, 2)' }).toFeather({ compression: 'lz4' }),
    ),
    sb.readFeather(
      new sb.DataFrame({ o: [[{ a: new Map([['x', 1]]), b: true }], null] }).toFeather(),
    ),
    ...Object.values(LAYOUTS).map(([stream]) => sb.readFeather(stream)),
    sb.readCsv(Buffer.from(df.toCsv()), { comment: '#', skiprows: [2], thousands: ' ' }),
    sb.readJson(Buffer.from(df.astype({ k: 'object' }).toJson({ orient: 'index' })), {
      orient: 'index',
    }),
    sb.readParquet(
      df.astype({ s: 'category', k: 'decimal(20, 2)' }).toParquet({ rowGroupSize: 4 }),
    ),
    sb.readParquet(df.toParquet(), { filters: [['x', '>', 1]] }).head(2),
    sb.readParquet(
      new sb.DataFrame({ o: [[{ a: new Map([['x', 1]]), b: true }], null, []] }).toParquet(),
    ),
    numbers.T.cumsum({ axis: 1 }).iloc(sb.slice(), [4, 0, 1]).sum({ axis: 1 }),
    numbers.T.add(new sb.Series([1, 2], { index: ['k', 'x'] }), { axis: 0 }),
    numbers.cumsum({ axis: 1 }),
    numbers.T.dot(numbers),
    numbers.dot(numbers.T),
    ...['pearson', 'spearman', 'kendall'].map((method) => numbers.corr({ method })),
  ];
}

function onWindows(df) {
  const [k, x] = [df.get('k'), df.get('x')];
  const times = sb.toDatetime(k.fillna(0).sortValues(), { unit: 's' });
  return [
    ...each(df.groupby('k').get('x'), 'cumsum cumcount shift ffill rank'),
    ...each(k, 'cumprod cummin cummax shift interpolate rank'),
    ...each(x.rolling(3), 'sum mean min max first last var skew kurt median rank nunique'),
    ...each(x.rolling(3), 'cov corr', k),
    x.expanding().mean(),
    x.ewm({ alpha: 0.5 }).mean(),
    x.setAxis(times).rolling('2s').sum(),
  ];
}

function onCells(df) {
  const [k, x, s, b] = ['k', 'x', 's', 'b'].map((label) => df.get(label));
  const text = new sb.Series(['2024-03-01 09:30', null, '2024-08-01 10:00+02:00']);
  const zoned = text.astype('datetime64[us, Europe/Paris]');
  const durations = zoned.sub(zoned.shift(2));
  const decimals = k.astype('decimal(9, 2)');
  const objects = new sb.Series([[1, 2], 'a', null, [[3]], 2.5]);
  return [
    ...each(k, 'add sub mul div mod pow eq le', 2),
    ...each(x, 'arccos arccosh arcsin arcsinh arctan arctanh cosh expm1 sinh tanh'),
    ...each(x, 'abs ceil cos exp floor log log10 log1p log2 round sign sin sqrt tan'),
    df.eval('arctan2(x, k)'),
    ...each(b, 'or xor', b.not()),
    s.add(s).mul(2).where(b).fillna('z'),
    sb.toNumeric(x.astype('str')),
    sb.toDatetime(text.head(2)).astype('datetime64[ns]'),
    sb.toDatetime(text, { format: 'mixed', utc: true }),
    ...[zoned, durations].flatMap((it) => [it.astype('str'), it.astype('object').inferObjects()]),
    zoned.mean(),
    decimals.sum(),
    decimals.add(1),
    decimals.astype('str'),
    objects.explode().astype('str'),
    objects.eq('a'),
    s.astype('object').sortValues(),
    k.astype('object').add(1),
    sb.sql("select left(s, k), strpos(s, s), s like s escape '!', s like 'a%b%c' from df", { df }),
  ];
}

function onTimes(df) {
  const times = sb.toDatetime(new sb.Series(['31/03/2024 02:30', null, '27/10/2024 02:30']), {
    format: '%d/%m/%Y %H:%M',
  });
  const zoned = times.dt.tzLocalize('Europe/Paris', {
    ambiguous: true,
    nonexistent: 'shift_forward',
  });
  const sorted = df.dropna().sortValues('k');
  return [
    ...each(times.dt, 'floor ceil round', 'h'),
    zoned.dt.isocalendar(),
    times.add(new sb.DateOffset({ months: 1, day: 31 })),
    times.add(new sb.offsets.CBMonthEnd({ holidays: ['2024-04-30'] })),
    new sb.DataFrame({ times }).resample('1000h', { on: 'times' }).size(),
    zoned.dt.strftime('%F %T %z %Z'),
    sb.toTimedelta(new sb.Series(['1h', null, '2 days 03:00:00'])),
    sb.mergeAsof(sorted, sorted, { on: 'k', by: 's', direction: 'nearest' }),
  ];
}

function onText() {
  const text = new sb.Series(['Été x', null, '', 'ΑΣ,ß', 'a b c d e f g h i j']);
  const lists = text.str.split().collectSync();
  const structs = sb.readParquet(new sb.DataFrame({ s: [{ a: 1 }, null] }).toParquet());
  return [
    ...each(text.str, 'lower title swapcase isascii isalpha istitle len strip partition'),
    ...each(text.str, 'contains startswith count rfind rsplit removeprefix join', 'x'),
    ...each(text.str, 'get slice center', 2),
    text.str.slice({ step: -2 }).str.replace('x', 'y').str.sliceReplace(1),
    text.str.translate({ a: 'b' }).str.split({ expand: true }),
    ...each(lists.str, 'get slice', 1),
    lists.str.join('+'),
    lists.str.len(),
    structs.get('s').struct.field('a'),
  ];
}

function onModels() {
  const x = new sb.DataFrame({ a: [0, 1, 2, 3, 4, 9], b: [1, 0, 5, 2, 2, 1] });
  const y = [0, 1, 2, 0, 1, 2];
  const words = new sb.Series([['a', 'b'], [], ['b', 'c', 'a', 'b']]);
  const long = new sb.Series([1, 2].map((cell) => new Array(701).fill(cell)));
  const fit = (model, target = y, rows = x) => {
    runSync(model.fitting(rows, new sb.Series(target)));
    return model;
  };
  return [
    fit(new ml.KMeans({ nClusters: 2, maxIter: 1, randomState: 0 })).predict(x),
    fit(new ml.LogisticRegression({ maxIter: 1 })).predict(x),
    fit(new ml.LinearSVC({ maxIter: 1 }), [0, 1, 1, 0, 1, 0]).predict(x),
    fit(new ml.GaussianNB()).predict(x),
    fit(new ml.KNeighborsRegressor({ nNeighbors: 2 })).predict(x),
    fit(new ml.PCA()).transform(x),
    fit(new ml.TfidfVectorizer({ stopWords: ['c'], sparseOutput: false }), y, words).transform(
      words,
    ),
    fit(new ml.FPGrowth(), y, words).freqItemsets,
    fit(new ml.SGDRegressor({ maxIter: 1 }), [1, 2], long).predict(long),
    fit(new ml.DBSCAN({ eps: 2, minSamples: 2 })).labels,
    new ml.VectorAssembler({ inputCols: ['a', 'b'], outputCol: 'v' }).transform(x),
  ];
}

function onScience() {
  const df = new sb.DataFrame({ x: [0.5, 1, 2, 9], y: [1, 0.5, 0.5, 2] });
  const geometry = {
    type: 'Polygon',
    coordinates: [
      [
        [0, 0],
        [4, 0],
        [0, 4],
      ],
    ],
  };
  const walk = { source: 'x', target: 'y', alpha: 0.5, maxIter: 1, tol: 1 };
  return [
    kstest(df.get('x'), 'norm'),
    df.look(({ columns }) => factorize(columns)),
    df.look((edges) => pageRanks(edges, { ...walk, weight: 'x' }, new Map())),
    within(df, new sb.DataFrame([{ geometry }, { geometry }])),
  ];
}

function spilled(df) {
  const few = df.get(['s', 'x']).head(5);
  const x = few.get('x');
  return withOptions({ memoryLimit: 0, chunkRows: 4 }, () =>
    [
      few.sortValues(['s', 'x']),
      few.groupby('s').sum(),
      x.cumsum(),
      x.ffill(),
      x.rolling(2).sum(),
    ].map((query) => query.head(2).collectSync()),
  );
}

const cluster = Object.assign(new InProcessCluster(0), { keepsShelves: true });

function onCluster(df) {
  const few = df.get(['s', 'x']).head(6);
  return withOptions({ engine: cluster, chunkRows: 3 }, () =>
    [few.agg(['max']), few.get('x').cumsum(), few.get(['x']).T].map((query) => query.collectSync()),
  );
}

/** Every handle that the samples made. A sweep would free one that nothing refers to. */
const handles = [];

/** Their inputs are never freed, so each can be run again. */
export function sampleStages() {
  const runs = vi.spyOn(addon, 'run');
  const imports = [vi.spyOn(addon, 'importColumn'), vi.spyOn(addon, 'allocateBytes')];
  vi.spyOn(addon, 'release').mockImplementation(() => {});
  try {
    const df = new sb.DataFrame({
      k: [3, 1, null, 3, 2, 1, 3, 9, 2, 2, 1],
      x: [0.5, null, 2, -1, 4, 4, 7, 1e9, 0, 3, 3],
      s: ['a', 'bb', null, 'a', '', 'é', 'a', 'bb', 'c', 'a', 'a'],
      b: [true, false, null, true, true, false, true, true, false, false, true],
    });
    for (const query of [
      spilled,
      onCluster,
      onTables,
      onWindows,
      onTimes,
      onText,
      onModels,
      onScience,
      onCells,
    ].flatMap((queries) => queries(df)))
      query.collectSync?.();
    // A blocking call has no channel, so only a stage that has no rows to send is answered.
    df.filter(df.get('x').gt(1e10)).collectSync();
    const [empty, ...rest] = runs.mock.lastCall as Parameters<typeof addon.run>;
    addon.run({ ...empty, sink: { kind: 'batches', morsels: 2, bytes: 64 } }, ...rest);
    handles.push(...runs.mock.results, ...imports.flatMap(({ mock }) => mock.results));
    const onDisk = new Set(
      runs.mock.results
        .flatMap(({ value }) => value?.results ?? [])
        .filter((it) => it.spilled)
        .map(({ id }) => id),
    );
    return runs.mock.calls.map(([stage, inputs]) => ({
      stage,
      inputs,
      spilled: inputs.some((id) => onDisk.has(id)),
    }));
  } finally {
    vi.restoreAllMocks();
  }
}
