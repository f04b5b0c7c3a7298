// The points of lines, areas and bars. Of many rows, only those that show are taken from the engine.
import { type Expr, rowsOf } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { ifElse, notna } from '../algebra/functions.js';
import { groupby } from '../algebra/operators/groupby.js';
import { maskRows } from '../algebra/operators/mask.js';
import { fromValues, literal, rowNumbers } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import { INT64 } from '../types/dtype.js';
import type { Axis } from './axes.js';
import { bucketsOf, readNumbers } from './measure.js';

/** A series' heights, and what they stand on if that is another series. */
export interface Trace {
  readonly top: Expr;
  readonly base?: Expr;
}

export interface Layout {
  readonly along: Expr;
  readonly traces: readonly Trace[];
}

/** One with no `top` is a gap. */
export interface Point {
  readonly along: number | null;
  readonly top: number | null;
  readonly base: number | null;
}

/** The rows in one bucket where a height is present. */
interface Span {
  readonly bucket: number;
  readonly first: number;
  readonly last: number;
  /** Those of the least height and of the greatest, among others. */
  readonly peaks: readonly number[];
}

/** So that the picture is right when it is shown at twice its size. */
const BUCKETS_PER_PIXEL = 2;
const ROWS_PER_BUCKET = 4;

/**
 * For each height, its spans in the order of the rows.
 * @param marks Other places whose extremes are kept.
 */
function* spansOf(buckets: Expr, heights: readonly Expr[], marks: readonly Expr[]): Task<Span[][]> {
  const { keys, aggregate } = groupby([buckets]);
  const row = rowNumbers(rowsOf(buckets));
  const peaksOf = (it: Expr): Expr[] => [
    aggregate('argmin', [it, row]),
    aggregate('argmax', [it, row]),
  ];
  const wanted = heights.map((height) => {
    const present = ifElse(notna(height), row, literal(null));
    const ends = [aggregate('min', [present]), aggregate('max', [present])];
    return [...ends, ...[height, ...marks].flatMap(peaksOf)];
  });
  const [found, ...cells] = yield* readNumbers([keys[0], ...wanted.flat()]);
  return wanted.map(({ length }) => {
    const [first, last, ...peaks] = cells.splice(0, length);
    return found
      .map((bucket, i) => ({
        bucket,
        first: first[i],
        last: last[i],
        peaks: peaks.map((it) => it[i]),
      }))
      .filter(({ bucket, first }) => bucket !== null && first !== null)
      .sort((a, b) => a.first - b.first);
  });
}

const turnsBack = (spans: readonly Span[]): boolean =>
  spans.some(({ first }, i) => i > 0 && first < spans[i - 1].last);

/** A missing row between each two spans that have some, unless the gap is too narrow to see. */
function gapsIn(spans: readonly Span[]): number[] {
  return spans.slice(1).flatMap(({ bucket, first }, i) => {
    const { last, bucket: before } = spans[i];
    return first > last + 1 && Math.abs(bucket - before) > 1 ? last + 1 : [];
  });
}

/** For each trace, the rows that draw the same picture as all of them do. */
function* rowsThatShow(
  { along, traces }: Layout,
  axis: Axis,
  length: number,
  count: number,
): Task<number[][]> {
  const heights = [...new Set(traces.flatMap(({ top, base }) => (base ? [top, base] : top)))];
  const spans = yield* spansOf(bucketsOf(along, axis.domain, count, axis.log), heights, []);
  // A path that turns back is also cut into runs of rows, which keep its extremes in both directions.
  const paths = spans.some(turnsBack)
    ? yield* spansOf(bucketsOf(rowNumbers(rowsOf(along)), [0, length], count), heights, [along])
    : spans;
  const rows = paths.map((own, k) => [
    ...own.flatMap(({ first, last, peaks }) => [first, last, ...peaks]),
    ...spans[k].flatMap(({ peaks }) => peaks),
    ...gapsIn(own),
  ]);
  return traces.map(({ top, base = top }) => {
    const both = new Set([top, base].flatMap((height) => rows[heights.indexOf(height)]));
    return [...both].filter((row) => row !== null).sort((a, b) => a - b);
  });
}

function* read({ along, traces }: Layout): Task<Point[][]> {
  const heights = traces.flatMap(({ top, base = top }) => [top, base]);
  const [places, ...cells] = yield* readNumbers([along, ...heights]);
  const finite = (height: number): number | null => (Number.isFinite(height) ? height : null);
  return traces.map(({ base }, k) =>
    places.map((place, i) => ({
      along: place,
      top: place === null ? null : finite(cells[2 * k][i]),
      base: base ? finite(cells[2 * k + 1][i]) : null,
    })),
  );
}

/**
 * The points of each trace, in the order of the rows.
 * @param layoutOf Works cell by cell, so that it can be given any of the frame's rows.
 * @param pixels How long the axis is, at most.
 */
export function* pointsOf(
  frame: Frame,
  length: number,
  layoutOf: (frame: Frame) => Layout,
  axis: Axis,
  pixels: number,
): Task<Point[][]> {
  const count = BUCKETS_PER_PIXEL * pixels;
  if (length <= ROWS_PER_BUCKET * count) return yield* read(layoutOf(frame));
  const points: Point[][] = [];
  for (const [k, rows] of (yield* rowsThatShow(layoutOf(frame), axis, length, count)).entries()) {
    const { along, traces } = layoutOf(maskRows(frame, fromValues(rows, INT64)));
    points.push(...(yield* read({ along, traces: [traces[k]] })));
  }
  return points;
}
