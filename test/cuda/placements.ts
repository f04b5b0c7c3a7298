import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { expect } from 'vitest';
import type { Engine } from '../../lib/engine/choice.js';
import * as sb from '../../lib/index.js';
import { withOptions } from '../configurations.js';

/** Whether `npm run test:cuda` is what runs the tests. It has built an addon. */
export const hasEngine = process.env.SUNBEAR_ENGINE === 'cuda';

/** Where the stages of some blocking work ran, as `sink:place`. */
export function placesOf(work: () => unknown): string[] {
  const places: string[] = [];
  const note = ({ sink, place }) => places.push(`${sink}:${place}`);
  subscribe('sunbear:cuda', note);
  try {
    work();
    return places;
  } finally {
    unsubscribe('sunbear:cuda', note);
  }
}

/** A frame's labels, types and cells. */
export function contents(frame) {
  const table = frame instanceof sb.Series ? frame.toFrame('value') : frame;
  return {
    columns: table.columns.toArray(),
    index: table.index.toArray(),
    dtypes: table.dtypes.toArray(),
    cells: table.toArray(),
  };
}

/** The contents of what `make` plans, or its error. */
export function outcomeOn(engine: Engine, make: () => sb.DataFrame | sb.Series) {
  let frame: unknown;
  try {
    frame = withOptions({ engine }, () => make().collectSync());
  } catch (error) {
    if (!(error instanceof sb.SunbearError)) throw error;
    return `${error.name}: ${error.message}`;
  }
  return withOptions({ engine: 'cpu' }, () => contents(frame));
}

/** Checks that both engines give the same, to the bit, and says where the stages ran. */
export function placesOfSame(make: () => sb.DataFrame | sb.Series): string[] {
  let found: unknown;
  const places = placesOf(() => {
    found = outcomeOn('cuda', make);
  });
  expect(found).toEqual(outcomeOn('cpu', make));
  return places;
}

/** A seeded source of integers below `count`. */
export function draws(seed: number): (count: number) => number {
  let state = seed;
  return (count) => {
    state = (state * 48271) % 2147483647;
    return state % count;
  };
}
