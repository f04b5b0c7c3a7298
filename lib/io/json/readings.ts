// The ways to read a column of JSON, and the order in which each column prefers them.

import {
  BOOL,
  type DType,
  datetime,
  FLOAT64,
  INT64,
  OBJECT,
  STR,
  UINT64,
} from '../../types/dtype.js';
import type { TimeUnit } from '../../values/time-unit.js';
import { TIME_UNITS } from '../../values/time-unit.js';
import type { Target } from '../../verbs/astype.js';
import type { Reading } from '../guessed-scan.js';
import { timeReadings } from '../guessed-scan.js';

/** As in native/json/readings.cc. */
export const READINGS: Reading[] = [];

function reading(name: string, type: DType): Reading {
  READINGS.push({ name, type, bit: 1 << READINGS.length });
  return READINGS[READINGS.length - 1];
}

/** Takes only missing values. */
export const EMPTY = reading('empty', FLOAT64);
const BOOLEAN = reading('bool', BOOL);
const [INTEGER, ...WIDER] = [INT64, UINT64, FLOAT64].map((type) => reading(type.name, type));
const EPOCHS = TIME_UNITS.map((unit) => reading(`epoch ${unit}`, datetime(unit)));
const FLOAT_EPOCHS = ['s', 'ms'].map((unit) => reading(`float epoch ${unit}`, datetime('us')));
const timesIn = (order: 'ymd' | 'dmy' | 'mdy'): Reading[] =>
  timeReadings(order).map((it) => reading(...it));
const ISO = timesIn('ymd');
/** A column whose days cannot be told from its months stays text. */
const DATES = [...ISO, reading('ambiguous dates', STR), ...timesIn('dmy'), ...timesIn('mdy')];
const ZONED = ISO.filter(({ name }) => name.endsWith('zoned'));
const TEXT = reading('text', STR);
export const OBJECTS = reading('object', OBJECT);

const SCALARS = [INTEGER, ...WIDER, TEXT];

/** Where times are looked for: nowhere; in text; in numbers of a likely size too; or in all. */
export type Dating = 'none' | 'text' | 'likely' | 'certain';

function epochsIn(unit: TimeUnit | undefined): Reading[] {
  const all = [...EPOCHS, ...FLOAT_EPOCHS];
  return unit ? all.filter(({ name }) => name.endsWith(` ${unit}`)) : all;
}

/** For the values of a column, which is to be converted to `target` if it has one. */
export function forValues(
  dating: Dating,
  unit: TimeUnit | undefined,
  target: Target | undefined,
): Reading[] {
  if (target === OBJECT) return [OBJECTS];
  if (target?.kind === 'float') return [WIDER[1], TEXT, OBJECTS];
  if (target?.kind === 'datetime' || (!target && dating === 'certain')) {
    const counts = [...epochsIn(unit), { ...INTEGER, type: datetime(unit ?? 'ms') }];
    if (!target?.tz) return [EMPTY, ...counts, ...DATES, TEXT, OBJECTS];
    // Times with no offset are converted from their text, which puts them on the zone's clocks.
    const instants = counts.map((count) => ({
      ...count,
      type: datetime((count.type as typeof target).unit, 'UTC'),
    }));
    return [...ZONED, ...instants, TEXT, OBJECTS];
  }
  const times =
    target || dating === 'none' ? [] : [...(dating === 'likely' ? epochsIn(unit) : []), ...DATES];
  return [EMPTY, BOOLEAN, ...times, ...SCALARS, OBJECTS];
}

/**
 * For row labels, which as keys are all text. Unless a unit is given, only numbers of the size that
 * `toJson` writes are times: others are far more often identifiers.
 */
export function forLabels(
  areKeys: boolean,
  converts: boolean,
  unit: TimeUnit | undefined,
): Reading[] {
  const counts = unit
    ? [EPOCHS[TIME_UNITS.indexOf(unit)]]
    : [{ ...EPOCHS[0], type: INT64 }, EPOCHS[1]];
  const times = converts ? [...counts, ...ISO] : [];
  if (!areKeys) return [EMPTY, BOOLEAN, ...times, ...SCALARS, OBJECTS];
  return converts ? [EMPTY, ...times, ...SCALARS] : [TEXT];
}
