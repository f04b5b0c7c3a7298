// JavaScript can never crash the process through the addon: whatever it is given, it answers or throws.
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { addon } from '../../lib/engine/addon.js';
import * as sb from '../../lib/index.js';

const CONTEXT = { threads: 2, chunkRows: 4, constantHash: false };

/** Real stages with their inputs, which between them reach every source, instruction and sink. */
function recordStages() {
  const recorded = [];
  const run = addon.run.bind(addon);
  const spies = [
    vi.spyOn(addon, 'release').mockImplementation(() => {}),
    vi.spyOn(addon, 'sweep').mockImplementation(() => []),
    vi.spyOn(addon, 'run').mockImplementation((stage, inputs, context) => {
      const outcome = run(stage, inputs, context);
      recorded.push({ stage, inputs, outcome });
      return outcome;
    }),
  ];
  const df = new sb.DataFrame({
    k: [3, 1, null, 3, 2, 1, 3, 9, 2, 2, 1],
    x: [0.5, null, 2, -1, 4, 4, 7, 1e9, 0, 3, 3],
    s: ['a', 'bb', null, 'a', '', 'é', 'a', 'bb', 'c', 'a', 'a'],
    b: [true, false, null, true, true, false, true, true, false, false, true],
  });
  const numbers = df.get(['k', 'x']);
  const queries = [
    df.filter(df.get('x').gt(1).and(df.get('b'))).assign({ c: 1, d: sb.col('k').floordiv(2) }),
    df.groupby(['s', 'k']).agg({ x: ['sum', 'std', 'median', 'max'], b: 'nunique' }),
    df.groupby('k').get('x').cumsum(),
    df.merge(df, { on: 's', how: 'outer' }),
    df.sortValues(['s', 'x']).head(4),
    df.pivotTable({ values: 'x', index: 's', columns: 'k' }).stack(),
    sb.concat([df, df]).astype('str').T,
    numbers.T.cumsum({ axis: 1 }).iloc(sb.slice(), [4, 0, 1]).sum({ axis: 1 }),
    numbers.rolling(3).mean().shift(1).ffill().rank(),
    numbers.T.dot(numbers),
    new sb.Series([[1, 2], 'a', null, [[3]]]).explode().astype('str'),
    sb.readCsv(Buffer.from(df.toCsv())),
  ];
  for (const query of queries) query.collectSync();
  for (const spy of spies) spy.mockRestore();
  return { recorded, alive: queries };
}

function paths(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  return [path, ...Object.entries(value).flatMap(([key, item]) => paths(item, [...path, key]))];
}

const WORDS = [
  'bool',
  'int8',
  'int32',
  'int64',
  'uint64',
  'float32',
  'float64',
  'str',
  'read',
  'fill',
  'filter',
  'gather',
  'sum',
  'min',
  'add',
  'pack',
  'collect',
  'transpose',
  'repeat',
  'group',
];
const replacement = fc.oneof(
  { weight: 5, arbitrary: fc.integer({ min: -1, max: 12 }) },
  { weight: 2, arbitrary: fc.constantFrom(...WORDS) },
  {
    weight: 2,
    arbitrary: fc.constantFrom(null, true, '', 0.5, NaN, 2 ** 31, 2 ** 52, -(2 ** 40), [], {}),
  },
);

test('a stage with any part replaced is answered or refused', () => {
  const { recorded, alive } = recordStages();
  let refused = 0;
  const mutations = fc.array(fc.tuple(fc.nat(), replacement), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.nat(recorded.length - 1), mutations, (which, changes) => {
    const call = JSON.parse(JSON.stringify(recorded[which]));
    const places = paths(call.stage).slice(1);
    for (const [place, value] of changes) {
      const path = places[place % places.length];
      const parent = path.slice(0, -1).reduce((item, key) => item?.[key], call.stage);
      if (typeof parent === 'object' && parent !== null)
        parent[path.at(-1)] = structuredClone(value);
    }
    try {
      for (const { id } of addon.run(call.stage, call.inputs, CONTEXT).results) addon.release(id);
    } catch (error) {
      expect(error.message).not.toBe('');
      refused++;
    }
  });
  fc.assert(property, { seed: 11, numRuns: 20_000 });
  expect(refused).toBeGreaterThan(2000);
  expect(refused).toBeLessThan(20_000);
  expect(alive.length).toBeGreaterThan(0);
});

test('every export refuses arguments of the wrong kind', () => {
  const methods = ['importColumn', 'readColumn', 'shareColumn', 'run', 'start', 'configure'];
  for (const name of methods) {
    for (const junk of [undefined, null, -1, 'x', [], {}, () => {}]) {
      expect(() => addon[name](junk, junk, junk, junk), name).toThrow();
    }
  }
});

test('buffers that do not hold what they claim are refused', () => {
  const bytes = Buffer.from('abc');
  const detached = new Float64Array(4);
  structuredClone(detached.buffer, { transfer: [detached.buffer] });
  const text = { length: 1, values: Int32Array.of(0, 3), bytes };
  const cases = [
    ['float64', { length: 5, values: new Float64Array(4) }],
    ['float64', { length: 4, values: detached }],
    ['bool', { length: 8, values: new Uint8Array(1), bitOffset: 1 }],
    ['int8', { length: 9, values: new Int8Array(9), validity: new Uint8Array(1) }],
    ['str', { length: 2, values: Int32Array.of(0, 2, 1), bytes }],
    ['str', { length: 1, values: Int32Array.of(0, 4), bytes }],
    ['str', { length: 1, values: Int32Array.of(-1, 2), bytes }],
    ['str', { length: 1, values: Int32Array.of(1), dictionary: text }],
  ];
  for (const [type, buffers] of cases) {
    expect(() => addon.importColumn(type, 1, [buffers], CONTEXT)).toThrow(
      /malformed|out of bounds/,
    );
  }
});
