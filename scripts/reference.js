// @ts-check
// Writes docs/api from the doc comments in dist/. A class with many members gets a page of its own.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { root } from './native-files.js';
import { publicApi } from './public-api.js';

/** @typedef {import('./public-api.js').Entry} Entry */

const FOLDER = `${root}docs/api`;
const MANY_MEMBERS = 20;
const NOTICE = '<!-- Written by `npm run docs` from the doc comments in lib/. Edit those. -->';

/** @param {Entry} entry */
const hasPage = ({ members }) => members.length > MANY_MEMBERS;
/** @param {string} name */
const fileOf = (name) => `${name.replace('sunbear/', '')}.md`;
/** @param {string} name */
const anchorOf = (name) => `#${name.toLowerCase().replaceAll('.', '')}`;
/** @param {Entry} entry */
const linkTo = (entry) =>
  `[${entry.name}](${hasPage(entry) ? fileOf(entry.name) : anchorOf(entry.name)})`;
/** @param {string[]} lines */
const code = (lines) => (lines.length > 0 ? ['```js', ...lines, '```'].join('\n') : '');
/** @param {string[]} parts */
const paragraphs = (parts) => parts.filter(Boolean).join('\n\n');

/** @type {(entry: Entry, depth: number, owner?: string) => string} */
function section({ name, isClass, calls, text, options, examples, members, base }, depth, owner) {
  const callee = isClass ? `new ${name}` : name;
  return paragraphs([
    `${'#'.repeat(depth)} ${depth > 2 && !name.includes('.') ? `${owner}.${name}` : name}`,
    calls.map((call) => `\`${callee}(${call})\``).join('\\\n'),
    text,
    base ? `It also has the members of \`${base}\`.` : '',
    options.map((it) => `- \`${it.name}\`: ${it.text.replaceAll('\n', ' ')}`).join('\n'),
    code(examples),
    depth === 1 ? members.map(linkTo).join(', ') : '',
    ...members.filter((it) => !hasPage(it)).map((it) => section(it, depth + 1, name)),
  ]);
}

/** @type {(file: string, text: string) => void} */
const write = (file, text) => writeFileSync(`${FOLDER}/${file}`, `${NOTICE}\n\n${text}\n`);

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER);
const rows = Array.from(publicApi, ([name, members]) => {
  const classes = members.filter(hasPage);
  for (const page of [
    { name, calls: [], text: '', options: [], examples: [], members },
    ...classes,
  ])
    write(fileOf(page.name), section(page, 1));
  return `| [${name}](${fileOf(name)}) | ${classes.map(linkTo).join(', ')} |`;
});
write(
  'README.md',
  paragraphs([
    '# API reference',
    'In a call, `?` marks what may be left out, and braces hold the names of the options. Your editor\n' +
      "shows the types. The examples assume `import * as sb from 'sunbear'`, `import * as ml from\n" +
      "'sunbear/ml'` and so on, and the tests run every one.",
    ['| Module | Classes with a page of their own |', '| --- | --- |', ...rows].join('\n'),
  ]),
);
