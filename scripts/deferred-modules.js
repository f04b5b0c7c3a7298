// @ts-check
// Finds the modules that `import 'sunbear'` can do without. Parsing is most of its cost.
import { readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { root } from './native-files.js';

export const lib = resolve(root, 'lib');

const IMPORT = /^(?:import|export) (?:(?!type )(\{[^}]*\}|\*(?: as \w+)?) from )?'(\.[^']+)';/gm;
const FUNCTION = /^export (?:async )?function\*? (\w+)/gm;
const WORDS = /^export const (\w+) = (\[(?:\s*'[^']*',?)+\s*\]) as const;/gm;
const COMPARED = /(?<=[!=]== )\w+(?![\w(.[<])|(?<![\w.])\w+(?= [!=]==)/g;
// The formatter puts statements in the first column, and a mixin's members in the third.
const MIXIN = /^mixin\((\w+), \{\n((?:(?: {2}(?:[\w *]+[(<:,]|[)}\]/ ]).*)?\n)*)\}\);/gm;
const MEMBER = /^ {2}(?:async |get |set )?\*?(\w+)[(<:,]/gm;
const EFFECT =
  /^(?!(?:import|export|declare|type|interface|const|let|async|function|class|abstract)\b)[\w([]/m;

/** The layers that every call needs. */
const ALWAYS = new Set(['algebra', 'columns', 'engine', 'planner', 'types', 'values']);
/** Their folders that few programs need. */
const RARE = new Set(['planner-cuda', 'planner-partitioned']);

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
  return Array.from(readFileSync(path, 'utf8').matchAll(IMPORT), ([, list = '', specifier]) => ({
    target: sourceOf(path, specifier),
    names: list
      .split(/[{,}]/)
      .map((item) => item.trim().split(' ')[0])
      .filter((name) => name !== '' && name !== 'type'),
  }));
}

/**
 * What a module imports and then compares by identity, which a stand-in would not pass for.
 * @param {string} path
 */
export function comparedImportsOf(path) {
  const compared = Array.from(readFileSync(path, 'utf8').matchAll(COMPARED), ([name]) => name);
  return importsOf(path).flatMap(({ names }) => names.filter((name) => compared.includes(name)));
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
 * The members that a module gives to classes by name, and the file that each class comes from.
 * @param {string} path
 */
export function mixinsOf(path) {
  return Array.from(readFileSync(path, 'utf8').matchAll(MIXIN), ([, owner, members]) => ({
    owner,
    home: importsOf(path).find(({ names }) => names.includes(owner))?.target,
    names: [...new Set(Array.from(members.matchAll(MEMBER), ([, name]) => name))],
  }));
}

/**
 * Whether stand-ins can take a module's place: only functions and lists of words are wanted of it,
 * and all that it does as it loads is to give named members to others' classes.
 * @param {string} path
 * @param {string[]} names
 */
function hasStandIns(path, names) {
  const source = readFileSync(path, 'utf8');
  const functions = Array.from(source.matchAll(FUNCTION), ([, name]) => name);
  return (
    names.every((name) => functions.includes(name) || wordListsOf(path).has(name)) &&
    mixinsOf(path).every(({ home }) => home) &&
    !(isApi(path) && EFFECT.test(source.replaceAll(MIXIN, '')))
  );
}

/** @param {string} path */
function isApi(path) {
  return groupOf(path).split('-')[0] === 'api';
}

/**
 * Modules of the API may call each other as they load, so only the entry defers them.
 * @param {string} path
 * @param {boolean} byEntry
 */
function isWantedAtOnce(path, byEntry) {
  const group = groupOf(path);
  if (isApi(path)) return !byEntry;
  return group === '' || (ALWAYS.has(group.split('-')[0]) && !RARE.has(group));
}

/**
 * The modules that load with the entry; and those that are reached through stand-ins, each with the
 * names wanted of it and with its importers: eager modules, and what loads with a family of methods.
 * @param {string} entry
 */
export function divideModules(entry) {
  /** @type {Map<string, { names: Set<string>, importers: Set<string> }>} */
  const deferred = new Map();
  /** @param {Set<string>} together Grows by all that must load with its modules. */
  function follow(together) {
    for (const path of together) {
      for (const { target, names } of importsOf(path)) {
        if (isWantedAtOnce(target, path === entry) || !hasStandIns(target, names)) {
          together.add(target);
          continue;
        }
        const wanted = deferred.get(target) ?? { names: new Set(), importers: new Set() };
        deferred.set(target, wanted);
        wanted.importers.add(path);
        for (const name of names) wanted.names.add(name);
        for (const { home } of mixinsOf(target)) if (home) together.add(home);
      }
    }
    return together;
  }
  const eager = follow(new Set([entry]));
  follow(new Set([...deferred.keys()].filter(isApi)));
  for (const path of eager) deferred.delete(path);
  return { eager, deferred };
}
