// Keys that are hashed, over enough morsels that each task's table of them grows.
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { withOptions } from '../configurations.js';

const scrambled = (row: number, count: number) => (Math.imul(row + 1, 2654435761) >>> 7) % count;

/** The groups' keys and sizes, in order of first appearance. */
function sizes(columns: unknown[][]): unknown[][] {
  const groups = new Map<string, unknown[]>();
  for (const row of columns[0].keys()) {
    const key = columns.map((cells) => cells[row]);
    const name = key.map((cell) => `${typeof cell}${cell}`).join('|');
    const group = groups.get(name) ?? [...key, 0];
    group[key.length]++;
    groups.set(name, group);
  }
  return [...groups.values()];
}

function grouped(frame: sb.DataFrame): unknown[][] {
  const keys = frame.columns.toArray();
  return frame.groupby(keys, { sort: false, dropna: false, asIndex: false }).size().toArray();
}

const frameOf = (columns: unknown[][]) =>
  new sb.DataFrame(Object.fromEntries(columns.map((cells, k) => [`k${k}`, cells]))).collectSync();

test.each([1, 2, 3])('thousands of groups over %i keys keep their order and sizes', (count) => {
  // Rare keys come only after the first morsel, from which the plan is chosen.
  const code = (row: number) => scrambled(row, row < 512 ? 2 : 6000);
  const kinds = [
    (row: number) => (row % 97 === 5 ? null : `a long shared prefix/${code(row)}`),
    (row: number) => (row % 89 === 7 ? null : (code(row) % 3) * 2 ** 45),
    (row: number) => (row % 83 === 9 ? null : (code(row) % 2) - 0.5),
  ];
  const columns = kinds
    .slice(0, count)
    .map((cell) => Array.from({ length: 40_000 }, (_, row) => cell(row)));
  const found = withOptions({ chunkRows: 512 }, () => grouped(frameOf(columns)));
  expect(found).toEqual(sizes(columns));
});

test('a missing key is not zero, the empty text, or the number that stands in for it', () => {
  const numbers = [null, 0, BigInt.asIntN(64, 0xa0761d6478bd642fn)];
  const columns = [numbers, numbers, [null, '']].map((cells, k) =>
    Array.from({ length: 4000 }, (_, row) => cells[Math.floor(row / 3 ** k) % cells.length]),
  );
  expect(withOptions({ chunkRows: 256 }, () => grouped(frameOf(columns)))).toEqual(sizes(columns));
});

test.each([true, false])('text is one key whatever holds it (all encoded: %s)', (encoded) => {
  const part = (names: unknown[]) => Array.from({ length: 600 }, (_, row) => names[row % 3]);
  const parts = [part(['a', 'b', 'c']), part(['c', null, 'a']), part(['e', 'b', 'd'])];
  const frames = parts.map((cells, i) =>
    encoded || i !== 1 ? sb.readParquet(frameOf([cells]).toParquet()) : frameOf([cells]),
  );
  const found = withOptions({ chunkRows: 128 }, () => grouped(sb.concat(frames).collectSync()));
  expect(found).toEqual(sizes([parts.flat()]));
});

test('there may be more keys than a word has bits', () => {
  const columns = Array.from({ length: 70 }, (_, k) =>
    Array.from({ length: 400 }, (_, row) =>
      k === 60 + (row % 4) * 3 ? null : 2 ** 40 * (row % 2),
    ),
  );
  expect(withOptions({ chunkRows: 64 }, () => grouped(frameOf(columns)))).toEqual(sizes(columns));
});
