import { expect, test } from 'vitest';
import { TextCodes } from '../../lib/columns/text-codes.js';

test('numbers texts in order, however many there are and however alike they end', () => {
  const texts = ['@', 'a1', 'b1', '', ...Array.from({ length: 100 }, (_, i) => `${i}x`)];
  const codes = new TextCodes();
  texts.forEach((text, code) => {
    expect(codes.find(text)).toBe(-1);
    expect(codes.add(text)).toBe(code);
    const known = texts.slice(0, code + 1);
    expect(known.map((it) => codes.find(it))).toEqual([...known.keys()]);
  });
  expect(codes.texts).toEqual(texts);
});
