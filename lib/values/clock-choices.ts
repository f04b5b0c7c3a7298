// The options of one Timestamp for where the clocks change.
import { ValueError } from '../errors.js';
import { quote, refuseOtherOptions } from './describe.js';
import { Timedelta } from './timedelta.js';
import type { ClockChanges } from './zone.js';

/** What becomes of a time that a change of the clocks repeats or skips. By default, an error. */
export interface ClockChoices {
  /** `true` is the first of the two, in summer time. */
  ambiguous?: 'raise' | 'NaT' | boolean;
  /** A duration moves it. */
  nonexistent?: 'raise' | 'NaT' | 'shift_forward' | 'shift_backward' | Timedelta;
}

const CHOICES = {
  ambiguous: ['raise', 'NaT', true, false],
  nonexistent: ['raise', 'NaT', 'shift_forward', 'shift_backward'],
};

export function changesIn(method: string, choices: ClockChoices = {}): ClockChanges {
  refuseOtherOptions(method, choices, Object.keys(CHOICES));
  const { ambiguous, nonexistent } = choices;
  if (nonexistent instanceof Timedelta)
    return { ...changesIn(method, { ambiguous }), nonexistent: nonexistent.value };
  for (const [name, allowed] of Object.entries(CHOICES)) {
    const given = choices[name as keyof ClockChoices];
    if (given !== undefined && !allowed.includes(given as string))
      throw new ValueError(
        `${method}: expected ${name} to be one of ${quote(allowed)}, found ${quote(given)}`,
      );
  }
  return { ambiguous, nonexistent };
}
