// Operators in random order, on shared inputs, against a model of arrays. This is what finds faults in
// fusion, in counting who still needs a result, and in reusing results from an earlier query.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newFrame, withColumns } from '../../lib/algebra/frame.js';
import { arithmetic, compare } from '../../lib/algebra/functions.js';
import { Labels } from '../../lib/algebra/labels.js';
import { concatRows } from '../../lib/algebra/operators/concat.js';
import { explode } from '../../lib/algebra/operators/explode.js';
import { filter } from '../../lib/algebra/operators/filter.js';
import { groupby } from '../../lib/algebra/operators/groupby.js';
import { join } from '../../lib/algebra/operators/join.js';
import { maskSlice } from '../../lib/algebra/operators/mask.js';
import { reductionOf } from '../../lib/algebra/operators/reduce.js';
import { fromValues, gather, groupIds, literal, rowNumbers } from '../../lib/algebra/primitives.js';
import { tableRows } from '../../lib/algebra/rows.js';
import { runSync } from '../../lib/engine/task.js';
import { collect, lengthOf, read } from '../../lib/planner/look.js';
import { INT64 } from '../../lib/types/dtype.js';
import { describeEverywhere } from '../configurations.js';

const LABELS = Labels.of(['k', 'v']);
const plus = (a, b) => (a === null || b === null ? null : a + b);
const total = (rows) => rows.reduce((sum, [, v]) => sum + (v ?? 0), 0);
const withValue = (frame, v) => withColumns(frame, [frame.columns[0], v]);
const sum = (aggregate, frame) => aggregate('sum', [frame.columns[1]]);

function joinStep(how) {
  return {
    plan(a, b) {
      const { left, right } = join(a, b, [a.columns[0]], [b.columns[0]], how);
      return withValue(left, arithmetic('add', left.columns[1], right.columns[1]));
    },
    model: (a, b) =>
      a.flatMap(([k, v]) => {
        const pairs = b.filter(([key]) => key === k).map(([, w]) => [k, plus(v, w)]);
        return pairs.length === 0 && how === 'left' ? [[k, null]] : pairs;
      }),
  };
}

/** Each step takes two earlier frames, of a key and a value, and a small number. */
const STEPS = {
  filter: {
    plan: (a, _, n) => filter(a, compare('gt', a.columns[1], literal(n))),
    model: (a, _, n) => a.filter(([, v]) => v !== null && v > n),
  },
  map: {
    plan: (a) => withValue(a, arithmetic('add', a.columns[0], a.columns[1])),
    model: (a) => a.map(([k, v]) => [k, plus(k, v)]),
  },
  constant: {
    plan: (a, _, n) => withValue(a, literal(n)),
    model: (a, _, n) => a.map(([k]) => [k, n]),
  },
  number: {
    plan: (a) => withValue(a, rowNumbers(a.rows)),
    model: (a) => a.map(([k], i) => [k, i]),
  },
  head: { plan: (a, _, n) => maskSlice(a, 0, n), model: (a, _, n) => a.slice(0, n) },
  tail: { plan: (a, _, n) => maskSlice(a, n, null), model: (a, _, n) => a.slice(n) },
  concat: { plan: (a, b) => concatRows([a, b]), model: (a, b) => [...a, ...b] },
  inner: joinStep('inner'),
  left: joinStep('left'),
  explode: {
    plan: (a) => explode(a, arithmetic('mod', a.columns[1], literal(3))).frame,
    model: (a) => a.flatMap((row) => Array(((row[1] % 3) + 3) % 3).fill(row)),
  },
  groupby: {
    plan(a) {
      const { rows, keys, aggregate } = groupby([a.columns[0]]);
      return newFrame(rows, [keys[0], sum(aggregate, a)], LABELS);
    },
    model: (a) =>
      [...new Set(a.map(([k]) => k))].map((k) => [k, total(a.filter(([key]) => key === k))]),
  },
  transform: {
    plan: (a) =>
      withValue(a, gather(sum(groupby([a.columns[0]]).aggregate, a), groupIds([a.columns[0]]))),
    model: (a) => a.map(([k]) => [k, total(a.filter(([key]) => key === k))]),
  },
  broadcast: {
    plan: (a, b) =>
      withValue(
        a,
        arithmetic('add', a.columns[1], gather(sum(reductionOf(b.rows).aggregate, b), literal(0))),
      ),
    model: (a, b) => a.map(([k, v]) => [k, plus(v, total(b))]),
  },
  collect: { plan: (a) => runSync(collect([a]))[0], model: (a) => a },
  look: { plan: (a, _, n) => runSync(read([a.columns[n & 1]])) && a, model: (a) => a },
  length: { plan: (a) => (runSync(lengthOf(a.rows)) >= 0 ? a : undefined), model: (a) => a },
};

const cell = fc.option(fc.integer({ min: -3, max: 9 }), { freq: 6 });
const table = fc.array(fc.tuple(cell, cell), { maxLength: 14, size: 'max' });
const step = fc.record({
  name: fc.constantFrom(...Object.keys(STEPS)),
  back: fc.tuple(fc.nat(2), fc.nat(5)),
  n: fc.integer({ min: -4, max: 6 }),
});

function frameOf(model) {
  const rows = tableRows(model.length);
  const column = (j) =>
    fromValues(
      model.map((row) => row[j]),
      INT64,
      rows,
    );
  return newFrame(rows, [column(0), column(1)], LABELS);
}

describeEverywhere('a random plan', () => {
  test('gives what the model gives, for every frame on the way', () => {
    const property = fc.property(table, table, fc.array(step, { maxLength: 10 }), (a, b, steps) => {
      const models = [a, b];
      const frames = models.map(frameOf);
      for (const { name, back, n } of steps) {
        const places = back.map((distance) => Math.max(0, models.length - 1 - distance));
        const model = STEPS[name].model(...places.map((at) => models[at]), n);
        if (model.length > 200) continue;
        frames.push(STEPS[name].plan(...places.map((at) => frames[at]), n));
        models.push(model);
      }
      const last = frames.at(-1);
      const results = [...runSync(collect([last])), ...runSync(collect(frames))];
      const expected = [models.at(-1), ...models];
      results.forEach((frame, i) => {
        const [keys, values] = runSync(read(frame.columns));
        expect(keys.map((key, row) => [key, values[row]])).toEqual(expected[i]);
      });
    });
    fc.assert(property, { seed: 7, numRuns: Number(process.env.RUNS ?? 150) });
  });
});
