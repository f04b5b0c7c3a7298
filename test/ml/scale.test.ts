import { afterEach, describe, expect, it, vi } from 'vitest';
import { addon } from '../../lib/engine/addon.js';
import * as sb from '../../lib/index.js';
import * as ml from '../../lib/ml/index.js';
import { scratchFolder } from '../io/scratch-folder.js';
import { expectClose, uniforms } from './close.js';
import { blobsCsv, FITS } from './fits.js';

const ROWS = 40_000;
const path = scratchFolder().file(blobsCsv(ROWS));

afterEach(() => {
  for (const name of ['threads', 'simd', 'chunkRows', 'memoryLimit']) sb.resetOption(name);
  vi.restoreAllMocks();
});

describe.each(Object.entries(FITS))('%s', (_, fit) => {
  it('has the same bits with any threads and instructions', async () => {
    sb.setOption('chunkRows', 1000);
    const df = sb.readCsv(path).collectSync();
    const expected = await fit(df);
    for (const [i, simd] of addon.simdLevels.entries()) {
      sb.setOption('simd', simd);
      sb.setOption('threads', 1 + 3 * i);
      expect(await fit(df)).toEqual(expected);
    }
  });

  it('streams a file that is larger than the memory limit, and never holds its rows', async () => {
    const expected = await fit(sb.readCsv(path).collectSync());
    sb.setOption('memoryLimit', 2 ** 20);
    const start = addon.start;
    let most = 0;
    vi.spyOn(addon, 'start').mockImplementation((stage, inputs, context, done, onPart) => {
      const watch = (error, outcome) => {
        for (const { rows, spilled } of outcome?.results ?? [])
          if (!spilled && rows > most) most = rows;
        done(error, outcome);
      };
      return start(stage, inputs, context, watch, onPart);
    });
    expectClose(await fit(sb.readCsv(path)), expected);
    expect(most).toBeGreaterThan(0);
    expect(most).toBeLessThan(ROWS / 2);
  });
});

it('predictions are lazy, and a later fit does not change them', async () => {
  const model = await new ml.LinearRegression().fit([[0], [1]], [0, 1]);
  const runs = vi.spyOn(addon, 'run');
  const before = model.predict([[5]]);
  expect(runs).not.toHaveBeenCalled();
  await model.fit([[0], [1]], [0, 2]);
  expectClose(before, [5]);
});

it('k-means++ finds a few rows that are far from very many', async () => {
  const next = uniforms(1);
  const cells = Float64Array.from(
    { length: 200_000 },
    (_, i) => next() + (i < 2 ? 1e4 * (i + 1) : 0),
  );
  const model = new ml.KMeans({ nClusters: 3, maxIter: 1, randomState: 0 });
  expect((await model.fit(new sb.Series(cells))).inertia).toBeLessThan(200_000 / 11);
});

it.each(['k-means++', 'k-means||', 'random'])(
  '%s copes with too few distinct rows',
  async (init) => {
    const model = await new ml.KMeans({ nClusters: 3, init }).fit([[1], [1], [1], [5]]);
    expect([model.inertia, model.converged]).toEqual([0, true]);
  },
);

it('a center that has no rows moves to one that is served badly', async () => {
  const model = await new ml.KMeans({ nClusters: 2, init: [[0], [99]] }).fit([[0], [1], [9]]);
  expect(model.clusterCenters).toEqual([[0.5], [9]]);
});

it('a model of many weights, which gets no Hessian, reaches the same optimum', async () => {
  const df = sb.readCsv(path).head(300).collectSync();
  const zeros = Object.fromEntries(Array.from({ length: 700 }, (_, j) => [`z${j}`, 0]));
  const x = df.get(['a', 'b', 'c']);
  const narrow = await new ml.LogisticRegression().fit(x, df.get('label'));
  const wide = await new ml.LogisticRegression().fit(x.assign(zeros), df.get('label'));
  expectClose([wide.coef[0].slice(0, 3), wide.converged], [narrow.coef[0], true]);
});

it('a wide block, whose morsels are short, fits as its columns do', async () => {
  const next = uniforms(2);
  const rows = Array.from({ length: 900 }, () => Float64Array.from({ length: 70 }, next));
  const y = rows.map(next);
  const fit = async (x) => (await new ml.LinearRegression().fit(x, y)).coef;
  expectClose(await fit(rows), await fit(rows.map((row) => [...row])), 1e-12);
});

it('columns far from zero lose no precision', async () => {
  const df = sb.readCsv(path).head(500).mul(1000).round().collectSync();
  const x = df.get(['a', 'b']);
  for (const Kind of [ml.LinearRegression, ml.LogisticRegression]) {
    const fit = async (rows) =>
      (await new Kind().fit(rows, df.get('label'))).coef.flat().map((w) => w * 1e3);
    expectClose(await fit(x.add(1e12)), await fit(x));
  }
});

describe('on a grid, with ties and repeats', () => {
  const next = uniforms(8);
  const points = Array.from({ length: 700 }, () => [0, 0].map(() => Math.floor(next() * 30)));
  const byDistance = ([x, y]: number[]) =>
    points.map(([a, b], row) => [(a - x) ** 2 + (b - y) ** 2, row]).sort(([a], [b]) => a - b);

  it('neighbours are those of a full search', async () => {
    sb.setOption('chunkRows', 50);
    const { indices } = (await new ml.NearestNeighbors({ nNeighbors: 7 }).fit(points)).kneighbors(
      points,
    );
    expect(indices.values).toEqual(
      points.map((it) =>
        byDistance(it)
          .slice(0, 7)
          .map(([, row]) => row),
      ),
    );
  });

  it('DBSCAN follows its definition', async () => {
    const near = points.map((it) => byDistance(it).flatMap(([d, row]) => (d <= 1 ? [row] : [])));
    const labels = points.map(() => -1);
    const claim = (row: number, cluster: number) => {
      if (labels[row] >= 0) return;
      labels[row] = cluster;
      if (near[row].length >= 5) for (const other of near[row]) claim(other, cluster);
    };
    let clusters = 0;
    near.forEach(({ length }, row) => length >= 5 && labels[row] < 0 && claim(row, clusters++));
    expect((await new ml.DBSCAN({ eps: 1 }).fitPredict(points)).toArray()).toEqual(labels);
    expect(clusters).toBeGreaterThan(10);
  });
});
