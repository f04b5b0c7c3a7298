// Whatever stage it is given, the device answers or refuses, and no kernel leaves its memory.
import { expect, test, vi } from 'vitest';
import { addon } from '../../lib/engine/addon.js';
import { context } from '../../lib/engine/settings.js';
import * as sb from '../../lib/index.js';
import { hasEngine } from './placements.js';

function queries() {
  const df = new sb.DataFrame({
    k: [3, 1, null, 3, 9e15],
    x: [0.5, null, 2, 4, 1],
    s: ['a', 'b', null, 'a', 'c'],
  });
  const matrix = df.get(['k', 'x']).fillna(0).astype('float64');
  return [
    df.filter(sb.col('x').mul(2).gt(1)),
    df.groupby('s').get('x').agg(['sum', 'var', 'median', 'last', 'max']),
    df.pivotTable({ index: 's', columns: 'k', values: 'x' }),
    df.merge(df, { on: 'k', how: 'left' }),
    df.sortValues('x').groupby('k').head(1),
    df.groupby('k').get('x').rolling(2).sum(),
    matrix.T.add(1).iloc(sb.slice(), [0, 2]),
    matrix.dot(matrix.T),
  ];
}

/** Copies of some plain data, each with one value changed. */
function* mutantsOf(value: unknown): Generator<unknown> {
  if (typeof value === 'number') yield* [0, 1, 2, 3, -1, value + 1, 2 ** 31 - 1, 2 ** 52];
  else if (typeof value === 'boolean') yield !value;
  else if (typeof value === 'string') yield* ['str', 'bool', 'int8', 'uint64', 'sum', 'read'];
  else if (Array.isArray(value)) {
    yield* [[], value.slice(1)];
    for (const [i, item] of value.entries())
      for (const mutant of mutantsOf(item)) yield value.with(i, mutant);
  } else if (value) {
    for (const [name, field] of Object.entries(value))
      for (const mutant of mutantsOf(field)) yield { ...value, [name]: mutant };
  }
}

test.runIf(hasEngine)('a stage with one value changed is answered or refused', () => {
  const [run, release] = [vi.spyOn(addon, 'run'), vi.spyOn(addon, 'release')];
  release.mockImplementation(() => {});
  for (const query of queries()) query.collectSync();
  // The outcomes keep their handles from being collected.
  const { calls, results } = { ...run.mock };
  const samples = calls.filter(([stage]) => stage.device === 'run');
  const held = [...results];
  vi.restoreAllMocks();

  const errors = new Set<string>();
  for (const [stage, inputs] of samples) {
    for (const mutant of mutantsOf(stage)) {
      try {
        for (const { id } of addon.run({ ...mutant, limit: 2 ** 26 }, inputs, context()).results)
          addon.release(id);
      } catch (error) {
        errors.add(error.message);
      }
    }
  }
  for (const { value } of held) for (const { id } of value.results) addon.release(id);
  expect(samples.length).toBeGreaterThan(15);
  expect(
    [...errors].filter((it) => !/^malformed stage/.test(it) || /kernel that stays/.test(it)),
  ).toEqual([]);
});
