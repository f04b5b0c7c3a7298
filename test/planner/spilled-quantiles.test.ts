import { afterEach, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';

const ROWS = 3000;
const column = <T>(cell: (i: number) => T): T[] => Array.from({ length: ROWS }, (_, i) => cell(i));
const scattered = (i: number): number => (i * 7919) % 3001;

const COLUMNS = {
  distinct: column((i) => (i % 13 === 0 ? null : scattered(i) / 7)),
  twoHalves: column((i) => i % 2),
  fewValues: column((i) => (i % 5 === 0 ? null : scattered(i) % 11)),
  allEqual: column(() => 4),
  infinite: column((i) => [-Infinity, i, Infinity][i % 3]),
  nearlyAllMissing: column((i) => (i === 77 ? 1.5 : null)),
  wide: column((i) => 2n ** 62n + BigInt(scattered(i))),
  times: column((i) => new Date(1000 * scattered(i))),
};

afterEach(() => {
  sb.resetOption('memoryLimit');
  sb.resetOption('chunkRows');
});

test.each(Object.entries(COLUMNS))('spilled quantiles are those in memory: %s', (_, cells) => {
  const quantiles = () =>
    (['linear', 'lower', 'nearest'] as const).map((interpolation) =>
      new sb.Series<unknown>(cells)
        .quantile([0, 0.1, 1 / 3, 0.5, 0.9], { interpolation })
        .toArray(),
    );
  const inMemory = quantiles();
  sb.setOption('memoryLimit', 0);
  sb.setOption('chunkRows', 500);
  expect(quantiles()).toEqual(inMemory);
});
