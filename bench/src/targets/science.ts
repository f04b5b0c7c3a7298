import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type * as Geo from '../../../dist/geo/index.js';
import type * as Graph from '../../../dist/graph/index.js';
import { figure } from '../markdown.js';
import { median, REPEATS, typicalMs } from '../measure/timing.js';
import * as sb from '../sunbear.js';
import type { Target } from './target.js';

const { within }: typeof Geo = await import(new URL('geo.js', sb.entryPoint).href);
const { pagerank }: typeof Graph = await import(new URL('graph.js', sb.entryPoint).href);

const EDGES = 10_000_000;
const NODES = 1_000_000;
/** Tight enough that iterating, and not building the graph, is much of the work. */
const TOL = 1e-16;
const POINTS = 1_000_000;
const CORNERS = 200;

let state = 1;

function uniform(): number {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

function sciPy(ends: Int32Array) {
  const folder = mkdtempSync(join(tmpdir(), 'sunbear-graph-'));
  try {
    const path = join(folder, 'edges');
    writeFileSync(path, ends);
    const job = JSON.stringify({ path, nodes: NODES, tol: TOL, repeats: REPEATS });
    const script = fileURLToPath(new URL('../../python/pagerank.py', import.meta.url));
    const python = process.env.SUNBEAR_BENCH_PYTHON ?? 'python3';
    const times: { totalsMs: number[]; iterationsMs: number[] } = JSON.parse(
      execFileSync(python, ['-B', script, job], { encoding: 'utf8' }),
    );
    return { ...times, ranks: new Float64Array(readFileSync(path).buffer) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Both sides start from edges in no order. A tenth of the nodes have no way out, and a few are popular. */
async function* againstSciPy(): AsyncIterable<Target> {
  const source = new Int32Array(EDGES).map(() => 0.9 * NODES * uniform());
  const target = new Int32Array(EDGES).map((_, i) => (i % 10 ? NODES * uniform() ** 2 : i / 10));
  const ends = new Int32Array(2 * EDGES);
  ends.set(source);
  ends.set(target, EDGES);
  const peer = sciPy(ends);
  const edges = new sb.DataFrame({ source, target });
  const rank = () => pagerank(edges, { tol: TOL });
  const error = (await rank()).sortIndex().sub(new sb.Series(peer.ranks)).abs().sum();
  if (!(Number(error) < 1e-9))
    throw new Error(`PageRank: the ranks differ from SciPy's by ${error}`);
  const ours = await typicalMs(rank);
  const [theirs, iterating] = [peer.totalsMs, peer.iterationsMs].map(median);
  const times = `${figure(ours)} ms against SciPy's ${figure(theirs)} ms (${figure(iterating)} iterating)`;
  yield { name: `PageRank: ${times}`, measured: ours / theirs, unit: 'x', atMost: 1 };
}

/** Jagged shapes with a hole each, on a grid over the unit square. */
function shapesOf(count: number): sb.DataFrame {
  const side = Math.round(Math.sqrt(count));
  const ring = (id: number, radius: number): number[][] =>
    Array.from({ length: CORNERS }, (_, k) => {
      const [angle, reach] = [(2 * Math.PI * k) / CORNERS, radius * (1 - uniform() / 5)];
      const [x, y] = [(id % side) + 0.5, Math.floor(id / side) + 0.5];
      return [(x + reach * Math.cos(angle)) / side, (y + reach * Math.sin(angle)) / side];
    });
  return new sb.DataFrame(
    Array.from({ length: side * side }, (_, id) => ({
      id,
      geometry: { type: 'Polygon', coordinates: [ring(id, 0.55), ring(id, 0.1)] },
    })),
  );
}

/** With tenfold shapes too, a search with no index would take a hundred times as long. */
async function* growth(): AsyncIterable<Target> {
  const time = (rows: number, count: number): Promise<number> => {
    const [x, y] = [0, 1].map(() => new Float64Array(rows).map(uniform));
    const [points, shapes] = [new sb.DataFrame({ x, y }), shapesOf(count)];
    return typicalMs(() => within(points, shapes).collect());
  };
  const few = await time(POINTS / 10, 100);
  for (const [what, count] of [
    ['points', 100],
    ['points and shapes', 1000],
  ] as const) {
    const many = await time(POINTS, count);
    const name = `within, tenfold ${what}: ${figure(many)} ms over ${figure(few)} ms`;
    yield { name, measured: many / few, unit: 'x', atMost: 20 };
  }
}

export default async function* science(): AsyncIterable<Target> {
  yield* againstSciPy();
  yield* growth();
}
