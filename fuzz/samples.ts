// What fuzzing starts from: small files of every kind, made by our own writers.
import * as sb from '../lib/index.js';
import { LAYOUTS } from '../test/io/ipc-streams.js';
import { SAMPLES } from '../test/io/parquet-samples.js';

const times = sb.toDatetime(
  new sb.Series(['2024-03-31 01:30:00.5', null, '1999-12-31 00:00:00.0']),
);

export const flat = new sb.DataFrame({
  n: [1, null, -(2 ** 40)],
  x: [0.5, 1e-300, null],
  s: ['a "b", c', 'é\n<&', null],
  b: [true, null, false],
  t: times,
});

const typed = new sb.DataFrame({
  c: flat.get('s').astype('category'),
  d: flat.get('n').astype('decimal(20, 2)'),
  z: times.dt.tzLocalize('Europe/Paris'),
  g: times.sub(times.shift(2)),
  p: times.dt.toPeriod('M'),
  i: sb.cut(flat.get('x'), [0, 1, 2]),
});

export const nested = new sb.DataFrame({
  o: [[{ a: new Map([['x', 1]]), b: true }], null, []],
  l: [['é', null], [], ['a']],
});

export const TABLES = [
  flat.setIndex('s'),
  typed,
  nested,
  flat.setIndex(['n', 't']).get(['x']).T,
  new sb.DataFrame({ k: Array.from({ length: 90 }, (_, i) => `key ${i % 7}`) }),
];

const csv = flat.toCsv({ index: false });

export const CSV: [text: string, options: sb.ReadCsvOptions][] = [
  [csv, {}],
  [csv, { parseDates: ['t'], indexCol: 0, onBadLines: 'skip' }],
  [csv, { dtype: { n: 'int64', x: 'float32', s: 'category' }, nrows: 2 }],
  [csv, { comment: '#', skiprows: [2], skipfooter: 1, thousands: ' ', escapechar: '\\' }],
  [csv, { dtype: { n: 'decimal(20, 2)' }, trueValues: ['y'], naValues: ['-'], quotechar: "'" }],
  [csv.repeat(2), { header: [0, 1], indexCol: 0 }],
  [`\ufeffTitle\r\n\r\n${flat.toCsv({ sep: ';', decimal: ',' })}`, {}],
  [flat.drop({ columns: ['s', 't'] }).toString(), { sep: '\\s+' }],
  [
    flat.assign({ t: times.dt.strftime('%d/%m/%Y %H:%M') }).toCsv(),
    { parseDates: ['t'], dayfirst: true },
  ],
  [typed.toCsv({ sep: '\t' }), { parseDates: ['z'] }],
];

const ORIENTS = ['records', 'columns', 'index', 'split', 'values', 'table'] as const;

export const JSONS = [flat, nested].flatMap((df): [string, sb.ReadJsonOptions][] => [
  ...ORIENTS.map((orient): [string, object] => [df.toJson({ orient }), { orient }]),
  [df.toJson({ orient: 'records', lines: true, dateFormat: 'iso' }), { lines: true }],
]);

const firstOfEach = (samples: Record<string, [Buffer, ...unknown[]]>) =>
  Object.values(samples).map(([file]) => file);

export const PARQUET = [
  ...TABLES.map((df) => df.toParquet({ compression: null, rowGroupSize: 50 })),
  ...(['snappy', 'lz4'] as const).map((compression) => TABLES[4].toParquet({ compression })),
  ...firstOfEach(SAMPLES),
];

export const FEATHER = [
  ...TABLES.map((df) => df.toFeather({ compression: 'uncompressed' })),
  TABLES[4].toFeather({ compression: 'lz4' }),
  ...firstOfEach(LAYOUTS),
];
