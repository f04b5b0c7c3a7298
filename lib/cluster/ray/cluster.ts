import { join, resolve } from 'node:path';
import { packageRoot, version } from '../../engine/addon.js';
import { Connection } from '../../engine/choice.js';
import { settings } from '../../engine/settings.js';
import { runAsync } from '../../engine/task.js';
import { runners } from '../../planner/engines.js';
import type { Runner } from '../../planner/runner.js';
import { clusterRunner } from '../runner.js';
import { Bridge } from './bridge.js';

export interface ConnectOptions {
  /** That of a running cluster's head, or `'auto'`. With none, a cluster is started on this machine. */
  address?: string;
  /** The running cluster's `RAY_AUTH_TOKEN`. */
  token?: string;
  /** A Python that has Ray. By default `SUNBEAR_PYTHON`, or else `python3`. */
  python?: string;
  /** Node's program on the cluster's nodes. By default, where this process's is. */
  node?: string;
  /** sunbear's folder on them. By default, where this process's is. */
  packageRoot?: string;
  /** Roughly the bytes that one task takes on. By default 128 MiB, or a quarter of `memoryLimit` if less. */
  partitionBytes?: number;
  /** The bytes above which a task spills to its node's disk. By default, a core's share of half the node's memory. */
  taskMemory?: number;
}

const PARTITION_BYTES = 2 ** 27;

function open(options: ConnectOptions): { bridge: Bridge; runner: Runner } {
  const { address, token, node = process.execPath, taskMemory } = options;
  const python = options.python ?? (process.env.SUNBEAR_PYTHON || 'python3');
  const entry = join(options.packageRoot ?? packageRoot, 'dist', 'ray-worker.js');
  const command = [node, entry, version, ...(taskMemory === undefined ? [] : [`${taskMemory}`])];
  const program = python.includes('/') ? resolve(python) : python;
  const bridge = new Bridge(program, { address, token, cores: settings.threads, command });
  const { partitionBytes = Math.min(PARTITION_BYTES, settings.memoryLimit / 4) } = options;
  return { bridge, runner: clusterRunner(bridge, partitionBytes) };
}

/** A Ray cluster, to give as the `engine` of `collect`, of `cache`, of a writer or of `setOption`. */
export class Cluster extends Connection {
  readonly #bridge: Bridge;

  private constructor(options: ConnectOptions) {
    super();
    const { bridge, runner } = open(options);
    this.#bridge = bridge;
    runners.set(this, runner);
  }

  /** @internal */
  static async connect(options: ConnectOptions): Promise<Cluster> {
    const cluster = new Cluster(options);
    try {
      await runAsync(cluster.#bridge.size());
      return cluster;
    } catch (error) {
      await cluster.close();
      throw error;
    }
  }

  /** Fails the queries that are running, frees what is cached there, and stops a cluster that `connect` started. */
  close(): Promise<void> {
    return this.#bridge.close();
  }
}

let local: Runner | undefined;

/** The engine named `'ray'`: a cluster on this machine, from its first query until this process ends. */
export function localRayRunner(): Runner {
  local ??= open({}).runner;
  return local;
}
