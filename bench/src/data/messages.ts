import type { DataSet } from './data-set.js';
import { Draws } from './draws.js';

export const NEEDLE = 'timeout';

const LEVELS = ['INFO', 'INFO', 'Debug', 'WARN', 'Error'];
const OUTCOMES = ['done', 'cached', 'retried', 'hit a timeout', 'took time', 'was denied'];
const PLACES = ['Oslo', 'Lima', 'New York', 'Cairo'];
/** Every engine agrees on the lower case of these. */
const FAR_PLACES = ['Zürich', 'São Paulo', 'Évora', 'Київ', '東京'];

/** Lines of a log, nearly all distinct. Unfriendly, they are longer and over half are not ASCII. */
export function messagesQuery({ name, rows }: DataSet): string {
  const draw = new Draws(name, 9);
  const place = draw.pick(name === 'friendly' ? PLACES : [...PLACES, ...FAR_PLACES]);
  const user = draw.textKey(`printf('User%x', ${draw.integer(2 ** 32)})`);
  const words = [draw.pick(LEVELS), user, `'from'`, place, draw.pick(OUTCOMES)];
  return `SELECT ${draw.patchy(`concat_ws(' ', ${words})`)} message FROM range(${rows}) t(i)`;
}
