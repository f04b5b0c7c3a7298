// Makes a program of a page's examples. Each block sees what those before it declared.
//
//   ```js or ```ts            is run
//   ```js needs=a-gpu         is only type-checked
//   ```text output            must be in what the page prints
import { readdirSync, readFileSync } from 'node:fs';

const ROOT = new URL('../../', import.meta.url);
const BLOCK = /^```(\w+)(.*)\n([\s\S]*?)^```$/gm;
const IMPORT = /^import (\* as \w+|\w+|\{[^}]*\}) from ('.+');/gm;
/** The start of a statement that only names a value. */
const BARE =
  /^(?!(?:const|let|await|async|for|if|while|function|class|try|type|interface)\b)(?=[a-z])/gm;

/** As a declaration, which a later block may make again. */
function declaration(_, names, from) {
  if (names.startsWith('* as ')) return `const ${names.slice(5)} = await import(${from});`;
  const pattern = names.startsWith('{') ? names.replaceAll(' as ', ': ') : `{ default: ${names} }`;
  return `const ${pattern} = await import(${from});`;
}

const nested = (blocks) =>
  blocks.map(({ code }) => `{\n${code.replace(IMPORT, declaration)}`).join('') +
  '}'.repeat(blocks.length);

function programsOf(page) {
  const blocks = Array.from(
    readFileSync(new URL(page, ROOT), 'utf8').matchAll(BLOCK),
    ([, language, mark, code]) => ({ language, mark: mark.trim(), code }),
  );
  const examples = blocks.filter(({ language }) => language === 'js' || language === 'ts');
  const isChecked = ({ mark }) => mark.startsWith('needs=');
  return {
    page,
    run: nested(examples.filter((it) => !isChecked(it))).replace(BARE, 'looked.at = '),
    checked: nested(examples.filter(isChecked)),
    outputs: blocks.filter(({ mark }) => mark === 'output').map(({ code }) => code),
  };
}

export const programs = [
  'README.md',
  ...readdirSync(new URL('docs', ROOT)).map((it) => `docs/${it}`),
]
  .filter((page) => page.endsWith('.md'))
  .map(programsOf);
