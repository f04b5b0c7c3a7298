import { expect, test } from 'vitest';
import { InProcessCluster } from '../cluster/in-process.js';
import { describeScienceOn } from './on-cluster.js';

const cluster = new InProcessCluster(200);

describeScienceOn(() => cluster);

test.each(['earliest', 'inflow', 'triangle'])(
  'the %s sink ran on shards, and then merged them',
  (kind) => {
    const stages = cluster.tasks
      .map(({ order }) => order.work.stage)
      .filter((it) => it?.sink.kind === kind);
    const merges = stages.filter(({ program }) => program.length === 1);
    expect(merges.length).toBeGreaterThan(0);
    expect(stages.length).toBeGreaterThan(2 * merges.length);
  },
);
