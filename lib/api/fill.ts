// Filling missing cells.

import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { isList } from '../values/value.js';
import { type Area, propagate } from '../verbs/fill.js';
import { fillna, fillnaByColumn } from '../verbs/missing/fillna.js';
import {
  DIRECTIONS,
  type Interpolating,
  interpolate,
  METHODS,
} from '../verbs/missing/interpolate.js';
import { entriesOf } from './construct.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import {
  type AxisName,
  anAxis,
  aPositiveCount,
  oneOf,
  orAbsent,
  parseOptions,
  withFirst,
} from './options.js';
import { type Beside, deriveBeside } from './others.js';

export interface FillOptions {
  /** 1 fills along each row. */
  axis?: AxisName;
  /** The most cells to fill: in each gap, or for `fillna` in each column. */
  limit?: number | null;
}

export interface GapOptions extends FillOptions {
  /** Only the gaps between cells that are present, or only those at the ends. */
  limitArea?: Area | null;
}

export interface InterpolateOptions extends GapOptions {
  /** `'linear'`, the default, takes the rows to be evenly spaced. The others go by their labels. */
  method?: Interpolating['method'];
  /** From which side `limit` counts, and so which end is filled. By default `'forward'`. */
  limitDirection?: Interpolating['limitDirection'] | null;
}

declare module './labelled.js' {
  interface NDFrame {
    /**
     * Fills missing cells with one value, or with others by label: a DataFrame takes a dict or a
     * Series by column. A column changes type only if it is given a value that it cannot hold.
     * @example new sb.Series([1, null]).fillna(0.5).toArray() // [1, 0.5]
     */
    fillna(value: Exclude<Beside, readonly unknown[]>, options?: FillOptions): this;
    /**
     * Fills each gap with the cell before it.
     * @example new sb.Series([1, null, null]).ffill({ limit: 1 }).toArray() // [1, 1, null]
     */
    ffill(options?: GapOptions): this;
    /**
     * Fills each gap with the cell after it.
     * @example new sb.Series([null, 2, null]).bfill().toArray() // [2, 2, null]
     */
    bfill(options?: GapOptions): this;
    /**
     * Fills each gap in numbers or times along a straight line, and an end with its nearest cell.
     * @example new sb.Series([1, null, 2, null]).interpolate().toArray() // [1, 1.5, 2, 2]
     */
    interpolate(
      method?: InterpolateOptions['method'] | InterpolateOptions,
      options?: InterpolateOptions,
    ): this;
  }
}

const LIMIT = { limit: orAbsent(aPositiveCount()) };
const GAPS = { ...LIMIT, limitArea: orAbsent(oneOf(['inside', 'outside'])) };

function checkFiller(value: unknown): void {
  if (value !== undefined && !isList(value)) return;
  throw new ValueError(`fillna: expected one value, a dict or a Series, found ${quote(value)}`);
}

export function interpolatingIn(first: unknown, more: unknown, ndim: 1 | 2): Interpolating {
  return parseOptions('interpolate', withFirst('method', first, more), {
    method: oneOf(METHODS, 'linear'),
    axis: anAxis(ndim, 0),
    limitDirection: orAbsent(oneOf(DIRECTIONS, 'forward')),
    ...GAPS,
  });
}

mixin(NDFrame, {
  fillna(value: unknown, options?: unknown) {
    const filling = parseOptions('fillna', options, { axis: anAxis(this.ndim, 0), ...LIMIT });
    checkFiller(value);
    const along = this.ndim === 2 && filling.axis === 0 ? 1 : 0;
    const entries = along === 1 ? entriesOf(value) : undefined;
    if (!entries)
      return deriveBeside(this, [value], (frame, other) => fillna(frame, other, along, filling));
    const values = entries.map(([, own]) => own);
    values.forEach(checkFiller);
    return deriveBeside(this, values, (frame, ...others) =>
      fillnaByColumn(
        frame,
        others.map((other, i) => [entries[i][0], other]),
        filling,
      ),
    );
  },

  interpolate(first?: unknown, more?: unknown) {
    const options = interpolatingIn(first, more, this.ndim);
    return this.derive((frame) => interpolate(frame, options)).resembling(this, 'rough');
  },
});

for (const [name, backward] of Object.entries({ ffill: false, bfill: true })) {
  mixin(NDFrame, {
    [name](options?: unknown) {
      const { axis, ...gaps } = parseOptions(name, options, {
        axis: anAxis(this.ndim, 0),
        ...GAPS,
      });
      return this.derive((frame) => propagate(frame, { ...gaps, backward }, { axis }));
    },
  });
}
