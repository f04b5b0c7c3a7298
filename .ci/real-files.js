// @ts-check
// Checks three jobs on public data, in the folder that is given, against pandas' and pyshp's answers.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import * as sb from 'sunbear';
import { readCrs, readShapefile } from 'sunbear/geo';

const folder = process.argv[2];

const names = ['Date', 'Hour', 'Origin', 'Destination', 'Trip Count'];
const trend = sb
  .readCsv(join(folder, 'bart_four_days.csv.gz'), { names })
  .groupby('Date')
  .get('Trip Count')
  .mean()
  .rolling(2)
  .mean();
const rounded = trend.toArray().map((mean) => mean && Number(mean).toFixed(9));
assert.deepEqual(rounded, [null, '12.911110466', '9.743270598', '10.446544789']);

const known = sb.readCsv(join(folder, 'titanic.csv')).dropna({ subset: ['Sex', 'Age'] });
const who = known.get('Sex').where(known.get('Age').ge(18), 'kid');
const table = sb.crosstab(known.get('Survived'), who).get(['female', 'male', 'kid']);
assert.deepEqual(table.values, [
  [8, 63, 14],
  [24, 7, 10],
]);

const counties = await readShapefile(join(folder, 'nc'));
const shapes = /** @type {{ type: string, coordinates: unknown[][] }[]} */ (
  counties.get('geometry').toArray()
);
const rings = shapes.flatMap(({ type, coordinates }) =>
  type === 'Polygon' ? coordinates : coordinates.flat(),
);
assert.deepEqual([...counties.shape, rings.length, rings.flat().length], [100, 15, 108, 2529]);
assert.deepEqual(counties.get(['NAME', 'FIPS']).head(1).values, [['Ashe', '37009']]);
assert.deepEqual(counties.get(['BIR74', 'SID74']).sum().toArray(), [329_962, 667]);
assert.match(String(await readCrs(join(folder, 'nc'))), /North_American_1927/);

console.log('real files: 3 passed, 0 failed');
