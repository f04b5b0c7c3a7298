// @ts-check
// Finds the modules that `import 'sunbear'` can do without. Parsing is most of its cost.
import { readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { root } from './native-files.js';

export const lib = resolve(root, 'lib');

const IMPORT = /^(?:import|export) (?:(?!type )(\{[^}]*\}|\*(?: as \w+)?) from )?'(\.[^']+)';/gm;
const FUNCTION = /^export (?:async )?function\*? (\w+)/gm;
const WORDS = /^export const (\w+) = (\[(?:\s*'[^']*',?)+\s*\]) as const;/gm;

/** The layers that every call needs, and the one that gives the classes their methods. */
const ALWAYS = new Set(['algebra', 'api', 'columns', 'engine', 'planner', 'types', 'values']);
/** Their folders that few programs need. */
const RARE = new Set(['api-formula', 'planner-cuda']);

/**
 * @param {string} importer
 * @param {string} specifier
 */
export function sourceOf(importer, specifier) {
  return resolve(dirname(importer), specifier).replace(/\.js$/, '.ts');
}

/**
 * The name of the file that a deferred module is loaded with: one for each folder.
 * @param {string} path
 */
export function groupOf(path) {
  return relative(lib, dirname(path)).replaceAll(/[\\/]/g, '-');
}

/** @param {string} path */
function importsOf(path) {
  return Array.from(readFileSync(path, 'utf8').matchAll(IMPORT), ([, list = '*', specifier]) => ({
    target: sourceOf(path, specifier),
    names: list
      .split(/[{,}]/)
      .map((item) => item.trim().split(' ')[0])
      .filter((name) => name !== '' && name !== 'type'),
  }));
}

/**
 * A module's lists of words, such as the values that an option may have, as code by their names.
 * @param {string} path
 */
export function wordListsOf(path) {
  return new Map(
    Array.from(readFileSync(path, 'utf8').matchAll(WORDS), ([, name, code]) => [name, code]),
  );
}

/**
 * @param {string} path
 * @param {string[]} names
 */
function canDefer(path, names) {
  const [layer, ...rest] = relative(lib, path).split(/[\\/]/);
  if (rest.length === 0 || (ALWAYS.has(layer) && !RARE.has(groupOf(path)))) return false;
  const source = readFileSync(path, 'utf8');
  if (source.includes('\nmixin(')) return false;
  const functions = Array.from(source.matchAll(FUNCTION), ([, name]) => name);
  return names.every((name) => functions.includes(name) || wordListsOf(path).has(name));
}

/**
 * A module is deferred if it is outside the layers above and gives the eager ones only functions and lists of words.
 * @param {string} entry
 * @returns {{ eager: Set<string>, deferred: Map<string, Set<string>> }} With the names wanted of each.
 */
export function divideModules(entry) {
  const eager = new Set([entry]);
  const deferred = new Map();
  for (const path of eager) {
    for (const { target, names } of importsOf(path)) {
      if (!canDefer(target, names)) eager.add(target);
      else deferred.set(target, new Set([...(deferred.get(target) ?? []), ...names]));
    }
  }
  for (const path of eager) deferred.delete(path);
  return { eager, deferred };
}
