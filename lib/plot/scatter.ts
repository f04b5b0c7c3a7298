// Scatter plots. Of many points, one is kept in each small cell of the picture.
import { categorize } from '../algebra/categories.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { type Frame, indexFrame, withColumns } from '../algebra/frame.js';
import { allOf, notna } from '../algebra/functions.js';
import { Labels } from '../algebra/labels.js';
import { filter } from '../algebra/operators/filter.js';
import { groupby } from '../algebra/operators/groupby.js';
import { gather, retype, rowNumbers } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { DTypeError, ValueError } from '../errors.js';
import { lengthOf, materialize } from '../planner/look.js';
import { type CategoryType, isQuantity } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import type { Label } from '../values/value.js';
import { type Axis, type Direction, isLog, labelledAxis, measuredAxis } from './axes.js';
import { colorOf, PALETTE, seriesColors } from './colors.js';
import type { Drawing, Guide } from './drawing.js';
import {
  bucketsOf,
  extentOfColumn,
  isMeasurable,
  isPoint,
  placesOf,
  readNumbers,
} from './measure.js';
import type { Request } from './request.js';
import { linesOf, nameText } from './text.js';

const MOST_POINTS = 10_000;
/** In pixels: half a marker's width. */
const CELL = 3;
const MOST_COLORS = 200;
/** Sizes are areas in points of 1/72 inch, and an inch is 100 pixels. */
const PIXELS_PER_SIZE = (100 / 72) ** 2;
/** Vega makes room for a marker that sticks out of the axes, so one larger than this is cut off. */
const LARGEST_UNCUT = 200;
/** It covers any picture. */
const LARGEST = 1e8;

/** A column of names as positions among its categories, and those. */
function coded(column: Expr): [codes: Expr, names: Expr] {
  const categorical = categorize(column);
  return [placesOf(retype(categorical)), (categorical.type as CategoryType).categories.values];
}

function* axisFor(
  request: Request,
  direction: Direction,
  column: Expr,
  label: Label,
): Task<[Expr, Axis]> {
  if (isMeasurable(column.type)) {
    const log = isLog(request, direction, column.type);
    const extent = yield* extentOfColumn(column, log);
    return [
      placesOf(column, log),
      measuredAxis(request, direction, column.type, { extent }, nameText([label])),
    ];
  }
  const [codes, names] = coded(column);
  const count = yield* lengthOf(rowsOf(names));
  return [codes, yield* labelledAxis(request, direction, indexFrame([names], [label]), count)];
}

/** Numbers are shades of a colour map, and anything else has a colour for each value. */
function* colorsFor(request: Request, column: Expr, label: Label): Task<[Expr, Guide]> {
  if (isQuantity(column.type) && column.type.kind !== 'bool') {
    if (request.color)
      throw new ValueError('plot: numbers in c are coloured by colormap, not by color');
    const [, scheme, reversed] = /^(.*?)(_r)?$/.exec(request.colormap ?? 'viridis') as string[];
    const extent = yield* extentOfColumn(column, false);
    const room = Math.abs(extent[0]) / 2 + 1;
    const lone = Number.isFinite(room) &&
      isPoint(extent) && { domain: [extent[0] - room, extent[0] + room] };
    const channel = {
      field: 'series',
      type: 'quantitative',
      title: linesOf(nameText([label])),
      scale: { scheme, reverse: Boolean(reversed), zero: false, ...lone },
      ...(request.legend === false && { legend: null }),
    };
    return [placesOf(column), { channel, params: [] }];
  }
  if (request.colormap)
    throw new ValueError(`plot: colormap needs numbers in c, found ${column.type.name}`);
  const [codes, names] = coded(column);
  const count = yield* lengthOf(rowsOf(names));
  if (count > MOST_COLORS) {
    throw new ValueError(
      `plot: expected at most ${MOST_COLORS} different values in column ${quote(label)}, found ${count}`,
    );
  }
  return [
    codes,
    seriesColors(request, Labels.fromLevels(yield* materialize([names]), [label]), 'circle'),
  ];
}

/**
 * Each field's values, and how many rows each point stands for. A cell keeps its largest marker, or
 * else the one that would be drawn on top.
 */
function* pointsOf(
  frame: Frame,
  fields: Record<string, Expr>,
  x: Axis,
  y: Axis,
  request: Request,
): Task<Record<string, number>[]> {
  const names = Object.keys(fields);
  const all = Object.values(fields);
  const { rows, columns } = filter(withColumns(frame, all), allOf(all.map(notna)));
  let wanted = columns;
  if ((yield* lengthOf(frame.rows)) > MOST_POINTS) {
    const { aggregate } = groupby([
      bucketsOf(columns[0], x.domain, Math.ceil(request.width / CELL), x.log),
      bucketsOf(columns[1], y.domain, Math.ceil(request.height / CELL), y.log),
    ]);
    const largest =
      fields.size && aggregate('argmax', [columns[names.indexOf('size')], rowNumbers(rows)]);
    const kept = columns.map((it) => (largest ? gather(it, largest) : aggregate('last', [it])));
    wanted = [...kept, aggregate('count', [columns[0]])];
    names.push('count');
  }
  const cells = yield* readNumbers(wanted);
  return cells[0].map((_, i) => Object.fromEntries(names.map((name, k) => [name, cells[k][i]])));
}

/** @param frame Has the columns x, y, c and s: see `plotted`. */
export function* scatter(frame: Frame, request: Request): Task<Drawing> {
  const { columns, labels } = frame;
  const { alpha = 1, s = 20 } = request;
  const [xs, x] = yield* axisFor(request, 'x', columns[0], labels.at(0));
  const [ys, y] = yield* axisFor(request, 'y', columns[1], labels.at(1));
  const [series, color] =
    labels.at(2) === null ? [] : yield* colorsFor(request, columns[2], labels.at(2));
  if (!color && (request.colormap || request.color instanceof Map || (request.c && request.color)))
    throw new ValueError('plot: expected one colour, as c is not a column');
  if (!isQuantity(columns[3].type))
    throw new DTypeError(
      `plot: expected numbers in column ${quote(s)} as sizes, found ${columns[3].type.name}`,
    );
  const sizes = typeof s === 'number' ? undefined : placesOf(columns[3], true);

  const fields = { x: xs, y: ys, ...(series && { series }), ...(sizes && { size: sizes }) };
  const points = yield* pointsOf(frame, fields, x, y, request);
  const values = points.map(({ count = 1, size, ...point }) => ({
    ...point,
    ...(sizes && { size: PIXELS_PER_SIZE * Math.min(size, LARGEST) }),
    // As dark as all the points that this one stands for would be together.
    ...(alpha < 1 && { opacity: 1 - (1 - alpha) ** count }),
  }));
  const unscaled = (field: string) => ({ field, type: 'quantitative', scale: null });
  const plain = colorOf(request.c) ?? ((request.color as string[] | undefined) ?? PALETTE)[0];
  const encoding = {
    x: x.channel,
    y: y.channel,
    color: color?.channel ?? { value: plain },
    size: sizes ? unscaled('size') : { value: PIXELS_PER_SIZE * (s as number) },
    ...(alpha < 1 && { fillOpacity: unscaled('opacity') }),
  };
  const clip = points.some(({ size = s as number }) => size > LARGEST_UNCUT);
  const layers = [{ mark: { type: 'circle', opacity: 1, ...(clip && { clip }) }, encoding }];
  return { values, layers, guides: color ? [x, y, color] : [x, y] };
}
