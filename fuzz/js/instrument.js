// Bundles a target with lib/, whose every branch then counts how often it is taken.
import { readFileSync } from 'node:fs';
import { parse } from 'acorn';
import { full } from 'acorn-walk';
import { build, transformSync } from 'esbuild';

/** The parts of each kind of node that run only sometimes. */
const BRANCHES = {
  IfStatement: ['consequent', 'alternate'],
  ConditionalExpression: ['consequent', 'alternate'],
  LogicalExpression: ['right'],
  ForStatement: ['body'],
  ForOfStatement: ['body'],
  WhileStatement: ['body'],
  CatchClause: ['body'],
  FunctionDeclaration: ['body'],
  FunctionExpression: ['body'],
  ArrowFunctionExpression: ['body'],
};

let counters = 0;

/** What to insert where, so that a node is counted. */
function counting({ type, start, end }) {
  const count = `__hits[${counters++}]++`;
  if (type === 'BlockStatement') return [[start + 1, `${count};`]];
  const [before, after] = type.endsWith('Statement') ? [`{${count};`, '}'] : [`(${count},`, ')'];
  return [
    [start, before],
    [end, after],
  ];
}

/** Also finds the words that the code looks for, which mutations can then insert. */
function instrumented(code) {
  const edits = [];
  const words = [];
  full(parse(code, { ecmaVersion: 'latest', sourceType: 'module' }), (node) => {
    const parts = (BRANCHES[node.type] ?? []).map((name) => node[name]);
    edits.push(...parts.filter(Boolean).flatMap(counting));
    const text = node.regex?.pattern ?? node.key?.name ?? node.value?.cooked ?? node.value;
    if (typeof text === 'string') words.push(text, ...(text.match(/\w{2,}/g) ?? []));
  });
  // The walk meets inner nodes first, and the sort is stable: they are closed first.
  edits.sort(([a], [b]) => a - b);
  const pieces = edits.map(([at, text], i) => code.slice(edits[i - 1]?.[0] ?? 0, at) + text);
  const contents = pieces.join('') + code.slice(edits.at(-1)?.[0] ?? 0);
  return { contents, words: words.filter((word) => word !== '' && word.length <= 24) };
}

/** Returns the counters that the bundle expects as `__hits`, and the words of each file. */
export async function bundle(entry, outfile) {
  const wordsByFile = new Map();
  const load = ({ path }) => {
    const { code } = transformSync(readFileSync(path, 'utf8'), { loader: 'ts', target: 'node20' });
    const { contents, words } = instrumented(code);
    wordsByFile.set(path, words);
    return { contents };
  };
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
    plugins: [{ name: 'counters', setup: ({ onLoad }) => onLoad({ filter: /\/lib\// }, load) }],
  });
  return { hits: new Uint32Array(counters), wordsByFile };
}
