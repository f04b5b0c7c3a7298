import { expect, test } from 'vitest';
import * as sb from '../../../lib/index.js';

const one = (text: string, method: string, ...args) =>
  new sb.Series([text]).str[method](...args).toArray()[0];

test.each([
  ['lower', 'ΟΔΟΣ ΣΑΣ. Σ ΑΣ\u0301Α', 'οδος σας. σ ασ\u0301α'],
  ['lower', 'İ𐐀', 'i\u0307𐐨'],
  ['upper', 'ßŉﬃ', 'SSʼNFFI'],
  ['title', "ǆa ßa ﬁn it's ᾷ აა", "ǅa Ssa Fin It'S Α\u0342\u0345 აა"],
  ['capitalize', 'ǆA ΑΣ', 'ǅa ας'],
  ['swapcase', 'aßǅΑΣ', 'ASSǅας'],
  ['casefold', 'ẞςıꭰſ', 'ssσıᎠs'],
  ['strip', '\x1c\x85\u3000a\ufeff\u00a0', 'a\ufeff'],
])('%s maps %s in full', (method, text, expected) => expect(one(text, method)).toBe(expected));

test.each([
  ['isalpha', ['日ʰ', '𠀀'], ['', 'e\u0301', 'Ⅷ']],
  ['isalnum', ['é½'], ['_']],
  ['isdecimal', ['٣𝟘'], ['²']],
  ['isdigit', ['²①❶⒈'], ['½', '⑩']],
  ['isnumeric', ['½Ⅷ⑩'], ['-1']],
  ['isspace', ['\x1f\u2028'], ['\u200b', '']],
  ['islower', ['ª1'], ['ǅ', '日']],
  ['isupper', ['Ⅷ!'], ['ǅ']],
  ['istitle', ['ǅa B', 'A1B'], ['AB', 'a']],
  ['isascii', ['\x7f', ''], ['\x80']],
])('%s has the classes of Python', (method, yes, no) => {
  const expected = [...yes.map(() => true), ...no.map(() => false)];
  expect(new sb.Series([...yes, ...no]).str[method]().toArray()).toEqual(expected);
});

test('padding counts code points, and leans as Python does', () => {
  expect(one('ab', 'center', 5, { fillchar: '😀' })).toBe('😀😀ab😀');
  expect(one('😀', 'center', 4)).toBe(' 😀  ');
  expect(one('+😀', 'zfill', 4)).toBe('+00😀');
  expect(() => one('a', 'pad', 3, { fillchar: 'ab' })).toThrow('one character');
});

test('translate takes characters or code points', () => {
  expect(
    one(
      'a😀1',
      'translate',
      new Map([
        [0x1f600, '2:'],
        [97, 98],
      ]),
    ),
  ).toBe('b2:1');
  expect(one('a1', 'translate', { 97: null, 1: 'one' })).toBe('one');
  expect(() => one('a', 'translate', { ab: 'c' })).toThrow(sb.ValueError);
});

test('wrap breaks at hyphens, cuts long words and can end early', () => {
  expect(one('well-known 😀😀😀😀😀😀😀😀', 'wrap', 6)).toBe('well-\nknown \n😀😀😀😀😀😀\n😀😀');
  expect(one('one two three four', 'wrap', 9, { maxLines: 2, placeholder: '~' })).toBe(
    'one two\nthree~',
  );
  expect(one('a\tb c', 'wrap', 6, { tabsize: 2, initialIndent: '> ' })).toBe('> a b\nc');
});

test('text that memory could not hold is refused', () => {
  const many = new sb.Series(Array.from({ length: 10_000 }, (_, i) => `${i}`));
  expect(() => many.str.repeat(2 ** 28).toArray()).toThrow(sb.MemoryError);
  expect(() => many.str.pad(2 ** 30).toArray()).toThrow(sb.MemoryError);
  expect(() => one('a', 'zfill', 2 ** 32)).toThrow(sb.MemoryError);
});
