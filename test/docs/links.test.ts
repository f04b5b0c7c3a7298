import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const ROOT = new URL('../../', import.meta.url);
const manual = readdirSync(new URL('docs', ROOT))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const proseOf = (page: URL) => readFileSync(page, 'utf8').replace(/^ *```[\s\S]*?```$/gm, '');

const anchorsOf = (page: URL) =>
  Array.from(proseOf(page).matchAll(/^#+ (.+)$/gm), ([, title]) =>
    `#${title.replace(/[^\w -]/g, '').replaceAll(' ', '-')}`.toLowerCase(),
  );

const linksOf = (page: URL) =>
  Array.from(
    proseOf(page)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\(([^):]+)\)/g),
    ([, target]) => new URL(target, page),
  );

test.each(['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...manual])(
  'links in %s lead somewhere',
  (page) => {
    const isBroken = (link: URL) =>
      !existsSync(link) || (link.hash !== '' && !anchorsOf(link).includes(link.hash));
    expect(linksOf(new URL(page, ROOT)).filter(isBroken).map(String)).toEqual([]);
  },
);

test('the README lists every page', () => {
  const listed = linksOf(new URL('README.md', ROOT)).map(String);
  expect(manual.filter((page) => !listed.includes(new URL(page, ROOT).href))).toEqual([]);
});
