import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { cpuQuota } from '../../lib/engine/cores.js';
import { scratchFolder } from '../io/scratch-folder.js';

const { folder } = scratchFolder();

const v1 = (group: string, quota: number) => ({
  [`cpu${group}/cpu.cfs_quota_us`]: quota,
  [`cpu${group}/cpu.cfs_period_us`]: 100_000,
});

test.each([
  ['no control groups', '', {}, Infinity],
  ['v2 with no limit', '0::/', { 'cpu.max': 'max 100000' }, Infinity],
  ['v2 in a container', '0::/', { 'cpu.max': '150000 100000' }, 2],
  [
    'v2 under a stricter parent',
    '0::/pod/app',
    { 'pod/cpu.max': '300000 100000', 'pod/app/cpu.max': '800000 100000' },
    3,
  ],
  ['v1 with no limit', '4:cpu,cpuacct:/', v1('', -1), Infinity],
  ['v1 in a container', '4:cpu,cpuacct:/docker/1f', v1('', 50_000), 1],
  ['v1 on the host', '5:cpuset:/\n4:cpuacct,cpu:/job', { ...v1('', -1), ...v1('/job', 4e5) }, 4],
])('the quota of %s', (name, groups, limits, cores) => {
  const write = (path: string, text: unknown) => {
    mkdirSync(dirname(join(folder, name, path)), { recursive: true });
    writeFileSync(join(folder, name, path), `${text}\n`);
  };
  write('proc/self/cgroup', groups);
  for (const [path, text] of Object.entries(limits)) write(`sys/fs/cgroup/${path}`, text);
  expect(cpuQuota(join(folder, name))).toBe(cores);
});
