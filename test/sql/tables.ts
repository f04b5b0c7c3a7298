import { expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { CONFIGURATIONS, withOptions } from '../configurations.js';

/** Small tables with NULLs and duplicates. They are made for each query, under its settings. */
export function tables() {
  const t = new sb.DataFrame({
    id: [1, 2, 3, 4, 5],
    k: [1, 2, 2, null, 3],
    x: [1.5, null, -2.5, 4, 0.5],
    s: ['ab', 'Ab', null, 'é_b', '12'],
  });
  const u = new sb.DataFrame({ k: [2, 2, null, 4, 1], y: [10, 20, 30, 40, null] });
  return { t, u, e: u.head(0) };
}

export type Case = readonly [query: string, rows: readonly (readonly unknown[])[]];

/** A test for each query. The rows are in order only if the query ends by asking for one. */
export function answers(cases: readonly Case[]): void {
  it.each(cases)('%s', (query, expected) => {
    const isOrdered = /order by [^()]*$/.test(query);
    const texts = (rows: readonly unknown[]): string[] => {
      const all = rows.map((row) => JSON.stringify(row));
      return isOrdered ? all : all.sort();
    };
    for (const name of ['default', '3-row chunks', 'rewrites off', 'spilling']) {
      const found = withOptions(CONFIGURATIONS[name], () => sb.sql(query, tables()).values);
      expect(texts(found), name).toEqual(texts(expected));
    }
  });
}
