// What a user's function gave for each row, column or group, as a frame.
import { type Frame, withColumns, zipFrame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { read, rowLabelsOf } from '../planner/look.js';
import { quote } from '../values/describe.js';
import { labelKey } from '../values/label-key.js';
import type { Label } from '../values/value.js';
import { frameOfRows } from './construct.js';

/** `table`'s columns under the row labels of `axis`, which has as many rows. */
export function labelledBy(axis: Frame, table: Frame): Frame {
  return withColumns(axis, zipFrame(table, axis.rows).columns, table.labels);
}

/** One row of a table that is being put together. */
export interface LabelledRow {
  readonly labels: Labels;
  readonly cells: readonly unknown[];
}

export function* rowOfSeries(series: Frame): Task<LabelledRow> {
  const [cells] = yield* read(series.columns);
  return { labels: yield* rowLabelsOf(series), cells };
}

/** The columns are all the rows' labels, in order of first appearance. Each gets its own type. */
export function tableOfRows(rows: readonly LabelledRow[]): Frame {
  const [first] = rows;
  if (rows.every(({ labels }) => labels.equals(first.labels)))
    return frameOfRows(
      rows.map(({ cells }) => cells),
      first.labels,
    );

  const places = new Map<unknown, number>();
  const union: Label[] = [];
  const spread = ({ labels, cells }: LabelledRow): unknown[] => {
    const row: unknown[] = [];
    labels.values.forEach((label, j) => {
      const key = labelKey(label);
      if (!places.has(key)) places.set(key, union.push(label) - 1);
      const place = places.get(key) as number;
      if (place in row)
        throw new ValueError(`cannot align results in which the label ${quote(label)} repeats`);
      row[place] = cells[j];
    });
    return row;
  };
  const data = rows.map(spread);
  const levelled = rows.every(({ labels }) => labels.nlevels === first.labels.nlevels);
  return frameOfRows(data, Labels.of(union, levelled ? first.labels.names : [null]));
}
