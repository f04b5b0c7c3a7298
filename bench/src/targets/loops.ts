import { matrix, range } from '../data/in-memory.js';
import { typicalMs } from '../measure/timing.js';
import * as sb from '../sunbear.js';
import type { Target } from './target.js';

/** Time per step, for ten times the steps. A linear loop gives 1, and a quadratic one 10. */
const LINEAR = 2;

/** Each makes its inputs for `count` steps, untimed, and returns the loop. */
const LOOPS: [name: string, count: number, prepare: (count: number) => () => unknown][] = [
  ['s = s.add(1)', 20_000, adding],
  ['assign', 2000, assigning],
  ['concat', 10_000, concatenating],
  ['iat', 100_000, readingByPosition],
  ['at', 100_000, readingByLabel],
];

/** The loops that people write by hand must take time in proportion to their count. */
export default async function* loops(): AsyncIterable<Target> {
  for (const [loop, count, prepare] of LOOPS) {
    const stepMs = async (steps: number) => (await typicalMs(prepare(steps))) / steps;
    const measured = (await stepMs(count)) / (await stepMs(count / 10));
    const name = `${loop}: time per step, ${count} steps over ${count / 10}`;
    yield { name, measured, unit: 'x', atMost: LINEAR };
  }
}

function floats(rows: number): sb.DataFrame {
  return new sb.DataFrame(matrix(rows, 2)).collectSync();
}

function adding(count: number) {
  const start = floats(100).get('c0').collectSync();
  return () =>
    range(count)
      .reduce((s) => s.add(1), start)
      .collectSync();
}

function assigning(count: number) {
  const start = floats(100);
  const assign = (df: sb.DataFrame, i: number) => df.assign({ [`new${i}`]: sb.col('c0').add(i) });
  return () => range(count).reduce<sb.DataFrame>(assign, start).collectSync();
}

function concatenating(count: number) {
  const frames = range(count).map(() => floats(10));
  return () => sb.concat(frames).collectSync();
}

function readingByPosition(count: number) {
  const df = floats(count);
  return () => {
    for (let i = 0; i < count; i++) df.iat(i, 1);
  };
}

function readingByLabel(count: number) {
  const columns = matrix(count, 2);
  const index = range(count).map((i) => `row${i}`);
  return () => {
    // Made anew, so that no run finds the labels already hashed.
    const df = new sb.DataFrame(columns, { index }).collectSync();
    for (const label of index) df.at(label, 'c1');
  };
}
