// Which files a folder, a glob or a list stands for.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative, sep } from 'node:path';
import { FileError, ValueError } from '../../errors.js';
import { isOpened } from '../content.js';
import { fileError, type Place, placeOf } from '../paths.js';

export interface Member extends Place {
  /** The names of the folders that may say which partition it is in, outermost first. */
  readonly folders: readonly string[];
}

export interface DataSet {
  /** What `explain()` calls it. */
  readonly name: string;
  /** In order. There is at least one. */
  readonly files: readonly Member[];
}

/** How much of each file's start is kept, to tell whether it has changed. There may be very many. */
export const COMPARED_IN_SETS = 2 ** 9;

const EXPECTED = 'a path, a folder, a glob, a file URL, a list of those or a Uint8Array';

/** Loaded on first use. */
const globber = (): typeof import('tinyglobby') => createRequire(import.meta.url)('tinyglobby');

/** Such as `_SUCCESS`, `_temporary` and `.part-0.crc`. A key may start with an underscore. */
export const isHidden = (name: string): boolean => /^\.|^_[^=]*$/.test(name);

/** By code unit, so that the order is the same in every locale. */
const inOrder = (names: string[]): string[] => names.sort();

/** Windows takes either slash. */
const segmentsOf = (path: string): string[] => path.replaceAll(sep, '/').split('/');

/** In a glob or a list no folder is the root, so all that the path names may be partitions. */
const asWritten = ({ path, name }: Place): Member => ({
  path,
  name,
  folders: segmentsOf(name).slice(0, -1),
});

function walk(folder: Member, found: Member[], above: ReadonlySet<string>): void {
  const real = realpathSync(folder.path);
  if (above.has(real)) return;
  const entries = new Map(
    readdirSync(folder.path, { withFileTypes: true }).map((entry) => [entry.name, entry]),
  );
  for (const name of inOrder([...entries.keys()])) {
    if (isHidden(name)) continue;
    const place = { path: join(folder.path, name), name: join(folder.name, name) };
    const entry = entries.get(name);
    const kind = entry?.isSymbolicLink() ? statSync(place.path) : entry;
    if (kind?.isFile()) found.push({ ...place, folders: folder.folders });
    else if (kind?.isDirectory())
      walk({ ...place, folders: [...folder.folders, name] }, found, new Set([...above, real]));
  }
}

function inFolder(method: string, place: Place): Member[] {
  if (statSync(join(place.path, '_delta_log'), { throwIfNoEntry: false })) {
    throw new FileError(
      `${method}: ${place.name} is a Delta table, whose files may hold deleted rows. Use readDelta.`,
    );
  }
  const found: Member[] = [];
  walk({ ...place, folders: [] }, found, new Set());
  return found;
}

/** A wildcard matches no hidden name, unless the pattern spells its start. */
function matching(method: string, { name }: Place): Member[] {
  const { globSync, isDynamicPattern } = globber();
  const segments = segmentsOf(name);
  const fixed = segments.findIndex((segment) => isDynamicPattern(segment));
  const base = placeOf(
    method,
    `${segments.slice(0, fixed).join('/') || (fixed > 0 ? '' : '.')}/`,
    '',
  );
  const wild = segments.slice(fixed);
  const showsHidden = wild.some((segment) => /^[._]/.test(segment));
  const options = { cwd: base.path, absolute: true, expandDirectories: false };
  const pattern = wild.join('/').replace(/\/$/, '');
  return inOrder(globSync([pattern, `${pattern}/**`], options)).flatMap((path) => {
    const names = relative(base.path, path).split(sep);
    if (!showsHidden && names.some(isHidden)) return [];
    return asWritten({ path, name: join(base.name, ...names) });
  });
}

/** Nothing, if the place is a single file or is nowhere. */
function expanded(method: string, given: unknown): Member[] | undefined {
  const place = placeOf(method, given, EXPECTED);
  let found: Member[];
  try {
    const stats = statSync(place.path, { throwIfNoEntry: false });
    const isGlob = typeof given === 'string' && /^(?!\w+:\/\/)[^\n]*[*?[{][^\n]*$/.test(given);
    if (
      stats
        ? !stats.isDirectory()
        : !isGlob || !globber().isDynamicPattern(segmentsOf(place.name).join('/'))
    )
      return undefined;
    found = stats ? inFolder(method, place) : matching(method, place);
  } catch (error) {
    throw fileError('read', place, error);
  }
  if (found.length > 0) return found;
  throw new FileError(`${method}: found no files in ${place.name}`);
}

/** Nothing, if `source` is a single file, or bytes. */
export function dataSetOf(method: string, source: unknown): DataSet | undefined {
  if (source instanceof Uint8Array || isOpened(source)) return undefined;
  if (!Array.isArray(source)) {
    const files = expanded(method, source);
    return files && { name: placeOf(method, source, EXPECTED).name, files };
  }
  if (source.length === 0) throw new ValueError(`${method}: expected some files, found []`);
  const files = Array.from(source).flatMap((item) =>
    (expanded(method, item) ?? [placeOf(method, item, EXPECTED)]).map(asWritten),
  );
  return { name: `${files[0].name} and others`, files };
}
