import { expect } from 'vitest';

/** A frame or a Series as its values, and anything else as it is. */
export const plain = (value) => (value?.recipe ? value.values : value);

/** Equal, but for numbers, which may differ by a share of their size or of 1. */
export function expectClose(actual, expected, tolerance = 1e-6) {
  const snap = (found, wanted) => {
    if (Array.isArray(found)) return found.map((item, i) => snap(item, wanted?.[i]));
    const both = typeof found === 'number' && typeof wanted === 'number';
    const near = both && Math.abs(found - wanted) <= tolerance * Math.max(1, Math.abs(wanted));
    return near ? wanted : found;
  };
  expect(snap(plain(actual), plain(expected))).toEqual(plain(expected));
}

/** Seeded numbers from 0 up to 1. */
export function uniforms(seed: number): () => number {
  let state = seed + 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}
