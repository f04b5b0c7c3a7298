import type { DataSet } from './data-set.js';
import { Draws } from './draws.js';
import { range } from './in-memory.js';

export const JOIN_TABLES = ['x', 'small', 'medium', 'big'] as const;

export type JoinTable = (typeof JOIN_TABLES)[number];

/**
 * The shape of db-benchmark's `J1_<rows>_NA_0_0`. There are three levels of key, each as an integer
 * and as text. At each level a side has `n` of 1.1 `n` keys, and shares 90% of them with the other.
 *
 * Only `x`, the left side, has missing keys. So they match nothing, whether missing equals missing
 * (pandas) or not (SQL), and no peer needs a slower kind of join.
 */
export function joinQuery({ name, rows }: DataSet, table: JoinTable): string {
  const sizes = [rows / 1e6, rows / 1e3, rows].map((n) => Math.max(10, Math.round(n)));
  const levels = range({ x: 3, small: 1, medium: 2, big: 3 }[table]);
  const length = sizes[levels.length - 1];
  const isLeft = table === 'x';
  const unshared = (level: number) => Math.round(sizes[level] / 10);

  // One seed for every table: they must agree on which key is in which slot.
  const shuffle = new Draws(name, 2).bits();
  const keyTables = levels.map(
    (k) => `keys${k} AS (SELECT row_number() OVER (ORDER BY ${shuffle}, i) - 1 slot, i + 1 id
      FROM range(${sizes[k] + unshared(k)}) t(i))`,
  );

  const draw = new Draws(name, 3 + JOIN_TABLES.indexOf(table));
  const slot = (k: number) => {
    const isUnique = sizes[k] === length && (!isLeft || name === 'friendly');
    const rank = isUnique ? 'i' : draw.rank(sizes[k]);
    // The left side counts down, so that its commonest keys are shared ones.
    return isLeft ? `${sizes[k] - 1} - ${rank}` : `${unshared(k)} + ${rank}`;
  };
  const key = (cell: string) => (isLeft ? draw.patchy(cell) : cell);

  return `WITH ${keyTables} SELECT
    ${levels.map((k) => `${key(draw.integerKey(`keys${k}.id`))} id${k + 1}`)},
    ${levels.map((k) => `${key(draw.textKey(`'id' || keys${k}.id`))} id${k + 4}`)},
    ${draw.patchy(draw.amount())} ${isLeft ? 'v1' : 'v2'}
    FROM (SELECT i, ${levels.map((k) => `${slot(k)} slot${k}`)} FROM range(${length}) t(i))
    ${levels.map((k) => `JOIN keys${k} ON keys${k}.slot = slot${k}`).join(' ')}
    ORDER BY ${draw.bits()}, i`;
}
