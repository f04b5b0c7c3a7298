// Writes a target's stages and first inputs to a folder. The stages are those that real queries run.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addon } from '../../lib/engine/addon.js';
import * as sb from '../../lib/index.js';
import { CSV, FEATHER, flat, JSONS, nested, PARQUET } from '../samples.js';

/** What parts the cells of an input that is a column of text. */
const BETWEEN_CELLS = Buffer.of(0x1e);

function onCells() {
  const text = (...cells: string[]) => new sb.Series(cells);
  const numbers = text('1', '-20.5e-3', ' 18446744073709551615', 'inf');
  const times = text('2024-03-01 09:30:00.5', '2024-03-01');
  const objects = new sb.Series([1, 2.5, 'é', true, [1, ['a']], { a: 1 }, flat.get('t').iloc(0)]);
  const lists = nested.get('l');
  const formats = ['%d/%m/%y %I:%M:%S.%f %p %z', '%a %B %d %Y %Z', '%Y %j', '%G %V %u', '%Y%m%d%H'];
  const time = new sb.Timestamp('2024-03-01 09:30', { tz: 'UTC' });
  return [
    () => sb.toNumeric(numbers, { errors: 'coerce' }),
    ...['int64', 'uint8', 'float32', 'decimal(30, 4)'].map(
      (to) => () => text('1', '25').astype(to),
    ),
    () => times.astype('datetime64[ns]'),
    () =>
      sb.toDatetime(text('1 March 2024 9:30 pm', '3/1/24'), { format: 'mixed', errors: 'coerce' }),
    () => sb.toDatetime(times, { format: 'ISO8601', errors: 'coerce' }),
    ...formats.map(
      (format) => () => sb.toDatetime(text(time.strftime(format)), { format, errors: 'coerce' }),
    ),
    () =>
      sb.toTimedelta(text('1 days 02:03:04.5', '-1h 30min', 'P1DT2H3.5S'), { errors: 'coerce' }),
    ...[objects, lists].flatMap((cells) => [
      () => cells.explode(),
      () => cells.astype('str'),
      () => cells.inferObjects(),
      () => cells.toJson(),
      () => cells.toFrame().toParquet(),
      () => cells.toFrame().toFeather(),
    ]),
    () => lists.str.join('+'),
    () => lists.str.get(-1),
  ];
}

const QUERIES = {
  text: () => [
    ...CSV.map(
      ([text, options]) =>
        () =>
          sb.readCsv(Buffer.from(text), options),
    ),
    () => sb.readFwf(Buffer.from(flat.toString())),
    ...JSONS.map(
      ([text, options]) =>
        () =>
          sb.readJson(Buffer.from(text), options),
    ),
    ...onCells(),
  ],
  binary: () => [
    ...PARQUET.map((file) => () => sb.readParquet(file)),
    ...PARQUET.slice(0, 5).map((file) => () => sb.readParquet(file).tail(1)),
    ...FEATHER.map((file) => () => sb.readFeather(file)),
  ],
};

/** As `read_spec` in fuzzer.cc reads it. */
function written(value: unknown): string {
  if (value === null || value === undefined) return 'n';
  if (typeof value === 'boolean') return value ? 't' : 'f';
  if (typeof value === 'number') return `d${value} `;
  if (typeof value === 'string') return `s${Buffer.byteLength(value)} ${value}`;
  if (Array.isArray(value)) return `l${value.length} ${value.map(written).join('')}`;
  const entries = Object.entries(value);
  return `r${entries.length} ${entries.flat().map(written).join('')}`;
}

/** A stage's one input as bytes, if it is a file or a column of text. */
function seedOf(kind: string, id: number): Buffer | undefined {
  const chunks = addon.shareColumn(id);
  if (kind !== 'memory')
    return kind === 'concat' ? undefined : Buffer.concat(chunks.map((it) => it.values));
  const [{ length, values, bytes } = {}] = chunks;
  if (!bytes) return undefined;
  const cell = (i: number) =>
    bytes.subarray(values.readInt32LE(4 * i), values.readInt32LE(4 * i + 4));
  return Buffer.concat(
    Array.from({ length }, (_, i) => [BETWEEN_CELLS, cell(i)])
      .flat()
      .slice(1),
  );
}

const [name, folder] = process.argv.slice(2);
const seeds = new Map<string, Buffer>();
const queries = QUERIES[name]();
const { run } = addon;
addon.run = (stage, inputs, context) => {
  const { kind } = stage.source;
  const seed = inputs.length === 1 && seedOf(kind, inputs[0]);
  const size = name === 'binary' && seed ? seed.length : 0;
  if (seed) seeds.set(written({ stage, size }), seed);
  return run.call(addon, stage, inputs, context);
};
for (const query of queries) {
  try {
    query().collectSync?.();
  } catch (error) {
    // The stages that led to a refusal are wanted too.
    if (!(error instanceof sb.SunbearError)) throw error;
  }
}
if (name === 'binary') {
  for (const codec of ['snappy', 'lz4_block', 'lz4_hadoop', 'lz4_frame'])
    seeds.set(written({ codec }), Buffer.from(flat.toCsv().repeat(2)));
}

mkdirSync(join(folder, 'corpus'), { recursive: true });
writeFileSync(join(folder, 'stages'), `l${seeds.size} ${[...seeds.keys()].join('')}`);
for (const [i, seed] of [...seeds.values()].entries())
  writeFileSync(join(folder, 'corpus', `seed-${i}`), Buffer.concat([Buffer.of(i, 0), seed]));
if (seeds.size > 256) throw new Error(`one byte cannot pick among ${seeds.size} stages`);
