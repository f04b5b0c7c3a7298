// What any cluster must do, whose partitions are a few rows each. It runs in this process, and on Ray.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Engine } from '../../lib/engine/choice.js';
import { within } from '../../lib/geo/index.js';
import { pagerank } from '../../lib/graph/index.js';
import * as sb from '../../lib/index.js';
import { lstsq, svd } from '../../lib/linalg/index.js';
import { kstest } from '../../lib/stats/index.js';
import { withOptions } from '../configurations.js';
import { expectClose } from '../ml/close.js';
import { recorded } from './recorded.js';

export function describeScienceOn(cluster: () => Engine) {
  describe('the subpaths give their local answers', () => {
    beforeAll(() => sb.setOption('chunkRows', 4));
    afterAll(() => sb.resetOption('chunkRows'));

    test.each([null, 'w'])('pagerank with weight %s, bit for bit', async (weight) => {
      const edges = new sb.DataFrame(recorded.graph.edges.slice(0, 20), {
        columns: ['source', 'target', 'w'],
      });
      const rank = async (engine?: Engine) =>
        (await pagerank(edges, { weight, tol: 2e-3, engine })).toDict();
      expect(await rank(cluster())).toEqual(await rank());
    });

    test('svd and lstsq', async () => {
      const [{ a, b, u, s, x }] = recorded.matrices;
      const engine = cluster();
      const found = await svd(a, { engine });
      expectClose(found.s, s, 1e-12);
      expectClose(await found.u.collect({ engine }), u, 1e-12);
      expectClose((await lstsq(a, b, { engine })).x, x, 1e-12);
    });

    test('kstest and within', async () => {
      const n = new sb.RangeIndex(60).toSeries();
      const points = new sb.DataFrame({ x: n.div(3), y: n.mul(7).mod(20) }).collectSync();
      const few = new sb.DataFrame({ x: [1], y: [1.5] });
      const shapes = () =>
        new sb.DataFrame(recorded.regions.shapes.map((geometry, id) => ({ id, geometry })));
      const answers = () => [
        kstest(points.get('x'), 'uniform', { args: [0, 25] }),
        within(points, shapes()).values,
        within(few, shapes()).values,
      ];
      expect(withOptions({ engine: cluster() }, answers)).toEqual(answers());
    });
  });
}
