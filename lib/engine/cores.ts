// Node 20 counts the machine's cores, whatever a container's quota is.
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { posix } from 'node:path';

function textOf(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** The cores that some files allow, which give a quota and then a period. `max` and -1 are none. */
function quotaIn(folder: string, files: readonly string[]): number {
  const text = files.map((file) => textOf(posix.join(folder, file)).trim()).join(' ');
  const [quota, period] = text.split(' ').map(Number);
  return quota > 0 && period > 0 ? Math.ceil(quota / period) : Infinity;
}

const HIERARCHIES = [
  { entry: /^0::(.*)$/m, mount: 'sys/fs/cgroup', files: ['cpu.max'] },
  {
    entry: /^\d+:(?:\w+,)*cpu(?:,\w+)*:(.*)$/m,
    mount: 'sys/fs/cgroup/cpu',
    files: ['cpu.cfs_quota_us', 'cpu.cfs_period_us'],
  },
];

/**
 * The least quota of this process's control group and those above it, in cores. A container may see
 * its own group at the mount point and nothing at its path, so every level is tried.
 */
export function cpuQuota(root = '/'): number {
  const groups = textOf(posix.join(root, 'proc/self/cgroup'));
  let least = Infinity;
  for (const { entry, mount, files } of HIERARCHIES) {
    const own = posix.resolve('/', entry.exec(groups)?.[1] ?? '');
    for (let group = own; ; group = posix.dirname(group)) {
      least = Math.min(least, quotaIn(posix.join(root, mount, group), files));
      if (group === '/') break;
    }
  }
  return least;
}

export function usableCores(): number {
  return Math.min(availableParallelism(), cpuQuota());
}
