// A shapefile is several files of one name, side by side in a folder or in a zip.
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { runAsync } from '../../engine/task.js';
import { FileError, ValueError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import { type Content, contentOf, contentOfFile } from '../content.js';
import { fileError, placeOf } from '../paths.js';
import { Zip } from '../zip.js';

export interface Part {
  readonly name: string;
  readonly bytes: Buffer;
}

/** Reads the file that has an extension, if there is one. There is always a `shp`. */
export type Parts = (extension: 'shp' | 'shx' | 'dbf' | 'cpg' | 'prj') => Promise<Part | undefined>;

/** The name, less its extension, of the one shapefile among some files. macOS adds the hidden ones. */
function onlyStem(place: string, files: readonly string[], layer?: string): string {
  const stems = files
    .filter((it) => /(^|\/)[^./][^/]*\.shp$/i.test(it))
    .map((it) => it.slice(0, -4));
  const chosen = stems.filter(
    (stem) =>
      layer === undefined ||
      [stem, basename(stem)].some((it) => it.toLowerCase() === layer.toLowerCase()),
  );
  if (chosen.length === 1) return chosen[0];
  if (stems.length === 0) throw new FileError(`cannot read ${place}: it holds no .shp file`);
  throw new ValueError(`${place} holds the shapefiles ${quote(stems)}. Pass one as { layer }.`);
}

/** Extensions come in either case, whatever the others have. */
function partsAmong(
  files: readonly string[],
  stem: string,
  read: (file: string) => Promise<Part>,
): Parts {
  return async (extension) => {
    const alike = files.filter((it) => it.toLowerCase() === `${stem}.${extension}`.toLowerCase());
    const file = alike.find((it) => it.startsWith(stem)) ?? alike[0];
    return file === undefined ? undefined : read(file);
  };
}

async function partsIn(
  content: Content,
  layer: string | undefined,
  signal?: AbortSignal,
): Promise<Parts> {
  const { name } = content;
  const bytes = await runAsync(content.read(), { signal });
  if (bytes.toString('latin1', 0, 2) !== 'PK')
    return async (extension) => (extension === 'shp' ? { name, bytes } : undefined);
  const zip = new Zip(bytes, name);
  return partsAmong(zip.paths, onlyStem(name, zip.paths, layer), async (file) => ({
    name: `${file} in ${name}`,
    bytes: zip.read(file),
  }));
}

/** From the path of any of the files, with or without its extension; of their folder; or a zip. */
export async function partsOf(
  method: string,
  source: unknown,
  { layer, signal }: { layer?: string; signal?: AbortSignal },
): Promise<Parts> {
  if (source instanceof Uint8Array) return partsIn(contentOf(method, source), layer, signal);
  const place = placeOf(method, source, 'a path, a file URL or a Uint8Array');
  if (/\.zip$/i.test(place.path)) return partsIn(contentOfFile(place), layer, signal);
  const isFolder = await stat(place.path).then(
    (it) => it.isDirectory(),
    () => false,
  );
  const [folder, shown] = [place.path, place.name].map((it) => (isFolder ? it : dirname(it)));
  const files = await readdir(folder).catch((error) => {
    throw fileError('read', place, error);
  });
  const named = basename(place.path).replace(/\.(shp|shx|dbf|cpg|prj)$/i, '');
  if (!isFolder && !files.some((it) => it.toLowerCase() === `${named}.shp`.toLowerCase()))
    throw new FileError(`cannot read ${place.name}: there is no file ${join(folder, named)}.shp`);
  if (!isFolder && layer !== undefined) onlyStem(place.name, [`${named}.shp`], layer);
  return partsAmong(files, isFolder ? onlyStem(place.name, files, layer) : named, async (file) => {
    const content = contentOfFile({ path: join(folder, file), name: join(shown, file) });
    return { name: content.name, bytes: await runAsync(content.read(), { signal }) };
  });
}
