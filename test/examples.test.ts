// Checks that all that is public has a doc comment, which users see in their editors, and runs each
// `@example code // result` in those.
import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import * as flight from '../lib/flight/index.js';
import * as geo from '../lib/geo/index.js';
import * as graph from '../lib/graph/index.js';
import * as sb from '../lib/index.js';
import * as linalg from '../lib/linalg/index.js';
import * as ml from '../lib/ml/index.js';
import * as stats from '../lib/stats/index.js';
import { scratchFolder } from './io/scratch-folder.js';
import { WasmSqlite } from './io/wasm-sqlite.js';

// Some examples write files.
const home = process.cwd();
process.chdir(scratchFolder().folder);
afterAll(() => process.chdir(home));

const LIB = new URL('../lib/', import.meta.url);
const EXAMPLE = /@example (.+) \/\/ (.+?)(?: \*\/)?$/gm;
const SCOPE = { sb, ml, stats, linalg, graph, geo, flight, db: new WasmSqlite() };
const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

/** The value of the last statement. */
const evaluate = (code: string): Promise<unknown> =>
  new AsyncFunction(...Object.keys(SCOPE), code.replace(/^(const .*; )?/, '$1return '))(
    ...Object.values(SCOPE),
  );

const sources = readdirSync(LIB, { recursive: true, encoding: 'utf8' });
for (const source of sources.filter((name) => name.endsWith('.ts')).sort()) {
  const examples = [...readFileSync(new URL(source, LIB), 'utf8').matchAll(EXAMPLE)];
  if (examples.length === 0) continue;
  describe(source, () => {
    for (const [, code, result] of examples) {
      test(code, async () => expect(await evaluate(code)).toEqual(await evaluate(result)));
    }
  });
}

const DECLARATION =
  /^ *(?:(?:export|declare|abstract|static|protected|override|readonly|async|get|class|const|function\*?) )*\*?(\w+)/;

/** `Owner.member`, or a bare name at the top level, for each declaration that follows a doc comment. */
function documentedIn(text: string): string[] {
  const names: string[] = [];
  let [owner, previous] = ['', ''];
  for (const line of text.split('\n').filter((it) => !/^ *\/\//.test(it))) {
    const [, name] = DECLARATION.exec(line) ?? [];
    if (name && previous.endsWith('*/'))
      names.push(line.startsWith(' ') ? `${owner}.${name}` : name);
    [owner, previous] = [/^ *(?:\w+ )*(?:class|interface) (\w+)/.exec(line)?.[1] ?? owner, line];
  }
  return names;
}

/** The interfaces in which a class's other members are declared. */
const DECLARED_IN: Record<string, string> = {
  DataFrame: 'DataFrameConstructor MarkupMethods ExcelMethods',
  Series: 'SeriesConstructor MarkupMethods ExcelMethods Countable Orderable',
  Index:
    'RangeIndex IntervalIndex CategoricalIndex CategoricalAccessor TimeMembers Series NDFrame Countable Orderable',
  DatetimeAccessor: 'TimeMembers',
  Categorical: 'CategoricalAccessor Series NDFrame',
  Period: 'ClockTime Comparisons',
  Timedelta: 'Comparisons',
  Timestamp: 'Comparisons',
  Resampler: 'GroupBy DataFrameGroupByMethods FrameResampler',
};

/** A class and those of ours that it extends. */
function lineageOf(kind) {
  const isOurs = kind.prototype && globalThis[kind.name] !== kind;
  return isOurs ? [kind, ...lineageOf(Object.getPrototypeOf(kind))] : [];
}

function membersOf(kind): string[] {
  const statics = Object.getOwnPropertyNames(kind).filter((name) => !Object.hasOwn(class {}, name));
  return [...statics, ...Object.getOwnPropertyNames(kind.prototype)].filter(
    (name) => name !== 'constructor',
  );
}

test('every public function, class and member has a doc comment', async () => {
  const texts = sources
    .filter((name) => name.endsWith('.ts'))
    .map((name) => readFileSync(new URL(name, LIB), 'utf8'));
  const documented = new Set(texts.flatMap(documentedIn));
  const entries = sources.filter((name) => /^(\w+[\\/])?index\.ts$/.test(name));
  const modules = await Promise.all(entries.map((name) => import(new URL(name, LIB).href)));
  const exported = [...modules, sb.offsets]
    .flatMap(Object.entries)
    .filter(([, it]) => typeof it === 'function');
  const lacking = exported
    .filter(([name, fn]) => !documented.has(name) && !documented.has(fn.name))
    .map(([name]) => name);

  const times = new sb.Series(sb.dateRange('2024-01-01', { periods: 2 }));
  const numbers = new sb.Series([1, 2], { index: times });
  const unexported = [
    ...[times.dt, times.astype('str').str, times.astype('category').cat],
    ...[new sb.Series([[1]]).list, new sb.Series([{}]).struct],
    ...[numbers.rolling(1), numbers.ewm({ span: 2 }), numbers.resample('D')],
  ].map((it) => it.constructor);
  for (const lineage of [...exported.map(([, fn]) => fn), ...unexported].map(lineageOf)) {
    const owners = lineage.flatMap(({ name }) => [name, ...(DECLARED_IN[name]?.split(' ') ?? [])]);
    const isBare = (name: string) => !owners.some((owner) => documented.has(`${owner}.${name}`));
    lacking.push(
      ...lineage.flatMap((kind) =>
        membersOf(kind)
          .filter(isBare)
          .map((name) => `${kind.name}.${name}`),
      ),
    );
  }
  expect([...new Set(lacking)]).toEqual([]);
});
