// What a function gave for each row or column, as one Series or DataFrame.
import { type Frame, labelsFrame, seriesOver } from '../algebra/frame.js';
import type { Labels } from '../algebra/labels.js';
import { zip } from '../algebra/primitives.js';
import { ValueError } from '../errors.js';
import { FLOAT64 } from '../types/dtype.js';
import { isList, isPlainObject, type Label } from '../values/value.js';
import { sortedByLabels } from '../verbs/align.js';
import { frameOfRows } from '../verbs/construct.js';
import type { Axis } from '../verbs/reduce.js';
import { labelledBy } from '../verbs/results.js';
import { onColumnLabels } from '../verbs/transpose.js';
import { columnOfResults, haveEqualLabels, tableOfSeries } from './callbacks.js';
import { DataFrame } from './dataframe.js';
import type { NDFrame } from './labelled.js';
import { Series } from './series.js';
import type { AnyRow } from './typing.js';

/** One value for each row or column. */
function asCells(df: DataFrame, axis: Axis, results: readonly unknown[]): Series {
  const column = columnOfResults('apply', results, FLOAT64);
  return df.deriveAs(Series, (frame) => {
    const along = axis === 0 ? labelsFrame(frame.labels) : frame;
    return seriesOver(along, zip(along.rows, column));
  });
}

function asColumns(df: DataFrame, results: readonly unknown[], broadcast: boolean): DataFrame {
  const fits = results.every((result) => isList(result) && result.length === df.length);
  const data = new Map<Label, unknown>(results.entries());
  const table = new DataFrame<AnyRow>(data, broadcast || fits ? { index: df.index } : {});
  return table.derive((frame, { labels }) => ({ ...frame, labels }), df);
}

/** A result as the cells of a row. One value is repeated `width` times. */
export function listOfResult(result: unknown, width: number): ArrayLike<unknown> {
  const cells = result instanceof Series ? result.toArray() : result;
  return isList(cells) ? cells : new Array(width).fill(cells);
}

function tableOfLists(results: readonly unknown[], labels?: Labels): Frame {
  const width = labels?.length ?? 1;
  const rows = results.map((result) => listOfResult(result, width));
  if (labels && rows.some(({ length }) => length !== width))
    throw new ValueError(`apply: expected one value or ${width}, to broadcast to each row`);
  return frameOfRows(rows, labels);
}

function asRows(df: DataFrame, results: readonly unknown[], broadcast: boolean): DataFrame {
  let table: Frame;
  if (broadcast || !(results[0] instanceof Series)) {
    table = tableOfLists(results, broadcast ? df.frame.labels : undefined);
  } else {
    table = tableOfSeries('apply', results);
    // As pandas sorts any labels that it had to align.
    if (!haveEqualLabels(results)) table = onColumnLabels(table, sortedByLabels);
  }
  return df.derive((frame) => labelledBy(frame, table));
}

export interface Layout {
  readonly axis: Axis;
  readonly raw: boolean;
  readonly resultType?: 'expand' | 'reduce' | 'broadcast' | null;
}

export function dictAsSeries(result: unknown): unknown {
  return isPlainObject(result) || result instanceof Map ? new Series(result as never) : result;
}

export function assemble(
  df: DataFrame,
  given: readonly unknown[],
  { axis, raw, resultType }: Layout,
): NDFrame {
  const results = resultType === 'expand' ? given.map(dictAsSeries) : given;
  const [first] = results;
  const broadcast = resultType === 'broadcast';
  const even = isList(first) && results.every((it) => isList(it) && it.length === first.length);
  const spreads = axis === 0 || raw ? even : isList(first) && resultType === 'expand';
  if (broadcast || first instanceof Series || (spreads && resultType !== 'reduce'))
    return (axis === 0 ? asColumns : asRows)(df, results, broadcast);
  return asCells(df, axis, results);
}
