// GeoJSON polygons as the bytes that native/kernels/geo/regions.h takes.
import type { Expr } from '../algebra/expr.js';
import { scripted } from '../algebra/primitives.js';
import { decodeColumn } from '../columns/decode.js';
import { offsetsOf } from '../columns/encode.js';
import type { Column } from '../engine/addon.js';
import { importColumn } from '../engine/local.js';
import { perform, type Task } from '../engine/task.js';
import { DTypeError, ValueError } from '../errors.js';
import { OBJECT, STR } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { isMissing } from '../values/value.js';

type GeoJson = { type?: unknown; coordinates?: unknown; geometry?: unknown };

function outlineOf(cell: unknown, row: number): Uint8Array {
  const refuse = (expected: string, found: unknown): never => {
    throw new ValueError(
      `within: expected ${expected} in row ${row} of the shapes, found ${quote(found)}`,
    );
  };
  const listOf = (value: unknown): unknown[] =>
    Array.isArray(value) ? value : refuse('a list of coordinates', value);
  const shape = (cell as GeoJson | null)?.type === 'Feature' ? (cell as GeoJson).geometry : cell;
  if (isMissing(shape)) return new Uint8Array();
  const { type, coordinates } = shape as GeoJson;
  if (type !== 'Polygon' && type !== 'MultiPolygon')
    refuse('a GeoJSON Polygon or MultiPolygon', type ?? shape);
  const numbers: number[] = [];
  for (const polygon of type === 'Polygon' ? [coordinates] : listOf(coordinates)) {
    for (const ring of listOf(polygon).map(listOf)) {
      // The first point comes again, in case the ring is not closed.
      for (const point of [...ring, ...ring.slice(0, 1)]) {
        const [x, y] = listOf(point) as number[];
        if (!Number.isFinite(x) || !Number.isFinite(y)) refuse('finite coordinates', point);
        numbers.push(x, y);
      }
      numbers.push(Number.NaN, 0);
    }
    numbers.push(Number.NaN, 1);
  }
  return new Uint8Array(Float64Array.from(numbers).buffer);
}

function encoded(column: Column): Task<Column> {
  const run = (): Column => {
    const cells = decodeColumn(column, OBJECT, 1, 0, column.rows).map(outlineOf);
    const values = offsetsOf(cells, ({ length }) => length);
    return importColumn('str', [{ length: cells.length, values, bytes: Buffer.concat(cells) }]);
  };
  return perform({ run, start: async () => run() });
}

export function outlinesOf(geometry: Expr): Expr {
  if (geometry.type.kind === 'object') return scripted(encoded, STR, geometry);
  throw new DTypeError(`within: expected a column of GeoJSON objects, found ${geometry.type.name}`);
}
