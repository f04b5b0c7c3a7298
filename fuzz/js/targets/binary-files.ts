// Shapefiles, and what TypeScript reads of Parquet and Arrow: footers, flatbuffers, metadata, tables.
import * as arrow from 'apache-arrow';
import * as sb from '../../../lib/index.js';
import { readAttributes } from '../../../lib/io/shapefile/attributes.js';
import { readShapes } from '../../../lib/io/shapefile/shapes.js';
import recorded from '../../../test/science/recorded.json' with { type: 'json' };
import { FEATHER, PARQUET, TABLES } from '../../samples.js';
import { look, type Parser } from '../parser.js';

export { SunbearError } from '../../../lib/errors.js';
export const SOURCES = /lib\/io\/pandas-/;

const tables = TABLES.map((df) => df.toArrow({ arrow }));
const tableFor = (bytes: Buffer) => (bytes[0] ?? 0) % tables.length;

/** Every buffer of an array, and of those in it. */
function buffersIn(data: arrow.Data): Buffer[] {
  const own = [data.values, data.valueOffsets, data.nullBitmap, data.typeIds].filter(Boolean);
  return [
    ...own.map((view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength)),
    ...[...data.children, ...(data.dictionary?.data ?? [])].flatMap(buffersIn),
  ];
}

/** Copies, which share no memory with a frame. */
const copies = tables.map((table) => arrow.tableFromIPC(arrow.tableToIPC(table)));
const buffers = copies.map(({ batches }) => buffersIn(batches[0].data));

const shapefileParts = (part: string) =>
  recorded.shapefiles.map(({ files }) => Buffer.from(files[part], 'base64'));

export const parsers: Parser[] = [
  { name: 'shp', seeds: shapefileParts('shp'), parse: (bytes) => readShapes('a.shp', bytes) },
  { name: 'dbf', seeds: shapefileParts('dbf'), parse: (bytes) => readAttributes('a.dbf', bytes) },
  {
    name: 'parquet',
    seeds: PARQUET,
    parse(bytes) {
      const df = sb.readParquet(bytes);
      return [look(df), look(df.filter(sb.col('x').gt(0)))];
    },
  },
  { name: 'feather', seeds: FEATHER, parse: (bytes) => look(sb.readFeather(bytes)) },
  {
    name: 'pandas metadata',
    seeds: tables.map(({ schema }, i) => String.fromCharCode(i) + schema.metadata.get('pandas')),
    parse(bytes) {
      const table = tables[tableFor(bytes)];
      table.schema.metadata.set('pandas', bytes.toString('utf8', 1));
      return look(sb.fromArrow(table));
    },
  },
  {
    name: 'fromArrow',
    seeds: buffers.map((each, i) => Buffer.concat([Buffer.of(i), ...each])),
    parse(bytes) {
      let at = 1;
      for (const buffer of buffers[tableFor(bytes)])
        at += bytes.copy(buffer.fill(0), 0, Math.min(at, bytes.length));
      return look(sb.fromArrow(copies[tableFor(bytes)]));
    },
  },
];
