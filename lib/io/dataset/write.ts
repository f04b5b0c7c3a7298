// Writing a frame as many files, each with the rows of one partition.
import { promises as fs } from 'node:fs';
import { dirname, join } from 'node:path';
import { decategorize } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { type Frame, newFrame } from '../../algebra/frame.js';
import { valuesOf } from '../../algebra/in-memory.js';
import { Labels } from '../../algebra/labels.js';
import { type Grouped, groupby } from '../../algebra/operators/groupby.js';
import { maskSlice } from '../../algebra/operators/mask.js';
import { sortBy } from '../../algebra/operators/sort-by.js';
import { groupIds, literal, over } from '../../algebra/primitives.js';
import { columnAt } from '../../algebra/runs.js';
import type { Engine } from '../../engine/choice.js';
import { release } from '../../engine/memory.js';
import { settings } from '../../engine/settings.js';
import { type Control, runAsync, type Task } from '../../engine/task.js';
import { DTypeError, ValueError } from '../../errors.js';
import { forEachPart } from '../../planner/batches.js';
import { runnerOf } from '../../planner/engines.js';
import { confirmByScanning } from '../../planner/guesses.js';
import { cacheCells, collect } from '../../planner/look.js';
import { Recipe } from '../../planner/recipe.js';
import { type DType, valueType } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { columnPosition, dropColumnsAt } from '../../verbs/columns.js';
import { OpenFile } from '../open-file.js';
import { fillFile, type Outlet } from '../outlet.js';
import { fileError, type Place } from '../paths.js';
import { withDraftPath } from '../replace-file.js';

/** The most rows, in bytes, that are split at once. Each lot gives each of its partitions a file. */
const LOT_BYTES = 2 ** 29;
/** Files that are written side by side, so that one's flush overlaps the others' work. */
const AT_ONCE = 4;

/** What one file holds. */
export interface Share {
  /** The keys' values and types, in the order in which they were named. */
  readonly values: readonly unknown[];
  readonly types: readonly DType[];
  readonly rows: number;
  /** What the layout's `measures` came to. */
  readonly measures: readonly unknown[];
}

export interface Layout {
  readonly method: string;
  /** The labels of the columns to partition by. The files have the others. */
  readonly keys: readonly unknown[];
  readonly extension: string;
  foldersOf(share: Share): string[];
  write(frame: Frame, outlet: Outlet, share: Share): ReturnType<Outlet['write']>;
  /** Aggregates to compute for each file, from the columns that it has. */
  measures?(frame: Frame, groups: Grouped): Expr[];
}

export interface Written extends Share {
  /** The folders below the root, and then the file. */
  readonly names: readonly string[];
  readonly size: number;
}

/** The places of the columns to partition by. */
export function keyPositions(method: string, frame: Frame, keys: readonly unknown[]): number[] {
  const positions = keys.map((key) => columnPosition(frame, key));
  if (new Set(positions).size < keys.length)
    throw new ValueError(`${method}: partitionCols names a column twice`);
  if (positions.length === frame.labels.length)
    throw new ValueError(
      `${method}: expected a column for the files to hold, besides any partitionCols`,
    );
  const loose = positions.findIndex(
    (at) => valueType(columnAt(frame.columns, at).type).kind === 'object',
  );
  if (loose < 0) return positions;
  throw new DTypeError(
    `${method}: cannot partition by ${quote(keys[loose])}, which is of dtype object. Use astype first.`,
  );
}

function free({ columns, index }: Frame): void {
  for (const expr of new Set([...columns, ...index]))
    if (expr.op === 'stored' && expr.column) release(expr.column);
}

interface Split {
  /** Each partition's rows are together, and in their order. */
  readonly sorted: Frame;
  readonly shares: readonly { share: Share; start: number }[];
}

/** @param abroad Whether the rows stay on a cluster. Otherwise they are in memory, and the caller frees them. */
function* split(lot: Frame, layout: Layout, abroad = false): Task<Split> {
  const positions = keyPositions(layout.method, lot, layout.keys);
  const own = positions.map((at) => columnAt(lot.columns, at));
  const rest = dropColumnsAt(lot, positions);
  const one = over(lot.rows, literal(0));
  const keys = own.length > 0 ? own : [one];
  const groups = groupby(keys);
  const figures = [
    groups.aggregate('count', [one]),
    ...groups.keys.slice(0, own.length).map(decategorize),
    ...(layout.measures?.(rest, groups) ?? []),
  ];
  const ordered = own.length > 0 ? sortBy(rest, [{ key: groupIds(keys) }]) : rest;
  if (abroad && own.length > 0) yield* cacheCells(ordered);
  const [table, sorted = ordered] = yield* collect([
    newFrame(groups.rows, figures, Labels.range(figures.length)),
    ...(abroad ? [] : [ordered]),
  ]);
  const [counts, ...others] = table.columns.map((column) => valuesOf(column));
  free(table);
  const types = own.map(({ type }) => type);
  let end = 0;
  const shares = (counts as number[]).map((rows, g) => {
    const cells = others.map((column) => column[g]);
    const share = {
      values: cells.slice(0, own.length),
      types,
      rows,
      measures: cells.slice(own.length),
    };
    end += rows;
    return { share, start: end - rows };
  });
  return { sorted, shares };
}

/** Waits for all, so that nothing is still being written when a failure is cleaned up after. */
async function allDone(promises: readonly Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(promises))
    if (result.status === 'rejected') throw result.reason;
}

async function writeDrafts(
  recipe: Recipe,
  drafts: Place,
  layout: Layout,
  control: Control,
): Promise<Written[]> {
  const { signal } = control;
  // Names sort by time and then by number, so that a partition reads back in the order of writing.
  const stem = `part-${String(Date.now()).padStart(14, '0')}-${crypto.randomUUID()}`;
  const written: Written[] = [];
  let count = 0;

  async function writeShare(frame: Frame, share: Share, engine?: Engine): Promise<void> {
    const number = count++;
    const name = `${stem}-${String(number).padStart(7, '0')}${layout.extension}`;
    const names = [...layout.foldersOf(share), name];
    const path = join(drafts.path, name);
    const file = new OpenFile(path, 'wx');
    try {
      const writer = (part: Frame, outlet: Outlet) => layout.write(part, outlet, share);
      await fillFile(Recipe.of(frame), { path, name: join(drafts.name, ...names) }, writer, {
        engine,
        signal,
      });
      await file.sync();
      written[number] = { ...share, names, size: (await file.stat()).size };
    } finally {
      await file.close();
    }
  }

  async function writeShares({ sorted, shares }: Split, engine?: Engine): Promise<void> {
    for (let first = 0; first < shares.length; first += AT_ONCE) {
      const some = shares.slice(first, first + AT_ONCE);
      await allDone(
        some.map(({ share, start }) =>
          writeShare(maskSlice(sorted, start, start + share.rows), share, engine),
        ),
      );
    }
  }

  async function writeLot(lot: Frame): Promise<void> {
    const parts = await runAsync(split(lot, layout), { engine: 'cpu', signal });
    await writeShares(parts, 'cpu').finally(() => free(parts.sorted));
  }

  // A cluster splits all the rows at once, and its workers write them.
  if (runnerOf(control.engine).home) {
    const whole = Recipe.look([recipe], function* (frame) {
      yield* confirmByScanning(frame);
      return yield* split(frame, layout, true);
    });
    await writeShares(await runAsync(whole, control), control.engine);
    return written;
  }
  const bytes = Math.ceil(Math.min(settings.memoryLimit / 8, LOT_BYTES));
  await forEachPart(recipe, { bytes }, writeLot, control);
  return written;
}

export async function removeFiles(root: Place, files: readonly Written[]): Promise<void> {
  for (const { names } of files) await fs.rm(join(root.path, ...names), { force: true });
}

/** Makes a folder's new entries outlast a failure of the power. Windows cannot be asked to. */
export async function flushFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const folder = new OpenFile(path, 'r');
  await folder.sync().finally(() => folder.close());
}

/**
 * Adds new files below `root`. None is put in place until all are written and flushed, and a failure
 * leaves none behind.
 */
export function writeFiles(
  recipe: Recipe,
  root: Place,
  layout: Layout,
  control: Control,
): Promise<Written[]> {
  return withDraftPath(root.path, (path) =>
    draftAndPlace(recipe, { path, name: root.name }, root, layout, control),
  );
}

async function draftAndPlace(
  recipe: Recipe,
  drafts: Place,
  root: Place,
  layout: Layout,
  control: Control,
): Promise<Written[]> {
  const placed: Written[] = [];
  let made: string | undefined;
  try {
    made = await fs.mkdir(drafts.path, { recursive: true });
    const folders = new Set<string>();
    for (const file of await writeDrafts(recipe, drafts, layout, control)) {
      const path = join(root.path, ...file.names);
      if (!folders.has(dirname(path))) await fs.mkdir(dirname(path), { recursive: true });
      folders.add(dirname(path));
      await fs.rename(join(drafts.path, file.names.at(-1) as string), path);
      placed.push(file);
    }
    for (const folder of folders.add(root.path)) await flushFolder(folder);
    return placed;
  } catch (error) {
    await removeFiles(root, placed);
    throw fileError('write', root, error);
  } finally {
    if (made) await fs.rm(drafts.path, { recursive: true, force: true });
  }
}
