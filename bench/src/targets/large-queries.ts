// The large queries that a server is measured under. Each loads its tables, and gives a maker of plans.
import { type DataSet, fileIn } from '../data/data-set.js';
import { ensureData } from '../data/generate.js';
import { load } from '../engines/sunbear.js';
import * as sb from '../sunbear.js';

export type Plan = () => sb.DataFrame;

export const LARGE_QUERIES: Record<string, (data: DataSet) => Promise<Plan>> = {
  async 'groupby q10'(data) {
    await ensureData(data, 'groupby');
    const x = load(data, 'groupby', 'groupby.csv');
    const keys = ['id1', 'id2', 'id3', 'id4', 'id5', 'id6'];
    return () => x.groupby(keys, { asIndex: false, sort: false }).get('v3').agg(['sum', 'size']);
  },

  async 'join q5'(data) {
    await ensureData(data, 'join');
    const [x, big] = ['x', 'big'].map((name) => load(data, 'join', `join_${name}.csv`));
    return () => x.merge(big, { on: 'id3' });
  },

  async read_taxi_csv(data) {
    await ensureData(data, 'frame');
    return () => sb.readCsv(fileIn(data, 'taxi.csv'));
  },
};
