import { expect, onTestFinished, test } from 'vitest';
import { addon } from '../../lib/engine/addon.js';
import { pagerank } from '../../lib/graph/index.js';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { scratchFolder } from '../io/scratch-folder.js';
import { expectClose, uniforms } from '../ml/close.js';
import { recorded } from './recorded.js';

const { edges, nodes, cases } = recorded.graph;
const { folder } = scratchFolder();
const edgesOf = (rows) => new sb.DataFrame(rows, { columns: ['source', 'target', 'weight'] });

async function check({ options, ranks }) {
  const found = await pagerank(edgesOf(edges), options);
  expect(found.index.toArray()).toEqual(nodes);
  expectClose(found, ranks, 1e-12);
}

test.each(cases)('pagerank gives what NetworkX does with $options', check);

describeEverywhere('pagerank', () => {
  test('does not depend on chunks', () => check(cases.at(-1)));
});

function randomEdges(count: number, size: number) {
  const draw = uniforms(1);
  const column = (cell) => new Int32Array(count).map(cell);
  return new sb.DataFrame({
    source: column(() => size * draw()),
    target: column(() => 1.2 * size * draw() ** 3),
    weight: column(() => 5 * draw()),
  });
}

test('the ranks have the same bits with any threads, and from a file larger than the memory limit', async () => {
  onTestFinished(() => ['threads', 'memoryLimit'].forEach((it) => sb.resetOption(it)));
  const path = `${folder}/edges.csv`;
  await randomEdges(300_000, 2000).toCsv(path, { index: false });
  const results = [];
  for (const [threads, memoryLimit] of [
    [1, '1GB'],
    [5, '1GB'],
    [2, '2MB'],
  ]) {
    sb.setOption('threads', threads);
    sb.setOption('memoryLimit', memoryLimit);
    results.push((await pagerank(sb.readCsv(path), { weight: 'weight' })).toArray());
  }
  expect(results.slice(1)).toEqual([results[0], results[0]]);
  expect(results[0].reduce((a, b) => a + b)).toBeCloseTo(1, 12);
});

test('a large graph is not left after its first steps, and its edges are freed', async () => {
  const graph = randomEdges(400_000, 200_000);
  const exact = await pagerank(graph, { tol: 1e-16 });
  const before = addon.liveBytes();
  const ranks = await pagerank(graph);
  expect(addon.liveBytes() - before).toBeLessThan(4 * 16 * ranks.length);
  expect(ranks.sub(exact).abs().sum()).toBeLessThan(0.005);
});

test('no edges give no ranks', async () => {
  expect((await pagerank(edgesOf([[1, 2, 1]]).head(0))).toArray()).toEqual([]);
});

test.each([
  [[[1, null, 1]], {}, /found a missing value/],
  [
    [
      [1, 2, null],
      [2, 1, 1],
    ],
    { weight: 'weight' },
    /column 'weight', found a missing value/,
  ],
  [[[1, 2, 'a']], { weight: 'weight' }, /numbers in column 'weight', found str/],
  [
    [
      [1, 2, 1e308],
      [1, 3, 1e308],
    ],
    { weight: 'weight' },
    /sums overflow/,
  ],
  [[[1, 2, -1]], { weight: 'weight' }, /no negative weight/],
  [[[1, 2, 1]], { source: 'from' }, /no column 'from'/],
  [[[1, 2, 1]], { maxIter: 1 }, /did not converge in 1 iterations/],
  [[[1, 2, 1]], { personalization: new Map([[3, 1]]) }, /personalization to weigh some node/],
  [[[1, 2, 1]], { alpha: 2 }, /from 0 to 1/],
])('bad input %# names its cause', async (rows, options, message) => {
  await expect(pagerank(edgesOf(rows), options)).rejects.toThrow(message);
});
