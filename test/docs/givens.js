// What the manual's examples take for granted: these names, and some files in the current folder.
import { writeFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import * as sb from 'sunbear';

/** @type {(row: (i: number) => object) => sb.DataFrame} */
const table = (row) => new sb.DataFrame(Array.from({ length: 60 }, (_, i) => row(i)));
const dayAt = (i) => new Date(Date.UTC(2024, 0, 1 + i));
const CITIES = ['Oslo', 'Lima', 'Pune'];

export const trips = table((i) => ({
  ...{ day: dayAt(i), start: dayAt(i), year: 2023 + (i % 2), vendor: i % 2, riders: i % 5 },
  ...{ city: CITIES[i % 3], zone: i % 4, payment: i % 3 ? 'card' : 'cash', text: `trip ${i}` },
  ...{ fare: 2.5 + 3 * i, tip: i % 7, tax: 0.5, distance: 1 + (i % 11), 'trip km': 1 + i },
  ...{ Origin: CITIES[i % 3], Destination: CITIES[i % 2], 'Trip Count': 1 + i },
  ...{ longitude: i / 10, latitude: i / 20 },
}));
export const df = trips;
export const more = trips;
export const a = trips;
export const b = trips;
export const march = trips.head(30);
export const april = trips.tail(30);
export const invoices = table((i) => ({ sent: dayAt(i) }));
export const sales = table((i) => ({ day: dayAt(i), total: i, region: `r${i}`, 2023: i, 2024: 9 }));
export const prices = table((i) => ({ open: i, close: i + 1 }));
export const cars = table((i) => ({ weight: 900 + i, mpg: 60 - i, origin: CITIES[i % 3] }));
export const log = table((i) => ({ stamp: `13/02/2024 09:${10 + (i % 50)}` }));
export const raw = table((i) => ({
  ' Name': `First${i} Last`,
  'Email ': `${i}@example.org`,
  Phone: '555-0100',
}));

const events = table((i) => ({ user: i % 3, clicks: i }));
export const bytes = Buffer.from(events.toJson({ orient: 'records' }));
export const url = 'data:text/html,<table id="prices"><tr><th>price<tr><td>3</table>';
export const signal = new AbortController().signal;
export const request = Readable.from([Buffer.from('a;b\n1;2\n')]);
export const response = new Writable({ write: (_chunk, _encoding, done) => done() });
export const onProgress = () => {};
export const insert = async (_records) => {};

/** A frame is lazy, so a line that only makes one is given to this, which computes it. */
export const looked = {
  set at(value) {
    value?.collectSync?.();
  },
};

/** One square, with its `name`. */
function writeShapefile(name) {
  const ints = (...values) => Buffer.from(Int32Array.from(values).buffer);
  const doubles = (...values) => Buffer.from(Float64Array.from(values).buffer);
  const box = doubles(0, 0, 4, 4);
  const shape = Buffer.concat([ints(5), box, ints(1, 5, 0), doubles(0, 0, 0, 4, 4, 4, 4, 0, 0, 0)]);
  const start = ints(9994, 0, 0, 0, 0, 0, 54 + shape.length / 2).swap32();
  const header = [start, ints(1000, 5), box, Buffer.alloc(32), ints(1, shape.length / 2).swap32()];
  writeFileSync(`${name}.shp`, Buffer.concat([...header, shape]));
  const dbf = Buffer.alloc(64);
  dbf.set([3, 124, 1, 1, 1, 0, 0, 0, 65, 0, 6, 0]);
  dbf.write('name\0\0\0\0\0\0\0C\0\0\0\0\x05', 32);
  writeFileSync(`${name}.dbf`, Buffer.concat([dbf, Buffer.from('\r north')]));
}

const csv = trips.toCsv({ index: false });
const hourly = trips.get(['day', 'riders', 'Origin', 'Destination', 'Trip Count']);
const loans = table((i) => ({ region: CITIES[i % 3], income: i, debt: i % 9, repaid: i > 25 }));
for (const [name, contents] of Object.entries({
  '2019.csv': hourly.toCsv({ index: false, header: false }),
  'trips.csv': csv,
  'huge.csv': csv,
  'trips.csv.gz': gzipSync(csv),
  'trips.arrow': trips.toFeather(),
  'trips.parquet': trips.toParquet(),
  'loans.parquet': loans.toParquet(),
  'events.jsonl.gz': gzipSync(events.toJson({ lines: true })),
}))
  writeFileSync(name, contents);
await trips.toParquet('trips/', { partitionCols: ['year', 'vendor'] });
await trips.toExcel('shop.xlsx', { sheetName: 'Orders', index: false });
writeShapefile('zones');
