import { inspect } from 'node:util';
import { ValueError } from '../errors.js';

/** `brief` tells a frame to give its class alone: an error message must compute nothing. */
const BRIEFLY = {
  depth: 1,
  maxArrayLength: 10,
  maxStringLength: 80,
  breakLength: 1e3,
  brief: true,
};

/** A value as an error message quotes it. */
export function quote(value: unknown): string {
  const shown = Array.isArray(value) ? [...value.slice(0, 11)] : value;
  return inspect(shown, BRIEFLY);
}

/** " Did you mean 'x'?" if one of `known` is a slip away from `given`; otherwise nothing. */
export function suggestion(given: unknown, known: Iterable<unknown>): string {
  if (typeof given !== 'string') return '';
  const plain = (text: string): string => text.toLowerCase().replace(/[\s_]/g, '');
  const wanted = plain(given);
  let best: string | undefined;
  let least = Math.min(2, wanted.length >> 2) + 1;
  for (const name of known) {
    if (typeof name !== 'string' || Math.max(name.length, given.length) > 100) continue;
    const distance = editDistance(wanted, plain(name));
    if (distance < least) [best, least] = [name, distance];
  }
  return best === undefined ? '' : ` Did you mean ${quote(best)}?`;
}

/** For the values' own constructors. Methods have `parseOptions`. */
export function refuseOtherOptions(name: string, options: object, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null)
    throw new ValueError(`${name}: expected an object of options, found ${quote(options)}`);
  for (const option in options) {
    if (known.includes(option)) continue;
    throw new ValueError(`${name} has no option ${quote(option)}. It has: ${known.join(', ')}.`);
  }
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + Number(a[i] !== b[j])));
    }
    row = next;
  }
  return row[b.length];
}
