// Regions of documents as a frame: their columns' labels and types.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, newFrame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { maskSlice } from '../../algebra/operators/mask.js';
import { runSync, type Task } from '../../engine/task.js';
import { collect, rowLabelsOf } from '../../planner/look.js';
import { Recipe } from '../../planner/recipe.js';
import { datetime } from '../../types/dtype.js';
import type { TimeUnit } from '../../values/time-unit.js';
import type { Target } from '../../verbs/astype.js';
import { converted } from '../column-options.js';
import { contentInMemory } from '../content.js';
import type { Reading } from '../guessed-scan.js';
import { JsonDocument, type Region } from './document.js';
import { type Dating, EMPTY, forLabels, forValues } from './readings.js';
import { JsonScan, type Table } from './scan.js';

/** How values and labels get their types. Columns are named by their keys. */
export interface Typing {
  target(key: string): Target | undefined;
  dating(key: string): Dating;
  readonly dateUnit: TimeUnit | undefined;
  readonly convertAxes: boolean;
}

/** What a region's columns are called, if not by their own keys; and their readings, if fixed. */
export interface Naming {
  readonly name?: (key: string) => string;
  readonly readings?: readonly Reading[];
}

/** Keys as labels: numbers or times, if they all spell them. */
export function labelsOfKeys(keys: readonly string[], typing: Typing): Labels {
  if (!typing.convertAxes || keys.length === 0 || !keys.every((key) => /^-?\d/.test(key))) {
    return Labels.of([...keys]);
  }
  const members = Buffer.from(`{${keys.map((key) => `${JSON.stringify(key)}:0`)}}`);
  const document = new JsonDocument(contentInMemory('the keys', members));
  const region = { framing: 'members', shape: 'cell', start: 0 } as const;
  const plain = { ...typing, target: () => undefined, dating: () => 'none' as const };
  const labels = runSync(Recipe.look([rowsIn(document, region, plain)], rowLabelsOf));
  // `1` and `1.0` are two keys.
  return new Set(labels.values).size === keys.length ? labels : Labels.of([...keys]);
}

function* frameOf(scan: JsonScan, table: Table, typing: Typing, naming: Naming): Task<Frame> {
  const { parts, partitions } = table;
  const [{ region }] = parts;
  const { rows, fields, keys } = scan;
  const first = fields.length - keys.length;
  const columns: Expr[] = [];
  for (const [j, own] of keys.entries()) {
    const [field, key] = [fields[first + j], naming.name?.(own) ?? own];
    const undated = typing.dating(key) === 'certain' && field.type.kind !== 'datetime';
    const target = typing.target(key) ?? (undated ? datetime('us') : undefined);
    const converts = target && !naming.readings;
    columns.push(converts ? yield* converted('readJson', field, target, key) : field);
  }
  const own = region.shape === 'record' ? labelsOfKeys(keys, typing) : Labels.range(keys.length);
  // Files that have the column themselves are believed, and not their folders.
  const added = [...partitions.entries()].filter(([, { name }]) => !keys.includes(name));
  for (const [j, { name }] of added) {
    const target = typing.target(name);
    columns.push(target ? yield* converted('readJson', fields[j], target, name) : fields[j]);
  }
  const names = added.map(([, { name }]) => name);
  const frame = newFrame(
    rows,
    columns,
    added.length > 0 ? Labels.of([...own.values, ...names]) : own,
  );
  if (region.framing === 'members' && scan.readingOf(0) !== EMPTY)
    return toLabels(frame, [fields[0]], [null]);
  // Each part stops at the limit by itself.
  return parts.length > 1 && region.limit !== undefined ? maskSlice(frame, 0, region.limit) : frame;
}

/** Lazy: only each region's first bytes are read now. */
export function rowsOfTable(table: Table, typing: Typing, naming: Naming = {}): Recipe {
  const { dateUnit, convertAxes } = typing;
  const scan = new JsonScan(table, (own) => {
    if (own === null) return forLabels(true, convertAxes, dateUnit);
    const key = naming.name?.(own) ?? own;
    return naming.readings ?? forValues(typing.dating(key), dateUnit, typing.target(key));
  });
  return Recipe.fromList([], () => frameOf(scan, table, typing, naming), [scan]);
}

/** The same, for one region. */
export function rowsIn(
  document: JsonDocument,
  region: Region,
  typing: Typing,
  naming?: Naming,
): Recipe {
  const table = { name: document.content.name, parts: [{ document, region }], partitions: [] };
  return rowsOfTable(table, typing, naming);
}

/** The same, in memory. */
export function* collectRows(...args: Parameters<typeof rowsIn>): Task<Frame> {
  return (yield* Recipe.look([rowsIn(...args)], (frame) => collect([frame])))[0];
}
