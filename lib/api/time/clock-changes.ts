// The options that say what becomes of times that a change of the clocks repeats or skips.
import type { Expr } from '../../algebra/expr.js';
import { Timedelta } from '../../values/timedelta.js';
import { isList } from '../../values/value.js';
import type { ColumnClockChanges } from '../../verbs/time-zones.js';
import type { Index } from '../index-class.js';
import { Labelled } from '../labelled.js';
import { satisfying } from '../options.js';
import type { Series } from '../series.js';

const NONEXISTENT = ['raise', 'NaT', 'shift_forward', 'shift_backward'] as const;

export interface ClockChangeOptions {
  /**
   * For a time that happens twice. `true` is the first, in summer time, and `false` the second; a list
   * says so for each. `'infer'` goes by the order of the times. By default it is an error.
   */
  ambiguous?: 'raise' | 'NaT' | 'infer' | boolean | readonly boolean[] | Series<boolean> | Index;
  /** For a time that the clocks skip. A duration moves it. By default it is an error. */
  nonexistent?: (typeof NONEXISTENT)[number] | Timedelta;
}

function isColumn(value: unknown): boolean {
  return isList(value) || value instanceof Labelled;
}

export const CLOCK_CHANGES = {
  ambiguous: satisfying<ClockChangeOptions['ambiguous']>(
    "'raise', 'NaT', 'infer', a boolean or a list of booleans",
    (it) => isColumn(it) || ['raise', 'NaT', 'infer', true, false].includes(it as string),
  ),
  nonexistent: satisfying<ClockChangeOptions['nonexistent']>(
    "'raise', 'NaT', 'shift_forward', 'shift_backward' or a Timedelta",
    (it) => it instanceof Timedelta || NONEXISTENT.includes(it as 'raise'),
  ),
};

/** The column among the options, if there is one; and the options as verbs take them, given that column. */
export function clockChangesIn({ ambiguous, nonexistent }: ClockChangeOptions): {
  readonly columns: unknown[];
  changes(flags?: Expr): ColumnClockChanges;
} {
  return {
    columns: isColumn(ambiguous) ? [ambiguous] : [],
    changes: (flags) => ({
      ambiguous: flags ?? (ambiguous as boolean),
      nonexistent: nonexistent instanceof Timedelta ? nonexistent.value : nonexistent,
    }),
  };
}
