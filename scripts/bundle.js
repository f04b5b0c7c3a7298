// @ts-check
// Bundles lib/ into dist/: one file that every entry shares, and others that load on first use.
//
// The entries are the package's exports, and each `*.entry.ts`, which a worker or a process starts
// from. The eager code reaches a deferred function or method through a stand-in that requires its
// file; so it must not use one at its top level, and no code may compare one by identity.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, resolve } from 'node:path';
import { build } from 'esbuild';
import {
  comparedImportsOf,
  divideModules,
  groupOf,
  lib,
  mixinsOf,
  sourceOf,
  wordListsOf,
} from './deferred-modules.js';
import { root } from './native-files.js';

const main = resolve(lib, 'index.ts');
const dist = resolve(root, 'dist');
const { deferred } = divideModules(main);
const paths = [...deferred.keys()];
const quoted = JSON.stringify;

/** @param {string} path */
const functionsOf = (path) =>
  [...(deferred.get(path)?.names ?? [])]
    .filter((name) => !wordListsOf(path).has(name))
    .map((name) => [name, `${name}$${paths.indexOf(path)}`]);

/** Each entry imports the main one, or else the shared code would be cut into many small files. */
const WITH_MAIN = `import ${quoted(main)};`;

/** @type {Record<string, (path: string) => string>} The text of each kind of made-up module. */
const MADE_UP = {
  entry: (path) => `${WITH_MAIN} export * from ${quoted(path)};`,
  group: (group) =>
    WITH_MAIN +
    paths
      .filter((path) => groupOf(path) === group)
      .map(
        (path) =>
          `export { ${functionsOf(path).map((it) => it.join(' as '))} } from ${quoted(path)};`,
      )
      .join(''),
  loader: () => `
    import { createRequire } from 'node:module';
    export const load = (group) => createRequire(import.meta.url)(\`./deferred-\${group}.js\`);
    // Loading the group puts the real members in their places.
    export function deferMembers({ prototype }, group, names) {
      for (const name of names)
        Object.defineProperty(prototype, name, {
          configurable: true,
          get() { return load(group), Reflect.get(prototype, name, this); },
          set(value) { load(group), Reflect.set(prototype, name, value, this); },
        });
    }`,
  // Importing one of Node's modules runs all its lazy getters, which load others.
  node: (name) =>
    `const builtin = process.getBuiltinModule(${quoted(name)}); export default builtin;` +
    Object.keys(createRequire(import.meta.url)(`node:${name}`))
      .map((key) => `export const ${key} = /* @__PURE__ */ (() => builtin.${key})();`)
      .join(''),
  standIn: (path) =>
    `import { deferMembers, load } from 'loader:'; let group;` +
    mixinsOf(path)
      .map(
        ({ owner, home, names }, i) =>
          `import { ${owner} as owner${i} } from ${quoted(home)};` +
          `deferMembers(owner${i}, ${quoted(groupOf(path))}, ${quoted(names)});`,
      )
      .join('') +
    Array.from(wordListsOf(path), ([name, code]) => `export const ${name} = ${code};`).join('') +
    functionsOf(path)
      .map(
        ([name, alias]) =>
          `export const ${name} = (...args) => (group ??= load(${quoted(groupOf(path))})).${alias}(...args);`,
      )
      .join(''),
};

/** @type {import('esbuild').Plugin} */
const deferring = {
  name: 'deferring',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\./ }, ({ importer, path }) => {
      const target = sourceOf(importer, path);
      return deferred.get(target)?.importers.has(importer)
        ? { namespace: 'standIn', path: target }
        : undefined;
    });
    // Each importer has its own copy, so that what a deferred one needs stays out of the shared file.
    onResolve({ filter: /^node:/ }, ({ importer, path, kind }) =>
      kind === 'import-statement'
        ? { namespace: 'node', path: path.slice('node:'.length), suffix: `?${importer}` }
        : { path, external: true },
    );
    for (const [namespace, textOf] of Object.entries(MADE_UP)) {
      onResolve({ filter: new RegExp(`^${namespace}:`) }, ({ path }) => ({
        namespace,
        path: path.slice(namespace.length + 1) || namespace,
      }));
      onLoad({ filter: /./, namespace }, ({ path }) => ({
        contents: textOf(path),
        resolveDir: lib,
      }));
    }
  },
};

const sources = readdirSync(lib, { recursive: true, encoding: 'utf8' });
const subpaths = Object.keys(
  JSON.parse(readFileSync(resolve(root, 'package.json'), 'utf8')).exports,
)
  .filter((subpath) => /^\.\/\w+$/.test(subpath))
  .map((subpath) => subpath.slice(2));

const standIns = new Set([...deferred.values()].flatMap(({ names }) => [...names]));
for (const file of sources.filter((file) => file.endsWith('.ts'))) {
  const compared = comparedImportsOf(resolve(lib, file)).find((name) => standIns.has(name));
  if (compared) throw new Error(`lib/${file} compares ${compared}, which has a stand-in`);
}

mkdirSync(dist, { recursive: true });
for (const file of readdirSync(dist)) if (file.endsWith('.js')) rmSync(resolve(dist, file));

const { outputFiles } = await build({
  entryPoints: [
    { out: 'index', in: main },
    ...subpaths.map((name) => ({ out: name, in: `entry:${resolve(lib, name, 'index.ts')}` })),
    ...sources
      .filter((file) => file.endsWith('.entry.ts'))
      .map((file) => ({ out: basename(file, '.entry.ts'), in: `entry:${resolve(lib, file)}` })),
    ...[...new Set(paths.map(groupOf))].map((group) => ({
      out: `deferred-${group}`,
      in: `group:${group}`,
    })),
  ],
  outdir: dist,
  write: false,
  bundle: true,
  splitting: true,
  // Comments and indentation take time to parse. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 120,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  packages: 'external',
  logLevel: 'warning',
  plugins: [deferring],
});

/**
 * esbuild calls a class that mentions itself `_Name`, which users would see. Its own remedy,
 * `keepNames`, would add a call to the making of every closure.
 * @param {string} code
 */
function withClassNames(code) {
  const names = new Set(Array.from(code.matchAll(/\b(\w+)=\s*class _\1\b/g), ([, name]) => name));
  return code.replace(/\b_(\w+)/g, (found, name) => (names.has(name) ? name : found));
}

for (const { path, text } of outputFiles) writeFileSync(path, withClassNames(text));
