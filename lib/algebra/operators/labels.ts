import type { Label } from '../../values/value.js';
import type { Expr } from '../expr.js';
import type { Frame } from '../frame.js';
import { Labels } from '../labels.js';
import { rowNumbers } from '../primitives.js';

/** Makes single columns the row labels. With none, the rows get the default index. */
export function toLabels(frame: Frame, levels: readonly Expr[], names: readonly Label[]): Frame {
  if (levels.length > 0) return { ...frame, index: levels, indexNames: names };
  return { ...frame, index: [rowNumbers(frame.rows)], indexNames: [null] };
}

/** Makes some levels of the row labels the first columns, with these labels. */
export function fromLabels(
  frame: Frame,
  levels: readonly number[],
  labels: readonly Label[],
): Frame {
  const remaining = <T>(items: readonly T[]): T[] => items.filter((_, k) => !levels.includes(k));
  return {
    ...toLabels(frame, remaining(frame.index), remaining(frame.indexNames)),
    columns: [...levels.map((k) => frame.index[k]), ...frame.columns],
    labels: Labels.of([...labels, ...frame.labels.values], frame.labels.names),
  };
}
