// Writes the frames that check.py expects into a folder, as NAME.COMPRESSION.FORMAT.
import { join } from 'node:path';
import * as sb from 'sunbear';

const typed = (values, dtype) => new sb.Series(values).astype(dtype);
const byType = (dtypes, values) =>
  Object.fromEntries(dtypes.map((dtype) => [dtype, typed(values(dtype), dtype)]));

const INTEGERS = ['int', 'uint'].flatMap((kind) => [8, 16, 32, 64].map((bits) => kind + bits));
const UNITS = ['s', 'ms', 'us', 'ns'];
const TIMES = ['1969-07-20 20:17:40', null, '2024-10-27 00:30:00'];

function limits(dtype) {
  const span = 1n << BigInt(dtype.match(/\d+/)[0]);
  return dtype.startsWith('u') ? [0n, span - 1n] : [-span / 2n, span / 2n - 1n];
}

/** Enough rows for several pages and row groups, in columns of every kind of repetition. */
function large() {
  const column = (cell) => Array.from({ length: 300_000 }, (_, i) => cell(i, (i * 7919) % 300_007));
  return new sb.DataFrame({
    distinct: column((_, noise) => noise),
    few: column((_, noise) => (noise % 1000) / 4 + 0.125),
    runs: column((i) => Math.floor(i / 1000)),
    gaps: column((i, noise) => (noise % 7 === 0 || i < 70_000 ? null : noise + 0.5)),
    flag: column((_, noise) => noise % 3 === 0),
    word: column((_, noise) => (noise % 11 === 0 ? null : `w${noise % 50}`)),
    text: column((_, noise) => `é${noise}`.repeat(noise % 9)),
    code: typed(
      column((_, noise) => `c${noise % 70_001}`),
      'category',
    ),
  });
}

const FRAMES = {
  integers: () => new sb.DataFrame(byType(INTEGERS, limits)),
  nullable: () =>
    new sb.DataFrame({ ...byType(INTEGERS, () => [1, null, 3]), flag: [true, null, false] }),
  floats: () => new sb.DataFrame(byType(['float32', 'float64'], () => [-Infinity, null, 0.5, -0])),
  text: () => new sb.DataFrame({ s: ['', null, 'żółć 😀', 'a\0b', 'x'.repeat(5000)] }),
  decimals: () =>
    new sb.DataFrame({
      d: typed(['-12345678901234567890.25', null, '0.01'], 'decimal(30, 2)'),
    }),
  times: () =>
    new sb.DataFrame({
      ...byType(
        UNITS.map((unit) => `datetime64[${unit}]`),
        () => TIMES,
      ),
      ...byType(
        UNITS.map((unit) => `timedelta64[${unit}]`),
        () => [new sb.Timedelta('-2s'), null, new sb.Timedelta('36h')],
      ),
    }),
  zones: () => {
    const utc = typed(TIMES, 'datetime64[us]').dt.tzLocalize('UTC');
    const zones = ['UTC', 'Europe/Paris', '+05:30'];
    return new sb.DataFrame(Object.fromEntries(zones.map((tz) => [tz, utc.dt.tzConvert(tz)])));
  },
  categories: () => {
    const sizes = new sb.CategoricalDtype({ categories: ['S', 'M', 'L', 'XL'], ordered: true });
    return new sb.DataFrame({
      size: typed(['L', null, 'S', 'L'], sizes),
      found: typed(['b', 'a', 'b', null], 'category'),
    });
  },
  nested: () =>
    new sb.DataFrame({
      list: [[1, null, 3], [], null, [4]],
      lists: [[['a'], [], null], [[null, 'b']], [], null],
      struct: [{ x: 1.5, y: { z: [true] } }, { x: null, y: null }, null, { y: { z: [] } }],
      map: [new Map(Object.entries({ b: 1, a: null })), new Map(), null, new Map([['c', 3]])],
      bytes: [Uint8Array.of(0, 255), new Uint8Array(), null, Uint8Array.of(7)],
      times: [[new sb.Timestamp('2024-01-02 03:04:05.000000006')], [], null, [null]],
      nothing: [null, null, null, null],
    }),
  intervals: () => {
    const bins = [
      new sb.Interval(0, 0.5, { closed: 'left' }),
      new sb.Interval(1, 2, { closed: 'left' }),
    ];
    return new sb.DataFrame({ bin: bins, gap: [new sb.Interval(0, 1), null] });
  },
  named_index: () => new sb.DataFrame({ k: ['x', 'y'], v: [1, 2] }).setIndex('k'),
  filtered: () => new sb.DataFrame({ v: [1, 2, 3] }).filter(sb.col('v').ne(2)),
  range_index: () => new sb.DataFrame({ v: [1, 2, 3] }).iloc(sb.slice(1)),
  multi_index: () =>
    new sb.DataFrame({
      k: ['x', 'x'],
      t: typed([TIMES[0], TIMES[2]], 'datetime64[us]'),
      v: [1, 2],
    }).setIndex(['k', 't']),
  number_labels: () => new sb.DataFrame([[1, 2]], { columns: [10, 20] }),
  multi_columns: () =>
    new sb.DataFrame({ k: ['x', 'x'], v: [1, 2] }).groupby('k').agg({ v: ['min', 'max'] }),
  periods: () => new sb.DataFrame({ p: [1, 2].map((q) => new sb.Period(`2024Q${q}`)) }),
  bins: () => new sb.DataFrame({ b: sb.cut(new sb.Series([1]), [0, 2, 4]) }),
  no_rows: () => new sb.DataFrame({ v: [1], s: ['a'], b: [true] }).head(0),
  large,
};

const FORMATS = [
  ['toParquet', 'parquet', [null, 'snappy', 'zstd', 'lz4', 'gzip', 'brotli']],
  ['toFeather', 'arrow', [null, 'zstd', 'lz4']],
];

for (const [name, make] of Object.entries(FRAMES)) {
  const frame = make();
  for (const [method, format, compressions] of FORMATS) {
    for (const compression of compressions) {
      const path = join(process.argv[2], `${name}.${compression}.${format}`);
      await frame[method](path, { compression });
    }
  }
}
