// Frequency strings, as pandas 3 spells them.
import { ValueError } from '../../errors.js';
import { quote } from '../describe.js';
import { parseDuration } from '../duration-text.js';
import { Timedelta } from '../timedelta.js';
import { BaseOffset } from './offset.js';
import * as offsets from './offsets.js';
import { DAY_NAMES, MONTH_NAMES } from './rules.js';

/** A string such as `'15min'`, `'D'`, `'W-MON'` or `'2ME'`; an offset; or a duration. */
export type Frequency = string | BaseOffset | Timedelta;

type Kind = new (n: number, options: never) => BaseOffset;

/** An offset's options, from what follows its name and a hyphen. Undefined if that is wrong. */
type Suffix = (text: string | undefined) => object | undefined;

function named(option: string, names: readonly string[], usual?: string, first = 0): Suffix {
  return (text = usual) => {
    const place = names.indexOf(text ?? '');
    return place < 0 ? undefined : { [option]: first + place };
  };
}

const NONE: Suffix = (text) => (text === undefined ? {} : undefined);
const STARTS = named('startingMonth', MONTH_NAMES, 'JAN', 1);
const ENDS = named('startingMonth', MONTH_NAMES, 'DEC', 1);
const YEAR_STARTS = named('month', MONTH_NAMES, 'JAN', 1);
const YEAR_ENDS = named('month', MONTH_NAMES, 'DEC', 1);
const WEEKDAY = named('weekday', DAY_NAMES);
const DAY_OF_MONTH: Suffix = (text = '15') => ({ dayOfMonth: Number(text) });
const WEEK_OF_MONTH: Suffix = (text = '') =>
  WEEKDAY(text.slice(1)) && { week: Number(text[0]) - 1, ...WEEKDAY(text.slice(1)) };

/** From the longest. */
const TICKS = {
  h: offsets.Hour,
  min: offsets.Minute,
  s: offsets.Second,
  ms: offsets.Milli,
  us: offsets.Micro,
  ns: offsets.Nano,
};

const KINDS = new Map<string, readonly [Kind, Suffix?]>([
  ...Object.entries(TICKS).map(([code, kind]) => [code, [kind]] as const),
  ['D', [offsets.Day]],
  ['B', [offsets.BusinessDay]],
  ['C', [offsets.CustomBusinessDay]],
  ['bh', [offsets.BusinessHour]],
  ['cbh', [offsets.CustomBusinessHour]],
  ['W', [offsets.Week, named('weekday', DAY_NAMES, 'SUN')]],
  ['WOM', [offsets.WeekOfMonth, WEEK_OF_MONTH]],
  ['LWOM', [offsets.LastWeekOfMonth, WEEKDAY]],
  ['SMS', [offsets.SemiMonthBegin, DAY_OF_MONTH]],
  ['SME', [offsets.SemiMonthEnd, DAY_OF_MONTH]],
  ['MS', [offsets.MonthBegin]],
  ['ME', [offsets.MonthEnd]],
  ['BMS', [offsets.BusinessMonthBegin]],
  ['BME', [offsets.BusinessMonthEnd]],
  ['CBMS', [offsets.CustomBusinessMonthBegin]],
  ['CBME', [offsets.CustomBusinessMonthEnd]],
  ['QS', [offsets.QuarterBegin, STARTS]],
  ['QE', [offsets.QuarterEnd, ENDS]],
  ['BQS', [offsets.BQuarterBegin, STARTS]],
  ['BQE', [offsets.BQuarterEnd, ENDS]],
  ['HYS', [offsets.HalfYearBegin, STARTS]],
  ['HYE', [offsets.HalfYearEnd, ENDS]],
  ['BHYS', [offsets.BHalfYearBegin, STARTS]],
  ['BHYE', [offsets.BHalfYearEnd, ENDS]],
  ['YS', [offsets.YearBegin, YEAR_STARTS]],
  ['YE', [offsets.YearEnd, YEAR_ENDS]],
  ['BYS', [offsets.BYearBegin, YEAR_STARTS]],
  ['BYE', [offsets.BYearEnd, YEAR_ENDS]],
]);

/** The spellings that pandas 3 dropped, but for those that only lack a last `E`. */
const RENAMED = new Map(
  Object.entries({
    ...{ A: 'YE', AS: 'YS', BA: 'BYE', BAS: 'BYS' },
    ...{ H: 'h', T: 'min', S: 's', L: 'ms', U: 'us', N: 'ns' },
  }),
);

const ONE = /^([+-]?\d+)?([A-Za-z]+)(?:-(\w+))?$/;
const LENGTH = /^[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:D|h|min|ms|us|ns|s))+$/;

/** A fixed length, in the longest unit in which it is whole. */
export function tickOf(nanoseconds: bigint): BaseOffset {
  const units = Object.values(TICKS).map((kind) => new kind());
  const unit = units.find(({ length = 1n }) => nanoseconds % length === 0n) as BaseOffset;
  return unit.withCount(Number(nanoseconds / (unit.length as bigint)));
}

function parsed(freq: string, spell: (name: string) => string): BaseOffset | undefined {
  const text = freq.replaceAll(' ', '').replace(/min/gi, 'min');
  const tidy = /^[+-]?\d*(?:[dbc]|w(?:-\w+)?)$/i.test(text) ? text.toUpperCase() : text;
  const [, n = '1', written, suffix] = ONE.exec(tidy) ?? [];
  if (!written) {
    const length = LENGTH.test(text) ? parseDuration(text.replace('+', '')) : undefined;
    return length === undefined ? undefined : tickOf(length);
  }
  const name = spell(written);
  const [kind, optionsIn = NONE] = KINDS.get(name) ?? [];
  const options = optionsIn(suffix);
  if (kind) return options && new kind(Number(n), options as never);
  const modern =
    RENAMED.get(name) ?? [`${name}E`, `${name.toUpperCase()}E`].find((it) => KINDS.has(it));
  if (!modern) return undefined;
  throw new ValueError(
    `${quote(written)} is no longer a frequency in pandas 3. Use ${quote(modern)} instead.`,
  );
}

/** @param spell Gives the name of an offset, for a name that is written. */
export function offsetOf(freq: unknown, spell = (name: string): string => name): BaseOffset {
  if (freq instanceof BaseOffset) return freq;
  if (freq instanceof Timedelta) return tickOf(freq.value);
  const offset = typeof freq === 'string' ? parsed(freq, spell) : undefined;
  if (offset) return offset;
  throw new ValueError(
    `expected a frequency such as '15min', 'h', 'D', 'B', 'W-MON', 'MS' or 'QE', found ${quote(freq)}`,
  );
}
