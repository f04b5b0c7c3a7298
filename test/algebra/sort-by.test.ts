import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newFrame } from '../../lib/algebra/frame.js';
import { Labels } from '../../lib/algebra/labels.js';
import { maskSlice } from '../../lib/algebra/operators/mask.js';
import { sortBy } from '../../lib/algebra/operators/sort-by.js';
import { fromValues } from '../../lib/algebra/primitives.js';
import { tableRows } from '../../lib/algebra/rows.js';
import type { Storage } from '../../lib/engine/stage.js';
import { runSync } from '../../lib/engine/task.js';
import { read } from '../../lib/planner/look.js';
import { PLAIN } from '../../lib/types/dtype.js';
import { describeEverywhere } from '../configurations.js';

type Cell = number | bigint | boolean | string | null;

interface Key {
  readonly storage: Storage;
  readonly cells: readonly Cell[];
  readonly descending?: boolean;
  readonly missingFirst?: boolean;
}

const letters = fc.string({ unit: fc.constantFrom('\0', 'a', 'b', '\uffff', '😀'), maxLength: 9 });

const CELLS: [Storage, fc.Arbitrary<Cell>][] = [
  ['bool', fc.boolean()],
  ['int8', fc.integer({ min: -128, max: 127 })],
  ['uint16', fc.integer({ min: 0, max: 3 })],
  ['int32', fc.integer()],
  ['int64', fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)],
  ['int64', fc.constantFrom(-(2n ** 63n), 0n, 2n ** 63n - 1n)],
  ['uint64', fc.bigInt(0n, 2n ** 64n - 1n)],
  ['float32', fc.float({ noNaN: true })],
  ['float64', fc.double({ noNaN: true })],
  ['float64', fc.constantFrom(0, -0, Infinity, -Infinity, Number.MIN_VALUE)],
  ['str', letters],
  ['str', fc.constantFrom('', 'seven b', 'seven by', 'seven b\0')],
  ['str', letters.map((text) => 'x'.repeat(300) + text)],
];

function keysOf(length: number): fc.Arbitrary<Key[]> {
  const key = fc.constantFrom(...CELLS).chain(([storage, cell]) =>
    fc.record({
      storage: fc.constant(storage),
      cells: fc.oneof(
        ...[cell, fc.option(cell)].map((one) =>
          fc.array(one, { minLength: length, maxLength: length }),
        ),
      ),
      descending: fc.boolean(),
      missingFirst: fc.boolean(),
    }),
  );
  return fc.array(key, { minLength: 1, maxLength: 3 });
}

function compare({ cells, descending, missingFirst }: Key, i: number, j: number): number {
  const [a, b] = [cells[i], cells[j]];
  if (a === null || b === null)
    return (Number(a === null) - Number(b === null)) * (missingFirst ? -1 : 1);
  const order =
    typeof a === 'string'
      ? Buffer.compare(Buffer.from(a), Buffer.from(b as string))
      : Number(a > b) - Number(a < b);
  return descending ? -order : order;
}

function model(keys: readonly Key[]): number[] {
  return [...keys[0].cells.keys()].sort((i, j) =>
    keys.reduce((order, key) => order || compare(key, i, j), 0),
  );
}

function sorted(keys: readonly Key[], limit: number | null = null): unknown[] {
  const rows = tableRows(keys[0].cells.length);
  const frame = sortBy(
    newFrame(rows, [], Labels.of([])),
    keys.map((key) => ({ ...key, key: fromValues(key.cells, PLAIN[key.storage], rows) })),
  );
  return runSync(read(maskSlice(frame, 0, limit).index))[0];
}

describeEverywhere('sortBy', () => {
  test('orders rows as a stable comparison sort does, in full or only the first few', () => {
    const property = fc.property(fc.nat(150).chain(keysOf), fc.nat(12), (keys, limit) => {
      const expected = model(keys);
      expect(sorted(keys)).toEqual(expected);
      expect(sorted(keys, limit)).toEqual(expected.slice(0, limit));
    });
    fc.assert(property, { seed: 11, numRuns: 40 });
  });
});

const SHAPES: Record<string, [Storage, (i: number) => Cell]> = {
  scattered: ['float64', (i) => Math.sin(i) * 1e3],
  reversed: ['int64', (i) => -i],
  'all equal': ['int64', () => 7],
  skewed: ['float64', (i) => (i % 10 ? 1 + (i % 7) * 1e-12 : 2 ** ((i % 2000) - 1000))],
  'high bits only': ['int64', (i) => BigInt((i * 7919) % 101) << 56n],
};

test.each(Object.entries(SHAPES))('sorts more %s keys than fit the cache', (_, [storage, cell]) => {
  const keys = [{ storage, cells: Array.from({ length: 70_000 }, (_, i) => cell(i)) }];
  const expected = model(keys);
  expect(sorted(keys).join()).toBe(expected.join());
  expect(sorted(keys, 100)).toEqual(expected.slice(0, 100));
});
