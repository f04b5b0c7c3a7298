// The records of a .shp file, as GeoJSON. No count in the file is believed until its bytes are seen.
import { checkHeapRoom } from '../../columns/heap-room.js';
import { ParserError } from '../../errors.js';
import type { Geometry, Position } from './geometry.js';
import { polygonsOf } from './rings.js';

const FILE_CODE = 9994;
const HEADER = 100;
/** A record's type and bounding box, which come before its counts. */
const COUNTS = 36;
const HEAP_BYTES_PER_POINT = 72;

function need(record: Buffer, size: number): void {
  if (size > record.length)
    throw new ParserError(`expected ${size} bytes for its points, found ${record.length}`);
}

function countAt(record: Buffer, offset: number): number {
  need(record, offset + 4);
  return record.readUInt32LE(offset);
}

/** @param gap The bytes between the last y and the first z, if there are any of those. */
function pointsAt(record: Buffer, offset: number, count: number, gap?: number): Position[] {
  const heights = offset + 16 * count + (gap ?? 0);
  need(record, gap === undefined ? heights : heights + 8 * count);
  return Array.from({ length: count }, (_, i) => {
    const [x, y] = [record.readDoubleLE(offset + 16 * i), record.readDoubleLE(offset + 16 * i + 8)];
    if (!Number.isFinite(x) || !Number.isFinite(y))
      throw new ParserError(`expected finite coordinates, found (${x}, ${y})`);
    return gap === undefined ? [x, y] : [x, y, record.readDoubleLE(heights + 8 * i)];
  });
}

function partsOf(record: Buffer, hasZ: boolean): Position[][] {
  const [count, total] = [countAt(record, COUNTS), countAt(record, COUNTS + 4)];
  const points = pointsAt(record, COUNTS + 8 + 4 * count, total, hasZ ? 16 : undefined);
  const startOf = (part: number) => (part < count ? countAt(record, COUNTS + 8 + 4 * part) : total);
  if (startOf(0) !== 0)
    throw new ParserError('expected its first part to start at its first point');
  return Array.from({ length: count }, (_, part) => {
    if (startOf(part) > startOf(part + 1))
      throw new ParserError(
        `expected part ${part + 1} to start before the next, among ${total} points`,
      );
    return points.slice(startOf(part), startOf(part + 1));
  }).filter(({ length }) => length > 0);
}

/** By the last digit of a shape's type. Its tens are 1 if it has heights, and 2 if only measures. */
const READERS: Record<number, (record: Buffer, hasZ: boolean) => Geometry | null> = {
  1(record, hasZ) {
    need(record, 20);
    // How some programs write a point that is empty.
    if (Number.isNaN(record.readDoubleLE(4))) return null;
    return { type: 'Point', coordinates: pointsAt(record, 4, 1, hasZ ? 0 : undefined)[0] };
  },
  3(record, hasZ) {
    const lines = partsOf(record, hasZ);
    if (lines.length > 1) return { type: 'MultiLineString', coordinates: lines };
    return lines.length > 0 ? { type: 'LineString', coordinates: lines[0] } : null;
  },
  5(record, hasZ) {
    const polygons = polygonsOf(partsOf(record, hasZ));
    if (polygons.length > 1) return { type: 'MultiPolygon', coordinates: polygons };
    return polygons.length > 0 ? { type: 'Polygon', coordinates: polygons[0] } : null;
  },
  8(record, hasZ) {
    const points = pointsAt(record, COUNTS + 4, countAt(record, COUNTS), hasZ ? 16 : undefined);
    return points.length > 0 ? { type: 'MultiPoint', coordinates: points } : null;
  },
};

function geometryOf(record: Buffer): Geometry | null {
  const type = countAt(record, 0);
  if (type === 0) return null;
  const read = type < 30 ? READERS[type % 10] : undefined;
  if (read) return read(record, type > 10 && type < 20);
  const found = type === 31 ? 'a multipatch' : `type ${type}`;
  throw new ParserError(`expected a point, a line or a polygon, found ${found}`);
}

/** Where each record starts. An editor may leave gaps between them, which only the .shx shows. */
function* offsetsOf(shp: Buffer, end: number, shx: Buffer | undefined): Generator<number> {
  if (shx) for (let at = HEADER; at + 8 <= shx.length; at += 8) yield 2 * shx.readUInt32BE(at);
  else for (let at = HEADER; at < end; at += 8 + 2 * shp.readUInt32BE(at + 4)) yield at;
}

export function readShapes(name: string, shp: Buffer, shx?: Buffer): (Geometry | null)[] {
  if (shp.length < HEADER || shp.readUInt32BE(0) !== FILE_CODE)
    throw new ParserError(`${name}: expected a shapefile, found other bytes`);
  const end = 2 * shp.readUInt32BE(24);
  if (end > shp.length)
    throw new ParserError(`${name} is cut short: expected ${end} bytes, found ${shp.length}`);
  if (shx && (shx.length < HEADER || 2 * shx.readUInt32BE(24) !== shx.length))
    throw new ParserError(`${name}: its .shx is cut short or corrupt. It can be read without one.`);
  checkHeapRoom(Math.floor(shp.length / 16), HEAP_BYTES_PER_POINT);
  const shapes: (Geometry | null)[] = [];
  // Records that shared their bytes could make a small file a huge frame.
  let unread = shp.length - HEADER;
  try {
    for (const at of offsetsOf(shp, end, shx)) {
      const size =
        at >= HEADER && at + 8 <= shp.length ? 8 + 2 * shp.readUInt32BE(at + 4) : Infinity;
      unread -= size;
      if (at + size > shp.length || unread < 0)
        throw new ParserError('it lies outside the file, or over another record');
      shapes.push(geometryOf(shp.subarray(at + 8, at + size)));
    }
  } catch (error) {
    if (!(error instanceof ParserError)) throw error;
    throw new ParserError(`${name}, record ${shapes.length + 1}: ${error.message}`);
  }
  return shapes;
}
