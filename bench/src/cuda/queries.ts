// The `groupby`, `join` and `sort` queries, on tables of the usual shapes that are made in memory.
import * as sb from '../sunbear.js';

export interface Suite {
  readonly tables: readonly sb.DataFrame[];
  readonly queries: Record<string, () => sb.DataFrame | sb.Series>;
}

let state = 1;

/** From 0 up to 1, the same on every run. */
function draw(): number {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}

function integers(rows: number, count: number, first = 1): sb.Series {
  return new sb.Series(new Int32Array(rows).map(() => first + draw() * count));
}

function amounts(rows: number, scale = 1e6): sb.Series {
  return new sb.Series(new Float64Array(rows).map(() => Math.round(draw() * 100 * scale) / scale));
}

function shuffled(count: number, first: number): sb.Series {
  const ids = new Int32Array(count).map((_, i) => first + i);
  for (let i = count - 1; i > 0; i--) {
    const j = Math.floor(draw() * (i + 1));
    [ids[i], ids[j]] = [ids[j], ids[i]];
  }
  return new sb.Series(ids);
}

const tableOf = (columns: Record<string, sb.Series>): sb.DataFrame =>
  new sb.DataFrame(columns).collectSync();

const category = (ids: sb.Series): sb.Series => ids.astype('category');

function groupby(rows: number): Suite {
  const [few, many] = [() => integers(rows, 100), () => integers(rows, Math.ceil(rows / 100))];
  const x = tableOf({
    ...{ id1: category(few()), id2: category(few()), id3: category(many()) },
    ...{ id4: few(), id5: few(), id6: many() },
    ...{ v1: integers(rows, 5), v2: integers(rows, 15), v3: amounts(rows) },
  });
  const by = (keys: string[], df = x) => df.groupby(keys, { asIndex: false, sort: false });
  const [v1, v2, xy, xx, yy] = ['v1', 'v2', 'xy', 'xx', 'yy'].map((name) => sb.col(name));
  const r2 = xy
    .sub(v1.mul(v2))
    .pow(2)
    .div(xx.sub(v1.pow(2)).mul(yy.sub(v2.pow(2))));
  const queries: Suite['queries'] = {
    q1: () => by(['id1']).get('v1').sum(),
    q2: () => by(['id1', 'id2']).get('v1').sum(),
    q3: () => by(['id3']).agg({ v1: 'sum', v3: 'mean' }),
    q4: () => by(['id4']).get(['v1', 'v2', 'v3']).mean(),
    q5: () => by(['id6']).get(['v1', 'v2', 'v3']).sum(),
    q6: () => by(['id4', 'id5']).get('v3').agg(['median', 'std']),
    q7: () =>
      by(['id3'])
        .agg({ v1: 'max', v2: 'min' })
        .assign({ spread: v1.sub(v2) })
        .get(['id3', 'spread']),
    q8: () => by(['id6'], x.get(['id6', 'v3']).sortValues('v3', { ascending: false })).head(2),
    q9: () =>
      by(['id2', 'id4'], x.assign({ xy: v1.mul(v2), xx: v1.mul(v1), yy: v2.mul(v2) }))
        .get(['v1', 'v2', 'xy', 'xx', 'yy'])
        .mean()
        .assign({ r2 })
        .get(['id2', 'id4', 'r2']),
    q10: () => by(['id1', 'id2', 'id3', 'id4', 'id5', 'id6']).get('v3').agg(['sum', 'size']),
  };
  return { tables: [x], queries };
}

/** Three levels of key, each as an integer and as text. The sides share 90% of their keys. */
function join(rows: number): Suite {
  const sizes = [rows / 1e6, rows / 1e3, rows].map((n) => Math.max(10, Math.round(n)));
  const side = (levels: number, isLeft: boolean): sb.DataFrame => {
    const length = sizes[levels - 1];
    const columns: Record<string, sb.Series> = { [isLeft ? 'v1' : 'v2']: amounts(length) };
    sizes.slice(0, levels).forEach((size, k) => {
      const first = isLeft ? 1 : 1 + Math.round(size / 10);
      const ids = k === levels - 1 ? shuffled(size, first) : integers(length, size, first);
      columns[`id${k + 1}`] = ids;
      columns[`id${k + 4}`] = k < 2 ? category(ids.astype('str')) : ids.astype('str');
    });
    return tableOf(columns);
  };
  const [x, small, medium, big] = [side(3, true), side(1, false), side(2, false), side(3, false)];
  const queries: Suite['queries'] = {
    q1: () => x.merge(small, { on: 'id1' }),
    q2: () => x.merge(medium, { on: 'id2' }),
    q3: () => x.merge(medium, { on: 'id2', how: 'left' }),
    q4: () => x.merge(medium, { on: 'id5' }),
    q5: () => x.merge(big, { on: 'id3' }),
  };
  return { tables: [x, small, medium, big], queries };
}

/** As wide as the taxi table. */
function sort(rows: number): Suite {
  const columns: Record<string, sb.Series> = { total: amounts(rows, 100) };
  for (let j = 0; j < 8; j++) columns[`code${j}`] = integers(rows, 265).astype('int64');
  for (let j = 0; j < 9; j++) columns[`amount${j}`] = amounts(rows, 100);
  const trips = tableOf(columns);
  return { tables: [trips], queries: { sort: () => trips.sortValues('total') } };
}

export const SUITES: Record<string, (rows: number) => Suite> = { groupby, join, sort };
