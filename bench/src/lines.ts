import { catalog, type EngineName, type Suite } from './catalog.js';
import type { Outcome } from './job.js';
import { median } from './measure/timing.js';
import type { Options } from './options.js';
import { Results } from './results.js';

/** One query, on every chosen engine. */
export interface Line {
  suite: Suite;
  query: string;
  reference: Outcome | undefined;
  outcomes: Map<EngineName, Outcome | undefined>;
}

/** The latest saved results of the chosen queries. */
export function savedLines({ engines, queries, data, threads }: Options): Line[] {
  const results = new Results(data, threads);
  return [...queries].flatMap(([suite, names]) =>
    names.map((query) => ({
      suite,
      query,
      reference: results.get('reference', suite, query),
      outcomes: new Map(engines.map((engine) => [engine, results.get(engine, suite, query)])),
    })),
  );
}

/** Whether a query is in one of the five suites that the headline is taken over. */
export function isYardstick({ suite, query }: Line): boolean {
  return suite !== 'timetext' && !catalog[suite][query].extra;
}

export function medianMs(outcome: Outcome | undefined): number {
  return outcome?.timing ? median(outcome.timing.samplesMs) : Infinity;
}
