import { cast, commonTypeOf, keyTypeOf } from '../cast.js';
import { type Expr, newExpr, rowsOf } from '../expr.js';
import type { Frame } from '../frame.js';
import { literal, over } from '../primitives.js';
import { newRows, type Rows } from '../rows.js';
import { cutAlike, isAbsent } from '../runs.js';

export interface Concatenation {
  readonly rows: Rows;
  /** Joins one run of each input, all of one width, in their common type. Constants are repeated. */
  stack(parts: readonly Expr[]): Expr;
  /** The same for keys or labels, none of which may be rounded into another. */
  stackKeys(parts: readonly Expr[]): Expr;
}

const NOTHING = literal(null);

/** An empty list is `object` only for want of values, so it does not make the others `object`. */
function saysNothingOfType(part: Expr): boolean {
  return isAbsent(part) || (part.type.kind === 'object' && part.rows?.length === 0);
}

/** The rows of each input, one after another. */
export function concatenation(inputs: readonly Rows[]): Concatenation {
  const total = inputs.reduce((sum, { length }) => sum + (length ?? Number.NaN), 0);
  const rows = newRows({ op: 'concat', inputs }, Number.isNaN(total) ? undefined : total);
  const stacking =
    (typeOf: typeof commonTypeOf) =>
    (parts: readonly Expr[]): Expr => {
      const typed = parts.map((part) => (saysNothingOfType(part) ? NOTHING : part));
      const type = typeOf(typed.every((part) => part === NOTHING) ? parts : typed);
      const width = parts.reduce((widest, part) => Math.max(widest, part.width), 1);
      const from = typed.map((part, i) => over(inputs[i], cast(part, type), width));
      return newExpr({ op: 'carry' }, type, rows, { from, width });
    };
  return { rows, stack: stacking(commonTypeOf), stackKeys: stacking(keyTypeOf) };
}

/** Columns over rows of their own, one below another. */
export function stacked(parts: readonly Expr[]): Expr {
  return parts.length === 1 ? parts[0] : concatenation(parts.map(rowsOf)).stack(parts);
}

/** Frames of one shape, one below another, matched by position. The labels are the first's. */
export function concatRows(frames: readonly Frame[]): Frame {
  const [first] = frames;
  if (frames.length === 1) return first;
  const { rows, stack, stackKeys } = concatenation(frames.map((frame) => frame.rows));

  const cut = cutAlike(frames.map(({ columns }) => columns));
  return {
    ...first,
    rows,
    columns: cut[0].map((_, i) => stack(cut.map((runs) => runs[i]))),
    index: first.index.map((_, k) => stackKeys(frames.map(({ index }) => index[k]))),
  };
}

/** Frames over the same rows, side by side. The row labels are the first's. */
export function concatColumns([first, ...others]: readonly Frame[]): Frame {
  return {
    ...first,
    columns: first.columns.concat(others.flatMap(({ columns }) => columns)),
    labels: first.labels.append(others.flatMap(({ labels }) => labels.values)),
  };
}
