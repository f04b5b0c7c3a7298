// One time in a format. native/text/time_format.cc writes a column by the same rules.
import { formatSteps } from './time-format.js';
import type { Timestamp } from './timestamp.js';
import { offsetText } from './zone.js';

/** A number, its width, and how it is padded unless a flag says otherwise. */
type Figure = readonly [value: number, width: number, pad?: '_'];

const twelve = (hour: number): number => ((hour + 11) % 12) + 1;
const weekFrom = (time: Timestamp, weekday: number): Figure => [
  Math.floor((time.dayOfYear + 6 - weekday) / 7),
  2,
];
const lastTwo = (year: number): Figure => [((year % 100) + 100) % 100, 2];

function offsetOf(time: Timestamp, flag?: string): string {
  const offset = time.utcoffset()?.totalSeconds();
  return offset === undefined ? '' : offsetText(offset).replaceAll(':', flag === ':' ? ':' : '');
}

const DIRECTIVES: Readonly<Record<string, (time: Timestamp, flag?: string) => Figure | string>> = {
  Y: ({ year }) => [year, 4],
  y: ({ year }) => lastTwo(year),
  C: ({ year }) => [Math.floor(year / 100), 2],
  m: ({ month }) => [month, 2],
  d: ({ day }) => [day, 2],
  e: ({ day }) => [day, 2, '_'],
  j: ({ dayOfYear }) => [dayOfYear, 3],
  H: ({ hour }) => [hour, 2],
  k: ({ hour }) => [hour, 2, '_'],
  I: ({ hour }) => [twelve(hour), 2],
  l: ({ hour }) => [twelve(hour), 2, '_'],
  M: ({ minute }) => [minute, 2],
  S: ({ second }) => [second, 2],
  f: ({ microsecond }) => [microsecond, 6],
  s: (time) => [Math.floor(time.getTime() / 1000), 1],
  u: (time) => [time.isoweekday(), 1],
  w: (time) => [time.isoweekday() % 7, 1],
  U: (time) => weekFrom(time, time.isoweekday() % 7),
  W: (time) => weekFrom(time, time.dayOfWeek),
  V: ({ week }) => [week, 2],
  G: (time) => [time.isocalendar()[0], 4],
  g: (time) => lastTwo(time.isocalendar()[0]),
  a: (time) => time.dayName().slice(0, 3),
  A: (time) => time.dayName(),
  b: (time) => time.monthName().slice(0, 3),
  B: (time) => time.monthName(),
  p: ({ hour }) => (hour < 12 ? 'AM' : 'PM'),
  P: ({ hour }) => (hour < 12 ? 'am' : 'pm'),
  Z: (time) => time.tzname() ?? '',
  z: offsetOf,
};

function padded([value, width, usual]: Figure, flag = ''): string {
  const pad = ['-', '_', '0'].includes(flag) ? flag : usual;
  return String(value).padStart(pad === '-' || value < 0 ? 0 : width, pad === '_' ? ' ' : '0');
}

export function strftime(time: Timestamp, format: string): string {
  const pieces = formatSteps(format, 'write').map(({ code, flag, literal }) => {
    const piece = code ? DIRECTIVES[code](time, flag) : (literal as string);
    if (typeof piece !== 'string') return padded(piece, flag);
    return flag === '^' ? piece.toUpperCase() : piece;
  });
  return pieces.join('');
}
