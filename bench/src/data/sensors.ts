import type { DataSet } from './data-set.js';
import { Draws } from './draws.js';

export const ZONE = 'America/New_York';
export const STAMP_FORMAT = '%Y-%m-%d %H:%M:%S';
export const MEDIAN_WINDOW = 100;

const SENSORS = 100;
/** Each reading is in its own half minute, so no two share a time and no hour is empty. */
const GAP = 30;

const at = (seconds: string) => `(TIMESTAMP '2015-01-01' + to_seconds(${seconds}))`;

/** Readings in order of `time`. `seen` is a time too, and `stamp` its text; unfriendly, in no order. */
export function readingsQuery({ name, rows }: DataSet): string {
  const draw = new Draws(name, 7);
  const inOrder = `${GAP} * i + ${draw.integer(GAP)}`;
  const seen = draw.patchy(at(name === 'friendly' ? inOrder : draw.integer(GAP * rows)));
  return `SELECT ${at(inOrder)} "time", ${seen} seen, strftime(seen, '${STAMP_FORMAT}') stamp,
    ${draw.integerKey(draw.rank(SENSORS))} sensor, ${draw.patchy(draw.amount())} "value"
    FROM range(${rows}) t(i)`;
}

/** What each sensor was set to, over the same span and a fifth as often. */
export function settingsQuery({ name, rows }: DataSet): string {
  const draw = new Draws(name, 8);
  return `SELECT ${at(`${5 * GAP} * i + ${draw.integer(5 * GAP)}`)} "time",
    ${draw.integerKey(draw.rank(SENSORS))} sensor, ${draw.patchy(draw.amount())} setting
    FROM range(${Math.ceil(rows / 5)}) t(i)`;
}
