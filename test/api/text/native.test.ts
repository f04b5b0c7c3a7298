// The native text functions, against JavaScript's own on arrays of code points.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../../lib/index.js';
import { describeEverywhere } from '../../configurations.js';

const unit = fc.constantFrom(...'aaabB  ,-\téÉßİΣ\u2003日😀');
const word = fc.string({ unit, minLength: 1, maxLength: 4 });
const cell = fc.option(fc.string({ unit, maxLength: 90, size: 'max' }));
const place = fc.integer({ min: -12, max: 12 });
const size = (text: string) => [...text].length;
const found = (text: string, at: number) => (at < 0 ? -1 : size(text.slice(0, at)));
const cut = (text: string, i: number, j?: number) => [...text].slice(i, j).join('');

type Call = (str: sb.StringMethods, w: string, i: number, j: number) => sb.Series;
type Model = (text: string, w: string, i: number, j: number) => unknown;

const CASES: Record<string, [Call, Model, unknown?]> = {
  lower: [(s) => s.lower(), (t) => t.toLowerCase()],
  upper: [(s) => s.upper(), (t) => t.toUpperCase()],
  len: [(s) => s.len(), size],
  strip: [(s) => s.strip(), (t) => t.trim()],
  get: [(s, _, i) => s.get(i), (t, _, i) => [...t].at(i) ?? null],
  slice: [(s, _, i, j) => s.slice(i, j), (t, _, i, j) => cut(t, i, j)],
  reverse: [(s) => s.slice({ step: -1 }), (t) => [...t].reverse().join('')],
  rjust: [(s, _, i) => s.rjust(i), (t, _, i) => ' '.repeat(Math.max(0, i - size(t))) + t],
  contains: [(s, w) => s.contains(w, { regex: false }), (t, w) => t.includes(w), false],
  startswith: [(s, w) => s.startswith(w), (t, w) => t.startsWith(w), false],
  endswith: [(s, w) => s.endswith(w), (t, w) => t.endsWith(w), false],
  count: [(s, w) => s.count(w), (t, w) => t.split(w).length - 1],
  find: [(s, w) => s.find(w), (t, w) => found(t, t.indexOf(w))],
  rfind: [(s, w) => s.rfind(w), (t, w) => found(t, t.lastIndexOf(w))],
  replace: [(s, w) => s.replace(w, '<é>'), (t, w) => t.replaceAll(w, '<é>')],
  split: [(s, w) => s.split(w), (t, w) => t.split(w)],
  words: [(s) => s.split(), (t) => t.match(/\S+/g) ?? []],
  wordsFromRight: [(s) => s.rsplit(), (t) => t.match(/\S+/g) ?? []],
  part: [(s, w, i) => s.split(w).str.get(i), (t, w, i) => t.split(w).at(i) ?? null],
  rejoined: [(s, w) => s.rsplit(w, { n: 2 }).str.join(w), (t) => t],
};

describeEverywhere('native text functions', () => {
  test('agree with a model, on plain, repetitive and sliced columns', () => {
    const cells = fc.array(cell, { maxLength: 9 });
    const agrees = fc.property(
      cells,
      fc.boolean(),
      word,
      place,
      place,
      (some, repeats, ...args) => {
        const all = repeats ? Array.from({ length: 12 }, () => some).flat() : some;
        const series = new sb.Series(['x', ...all]).iloc(sb.slice(1, null));
        for (const [name, [call, model, missing = null]] of Object.entries(CASES)) {
          const expected = all.map((text) => (text === null ? missing : model(text, ...args)));
          expect(call(series.str, ...args).toArray(), name).toEqual(expected);
        }
      },
    );
    fc.assert(agrees, { seed: 6, numRuns: 10 });
  });

  test('dictionary entries that become equal are one group', () => {
    const series = new sb.Series(Array.from({ length: 300 }, (_, i) => ['a', 'A', null][i % 3]));
    expect(series.str.lower().valueCounts().toArray()).toEqual([200]);
  });

  test('a match never spans two cells', () => {
    const long = `${'a'.repeat(70)}b${'a'.repeat(40)}`;
    const series = new sb.Series(['a', 'b', 'a'.repeat(200), `a${long}`]);
    expect(series.str.contains('ab').toArray()).toEqual([false, false, false, true]);
    expect(series.str.find(long).toArray()).toEqual([-1, -1, -1, 1]);
  });
});
