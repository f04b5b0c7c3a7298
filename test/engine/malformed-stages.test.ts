// JavaScript can never crash the process through the addon: whatever it is given, it answers or throws.
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { addon } from '../../lib/engine/addon.js';
import * as sb from '../../lib/index.js';
import { NAMES, sampleStages } from './sample-stages.js';

const CONTEXT = { threads: 2, chunkRows: 4, constantHash: false };
const SAMPLES = sampleStages();

// A stage may rightly ask for gigabytes. It is refused sooner than it is answered.
beforeAll(() => {
  const simd = addon.simdLevels.indexOf(sb.getOption('simd'));
  addon.configure({ simd, capacity: process.memoryUsage.rss() + 2 ** 27 });
});
afterAll(() => sb.resetOption('simd'));

test('the samples reach everything that a stage can name', () => {
  const stages = SAMPLES.map(({ stage }) => stage);
  const code = stages.flatMap(({ program }) => program);
  const sinks = stages.map(({ sink }) => sink);
  const reached = {
    sources: stages.map(({ source }) => source.kind),
    instructions: code.map(({ op }) => op),
    functions: code.map(({ fn }) => fn),
    sinks: sinks.map(({ kind }) => kind),
    aggregates: sinks.flatMap(({ aggregates = [] }) => aggregates.map(({ fn }) => fn)),
    windows: sinks.map(({ fn }) => fn),
    statistics: sinks.map(({ statistic }) => statistic),
  };
  for (const [table, names] of Object.entries(NAMES)) {
    const missed = names.filter((name) => !reached[table].includes(name));
    expect.soft([table, names.length > 0, missed]).toEqual([table, true, []]);
  }
});

/** Whether a stage was refused. Anything but that or an answer ends the test run. */
function isRefused(stage, inputs): boolean {
  try {
    for (const { id } of addon.run(stage, inputs, CONTEXT).results) addon.release(id);
    return false;
  } catch (error) {
    expect(error.message).not.toBe('');
    return true;
  }
}

test('the samples are answered as they stand', () => {
  expect(SAMPLES.filter(({ stage, inputs }) => isRefused(stage, inputs))).toEqual([]);
});

function paths(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  return [path, ...Object.entries(value).flatMap(([key, item]) => paths(item, [...path, key]))];
}

const TYPES = ['bool', 'int8', 'int32', 'int64', 'uint64', 'float32', 'float64', 'str'];
const JUNK = [null, true, '', 0.5, NaN, 2 ** 31, 2 ** 52, -(2 ** 40), [], {}];

/** Mostly something of the same kind, which gets past the first checks. */
function replacement(old: unknown, dice: number): unknown {
  const among = (items: readonly unknown[]) => items[(dice >> 2) % items.length];
  if (dice % 4 === 0) return structuredClone(among(JUNK));
  if (typeof old === 'boolean') return !old;
  const tables = [TYPES, ...Object.values(NAMES)].filter((names) => names.includes(old as string));
  return tables.length > 0 ? among(tables.flat()) : ((dice >> 2) % 14) - 1;
}

const FUZZING = { seed: 11, numRuns: 15_000 };
const aSample = fc.noBias(fc.constantFrom(...SAMPLES));
const aDice = fc.noBias(fc.nat());

test('a stage with any part replaced is answered or refused', () => {
  let refused = 0;
  const mutations = fc.array(fc.tuple(aDice, aDice), { minLength: 1, maxLength: 2 });
  const property = fc.property(aSample, mutations, (sample, changes) => {
    const stage = structuredClone(sample.stage);
    const places = paths(stage).slice(1);
    for (const [place, dice] of changes) {
      const path = places[place % places.length];
      const parent = path.slice(0, -1).reduce((item, key) => item?.[key], stage);
      if (typeof parent === 'object' && parent !== null)
        parent[path.at(-1)] = replacement(parent[path.at(-1)], dice);
    }
    refused += Number(isRefused(stage, sample.inputs));
  });
  fc.assert(property, FUZZING);
  expect(refused).toBeGreaterThan(2000);
  expect(refused).toBeLessThan(14_000);
});

test("a stage with another's input, or another's sink, is answered or refused", () => {
  let refused = 0;
  const property = fc.property(aSample, aSample, aDice, ({ stage, inputs }, other, dice) => {
    const foreign = other.inputs[dice % other.inputs.length];
    const mixed = inputs.map((id, slot) => (slot === (dice >> 8) % inputs.length ? foreign : id));
    refused += Number(isRefused(stage, mixed));
    refused += Number(isRefused({ ...stage, sink: other.stage.sink }, inputs));
  });
  fc.assert(property, FUZZING);
  expect(refused).toBeGreaterThan(2000);
  expect(refused).toBeLessThan(28_000);
});

test('a stage whose shared cells have been overwritten is answered or refused', () => {
  const isColumn = (stage, slot: number) =>
    stage.sink.input !== slot &&
    !stage.program.some((it) => it.op === 'match' && it.input === slot);
  const samples = sampleStages();
  const buffers = samples
    .filter(({ spilled }) => !spilled)
    .flatMap(({ stage, inputs }) => inputs.filter((_, slot) => isColumn(stage, slot)))
    .flatMap((id) => addon.shareColumn(id))
    .map(({ bytes, values }) => bytes ?? values);
  let refused = 0;
  const patterns = fc.uint8Array({ minLength: 1, maxLength: 19 });
  const property = fc.property(patterns, (pattern) => {
    for (const buffer of buffers) buffer.fill(pattern);
    for (const { stage, inputs } of samples) refused += Number(isRefused(stage, inputs));
  });
  fc.assert(property, { seed: 11, numRuns: 30, examples: [[Uint8Array.of(0xff)]] });
  expect(refused).toBeGreaterThan(0);
  expect(refused).toBeLessThan(15 * samples.length);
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
