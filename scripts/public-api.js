// @ts-check
// Asks the compiler what the package exports, and what the doc comments say of it.
import { readFileSync } from 'node:fs';
import { API, SignatureKind, SymbolFlags } from 'typescript/sync';
import { root } from './native-files.js';

/**
 * @typedef {import('typescript/sync').Symbol} Declared
 * @typedef {import('typescript/sync').Type} Type
 * @typedef {{ name: string, text: string }} Option
 * @typedef {object} Entry A function, a class, or a member of one.
 * @property {string} name
 * @property {string[]} calls Its parameters, in each way that it can be called.
 * @property {string} text
 * @property {Option[]} options Those that have a doc comment.
 * @property {string[]} examples
 * @property {Entry[]} members
 * @property {boolean} [isClass]
 * @property {string} [base] The exported class that has the rest of its members.
 */

const { name, exports } = JSON.parse(readFileSync(`${root}package.json`, 'utf8'));
/** @type {[string, string][]} */
const modules = Object.entries(exports)
  .filter(([, { types }]) => types)
  .map(([subpath, { types }]) => [name + subpath.slice(1), root + types.slice(2)]);

const api = new API({ cwd: root });
const program = api.createProgram(
  modules.map(([, file]) => file),
  { strict: true, types: ['node'] },
);
const { checker } = program.getProject();

/** @type {(a: { name: string }, b: { name: string }) => number} */
const byName = (a, b) => a.name.localeCompare(b.name, 'en');

/** @param {Declared} symbol */
const resolved = (symbol) =>
  symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

/** @param {Declared} symbol */
const textOf = (symbol) => symbol.getDocumentationComment(checker).trim();

/** Those that we declare, and that users may name. @param {Type} type */
const propertiesOf = (type) =>
  checker
    .getPropertiesOfType(type)
    .filter(({ name }) => /^[a-z]\w*$/i.test(name) && name !== 'prototype')
    .filter(({ declarations }) => declarations.some(({ path }) => !/node_modules/.test(path)))
    .filter(({ declarations }) => !/^(private|protected) /.test(sourceOf(declarations[0])));

/** @param {Declared['declarations'][number]} handle */
const sourceOf = (handle) => handle.resolve(program.getProject())?.getText() ?? '';

/** @param {Declared} parameter */
function optionsIn(parameter) {
  const type = checker.getNonNullableType(checker.getTypeOfSymbol(parameter));
  return parameter.name === 'options' ? propertiesOf(checker.getApparentType(type)) : [];
}

/** As `a`, `b?`, `...c` or `{ d, e }?`. @param {Declared} parameter */
function spelling(parameter) {
  const [, rest = '', optional = ''] =
    /^(\.\.\.)?\w+(\?)?/.exec(sourceOf(parameter.declarations[0])) ?? [];
  const names = optionsIn(parameter).map(({ name }) => name);
  return rest + (names.length > 0 ? `{ ${names.join(', ')} }` : parameter.name) + optional;
}

/** @type {(name: string, symbol: Declared) => Entry} */
function entryOf(name, symbol) {
  const type = checker.getTypeOfSymbol(symbol);
  const constructors = checker.getSignaturesOfType(type, SignatureKind.Construct);
  // A constructor that is internal has lost its parameters.
  const signatures = [
    ...checker.getSignaturesOfType(type, SignatureKind.Call),
    ...constructors.filter((signature) => signature.parameters.length > 0),
  ];
  const lists = signatures.map((signature) => signature.getParameters());
  const options = new Map(
    lists
      .flat()
      .flatMap(optionsIn)
      .map((it) => [it.name, textOf(it)]),
  );
  const calls = new Set(lists.map((list) => list.map(spelling).join(', ')));
  return {
    name,
    isClass: constructors.length > 0,
    calls: [...calls].filter((call) => !calls.has(`${call}?`)),
    text: textOf(symbol),
    options: Array.from(options, ([name, text]) => ({ name, text })).filter(({ text }) => text),
    examples: symbol
      .getJsDocTags(checker)
      .flatMap((tag) => (tag.name === 'example' && tag.text ? tag.text.trim() : [])),
    members: [],
  };
}

/** The type of its instances, if it is a class, or a constructor with a type of that name. @param {Declared} symbol */
function instancesOf(symbol) {
  const isMade = symbol.flags & SymbolFlags.Variable && symbol.flags & SymbolFlags.TypeAlias;
  if (isMade || symbol.flags & SymbolFlags.Class) return checker.getDeclaredTypeOfSymbol(symbol);
}

/** @type {(module: Declared, prefix?: string) => [string, Declared][]} */
const exportsOf = (module, prefix = '') =>
  checker.getExportsOfModule(module).flatMap((exported) => {
    const symbol = resolved(exported);
    const name = prefix + exported.name;
    if (symbol.flags & SymbolFlags.ValueModule) return exportsOf(symbol, `${name}.`);
    return symbol.flags & SymbolFlags.Value ? [[name, symbol]] : [];
  });

/** @param {Declared} member */
const placeOf = ({ declarations: [{ path, index }] }) => `${path}:${index}`;

/** @param {[string, Declared][]} exported */
function entriesOf(exported) {
  return exported.map(([name, symbol]) => {
    const instances = instancesOf(symbol);
    if (!instances) return entryOf(name, symbol);
    const parents = instances.isClassOrInterface() ? (instances.getBaseTypes() ?? []) : [];
    const [base, parent] =
      exported.find(([, it]) => parents.some((type) => type.getSymbol() === it)) ?? [];
    const inherited = new Set(parent ? parents.flatMap(propertiesOf).map(placeOf) : []);
    const members = [
      ...propertiesOf(checker.getTypeOfSymbol(symbol)).map((it) =>
        entryOf(`${name}.${it.name}`, it),
      ),
      ...propertiesOf(instances)
        .filter((it) => it.name !== 'name' || textOf(it))
        .filter((it) => !inherited.has(placeOf(it)))
        .map((it) => entryOf(it.name, it))
        .sort(byName),
    ];
    return { ...entryOf(name, symbol), members, base };
  });
}

/** What each of the package's modules exports, by the name that imports it. */
export const publicApi = new Map(
  modules.map(([name, file]) => {
    const module = /** @type {Declared} */ (checker.getSymbolOfSourceFile(file));
    return [name, entriesOf(exportsOf(module)).sort(byName)];
  }),
);
api.close();
