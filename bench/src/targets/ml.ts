import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type * as Ml from '../../../dist/ml/index.js';
import { figure } from '../markdown.js';
import { median, REPEATS, typicalMs } from '../measure/timing.js';
import * as sb from '../sunbear.js';
import type { Target } from './target.js';

const ml: typeof Ml = await import(new URL('ml.js', sb.entryPoint).href);

const ROWS = 1_000_000;
const FEATURES = 20;
const CLUSTERS = 8;

let state = 1;

function uniform(): number {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

const normal = (): number =>
  Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());

const filled = (length: number, cell: (row: number) => number): Float64Array =>
  new Float64Array(length).map((_, row) => cell(row));

const frameOf = (columns: Float64Array[]): sb.DataFrame =>
  new sb.DataFrame(Object.fromEntries(columns.map((cells, j) => [`x${j}`, cells])));

/** Gaussian clusters, and last a class that a noisy plane decides. */
function columnsOfBlobs(): Float64Array[] {
  const cluster = filled(ROWS, () => Math.floor(uniform() * CLUSTERS));
  const columns = Array.from({ length: FEATURES }, () => {
    const centers = filled(CLUSTERS, () => 2 * normal());
    return filled(ROWS, (row) => centers[cluster[row]] + normal());
  });
  const plane = filled(FEATURES, () => normal() / 4);
  const score = (row: number) => columns.reduce((sum, cells, j) => sum + cells[row] * plane[j], 0);
  return [...columns, filled(ROWS, (row) => Number(uniform() < 1 / (1 + Math.exp(-score(row)))))];
}

type Peer = Record<string, { samplesMs: number[]; objective: number }>;

function scikitLearn(columns: Float64Array[]): Peer {
  const folder = mkdtempSync(join(tmpdir(), 'sunbear-ml-'));
  try {
    const path = join(folder, 'columns');
    for (const cells of columns) appendFileSync(path, new Uint8Array(cells.buffer));
    const threads = sb.getOption('threads');
    const job = { path, features: FEATURES, clusters: CLUSTERS, repeats: REPEATS, threads };
    const script = fileURLToPath(new URL('../../python/models.py', import.meta.url));
    const python = process.env.SUNBEAR_BENCH_PYTHON ?? 'python3';
    return JSON.parse(
      execFileSync(python, ['-B', script, JSON.stringify(job)], { encoding: 'utf8' }),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Each side fits with its own defaults, from the layout that suits it. */
async function* againstScikitLearn(): AsyncIterable<Target> {
  const columns = columnsOfBlobs();
  const peer = scikitLearn(columns);
  const [x, y] = [frameOf(columns.slice(0, -1)), new sb.Series(columns[FEATURES])];
  const kMeans = new ml.KMeans({ nClusters: CLUSTERS, randomState: 0 });
  const logistic = new ml.LogisticRegression();
  const pca = new ml.PCA({ nComponents: 5 });
  for (const [model, objective] of [
    [kMeans, () => kMeans.inertia],
    [logistic, () => ml.logLoss(y, logistic.predictProba(x))],
    [pca, () => pca.explainedVarianceRatio.reduce((rest, share) => rest - share, 1)],
  ] as const) {
    const ours = await typicalMs(() => model.fit(x, y));
    const theirs = median(peer[model.name].samplesMs);
    if (!(objective() <= 1.01 * peer[model.name].objective))
      throw new Error(`${model.name}: the objective is more than 1% worse than scikit-learn's`);
    const name = `${model.name}: ${figure(ours)} ms against scikit-learn's ${figure(theirs)} ms`;
    yield { name, measured: ours / theirs, unit: 'x', atMost: 1.5 };
  }
}

/** The points stay in the unit square or cube, so more of them are also denser. */
async function* growth(): AsyncIterable<Target> {
  const jobs: Record<string, [number, (x: sb.DataFrame) => Promise<unknown>]> = {
    DBSCAN: [2, (x) => new ml.DBSCAN({ eps: 0.005 }).fit(x)],
    neighbours: [
      3,
      async (x) => (await new ml.NearestNeighbors().fit(x)).kneighbors(x).indices.collect(),
    ],
  };
  for (const [name, [width, job]] of Object.entries(jobs)) {
    const time = (rows: number): Promise<number> => {
      const x = frameOf(Array.from({ length: width }, () => filled(rows, uniform)));
      return typicalMs(() => job(x));
    };
    const [few, many] = [await time(ROWS / 10), await time(ROWS)];
    const times = `${figure(many)} ms over ${figure(few)} ms`;
    yield { name: `${name}, tenfold rows: ${times}`, measured: many / few, unit: 'x', atMost: 20 };
  }
}

export default async function* models(): AsyncIterable<Target> {
  yield* againstScikitLearn();
  yield* growth();
}
