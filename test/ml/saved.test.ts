import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import * as kinds from '../../lib/ml/estimators.js';
import * as ml from '../../lib/ml/index.js';
import { scratchFolder } from '../io/scratch-folder.js';
import { fitted, use } from './samples.js';

const { folder } = scratchFolder();
const each = test.each(fitted.map((model) => [model.name, model] as const));

test('there is a sample of every kind', () => {
  expect(fitted.map(({ name }) => name).sort()).toEqual(Object.keys(kinds).sort());
});

each('a %s that is loaded gives what it gave, and saves as it did', (_, model) => {
  const loaded = ml.fromJSON(JSON.stringify(model));
  expect([use(loaded), loaded.toJSON()]).toEqual([use(model), model.toJSON()]);
});

/** Copies of some JSON, each with one part gone or replaced. Of a list, only the first item is. */
function* damaged(json: unknown): Generator<unknown> {
  yield* [undefined, null, -1, 1e12, 'x', []];
  if (Array.isArray(json)) {
    for (const item of damaged(json[0])) yield [item, ...json.slice(1)];
    yield json.slice(1);
  } else if (typeof json === 'object' && json !== null) {
    for (const [key, value] of Object.entries(json))
      for (const part of damaged(value)) yield { ...json, [key]: part };
  }
}

each('a damaged %s is refused, or has no holes in its results', (_, model) => {
  const saved = model.toJSON();
  const faults = [...damaged(saved.fitted)].flatMap((part) => {
    const text = JSON.stringify({ ...saved, fitted: part });
    try {
      const cells = use(ml.fromJSON(text)).flat();
      return cells.includes(null) ? text : [];
    } catch (error) {
      const isClear = error instanceof sb.SunbearError && error.name !== 'SunbearError';
      return isClear ? [] : `${error} from ${text}`;
    }
  });
  expect(faults).toEqual([]);
});

test('DBSCAN keeps the levels and names of its index', async () => {
  const x = new sb.DataFrame({ k: ['a', 'b'], n: [1, 2], x: [0, 1] });
  for (const keys of [['k'], ['k', 'n']]) {
    const model = await new ml.DBSCAN().fit(x.setIndex(keys));
    const { labels } = ml.DBSCAN.fromJSON(JSON.stringify(model));
    expect(labels.resetIndex().toRecords()).toEqual(model.labels.resetIndex().toRecords());
  }
});

test('columns with several levels are matched after loading', async () => {
  const columns = sb.MultiIndex.fromTuples([sb.tuple('a', 1), sb.tuple('a', 2)]);
  const x = new sb.DataFrame([[1, -4]], { columns });
  const loaded = ml.MaxAbsScaler.fromJSON(JSON.stringify(await new ml.MaxAbsScaler().fit(x)));
  expect(loaded.transform(x.iloc(sb.slice(), [1, 0])).values).toEqual([[1, -1]]);
  expect(loaded.getFeatureNamesOut()).toEqual(columns.toArray());
});

test('pipelines within pipelines are refused past a depth', () => {
  const head = '{"format":"sunbear-ml","version":1,"model":"Pipeline","options":{"steps":[["a",';
  const text = head.repeat(5000) + JSON.stringify(new ml.Binarizer()) + ']]}}'.repeat(5000);
  expect(() => ml.fromJSON(text)).toThrow(/nested more than 100 deep/);
});

test('a file is replaced at one stroke, and what is no path is refused', async () => {
  const path = join(folder, 'model.json');
  for (const threshold of [1, 2]) await new ml.Binarizer({ threshold }).save(path);
  expect((await ml.Binarizer.load(path)).options.threshold).toBe(2);
  expect(readdirSync(folder)).toEqual(['model.json']);
  await expect(new ml.Binarizer().save(7)).rejects.toThrow(/expected a path/);
  await expect(ml.load(folder)).rejects.toThrow(/it is a folder/);
});
