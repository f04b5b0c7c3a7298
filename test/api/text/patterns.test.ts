import { expect, test, vi } from 'vitest';
import { addon } from '../../../lib/engine/addon.js';
import * as sb from '../../../lib/index.js';
import { describeEverywhere } from '../../configurations.js';

const str = (...cells: (string | null)[]) => new sb.Series(cells).str;

test.each([
  ['\\w+', 'été_1 日本', ['été_1', '日本']],
  ['(?a)\\w+', 'été', ['t']],
  ['\\d', '٣²4', ['٣', '4']],
  ['\\b.', 'éa b', ['é', ' ', 'b']],
  ['.', '😀\r\n', ['😀', '\r']],
  ['a$', 'a\na\n', ['a']],
  ['(?m)^a$', 'a\na\ra', ['a']],
  ['[^\\W\\d]+', 'é1a', ['é', 'a']],
  ['[\\W_]+', 'a_-é', ['_-']],
  ['[]a]{,2}b\\-{', 'a]b-{', ['a]b-{']],
  ['(?x) (?P<c>.) (?P=c) # twice', 'abba', ['b']],
])('the pattern %s is read as Python reads it', (pattern, text, expected) => {
  expect(str(text).findall(pattern).toArray()).toEqual([expected]);
});

test('a RegExp keeps its meaning, and its state plays no part', () => {
  expect(str('é', 'a', 'a').contains(/\w/gy).toArray()).toEqual([false, true, true]);
  expect(str('😀').count(/./).toArray()).toEqual([1]);
  expect(
    str('ab')
      .replace(/(a)(b)/, '$2\\1')
      .toArray(),
  ).toEqual(['ba']);
  expect(str('a\nb').fullmatch(/a/m).toArray()).toEqual([false]);
});

test('anchored literals, and literals that ignore case, stay in one native stage', () => {
  const series = new sb.Series(['ab', 'cd\n', 'xab', 'É', null]);
  expect(series.str.contains('^ab|cd$').toArray()).toEqual([true, true, false, false, false]);
  expect(series.str.fullmatch('cd|é', { case: false, na: true }).toArray()).toEqual([
    false,
    false,
    false,
    true,
    true,
  ]);
  expect(series.str.contains('^ab|cd$').explain()).not.toContain('JavaScript');
  expect(series.str.contains('a+').explain()).toContain('JavaScript');
});

test('replacements have groups, limits, dicts and functions', () => {
  expect(str('1 2').replace('(\\d)', '$\\1', { regex: true }).toArray()).toEqual(['$1 $2']);
  expect(str('1 2 3').replace('(?P<n>\\d)', '<\\g<n>>', { regex: true, n: 2 }).toArray()).toEqual([
    '<1> <2> 3',
  ]);
  expect(str('a.').replace('.', '$&\\1').toArray()).toEqual(['a$&\\1']);
  expect(str('a😀').replace('', '-').toArray()).toEqual(['-a-😀-']);
  expect(str('ab').replace({ a: 'b', b: 'c' }).toArray()).toEqual(['cc']);
  expect(
    str('a1', null)
      .replace(/\d/, ([n]) => n + n)
      .toArray(),
  ).toEqual(['a11', null]);
  expect(
    str('a\nB')
      .count('^[ab]', { flags: 2 | 8 })
      .toArray(),
  ).toEqual([2]);
});

test('a limit does not change what a replacement means', () => {
  const [pattern, template] = [/(?<n>a)(b)?/, "$1$2$3$12$0$<n>$<x>$$$&$`$'"];
  const [limited] = str('xay').replace(pattern, template, { n: 1 }).toArray();
  expect(limited).toBe(str('xay').replace(pattern, template).toArray()[0]);
  expect(str('ab').replace(pattern, '$$1', { n: 1 }).toArray()).toEqual(['$1']);
});

test('a pattern that JavaScript cannot compile is our error', () => {
  const text = 'a'.repeat(100_000);
  expect(() => str(`${text}b`).findall(`${text}.`).toArray()).toThrow(sb.ValueError);
});

test('what is wrong with a pattern is said at the call', () => {
  expect(() => str('a').contains('(')).toThrow("the pattern '(' is not well formed");
  for (const unclosed of ['[]', '[^]', ...['[', '(?#', '\\p{'].map((it) => it.repeat(500_000))])
    expect(() => str('a').contains(unclosed)).toThrow('not well formed');
  expect(() => str('a').replace('(a)', '\\2', { regex: true })).toThrow('no group');
  expect(() => str('a').extract('a')).toThrow('a group');
  expect(() => str('a').count('a', { flags: 'g' })).toThrow(sb.ValueError);
  expect(() => str('a').index('b').toArray()).toThrow("'a' does not have 'b'");
});

describeEverywhere('matches as tables', () => {
  const series = () => new sb.Series(['a1 b', null, '', 'c3', 'a1 b'], { index: [...'vwxyz'] });

  test('extract names its columns, and misses groups that took no part', () => {
    const table = series().iloc([0, 1, 2]).str.extract('(?P<letter>b)(\\d)?');
    expect(table.columns.toArray()).toEqual(['letter', 1]);
    expect(table.values).toEqual([
      ['b', null],
      [null, null],
      [null, null],
    ]);
  });

  test('extractall numbers the matches of each row', () => {
    const table = series().str.extractall('([a-z])(\\d)?');
    expect(table.index.toArray().join(' ')).toBe('v,0 v,1 y,0 z,0 z,1');
    expect(table.get(1).toArray()).toEqual(['1', null, '3', '1', null]);
  });

  test('a split at a pattern keeps its groups', () => {
    expect(series().str.split('(\\d) ?').toArray().slice(0, 3)).toEqual([
      ['a', '1', 'b'],
      null,
      [''],
    ]);
  });
});

test.each([
  ['ab?c+de|x', ['x', 'acde']],
  ['(?:abc)?de', ['de']],
  ['abc{0}d', ['abd']],
  ['(?!abc)\\x61b\\u0064', ['abd']],
  ['[abc]\\.?😀?', ['c']],
])('text that %s does not require rules out no cell', (pattern, cells) => {
  expect(
    str(...cells)
      .fullmatch(pattern)
      .all(),
  ).toBe(true);
});

test('a pattern runs once for each value of a repetitive column', () => {
  const series = new sb.Series(Array.from({ length: 30_000 }, (_, i) => `id${i % 3}`));
  const calls = vi.spyOn(RegExp.prototype, 'test');
  const count = series.str.contains('[12]').sum();
  const tested = calls.mock.calls.filter(([text]) => /^id\d$/.exec(text));
  calls.mockRestore();
  expect([count, tested.length]).toEqual([20_000, 3]);
});

test('an awaited pattern blocks at no call, lets the event loop turn, and can be aborted', async () => {
  const df = new sb.DataFrame({
    s: Array.from({ length: 20_000 }, (_, i) => `${'a'.repeat(30)}${i}`),
  });
  const slow = sb.col('s').str.contains('a*a*7$');
  const plan = () => df.filter(slow).assign({ n: sb.col('s').str.count(/\d/) });
  const blocking = vi.spyOn(addon, 'run');
  const fractions: number[] = [];
  const kept = await plan().collect({ onProgress: ({ fraction }) => fractions.push(fraction) });
  expect(blocking).not.toHaveBeenCalled();
  blocking.mockRestore();
  expect(kept.length).toBe(2000);
  expect(fractions.some((it) => it > 0 && it < 1)).toBe(true);

  const control = new AbortController();
  const onProgress = ({ fraction }) => fraction < 1 && control.abort();
  await expect(plan().collect({ signal: control.signal, onProgress })).rejects.toThrow(
    sb.AbortError,
  );
});

test('where case is ignored, a replacement has escapes though the text to find is plain', () => {
  const cells = new sb.Series(['aOb']);
  expect(cells.str.replace('o', '\\t', { case: false }).toArray()).toEqual(['a\tb']);
  expect(cells.str.replace('O', '\\t').toArray()).toEqual(['a\\tb']);
});
