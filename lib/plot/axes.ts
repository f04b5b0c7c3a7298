// Axes: how far each reaches, and how it is marked.
import type { Frame } from '../algebra/frame.js';
import { maskRows } from '../algebra/operators/mask.js';
import { fromValues } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { read } from '../planner/look.js';
import { type DType, INT64, isInteger, valueType } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { Period } from '../values/frequencies/period.js';
import { Timedelta } from '../values/timedelta.js';
import { Timestamp } from '../values/timestamp.js';
import type { Guide, Part } from './drawing.js';
import { type Extent, isPoint, SHORTEST } from './measure.js';
import type { Request } from './request.js';
import { labelTexts, linesOf, nameText, pixelsOf } from './text.js';
import {
  durationTicks,
  everyStep,
  isMidnight,
  PERIOD_STEPS,
  roundStep,
  type Ticks,
  timeTicks,
} from './ticks.js';

export type Direction = 'x' | 'y';

export interface Axis extends Guide {
  /** From the left or the bottom, so it decreases if the limits do. */
  readonly domain: Extent;
  readonly log: boolean;
}

export interface Reach {
  readonly extent: Extent;
  /** The share of the extent that is added at each end. */
  readonly margin?: number;
  /** Whether marks grow from zero, which then has no margin. */
  readonly grounded?: boolean;
}

/** matplotlib's. */
const MARGIN = 0.05;
const LEAST_FONT = 7;

const isTime = ({ kind }: DType): boolean => kind === 'datetime' || kind === 'period';

/** Whether an axis is logarithmic, which only one of numbers can be. */
export function isLog(request: Request, direction: Direction, type?: DType): boolean {
  const log = request[`log${direction}`] ?? false;
  if (!log || (type && !isTime(type) && type.kind !== 'timedelta')) return log;
  throw new ValueError(`plot: log${direction} needs numbers, found ${type?.name ?? 'labels'}`);
}

/** A value that is given for an axis of some type, as a place on it. */
function placeOfLimit(limit: unknown, type: DType, name: string): number {
  const isNumber = typeof limit === 'number' || typeof limit === 'bigint';
  if (isTime(type) && !isNumber) {
    const time = limit instanceof Period ? limit.startTime : (limit as string);
    const tz = type.kind === 'datetime' ? type.tz : null;
    return Number(new Timestamp(time, tz ? { tz } : {}).value) / 1e6;
  }
  if (type.kind === 'timedelta' && !isNumber)
    return Number(new Timedelta(limit as string).value) / 1e6;
  const takesNumbers = !isTime(type) && type.kind !== 'timedelta';
  if (isNumber && takesNumbers && Number.isFinite(Number(limit))) return Number(limit);
  const expected = takesNumbers ? 'finite numbers' : `${type.kind}s`;
  throw new ValueError(`plot: expected ${expected} in ${name}, found ${quote(limit)}`);
}

/** An extent with its margins. One of no length is given some. */
function padded({ extent, margin = MARGIN, grounded }: Reach, log: boolean, type: DType): Extent {
  if (extent[0] > extent[1]) return log ? [1, 10] : [0, isTime(type) ? PERIOD_STEPS.D : 1];
  if (log) {
    const spread = Math.exp(margin * (Math.log(extent[1]) - Math.log(extent[0])));
    const ratio = isPoint(extent, true) ? 2 : spread;
    return [
      Math.max(extent[0] / (grounded ? Math.max(ratio, 2) : ratio), Number.MIN_VALUE),
      Math.min(extent[1] * ratio, Number.MAX_VALUE),
    ];
  }
  const [low, high] = grounded ? [Math.min(extent[0], 0), Math.max(extent[1], 0)] : extent;
  const share = MARGIN * Math.abs(low);
  const lone = isTime(type) ? PERIOD_STEPS.D : share < SHORTEST ? 1 : share;
  const room = (isTime(type) ? low === high : isPoint([low, high])) ? lone : margin * (high - low);
  return [
    grounded && low === 0 ? 0 : low - room,
    grounded && high === 0 && low < 0 ? 0 : high + room,
  ];
}

function domainOf(request: Request, direction: Direction, type: DType, reach: Reach): Extent {
  const name = `${direction}lim` as const;
  const log = isLog(request, direction, type);
  const own = padded(reach, log, type);
  const [first, last] = (request[name] ?? [null, null]).map((limit) =>
    limit === null ? undefined : placeOfLimit(limit, type, name),
  );
  const [from, to] = [first ?? own[0], last ?? own[1]];
  if (log ? from === to || Math.min(from, to) <= 0 : Math.abs(to - from) < SHORTEST) {
    const expected = log ? 'positive and differ' : 'different';
    throw new ValueError(
      `plot: expected the ends of ${name} to be ${expected}, found ${quote([from, to])}`,
    );
  }
  if (!Number.isFinite(to - from))
    throw new ValueError(
      `plot: the ${direction} axis is longer than a float can hold. Pass ${name}`,
    );
  return [from, to];
}

const ordered = ([a, b]: Extent): Extent => (a < b ? [a, b] : [b, a]);

/** About how many pixels an axis has. */
export function roomOn({ width, height, fontsize, legend }: Request, direction: Direction): number {
  const room = direction === 'x' ? width - (legend ? 14 : 6) * fontsize : height - 6 * fontsize;
  return Math.max(room, 4 * fontsize);
}

function axisOf(
  request: Request,
  direction: Direction,
  { domain, log }: Pick<Axis, 'domain' | 'log'>,
  title: string,
  marking: Part,
  ticks?: Ticks,
): Axis {
  const name = `${direction}Ticks${request.panel?.number ?? ''}`;
  const isBare = direction === 'x' && request.panel?.isBare;
  const text = request[`${direction}label`] ?? title;
  const turned = direction === (request.kind === 'barh' ? 'y' : 'x') && request.rot !== undefined;
  const axis = {
    labelFlush: false,
    ...marking,
    ...(isBare && { labels: false }),
    ...(turned && { labelAngle: 0 - (request.rot as number) }),
    ...(ticks && {
      values: ticks.values,
      labelExpr: `${name}.labels[indexof(${name}.values, datum.value)]`,
    }),
  };
  const scale = { type: log ? 'log' : 'linear', domain, nice: false, ...(!log && { zero: false }) };
  return {
    domain,
    log,
    channel: {
      field: direction,
      type: 'quantitative',
      title: text && !isBare ? linesOf(text) : null,
      scale,
      axis,
      stack: null,
    },
    params: ticks ? [{ name, value: ticks }] : [],
  };
}

/** Years have no commas, and what is huge or tiny has an exponent. */
function numberFormat([low, high]: Extent, log: boolean): string {
  const largest = Math.max(-low, high);
  if (largest >= 1e12 || (log ? low : largest) < 1e-4) return '~e';
  return `${largest >= 1e4 ? ',' : ''}${log ? '.12~r' : 'f'}`;
}

/** An axis of numbers, times or durations. */
export function measuredAxis(
  request: Request,
  direction: Direction,
  own: DType,
  reach: Reach,
  title = '',
): Axis {
  const type = valueType(own);
  const scale = {
    domain: domainOf(request, direction, type, reach),
    log: isLog(request, direction, type),
  };
  const extent = ordered(scale.domain);
  const count = Math.max(
    roomOn(request, direction) / (request.fontsize * (direction === 'x' ? 6 : 4)),
    2,
  );
  if (type.kind === 'timedelta')
    return axisOf(request, direction, scale, title, {}, durationTicks(extent, count));
  if (isTime(type) && reach.extent[0] > reach.extent[1] && !request[`${direction}lim`])
    return axisOf(request, direction, scale, title, { values: [] });
  if (isTime(type)) {
    const zone = (type.kind === 'datetime' && type.tz) || 'UTC';
    const isDaily =
      extent[1] - extent[0] > PERIOD_STEPS.D && reach.extent.every((it) => isMidnight(it, zone));
    const finest =
      (type.kind === 'period' && PERIOD_STEPS[type.unit.span]) || (isDaily ? PERIOD_STEPS.D : 0);
    return axisOf(request, direction, scale, title, {}, timeTicks(extent, count, zone, finest));
  }
  const isWhole = isInteger(type) && !scale.log && extent[1] - extent[0] >= 1;
  const marking = {
    format: numberFormat(extent, scale.log),
    tickCount: Math.round(isWhole ? Math.min(count, extent[1] - extent[0]) : count),
    labelSeparation: 6,
    // Within one power of ten, Vega's own ticks would be few or none.
    ...(scale.log &&
      extent[1] < 10 * extent[0] && {
        values: everyStep(extent, roundStep((extent[1] - extent[0]) / count)),
      }),
  };
  return axisOf(request, direction, scale, title, marking);
}

/** An axis on which each row has a position, from 0, and is called by its row label. */
export function* labelledAxis(
  request: Request,
  direction: Direction,
  frame: Frame,
  length: number,
  { overhang = 0.5, mostLabels = Infinity } = {},
): Task<Axis> {
  isLog(request, direction);
  const reach = { extent: [0 - overhang, length - 1 + overhang], margin: 0 } as const;
  const domain = domainOf(request, direction, INT64, reach);
  const [low, high] = ordered(domain);
  const room = roomOn(request, direction);
  // Labels are made smaller before any is left out.
  const fitting = Math.floor(room / Math.min(high - low, mostLabels)) - 1;
  const fontsize = fitting < LEAST_FONT ? request.fontsize : Math.min(request.fontsize, fitting);
  const step = roundStep(Math.max((high - low) / Math.min(room / (fontsize + 1), mostLabels), 1));
  const values = everyStep([Math.max(low, 0), Math.min(high, length - 1)], step);
  const { index } = maskRows(frame, fromValues(values, INT64));
  const levels = yield* read(index);
  const labels = labelTexts(levels.map((cells, k) => ({ cells, type: index[k].type })));
  const widest = Math.max(0, ...labels.map((label) => pixelsOf(label, fontsize)));
  const isCrowded = direction === 'x' && widest + 6 > (room * step) / (high - low);
  const marking = {
    labelAngle: isCrowded ? -90 : 0,
    labelFontSize: fontsize,
    labelOverlap: false,
    labelLimit: (direction === 'x' && isCrowded ? request.height : request.width) / 3,
  };
  const title = nameText(frame.indexNames);
  return axisOf(request, direction, { domain, log: false }, title, marking, { values, labels });
}

/** Where a mark that grows from zero ends. A logarithmic axis has no zero, and its foot stands in. */
export function aboveGround(height: number | null, { log, domain }: Axis): number {
  return log ? Math.max(height ?? 0, Math.min(...domain)) : (height ?? 0);
}
