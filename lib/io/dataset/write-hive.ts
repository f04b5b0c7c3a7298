// `partitionCols`: a folder with a `key=value` folder for each partition.
import { existsSync, promises as fs } from 'node:fs';
import { join } from 'node:path';
import type { Frame } from '../../algebra/frame.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { type Control, runAsync } from '../../engine/task.js';
import { FileError, ValueError } from '../../errors.js';
import { Recipe } from '../../planner/recipe.js';
import { valueType } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { columnPosition } from '../../verbs/columns.js';
import type { Writer } from '../outlet.js';
import { fieldNameOf } from '../pandas-labels.js';
import { fileError, type Place } from '../paths.js';
import { isHidden } from './find-files.js';
import { folderName, LONGEST_NAME, textOfKey } from './hive.js';
import { KEY_NOTES, notesOn } from './key-notes.js';
import { keyPositions, type Layout, writeFiles } from './write.js';

export const EXISTING_DATA = ['overwrite_or_ignore', 'delete_matching', 'error'] as const;

export interface Partitioning {
  readonly method: string;
  readonly keys: readonly unknown[];
  readonly extension: string;
  readonly existing: (typeof EXISTING_DATA)[number] | undefined;
  /** Whether the default index is stored, as other row labels are. */
  readonly keepsRange: boolean;
}

function folderFor(method: string, key: string, text: string | null): string {
  const name = folderName(key, text);
  if (Buffer.byteLength(name) <= LONGEST_NAME) return name;
  throw new ValueError(
    `${method}: column ${quote(key)} has ${quote(text)}, which is too long for the ${LONGEST_NAME} ` +
      "bytes of a folder's name. Partition by something shorter, such as its start.",
  );
}

const hasDefaultIndex = ({ index, indexNames }: Frame): boolean =>
  index.length === 1 && index[0].op === 'range' && indexNames[0] === null;

/** The files that are not hidden, by folder. */
async function listing(root: Place): Promise<Map<string, string[]>> {
  const files = new Map<string, string[]>();
  const folders = existsSync(root.path) ? [root.path] : [];
  for (const folder of folders) {
    const entries = (await fs.readdir(folder, { withFileTypes: true })).filter(
      ({ name }) => !isHidden(name),
    );
    const names = entries.filter((entry) => !entry.isDirectory()).map(({ name }) => name);
    if (names.length > 0) files.set(folder, names);
    for (const entry of entries) if (entry.isDirectory()) folders.push(join(folder, entry.name));
  }
  return files;
}

export async function writePartitioned(
  recipe: Recipe,
  root: Place,
  writer: Writer,
  { method, keys, extension, existing = 'overwrite_or_ignore', keepsRange }: Partitioning,
  control: Control,
): Promise<void> {
  const planned = Recipe.look([recipe], (frame) => {
    keyPositions(method, frame, keys);
    const names = keys.map((key) => fieldNameOf(frame.labels.at(columnPosition(frame, key))));
    return { names, renumbers: !keepsRange && hasDefaultIndex(frame) };
  });
  const { names, renumbers } = await runAsync(planned, control);
  const layout: Layout = {
    method,
    keys,
    extension,
    foldersOf: ({ values, types }) =>
      names.map((name, k) => folderFor(method, name, textOfKey(values[k], valueType(types[k])))),
    write: (frame, outlet, { types }) =>
      writer(
        renumbers ? toLabels(frame, [], []) : frame,
        outlet,
        new Map([[KEY_NOTES, notesOn(names, types)]]),
      ),
  };

  try {
    if (existsSync(join(root.path, '_delta_log')))
      throw new FileError(`${method}: ${root.name} is a Delta table. Use toDelta.`);
    const before = existing === 'overwrite_or_ignore' ? new Map() : await listing(root);
    if (existing === 'error' && before.size > 0)
      throw new FileError(`${method}: ${root.name} has files already`);
    const written = await writeFiles(recipe, root, layout, control);
    for (const folder of new Set(
      written.map((file) => join(root.path, ...file.names.slice(0, -1))),
    ))
      for (const name of before.get(folder) ?? []) await fs.rm(join(folder, name), { force: true });
  } catch (error) {
    throw fileError('write', root, error);
  }
}
