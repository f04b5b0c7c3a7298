// Grouping by bins of time.

import { decategorize } from '../../algebra/cast.js';
import { type Frame, indexFrame } from '../../algebra/frame.js';
import { sortBy } from '../../algebra/operators/sort-by.js';
import { ValueError } from '../../errors.js';
import type { Frequency } from '../../values/frequencies/frequency-text.js';
import { edgeNamed } from '../../values/frequencies/period-unit.js';
import { Timedelta } from '../../values/timedelta.js';
import { Timestamp } from '../../values/timestamp.js';
import type { Label } from '../../values/value.js';
import { columnNamed } from '../../verbs/columns.js';
import { binned } from '../../verbs/frequencies/binned.js';
import { type Binning, checkBinning, ORIGINS } from '../../verbs/frequencies/bins.js';
import { timeLevel } from '../../verbs/levels.js';
import { type Index, indexOf } from '../index-class.js';
import type { NDFrame } from '../labelled.js';
import { aFlag, anything, oneOf, orAbsent, parseOptions, withFirst } from '../options.js';

export interface BinOptions {
  /** The edge that belongs to a bin. `'right'` for weeks and the ends of months, quarters and years. */
  closed?: 'left' | 'right' | null;
  /** The edge that names a bin. Its default is like that of `closed`. */
  label?: 'left' | 'right' | null;
  /** A time that an edge of bins of a fixed length falls on. By default the first day's midnight. */
  origin?: (typeof ORIGINS)[number] | (string & {}) | Date;
  /** Added to `origin`. */
  offset?: Timedelta | string | null;
  /** For periods that are made shorter: whether their `'start'` or their `'end'` stands for them. */
  convention?: 'start' | 'end' | 's' | 'e';
  /** The level of the row labels that holds the times. */
  level?: Label;
}

export interface GrouperOptions extends BinOptions {
  /** The column to group by. With neither this nor `level`, it is the row labels. */
  key?: Label;
  freq?: Frequency | null;
  /** Whether rows and groups are put in the key's order. With `freq` they are anyway. */
  sort?: boolean;
}

const SIDE = orAbsent(oneOf(['left', 'right']));

export const BINNING = {
  closed: SIDE,
  label: SIDE,
  origin: orAbsent((value): Binning['origin'] =>
    value === undefined
      ? undefined
      : (ORIGINS.find((name) => name === value) ?? new Timestamp(value as string)),
  ),
  offset: orAbsent((value) => (value === undefined ? undefined : new Timedelta(value as string))),
  convention: orAbsent((value) => (value === undefined ? undefined : edgeNamed(value))),
};

export const LABEL = orAbsent(anything<Label>());

/** Where the times are: in a column, at a level, or else in the row labels. */
export interface Clock {
  readonly key?: Label;
  readonly level?: Label;
}

export function clockIn(frame: Frame, { key, level }: Clock): Frame {
  if (key !== undefined && level !== undefined)
    throw new ValueError('expected a column or a level, found both');
  if (key !== undefined) return indexFrame([columnNamed(frame, key)], [key]);
  const { index, indexNames } = frame;
  const at = timeLevel(indexNames, level);
  return indexFrame([index[at]], [indexNames[at]]);
}

/** The times of `source`, which must suit `binning`. */
export function clockOf(source: NDFrame, clock: Clock, binning?: Binning): Index {
  return indexOf(source, (frame) => {
    const times = clockIn(frame, clock);
    if (binning) checkBinning(decategorize(times.index[0]), binning);
    return times;
  });
}

/**
 * A key of a groupby: a column or a level, or with `freq` the bins of time that it falls in.
 * @example new sb.Series([1, 2, 4], { index: sb.dateRange('2024-01-30', { periods: 3 }) }).groupby(new sb.Grouper({ freq: 'MS' })).sum().toArray() // [3, 4]
 */
export class Grouper {
  readonly key: Label | undefined;
  readonly level: Label | undefined;
  /** @internal */
  readonly binning: Binning | undefined;
  readonly sort: boolean;

  constructor(first?: Label | GrouperOptions, options?: GrouperOptions) {
    const { key, level, freq, sort, ...bins } = parseOptions(
      'Grouper',
      withFirst('key', first, options),
      {
        ...BINNING,
        key: LABEL,
        level: LABEL,
        freq: orAbsent(anything()),
        sort: aFlag(false),
      },
    );
    const needsFreq = Object.entries(bins).find(([, value]) => value !== undefined);
    if (needsFreq && freq === undefined)
      throw new ValueError(`Grouper: ${needsFreq[0]} needs freq`);
    [this.key, this.level, this.sort] = [key, level, sort || freq !== undefined];
    this.binning = freq === undefined ? undefined : { ...bins, freq };
  }

  /**
   * What is grouped when this is the only key.
   * @internal
   */
  ordered(source: NDFrame): NDFrame {
    if (!this.sort) return source;
    return source.derive((frame) => sortBy(frame, [{ key: clockIn(frame, this).index[0] }]));
  }

  /**
   * Each row's key.
   * @internal
   */
  keysOf(source: NDFrame): Index {
    const { binning } = this;
    return clockOf(source, this, binning).derive((times) =>
      binning ? { ...times, index: [binned(times.index[0], [], binning).labels] } : times,
    );
  }
}
