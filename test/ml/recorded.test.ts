// scikit-learn's answers, which record.py wrote.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import * as ml from '../../lib/ml/index.js';
import { describeEverywhere } from '../configurations.js';
import { expectClose } from './close.js';

const { data, models, bestInertia, columns, metrics } = JSON.parse(
  readFileSync(new URL('recorded.json', import.meta.url), 'utf8'),
);

const asBlock = (rows) => new sb.DataFrame(rows.map((row) => Float64Array.from(row)));

async function check({ kind, options, data: name, expected }, frameOf, pass = (model) => model) {
  const { X, y, query } = data[name];
  const model = pass(await new (Reflect.get(ml, kind))(options).fit(frameOf(X), y));
  for (const [member, value] of Object.entries(expected)) {
    const found = model[member];
    expectClose(typeof found === 'function' ? model[member](frameOf(query)) : found, value);
  }
  if ('converged' in model) expect(model.converged).toBe(options.maxIter === undefined);
}

const titled = (cases) =>
  cases.map((it) => [
    `${it.kind ?? it.name} ${JSON.stringify(it.options).slice(0, 50)} ${it.data ?? it.args}`,
    it,
  ]);

describeEverywhere('estimators match scikit-learn', () => {
  test.each(titled(models))('%s', (_, it) => check(it, (rows) => new sb.DataFrame(rows)));
});

describe('on blocks, and after saving and loading', () => {
  const savable = models.filter(({ kind, expected }) => kind !== 'KMeans' || !expected.labels);
  test.each(titled(savable))('%s', (_, it) =>
    check(it, ['words', 'texts'].includes(it.data) ? (rows) => rows : asBlock, (model) =>
      ml.fromJSON(JSON.stringify(model)),
    ),
  );
});

test.each(['k-means++', 'k-means||', 'random'])('k-means from %s is within 1%', async (init) => {
  const nInit = init === 'random' ? 30 : 'auto';
  for (let randomState = 0; randomState < 5; randomState++) {
    const model = await new ml.KMeans({ nClusters: 5, init, randomState, nInit }).fit(data.blobs.X);
    expect(model.inertia / bestInertia).toBeLessThan(1.01);
  }
});

test.each(titled(metrics))('%s', (_, { name, args, options, expected }) => {
  const found = Reflect.get(ml, name)(...args.map((it) => columns[it]), options);
  if (name === 'rocCurve') expect(found.thresholds.shift()).toBe(Infinity);
  expectClose(name.endsWith('Curve') ? Object.values(found) : found, expected, 1e-9);
});
