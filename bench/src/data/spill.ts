import type { DataSet } from './data-set.js';
import { Draws } from './draws.js';

/** At 10,000,000 rows, 2.5 GB. `visit` is nearly unique, and 80% of the accounts exist. */
export function eventsQuery({ name, rows }: DataSet): string {
  const draw = new Draws(name, 20);
  return `SELECT
    ${draw.integer(100 * rows)} visit, ${draw.integer(2.5 * rows)} account,
    ${draw.textKey(`printf('page%010d', ${draw.rank(rows / 10)})`)} page,
    ${draw.pick(['north', 'east', 'south', 'west'])} region,
    ${draw.patchy(`1 + ${draw.integer(15)}`)} items, ${draw.patchy(draw.amount())} amount
    FROM range(${5 * rows}) t(i)`;
}

/** At 10,000,000 rows, 0.7 GB. */
export function accountsQuery({ name, rows }: DataSet): string {
  const draw = new Draws(name, 21);
  return `SELECT i account, ${draw.textKey(`'owner ' || ${draw.integer(1e12)}`)} holder,
    ${draw.amount()} credit FROM range(${2 * rows}) t(i) ORDER BY ${draw.bits()}, i`;
}
