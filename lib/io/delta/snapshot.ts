// A Delta table at one version: a checkpoint, if there is one, and the commits after it.
import { promises as fs, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { perform, type Task } from '../../engine/task.js';
import { ParserError, ValueError } from '../../errors.js';
import { read } from '../../planner/look.js';
import { contentOfFile, readWhole } from '../content.js';
import { unescaped } from '../dataset/hive.js';
import { readFile } from '../parquet/read.js';
import { fileError, type Place } from '../paths.js';
import {
  type Action,
  actionOf,
  actionsIn,
  type DataFile,
  KINDS,
  type Metadata,
  type Protocol,
} from './actions.js';

/** A place below another. */
export const within = ({ path, name }: Place, ...names: string[]): Place => ({
  path: join(path, ...names),
  name: join(name, ...names),
});

const logOf = (root: Place): Place => within(root, '_delta_log');

export const commitOf = (root: Place, version: number): Place =>
  within(logOf(root), `${String(version).padStart(20, '0')}.json`);

export class Snapshot {
  readonly root: Place;
  /** -1 if there is no table. */
  version = -1;
  protocol: Protocol | undefined;
  metadata: Metadata | undefined;
  /** By their paths, decoded. */
  readonly files = new Map<string, DataFile>();

  constructor(root: Place) {
    this.root = root;
  }

  /** Moves on by one commit, and gives its actions. */
  *advance(): Task<Action[]> {
    const commit = commitOf(this.root, this.version + 1);
    // A commit's bytes never change; but its times do, when its writer removes the draft's link to it.
    const actions = actionsIn((yield* readWhole(commit)).toString(), commit.name);
    // The order of a commit's lines means nothing, and it may remove a file and add it again.
    for (const { remove } of actions) if (remove) this.files.delete(unescaped(remove.path));
    for (const action of actions) this.#take(action);
    this.version++;
    return actions;
  }

  *restore(version: number, parts: readonly string[]): Task<void> {
    for (const part of parts) {
      const content = contentOfFile(within(logOf(this.root), part));
      const { columns, labels } = readFile(
        content,
        { columns: undefined, filters: undefined },
        'us',
      );
      // What a checkpoint lists as removed has left the table already.
      const kinds = KINDS.filter((kind) => kind !== 'remove' && labels.values.includes(kind));
      const cells = yield* read(kinds.map((kind) => columns[labels.values.indexOf(kind)]));
      kinds.forEach((kind, k) => {
        for (const body of cells[k]) if (body) this.#take(actionOf({ [kind]: body }, content.name));
      });
    }
    this.version = version;
  }

  #take({ add, protocol, metaData }: Action): void {
    if (add) this.files.set(unescaped(add.path), add);
    this.protocol = protocol ?? this.protocol;
    this.metadata = metaData ?? this.metadata;
  }
}

function* namesIn(log: Place): Task<string[]> {
  try {
    return yield* perform({ run: () => readdirSync(log.path), start: () => fs.readdir(log.path) });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw fileError('read', log, error);
  }
}

interface Listing {
  readonly commits: ReadonlySet<number>;
  /** Those of which every part is there. */
  readonly checkpoints: ReadonlyMap<number, readonly string[]>;
  /** Whether there is a checkpoint of the second kind, which has a UUID in its name. */
  readonly hasV2: boolean;
  readonly latest: number;
}

function listingOf(names: string[]): Listing {
  const commits = new Set<number>();
  const checkpoints = new Map<number, string[]>();
  const begun = new Map<string, string[]>();
  let [hasV2, latest] = [false, -1];
  for (const name of names.sort()) {
    const [, digits, kind] = /^(\d{20})\.(json|checkpoint\..+)$/.exec(name) ?? [];
    if (!digits) continue;
    const version = Number(digits);
    const [isClassic, count = '1'] =
      /^checkpoint\.(?:\d{10}\.(\d{10})\.)?parquet$/.exec(kind) ?? [];
    if (kind === 'json') commits.add(version);
    else if (isClassic) {
      const parts = [...(begun.get(digits + count) ?? []), name];
      begun.set(digits + count, parts);
      if (parts.length < Number(count)) continue;
      checkpoints.set(version, parts);
    } else if (/^checkpoint\.[\da-f-]{36}\.(json|parquet)$/.test(kind)) hasV2 = true;
    else continue;
    latest = version;
  }
  return { commits, checkpoints, hasV2, latest };
}

/** @param version By default, the latest. */
export function* snapshotOf(root: Place, version?: number): Task<Snapshot> {
  const { commits, checkpoints, hasV2, latest } = listingOf(yield* namesIn(logOf(root)));
  const snapshot = new Snapshot(root);
  if (latest < 0) return snapshot;
  const wanted = version ?? latest;
  if (wanted > latest)
    throw new ValueError(`${root.name} has no version ${wanted}. Its latest is ${latest}.`);

  const start = [...checkpoints.keys()].findLast((at) => at <= wanted) ?? -1;
  for (let next = start + 1; next <= wanted; next++) {
    if (commits.has(next)) continue;
    if (hasV2) throw unsupported(root, 'v2Checkpoint');
    const message = `${root.name}: version ${wanted} cannot be read, as commit ${next} is not in its log`;
    throw version === undefined ? new ParserError(message) : new ValueError(message);
  }
  if (start >= 0) yield* snapshot.restore(start, checkpoints.get(start) as string[]);
  while (snapshot.version < wanted) yield* snapshot.advance();
  return snapshot;
}

export function unsupported(root: Place, feature: string, action = 'read'): ParserError {
  return new ParserError(
    `${root.name} uses the Delta feature ${feature}, which sunbear cannot ${action}`,
  );
}
