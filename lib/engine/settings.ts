import { tmpdir, totalmem } from 'node:os';
import { resolve } from 'node:path';
import { ValueError } from '../errors.js';
import { quote, suggestion } from '../values/describe.js';
import { addon, type Context, native } from './addon.js';
import { ENGINES, type Engine, isEngine } from './choice.js';
import { usableCores } from './cores.js';

export interface Settings {
  /** Where work is done, unless a call says otherwise. */
  engine: Engine;
  /** Threads for one query. By default, the cores that this process may use. */
  threads: number;
  /** Above these bytes, kept results are dropped, and then queries spill to disk. */
  memoryLimit: number;
  /** Where they spill to. By default, the system's temporary folder. */
  spillFolder: string;
  /** A computation that blocks for more rows is an error. By default, `Infinity`. */
  maxBlockingRows: number;
  /** The most that the `'cuda'` engine holds on the GPU, in bytes. By default, nearly all. */
  cudaMemoryLimit: number;
  /** Rows that one thread takes through a stage at a time. */
  chunkRows: number;
  /** `'baseline'`, `'avx2'` or `'avx512'`, for the whole process. */
  simd: string;
  /** Whether the planner prunes, fuses and rewrites. */
  rewrites: boolean;
  /** For tests: makes every key collide. */
  constantHash: boolean;
  'display.maxRows': number;
  'display.maxColumns': number;
}

interface Definition<T> {
  readonly variable?: string;
  readonly expected: string;
  initial(): T;
  /** Undefined for a value that cannot be used. */
  parse(value: unknown): T | undefined;
}

export const capacity = Math.min(process.constrainedMemory() || Infinity, totalmem());

function count(most: number, initial: () => number, variable?: string): Definition<number> {
  return {
    variable,
    initial,
    expected: `an integer from 1 to ${most}`,
    parse(value) {
      const number = typeof value === 'string' ? Number(value) : (value as number);
      return Number.isInteger(number) && number >= 1 && number <= most ? number : undefined;
    },
  };
}

function flag(initial: boolean, variable: string): Definition<boolean> {
  const spellings = new Map<unknown, boolean>();
  for (const no of [false, 'false', '0', 'off']) spellings.set(no, false);
  for (const yes of [true, 'true', '1', 'on']) spellings.set(yes, true);
  return {
    variable,
    initial: () => initial,
    expected: 'a boolean',
    parse: (v) => spellings.get(v),
  };
}

function parseBytes(value: unknown): number | undefined {
  const match = /^(\d+(?:\.\d+)?) ?(?:([kmgt])i?)?b?$/i.exec(String(value));
  if (!match) return undefined;
  return Math.floor(Number(match[1]) * 1024 ** ' kmgt'.indexOf(match[2]?.toLowerCase() ?? ' '));
}

const DEFINITIONS: { readonly [Name in keyof Settings]: Definition<Settings[Name]> } = {
  engine: {
    variable: 'SUNBEAR_ENGINE',
    expected: ENGINES,
    initial: () => 'cpu',
    parse: (value) => (isEngine(value) ? value : undefined),
  },
  threads: count(1024, usableCores, 'SUNBEAR_THREADS'),
  memoryLimit: {
    variable: 'SUNBEAR_MEMORY_LIMIT',
    expected: "bytes, or a size such as '512MB'",
    initial: () => Math.floor(capacity / 2),
    parse: parseBytes,
  },
  cudaMemoryLimit: {
    variable: 'SUNBEAR_CUDA_MEMORY_LIMIT',
    expected: "bytes, or a size such as '512MB'",
    initial: () => Infinity,
    parse: (value) => (value === Infinity ? value : parseBytes(value)),
  },
  spillFolder: {
    variable: 'SUNBEAR_SPILL_FOLDER',
    expected: 'the path of a folder',
    initial: tmpdir,
    parse: (value) =>
      typeof value === 'string' && /^[^\0]+$/.test(value) ? resolve(value) : undefined,
  },
  maxBlockingRows: {
    variable: 'SUNBEAR_MAX_BLOCKING_ROWS',
    expected: 'a number of rows, or Infinity',
    initial: () => Infinity,
    parse(value) {
      const rows = typeof value === 'string' && value.trim() ? Number(value) : (value as number);
      return rows === Infinity || (Number.isInteger(rows) && rows >= 0) ? rows : undefined;
    },
  },
  chunkRows: count(2 ** 24, () => 16384, 'SUNBEAR_CHUNK_ROWS'),
  simd: {
    variable: 'SUNBEAR_SIMD',
    expected: `a level that this processor has: ${addon.simdLevels.join(', ')}`,
    initial: () => addon.simdLevels[addon.simdLevels.length - 1],
    parse: (value) => addon.simdLevels.find((level) => level === value),
  },
  rewrites: flag(true, 'SUNBEAR_REWRITES'),
  constantHash: flag(false, 'SUNBEAR_CONSTANT_HASH'),
  'display.maxRows': count(2 ** 31, () => 20),
  'display.maxColumns': count(2 ** 31, () => 20),
};

function definitionOf<Name extends keyof Settings>(name: Name): Definition<Settings[Name]> {
  if (typeof name === 'string' && Object.hasOwn(DEFINITIONS, name)) return DEFINITIONS[name];
  throw new ValueError(`no option ${quote(name)}.${suggestion(name, Object.keys(DEFINITIONS))}`);
}

function parsed<T>(definition: Definition<T>, value: unknown, source: string): T {
  const result = definition.parse(value);
  if (result !== undefined) return result;
  throw new ValueError(`${source} must be ${definition.expected}, found ${quote(value)}`);
}

function initialValue<T>(definition: Definition<T>): T {
  const { variable = '' } = definition;
  const given = process.env[variable];
  return given ? parsed(definition, given, variable) : definition.initial();
}

const current = Object.fromEntries(
  Object.entries<Definition<unknown>>(DEFINITIONS).map(([name, it]) => [name, initialValue(it)]),
) as unknown as Settings;

export const settings: Readonly<Settings> = current;

function configure(): void {
  native(() => addon.configure({ simd: addon.simdLevels.indexOf(current.simd), capacity }));
}

configure();

export function context(): Context {
  const { threads, chunkRows, constantHash } = current;
  return { threads, chunkRows, constantHash };
}

/** A setting's value. */
export function getOption<Name extends keyof Settings>(name: Name): Settings[Name] {
  definitionOf(name);
  return current[name];
}

/**
 * Changes a setting, for queries that start afterwards.
 * @example sb.setOption('memoryLimit', '512MB')
 */
export function setOption<Name extends keyof Settings>(
  name: Name,
  value: Settings[Name] | (Name extends 'memoryLimit' | 'cudaMemoryLimit' ? string : never),
): void {
  current[name] = parsed(definitionOf(name), value, `option ${quote(name)}`);
  configure();
}

/** Gives a setting the value that it started with. */
export function resetOption<Name extends keyof Settings>(name: Name): void {
  setOption(name, initialValue(definitionOf(name)));
}
