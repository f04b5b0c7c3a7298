// Pies. As in pandas, the slices go anticlockwise from three o'clock.
import type { Frame } from '../algebra/frame.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { lengthOf, rowLabelsOf } from '../planner/look.js';
import { quote } from '../values/describe.js';
import { printFloat } from '../values/printf.js';
import { namesOf, seriesColors } from './colors.js';
import { refuseTimes } from './columns.js';
import type { Drawing, Part } from './drawing.js';
import { placesOf, readNumbers } from './measure.js';
import type { Request } from './request.js';
import { linesOf, pixelsOf } from './text.js';

const MOST_SLICES = 200;
/** A slice that is a smaller share has no room for text, and is named only in the legend. */
const LEAST_LABELLED = 0.015;
const RADIUS = 'min(0.33 * width, 0.43 * height)';

function* sharesOf({ columns, labels }: Frame): Task<number[]> {
  if (columns.length > 1)
    throw new ValueError(
      `plot: a pie shows one column, found ${quote(labels.values)}. Choose it with y`,
    );
  const sizes = (yield* readNumbers([placesOf(columns[0])]))[0].map((size) => size ?? 0);
  const negative = sizes.find((size) => size < 0);
  if (negative) throw new ValueError(`plot: a pie cannot show a negative value, found ${negative}`);
  // Scaled by a power of two, which is exact, so that the sum cannot overflow.
  const parts = sizes.some((size) => size > 1) ? sizes.map((size) => size / 256) : sizes;
  const total = parts.reduce((a, b) => a + b, 0);
  return parts.map((part) => part / (total || 1));
}

export function* pie(frame: Frame, request: Request): Task<Drawing> {
  refuseTimes(frame, 'a pie', true);
  const length = yield* lengthOf(frame.rows);
  if (length > MOST_SLICES) {
    throw new ValueError(
      `plot: expected at most ${MOST_SLICES} rows for a pie, found ${length}. Group them, or take nlargest()`,
    );
  }
  const shares = yield* sharesOf(frame);
  const isUnnamed = (share: number): boolean => share > 0 && share < LEAST_LABELLED;
  const labels = yield* rowLabelsOf(frame);
  const isWordy = namesOf(labels).some(
    (name) => pixelsOf(name, request.fontsize) > request.width / 8,
  );
  const legend = request.legend ?? (isWordy || shares.some(isUnnamed));
  const color = seriesColors({ ...request, legend }, labels);
  const { autopct } = request;
  // Vega's angles go clockwise from twelve o'clock.
  let angle = Math.PI / 2;
  const values = shares.flatMap((share, series) => {
    const start = angle;
    angle -= 2 * Math.PI * share;
    const percent =
      autopct && autopct.before + printFloat(100 * share, autopct.format) + autopct.after;
    const slice = { series, share, start, end: angle, middle: (start + angle) / 2 };
    return share > 0 ? { ...slice, ...(percent && { percent: String(linesOf(percent)) }) } : [];
  });

  const theta = (field: string): Part => ({
    field,
    type: 'quantitative',
    scale: null,
    stack: null,
  });
  const caption = (text: string, radii: number, style: Part): Part => ({
    transform: [{ filter: `datum.share >= ${LEAST_LABELLED}` }, { calculate: text, as: 'text' }],
    mark: { type: 'text', radius: { expr: `${radii} * ${RADIUS}` }, ...style },
    encoding: { theta: theta('middle'), text: { field: 'text' } },
  });
  const slices = {
    mark: {
      type: 'arc',
      radius: { expr: RADIUS },
      stroke: 'white',
      strokeWidth: 1,
      fillOpacity: request.alpha ?? 1,
    },
    encoding: { theta: theta('start'), theta2: { field: 'end' }, color: color.channel },
  };
  const align = {
    expr: "sin(datum.middle) > 0.1 ? 'left' : sin(datum.middle) < -0.1 ? 'right' : 'center'",
  };
  const names = caption('seriesNames[datum.series]', 1.08, {
    align,
    limit: { expr: `width / 2 - 1.08 * ${RADIUS}` },
  });
  const layers = [
    slices,
    ...(legend && isWordy ? [] : [names]),
    ...(autopct ? [caption('datum.percent', 0.7, { color: 'white', fontWeight: 'bold' })] : []),
  ];
  return { values, layers, guides: [color] };
}
