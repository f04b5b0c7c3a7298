// sunbear/ray: the same program on a cluster. See docs/cluster.md.
import { aCount, aString, parseOptions } from '../api/options.js';
import { Cluster, type ConnectOptions } from '../cluster/ray/cluster.js';
import { ValueError } from '../errors.js';

export type { Cluster, ConnectOptions };

const OPTIONS = {
  address: aString(),
  token: aString(),
  python: aString(),
  node: aString(),
  packageRoot: aString(),
  partitionBytes: aCount(),
  taskMemory: aCount(),
};

/**
 * Joins a Ray cluster. With no `address` it starts one on this machine, which listens only on
 * loopback, has a random token and contacts nothing outside.
 *
 * ```js
 * const cluster = await connect({ address: 'auto' });
 * const totals = await sb.readParquet('/shared/trips').groupby('city').sum().collect({ engine: cluster });
 * await cluster.close();
 * ```
 */
export async function connect(options?: ConnectOptions): Promise<Cluster> {
  const checked = parseOptions('connect', options, OPTIONS);
  if (checked.token !== undefined && checked.address === undefined)
    throw new ValueError('connect: a token needs an address. A local cluster makes its own');
  return Cluster.connect(checked);
}
