import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { catalog, ENGINES, type EngineName, isPython, SUITES, type Suite } from './catalog.js';
import { type DataSet, SETS } from './data/data-set.js';
import { FAMILIES, type Family } from './targets/target.js';

export const USAGE = `npm run bench -- [options]
npm run bench -- --targets [names] [options]

  --engines a,b  ${ENGINES.join(', ')}
                 the last two run in the Python that SUNBEAR_BENCH_PYTHON names
  --suites a,b   ${SUITES.join(', ')}
  --queries a,b  only the queries with these names
  --set name     ${SETS.join(' (default) or ')}
  --rows n       default 1e7
  --threads n    default: what each engine chooses
  --data dir     where data and results are kept; default: a temporary folder
  --report       print the latest saved results, and run nothing
  --targets      ${FAMILIES.join(', ')}`;

export interface Options {
  engines: EngineName[];
  /** The chosen queries of each suite that has any. */
  queries: Map<Suite, string[]>;
  data: DataSet;
  threads?: number;
  targets?: Family[];
  report: boolean;
  help: boolean;
}

/** Throws if an argument is not understood. */
export function parseOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      engines: { type: 'string' },
      suites: { type: 'string' },
      queries: { type: 'string' },
      set: { type: 'string', default: 'friendly' },
      rows: { type: 'string', default: '1e7' },
      threads: { type: 'string' },
      data: { type: 'string', default: join(tmpdir(), 'sunbear-bench') },
      report: { type: 'boolean', default: false },
      targets: { type: 'boolean', default: false },
      help: { type: 'boolean', default: false },
    },
  });
  if (positionals.length > 0 && !values.targets) {
    throw new Error(`unexpected '${positionals[0]}'. Separate names with commas.`);
  }
  const available = ENGINES.filter((name) => !isPython(name) || process.env.SUNBEAR_BENCH_PYTHON);
  return {
    engines: values.engines ? choose(values.engines, ENGINES) : available,
    queries: chooseQueries(choose(values.suites, SUITES), values.queries),
    data: {
      name: chooseOne(values.set, SETS),
      rows: integer('--rows', values.rows, 100_000),
      // npm starts scripts in bench/, and keeps the caller's folder in INIT_CWD.
      root: resolve(process.env.INIT_CWD ?? '.', values.data),
    },
    threads: values.threads ? integer('--threads', values.threads, 1) : undefined,
    targets: values.targets ? choose(positionals.join(), FAMILIES) : undefined,
    report: values.report,
    help: values.help,
  };
}

function chooseQueries(suites: Suite[], list: string | undefined): Map<Suite, string[]> {
  const namesIn = (suite: Suite) => Object.keys(catalog[suite]);
  const chosen = choose(list, [...new Set(suites.flatMap(namesIn))]);
  const queries = new Map<Suite, string[]>();
  for (const suite of suites) {
    const names = namesIn(suite).filter((name) => chosen.includes(name));
    if (names.length > 0) queries.set(suite, names);
  }
  return queries;
}

function choose<Name extends string>(list: string | undefined, known: readonly Name[]): Name[] {
  return list ? list.split(',').map((name) => chooseOne(name, known)) : [...known];
}

function chooseOne<Name extends string>(text: string, known: readonly Name[]): Name {
  const name = known.find((candidate) => candidate === text);
  if (!name) throw new Error(`expected one of ${known.join(', ')}; found '${text}'.`);
  return name;
}

function integer(option: string, text: string, least: number): number {
  const value = Number(text);
  if (!Number.isInteger(value) || value < least) {
    throw new Error(`${option}: expected an integer of at least ${least}, found '${text}'.`);
  }
  return value;
}
