import { type Frame, newFrame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { fromValues } from '../../algebra/primitives.js';
import { tableRows } from '../../algebra/rows.js';
import { ParserError } from '../../errors.js';
import { OBJECT } from '../../types/dtype.js';
import { encodingIn, readAttributes } from './attributes.js';
import type { Part, Parts } from './parts.js';
import { readShapes } from './shapes.js';

/** The attributes, and then `geometry`. */
export async function shapefileFrame(parts: Parts, given: string | undefined): Promise<Frame> {
  const [shp, shx, dbf, cpg] = await Promise.all(
    (['shp', 'shx', 'dbf', 'cpg'] as const).map(parts),
  );
  const { name, bytes } = shp as Part;
  const all = readShapes(name, bytes, shx?.bytes);
  const encoding = given ?? (cpg && encodingIn(cpg.name, cpg.bytes));
  const table = dbf && readAttributes(dbf.name, dbf.bytes, encoding);
  if (table && table.deleted.length !== all.length) {
    throw new ParserError(
      `${dbf.name}: expected ${all.length} records, one for each shape, found ${table.deleted.length}`,
    );
  }
  const shapes = all.filter((_, i) => !table?.deleted[i]);
  const columns = [...(table?.columns ?? []), { name: 'geometry', values: shapes, type: OBJECT }];
  const rows = tableRows(shapes.length);
  return newFrame(
    rows,
    columns.map(({ values, type }) => fromValues(values, type, rows)),
    Labels.of(columns.map((column) => column.name)),
  );
}
