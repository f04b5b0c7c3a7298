// sunbear/geo: shapefiles, and which shapes hold which points.
import '../index.js';
import { frameArgument } from '../api/data-arguments.js';
import { DataFrame } from '../api/dataframe.js';
import { CONTROL } from '../api/execution.js';
import { wrap } from '../api/labelled.js';
import { anything, aString, parseOptions, satisfying } from '../api/options.js';
import { decodeText, isEncoding } from '../io/encoding.js';
import { partsOf } from '../io/shapefile/parts.js';
import { shapefileFrame } from '../io/shapefile/read.js';
import { Recipe } from '../planner/recipe.js';
import type { Label } from '../values/value.js';
import type { Suffixes } from '../verbs/merge-layout.js';
import { pointsWithin } from './within.js';

export type { Geometry, Position } from '../io/shapefile/geometry.js';

/** The options of `readShapefile`. */
export interface ShapefileOptions {
  /** Which shapefile, where a folder or a zip holds several: its name, with no extension. */
  layer?: string;
  /** Of the attributes' text. By default, what the .cpg or the table itself says. */
  encoding?: string;
  signal?: AbortSignal;
}

const SOURCE = { layer: aString(), signal: CONTROL.signal };

/**
 * A shapefile's attributes, and a `geometry` column of GeoJSON. It takes the path of the .shp, of
 * its folder or of a zip; or the bytes of a zip or of a .shp.
 * @example await geo.readShapefile(Buffer.from('no shapes')).catch((error) => error.name) // 'ParserError'
 */
export async function readShapefile(
  source: string | URL | Uint8Array,
  options?: ShapefileOptions,
): Promise<DataFrame> {
  const { encoding, ...rest } = parseOptions('readShapefile', options, {
    ...SOURCE,
    encoding: satisfying<string>('a known encoding', isEncoding),
  });
  const frame = await shapefileFrame(await partsOf('readShapefile', source, rest), encoding);
  return wrap<DataFrame>(DataFrame, Recipe.of(frame));
}

/**
 * The coordinate system of a shapefile, as the well-known text of its .prj; `null` if it has none.
 * @example await geo.readCrs(new Uint8Array(100)) // null
 */
export async function readCrs(
  source: string | URL | Uint8Array,
  options?: Omit<ShapefileOptions, 'encoding'>,
): Promise<string | null> {
  const parts = await partsOf('readCrs', source, parseOptions('readCrs', options, SOURCE));
  const prj = await parts('prj');
  return (prj && decodeText(prj.bytes, 'utf8').trim()) || null;
}

/** The options of `within`. */
export interface WithinOptions {
  /** The points' column of x, or longitude: `'x'` by default. */
  x?: Label;
  /** The points' column of y, or latitude: `'y'` by default. */
  y?: Label;
  /** The shapes' column of GeoJSON polygons: `'geometry'` by default. */
  geometry?: Label;
  /** For labels that both frames have: `['_left', '_right']` by default. */
  suffixes?: Suffixes;
}

/**
 * The rows of `points` that are inside a shape, with that shape's columns but for its geometry.
 * A point on a boundary is not inside, and one in several shapes has a row for each. It is lazy.
 * @example const geometry = { type: 'Polygon', coordinates: [[[0, 0], [4, 0], [0, 4], [0, 0]]] }; geo.within(new sb.DataFrame({ x: [1, 3], y: [1, 3] }), new sb.DataFrame([{ name: 'a', geometry }])).values // [[1, 1, 'a']]
 */
export function within(
  points: DataFrame<unknown>,
  shapes: DataFrame<unknown>,
  options?: WithinOptions,
): DataFrame {
  const isPair = (value: unknown): boolean =>
    Array.isArray(value) &&
    value.length === 2 &&
    value.every((it) => it === null || typeof it === 'string');
  const given = parseOptions('within', options, {
    x: anything<Label>(),
    y: anything<Label>(),
    geometry: anything<Label>(),
    suffixes: satisfying<Suffixes, Suffixes>('two suffixes', isPair, ['_left', '_right']),
  });
  const {
    x = 'x',
    y = 'y',
    geometry = 'geometry',
    suffixes: [left, right],
  } = given;
  return frameArgument('within', 'points', points).derive(
    (rows, areas) => pointsWithin(rows, areas, { x, y, geometry, suffixes: [left, right] }),
    frameArgument('within', 'shapes', shapes),
  );
}
