// What is known of a frame whose verb is waiting for data. Methods whose result's class depends on
// the columns, as `get` does, ask this, and so need not block.
import { type Expr, newExpr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { newRows, type Rows } from '../algebra/rows.js';
import type { Scan } from '../algebra/scan.js';
import { attempt, resultOf, type Task } from '../engine/task.js';
import { SunbearError } from '../errors.js';
import { sameType } from '../types/dtype.js';
import { sameLabel } from '../values/label-key.js';

/**
 * From best to worst: it has the frame's column labels and levels; it may differ in columns and
 * types; the frame also has columns that are named by data, each by a label of its own.
 */
const FIDELITIES = ['exact', 'rough', 'open'] as const;

export type Fidelity = (typeof FIDELITIES)[number];

export interface Sketch {
  /** Its cells must not be read. */
  readonly frame: Frame;
  readonly fidelity: Fidelity;
}

export function worstOf(fidelities: readonly Fidelity[]): Fidelity {
  return FIDELITIES.findLast((it) => fidelities.includes(it)) ?? 'exact';
}

/** Rows of which nothing is known, so that a verb cannot take a short cut that rests on them. */
class Blank implements Scan {
  readonly rows: Rows = newRows({ op: 'scan', scan: this });
  readonly fields: Expr[] = [];
  readonly revision = 0;
  readonly bytes = 0;
  /** Whether a verb has asked if the types are sure, and so has chosen by them. */
  doubted = false;

  like({ type, width }: Expr): Expr {
    const field = newExpr({ op: 'field', field: this.fields.length }, type, this.rows, { width });
    this.fields.push(field);
    return field;
  }

  isGuess(): boolean {
    this.doubted = true;
    return false;
  }

  describe(): string {
    return 'a sketch';
  }

  open(): never {
    throw new SunbearError('a sketch has no cells');
  }

  settle(): void {}
}

function haveLikeLevels(a: Frame, b: Frame): boolean {
  return (
    sameLabel(a.indexNames, b.indexNames) &&
    a.index.every(({ type }, k) => sameType(type, b.index[k].type))
  );
}

/** The same columns with no cells. Row labels that could be equal are, so that they align. */
function blanked(frames: readonly Frame[], blank: Blank): Frame[] {
  const like = (expr: Expr): Expr => blank.like(expr);
  const shared = frames[0].index.map(like);
  return frames.map((frame) => ({
    ...frame,
    rows: blank.rows,
    columns: frame.columns.map(like),
    index: haveLikeLevels(frames[0], frame) ? shared : frame.index.map(like),
  }));
}

/**
 * What a verb makes of sketches, unless it needs their cells or refuses them.
 * @param mayRetype Whether their types rest on guesses.
 */
export function sketchOf(
  verb: (frames: Frame[]) => Frame | undefined | Task<Frame>,
  inputs: readonly Sketch[],
  mayRetype: boolean,
): Sketch | undefined {
  const fidelity = worstOf(inputs.map((input) => input.fidelity));
  // Labels that are not known yet may be in another input too.
  if (inputs.length === 0 || (inputs.length > 1 && fidelity === 'open')) return undefined;
  const blank = new Blank();
  try {
    const frames = inputs.map((input) => input.frame);
    const frame = attempt(resultOf(verb(blanked(frames, blank))));
    const doubt = mayRetype && blank.doubted ? 'rough' : 'exact';
    return frame && { frame, fidelity: worstOf([fidelity, doubt]) };
  } catch {
    // If the frames themselves are refused too, the user is told when they are computed.
    return undefined;
  }
}
