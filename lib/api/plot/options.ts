// Checking the options of each kind of plot.

import { ValueError } from '../../errors.js';
import { colorOf } from '../../plot/colors.js';
import type { Kind, Request } from '../../plot/request.js';
import { copyIfDate, listOf } from '../../values/value.js';
import { entriesOf } from '../construct.js';
import {
  aFlag,
  aList,
  anything,
  aString,
  type Check,
  oneOf,
  parseOptions,
  satisfying,
} from '../options.js';

const isBetween = (value: unknown, low: number, high: number): value is number =>
  typeof value === 'number' && value >= low && value <= high;

const between = (low: number, high: number, fallback?: number) =>
  satisfying<number, number | undefined>(
    `a number from ${low} to ${high}`,
    (it) => isBetween(it, low, high),
    fallback,
  );

const MOST_STEPS = 10_000;

const isIncreasing = (list: readonly unknown[]): boolean =>
  list.every(
    (it, i) => Number.isFinite(it) && (i === 0 || (it as number) > (list[i - 1] as number)),
  );

/** How many places there are, or where. */
const steps =
  (least: number): Check<number | number[] | undefined> =>
  (value, reject) => {
    if (value === undefined || (Number.isInteger(value) && isBetween(value, least, MOST_STEPS)))
      return value;
    const list = listOf(value as number);
    if (isBetween(list.length, 2, MOST_STEPS + 1) && isIncreasing(list)) return list;
    return reject(`a count from ${least} to ${MOST_STEPS}, or numbers that increase`);
  };

const aPair =
  <T>(expected: string, test: (pair: unknown[]) => boolean): Check<[T, T] | undefined> =>
  (value, reject) => {
    if (value === undefined) return undefined;
    const isPair = Array.isArray(value) && value.length === 2 && test(value);
    return isPair
      ? (Array.from(value, (it) => copyIfDate(it) ?? null) as [T, T])
      : reject(expected);
  };

const someColors: Check<Request['color']> = (value, reject) => {
  if (value === undefined) return undefined;
  const aColor = (it: unknown): string =>
    colorOf(it) ?? reject("colours such as 'teal', '#008080' or 'C2'");
  const entries = entriesOf(value);
  if (entries) return new Map(entries.map(([label, it]) => [label, aColor(it)]));
  return listOf(value).length > 0 ? listOf(value).map(aColor) : [aColor(value)];
};

const oneColor: Check<Request['color']> = (value, reject) =>
  value === undefined || typeof value === 'string'
    ? someColors(value, reject)
    : reject('one colour');

const someTexts: Check<string[] | undefined> = (value, reject) =>
  aList()(value, reject)?.map((it) =>
    typeof it === 'string' ? it : reject('text, or a list of it'),
  );

const aMarker: Check<boolean> = (value, reject) =>
  Boolean(oneOf([true, false, 'o', '.'])(value, reject));

const aPercentFormat: Check<Request['autopct']> = (value, reject) => {
  if (value === undefined) return undefined;
  const format = /^((?:[^%]|%%)*)%\d*(?:\.(\d\d?))?([efg])((?:[^%]|%%)*)$/;
  const [, before, precision = '6', notation, after] =
    format.exec(typeof value === 'string' ? value : '') ?? reject("a format such as '%.1f%%'");
  return {
    before: before.replaceAll('%%', '%'),
    format: { notation, precision: Number(precision) },
    after: after.replaceAll('%%', '%'),
  };
};

const COLORMAPS =
  'viridis plasma inferno magma cividis turbo greys blues greens oranges purples reds spectral'.split(
    ' ',
  );

const aColormap: Check<string | undefined> = (value, reject) => {
  if (value === undefined) return undefined;
  const name = typeof value === 'string' ? value.toLowerCase() : '';
  return COLORMAPS.includes(name.replace(/_r$/, ''))
    ? name
    : reject(`one of ${COLORMAPS.join(', ')}`);
};

const [LEAST_PIXELS, MOST_PIXELS] = [100, 5000];

const FIGURE = {
  y: aList(),
  title: aString(),
  width: between(LEAST_PIXELS, MOST_PIXELS),
  height: between(LEAST_PIXELS, MOST_PIXELS),
  figsize: aPair<number>('a width and a height, from 1 to 50 inches', (pair) =>
    pair.every((it) => isBetween(it, LEAST_PIXELS / 100, MOST_PIXELS / 100)),
  ),
  fontsize: between(4, 72, 12),
};
const STYLE = { legend: aFlag(), color: someColors, alpha: between(0, 1) };
const limits = aPair('a list of two ends', () => true);
const AXES = {
  xlabel: aString(),
  ylabel: aString(),
  xlim: limits,
  ylim: limits,
  logx: aFlag(),
  logy: aFlag(),
  loglog: aFlag(),
  grid: aFlag(),
  rot: between(-360, 360),
};
const CHART = { ...FIGURE, ...STYLE, ...AXES, label: someTexts, subplots: aFlag() };
const STACK = { ...CHART, x: anything(), useIndex: aFlag(true), stacked: aFlag() };
const linewidth = between(0, 100);

const CHECKS: Record<Kind, Record<string, Check<unknown>>> = {
  line: { ...STACK, linewidth, marker: aMarker },
  area: { ...STACK, stacked: aFlag(true) },
  bar: STACK,
  barh: STACK,
  scatter: {
    ...{ ...FIGURE, ...STYLE, ...AXES, x: anything(), c: anything(), colormap: aColormap },
    s: satisfying('an area, or a column', (it) => typeof it !== 'number' || isBetween(it, 0, 1e6)),
  },
  hist: {
    ...{ ...CHART, stacked: aFlag(), density: aFlag(), cumulative: aFlag(), bins: steps(1) },
    range: aPair('two numbers that increase', isIncreasing),
  },
  box: { ...FIGURE, ...AXES, color: oneColor, whis: between(0, 1e6) },
  kde: {
    ...{ ...CHART, linewidth, ind: steps(2) },
    bwMethod: satisfying(
      "'scott', 'silverman' or a positive number",
      (it) => it === 'scott' || it === 'silverman' || isBetween(it, 1e-9, 1e9),
    ),
  },
  pie: { ...FIGURE, ...STYLE, label: someTexts, autopct: aPercentFormat },
};

/** Options that say the same thing in two ways. */
const RIVALS = [
  ['figsize', 'width'],
  ['figsize', 'height'],
  ['loglog', 'logx'],
  ['loglog', 'logy'],
];

export function requestOf(kind: Kind, given: unknown, isSeries: boolean): Request {
  const method = `plot.${kind}`;
  if (isSeries && kind === 'scatter') throw new ValueError(`${method} needs a DataFrame`);
  const options = parseOptions(method, given, CHECKS[kind]);
  if (isSeries && (options.x !== undefined || options.y))
    throw new ValueError(`${method}: a Series has no columns to choose as x or y`);
  const rivals = RIVALS.find((names) => names.every((name) => options[name] !== undefined));
  if (rivals) throw new ValueError(`${method}: expected ${rivals.join(' or ')}, found both`);
  if (options.range && Array.isArray(options.bins))
    throw new ValueError(`${method}: expected range or the edges of the bins, found both`);
  const [width, height] = (options.figsize as number[] | undefined)?.map((it) => 100 * it) ?? [
    640, 400,
  ];
  // A pie decides for itself whether a Series needs a legend.
  const hasLegend =
    kind === 'pie' && isSeries ? undefined : !isSeries || options.label !== undefined;
  return {
    ...(options as Omit<Request, 'kind' | 'width' | 'height' | 'fontsize'>),
    kind,
    width: Math.round((options.width as number) ?? width),
    height: Math.round((options.height as number) ?? height),
    fontsize: options.fontsize as number,
    legend: kind !== 'box' && ((options.legend as boolean) ?? hasLegend),
    useIndex: kind === 'pie' || (options.useIndex as boolean),
    ...(options.loglog === true && { logx: true, logy: true }),
  };
}
