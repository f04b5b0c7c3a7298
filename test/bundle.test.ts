import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import * as sb from '../lib/index.js';

/** Runs a function on the built package, in a process where nothing else has loaded any of it. */
function onBundle(use: (api: typeof sb) => unknown): unknown {
  const script = `import * as sb from 'sunbear'; console.log(JSON.stringify((${use})(sb)));`;
  return JSON.parse(String(execFileSync(process.execPath, ['--input-type=module', '-e', script])));
}

function membersOf(api: typeof sb): string[] {
  const classes = [api.DataFrame, api.Series, api.Index, api.DataFrameGroupBy, api.SeriesGroupBy];
  const names = Object.keys(api);
  for (const [i, { prototype }] of classes.entries())
    for (let it = prototype; it !== Object.prototype; it = Object.getPrototypeOf(it))
      names.push(...Reflect.ownKeys(it).map((key) => `${i}.${String(key)}`));
  return names.sort();
}

test('the bundle has every export and member before any has been used', () => {
  expect(onBundle(membersOf)).toEqual(membersOf(sb));
});

function classNamesOf(api: typeof sb): string[] {
  const classes = Object.entries({ ...api, ...api.offsets }).filter(([key]) => /^[A-Z]/.test(key));
  return classes.map(([, value]) => value.name).sort();
}

test('its classes keep their names, which are printed', () => {
  expect(onBundle(classNamesOf)).toEqual(classNamesOf(sb));
});

test('a deferred getter, method and function each work at their first use', () => {
  expect(onBundle((api) => new api.DataFrame({ a: [2, 1] }).shape)).toEqual([2, 1]);
  expect(onBundle((api) => new api.Series([2, 1]).sortValues().toArray())).toEqual([1, 2]);
  expect(onBundle((api) => api.concat([new api.Series([1])]).toArray())).toEqual([1]);
});

test('a deferred method can be replaced on one object before its first use', () => {
  const replaced = onBundle((api) => {
    const own = Object.assign(new api.Series([1]), { sortValues: () => 'mine' });
    return [own.sortValues(), new api.Series([2, 1]).sortValues().toArray()];
  });
  expect(replaced).toEqual(['mine', [1, 2]]);
});
