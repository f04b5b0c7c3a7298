import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readCrs, readShapefile, within } from '../../lib/geo/index.js';
import * as sb from '../../lib/index.js';
import { newZip } from '../../lib/io/zip.js';
import { describeEverywhere } from '../configurations.js';
import { scratchFolder } from '../io/scratch-folder.js';
import { uniforms } from '../ml/close.js';
import { recorded } from './recorded.js';

const shapesOf = (shapes) => new sb.DataFrame(shapes.map((geometry, id) => ({ id, geometry })));
const TRIANGLE = {
  type: 'Polygon',
  coordinates: [
    [
      [0, 0],
      [4, 0],
      [0, 4],
    ],
  ],
};

describeEverywhere('within', () => {
  test('finds what Shapely does, with holes, islands, overlaps and points on edges', () => {
    const { shapes, inside } = recorded.regions;
    const grid = Array.from({ length: 41 * 41 }, (_, i) => ({
      x: Math.floor(i / 41) / 2,
      y: (i % 41) / 2,
    }));
    const pairs = inside.flatMap((points, shape) => points.map((point) => [point, shape]));
    const found = within(new sb.DataFrame(grid), shapesOf(shapes)).get(['id']).resetIndex();
    expect(found.values).toEqual(pairs.sort((a, b) => a[0] - b[0]));
  });
});

describe('within', () => {
  test('keeps labels, suffixes shared ones, and passes over what is missing', () => {
    const points = new sb.DataFrame(
      { id: [7, 8], lon: [null, 1], lat: [1, 1] },
      { index: ['a', 'b'] },
    );
    const shapes = shapesOf([null, { type: 'Feature', geometry: TRIANGLE }]);
    const found = within(points, shapes, { x: 'lon', y: 'lat' });
    expect(found.toDict('index')).toEqual({ b: { id_left: 8, lon: 1, lat: 1, id_right: 1 } });
    expect(within(points, shapes.head(0), { x: 'lon', y: 'lat' }).length).toBe(0);
  });

  test('is lazy, and names what it cannot use', () => {
    const points = new sb.DataFrame({ x: [1], y: [1], s: ['a'] });
    const found = within(points, shapesOf([TRIANGLE, { type: 'Point', coordinates: [1, 1] }]));
    expect(found.columns.toArray()).toEqual(['x', 'y', 's', 'id']);
    expect(() => found.values).toThrow(/MultiPolygon in row 1 of the shapes, found 'Point'/);
    expect(() => within(points, shapesOf([TRIANGLE]), { x: 's' })).toThrow(/numbers in column 's'/);
    expect(() => within(points, points, { geometry: 's' })).toThrow(/GeoJSON objects, found str/);
  });
});

const { folder } = scratchFolder();

const filesOf = ({ files }) =>
  Object.fromEntries(Object.keys(files).map((key) => [key, Buffer.from(files[key], 'base64')]));

function saved(files, stem = 'a'): string {
  const own = mkdtempSync(join(folder, 'shapes'));
  for (const key in files) if (files[key]) writeFileSync(join(own, `${stem}.${key}`), files[key]);
  return own;
}

const patched = (bytes: Buffer, at: number, ...patch: number[]) =>
  Buffer.concat([bytes.subarray(0, at), Buffer.from(patch), bytes.subarray(at + patch.length)]);

describe('readShapefile', () => {
  const files = filesOf(recorded.shapefiles[0]);
  const { shp, dbf } = files;
  const names = async (source, options?) =>
    (await readShapefile(source, options)).get('name').toArray();
  const firstRecord = dbf.readUInt16LE(8);

  test.each(recorded.shapefiles)('reads what pyshp wrote with $name', async (it) => {
    const found = (await readShapefile(saved(filesOf(it)))).get('geometry').toArray();
    const heights = {
      linez: [
        [0, 0, 7],
        [1, 2, 8],
      ],
      pointz: [1, 2, 7],
    }[it.name];
    const expected = it.geometry.map((shape) => ({
      ...shape,
      coordinates: heights ?? shape.coordinates,
    }));
    expect(found).toEqual([...expected, null]);
  });

  test('gives attributes their types', async () => {
    const df = (await readShapefile(saved(files))).drop({ columns: 'geometry' });
    const day = new sb.Timestamp('1999-12-31');
    expect(df.dtypes.toArray()).toEqual(['str', 'int64', 'float64', 'bool', 'datetime64[us]']);
    expect(df.values).toEqual([
      ['Tromsø', 2n ** 53n + 1n, 0, true, day],
      ['007', -4, 1, false, day],
      [null, null, null, null, null],
    ]);
  });

  test('finds the files in either case, by any of their names, and in a zip', async () => {
    const own = saved({ SHP: shp, DBF: dbf, prj: 'GEOGCS["x"]\r\n' }, 'my.map');
    const zip = newZip();
    for (const key in files) zip.addFile(`maps/a.${key}`, files[key]);
    zip.addFile('__MACOSX/maps/._a.shp', Buffer.from('junk'));
    for (const source of [own, `${own}/my.map`, `${own}/my.map.SHP`, zip.toBuffer()])
      expect(await names(source)).toEqual(['Tromsø', '007', null]);
    expect([await readCrs(own), await readCrs(zip.toBuffer())]).toEqual(['GEOGCS["x"]', null]);
    expect((await readShapefile(shp)).shape).toEqual([3, 1]);
    zip.addFile('Roads.shp', shp);
    await expect(readShapefile(zip.toBuffer())).rejects.toThrow(/Pass one as \{ layer \}/);
    expect((await readShapefile(zip.toBuffer(), { layer: 'Roads' })).shape).toEqual([3, 1]);
  });

  test('takes the encoding from the option, the .cpg or the table, in that order', async () => {
    const table = patched(patched(dbf, firstRecord + 6, 0xf8, 0x20), 29, 0x03);
    const first = async (cpg, options?) =>
      (await names(saved({ shp, dbf: table, cpg }), options))[0];
    expect(await first(undefined)).toBe('Tromsø');
    expect(await first('\ufeffANSI 1251\r\n')).toBe('Tromsш');
    expect(await first('88592')).toBe('Tromsř');
    expect(await first('nonsense', { encoding: 'latin1' })).toBe('Tromsø');
  });

  test('leaves out a deleted record, and its shape', async () => {
    const df = await readShapefile(saved({ shp, dbf: patched(dbf, firstRecord, 0x2a) }));
    expect([df.at(0, 'name'), df.at(0, 'geometry').type]).toEqual(['007', 'Polygon']);
  });

  test.each([
    [{ shp: shp.subarray(0, 200) }, /a\.shp is cut short/],
    [{ shp: patched(shp, 148, 255, 255, 255, 127) }, /record 1: expected \d+ bytes for its points/],
    [{ shp: patched(shp, 108, 31) }, /record 1: .* found a multipatch/],
    [{ dbf: dbf.subarray(0, -9) }, /a\.dbf is cut short/],
    [{ dbf: patched(dbf, 4, 2) }, /expected 3 records, one for each shape, found 2/],
    [{ dbf: patched(dbf, firstRecord + 20, 0x78) }, /row 1: expected a number in 'id'/],
    [{ cpg: 'nonsense' }, /a\.cpg: expected an encoding/],
    [{ shp: undefined }, /holds no \.shp file/],
  ])('damage %# is named', async (damaged, message) => {
    await expect(readShapefile(saved({ ...files, ...damaged }))).rejects.toThrow(message);
  });

  test('any changed byte gives a frame or a ParserError', async () => {
    const draw = uniforms(5);
    const outcomes = new Set();
    for (let trial = 0; trial < 150; trial++) {
      const zip = newZip();
      for (const [k, [key, bytes]] of Object.entries(files).entries()) {
        const changed = patched(bytes, Math.floor(draw() * bytes.length), Math.floor(draw() * 256));
        zip.addFile(`a.${key}`, trial % 3 === k ? changed : bytes);
      }
      outcomes.add(
        await readShapefile(zip.toBuffer()).then(
          () => 'read',
          (error) => error.name,
        ),
      );
    }
    expect(outcomes).toEqual(new Set(['read', 'ParserError']));
  });
});
