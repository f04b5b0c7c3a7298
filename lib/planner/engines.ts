// The runner of each engine.
import type { Connection, EngineName } from '../engine/choice.js';
import { settings } from '../engine/settings.js';
import { chosenEngine } from '../engine/task.js';
import { cudaRunner } from './cuda/runner.js';
import { localRunner, type Runner } from './runner.js';

const NAMED: { [Name in EngineName]?: () => Runner } = {
  cpu: () => localRunner,
  cuda: cudaRunner,
};

/** For an engine that is built on the planner. */
export function nameEngine(name: EngineName, runner: () => Runner): void {
  NAMED[name] = runner;
}

/** Each connection enters its own. */
export const runners = new WeakMap<Connection, Runner>();

export function runnerOf(engine = settings.engine): Runner {
  return (typeof engine === 'string' ? NAMED[engine]?.() : runners.get(engine)) as Runner;
}

/** That of the call that is running, if it chose one; otherwise that of the `engine` setting. */
export function currentRunner(): Runner {
  return runnerOf(chosenEngine());
}
