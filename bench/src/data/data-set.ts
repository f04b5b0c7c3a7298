import { join } from 'node:path';

export const SETS = ['friendly', 'unfriendly'] as const;

/** Raise this when the data, a query's answer or the digest changes: saved files depend on them. */
export const REVISION = 1;

export interface DataSet {
  name: (typeof SETS)[number];
  rows: number;
  /** Holds a folder for each set and size. */
  root: string;
}

export function folderOf({ name, rows, root }: DataSet): string {
  return join(root, `${name}-${rows}-r${REVISION}`);
}

export function fileIn(data: DataSet, name: string): string {
  return join(folderOf(data), name);
}

/**
 * The best type for a column of the groupby and join tables, if it is not the one that a CSV reader
 * infers. Every engine converts to it before the clock starts. Unfriendly keys stay as they are.
 */
export function compactType(
  data: DataSet,
  table: 'groupby' | 'join',
  column: string,
): 'category' | 'int32' | undefined {
  if (data.name === 'unfriendly' && column.startsWith('id')) return undefined;
  const { category, int32 } = COMPACT_COLUMNS[table];
  if (category.includes(column)) return 'category';
  return int32.includes(column) ? 'int32' : undefined;
}

const COMPACT_COLUMNS = {
  groupby: { category: ['id1', 'id2', 'id3'], int32: ['id4', 'id5', 'id6', 'v1', 'v2'] },
  join: { category: ['id4', 'id5'], int32: ['id1', 'id2', 'id3'] },
};
