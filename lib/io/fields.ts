// A frame as named fields, for the forms that have neither row labels nor labels that are not text.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';

/** A Series with no name is column 0, as in `toFrame`. The parts of a tuple are joined by dots. */
function fieldName(label: unknown, position: number): string {
  if (!Array.isArray(label)) return String(label ?? position);
  return label.filter((part) => part !== '').join('.');
}

/**
 * The columns, led by any named index levels, with no row labels. Their labels are text, and all
 * differ. A level that has a column's name is left out.
 */
export function asFields(frame: Frame, method: string): Frame {
  const names = frame.labels.values.map(fieldName);
  const taken = new Set<string>();
  for (const name of names) {
    if (taken.has(name))
      throw new ValueError(
        `${method}: several columns are named ${quote(name)}. Rename them first`,
      );
    taken.add(name);
  }
  const levels = new Map<string, Expr>();
  frame.indexNames.forEach((label, k) => {
    const name = fieldName(label, k);
    if (label !== null && !taken.has(name)) levels.set(name, frame.index[k]);
  });
  return {
    rows: frame.rows,
    columns: [...levels.values(), ...frame.columns],
    labels: Labels.of([...levels.keys(), ...names]),
    index: [],
    indexNames: [],
  };
}
