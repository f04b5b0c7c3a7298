// What users give where a column is expected, as something that a verb can take.
import type { Frame } from '../algebra/frame.js';
import { fromValues, literal } from '../algebra/primitives.js';
import type { Task } from '../engine/task.js';
import type { Verb } from '../planner/recipe.js';
import { isList } from '../values/value.js';
import type { Operand } from '../verbs/conform.js';
import { evaluateCol, isCol } from './col.js';
import { Labelled, NDFrame } from './labelled.js';

/** Calls a callback, or evaluates an `sb.col`, on the object that it was given to. */
export function applied(value: unknown, self: NDFrame): unknown {
  if (isCol(value)) return evaluateCol(value, self);
  return typeof value === 'function' ? value(self) : value;
}

export interface Operands {
  /** The inputs to derive from, besides the object itself. */
  readonly inputs: Labelled[];
  /** A verb that calls `use` with the object's frame and the operands. */
  verb(use: (frame: Frame, ...operands: Operand[]) => Frame | Task<Frame>): Verb;
}

/**
 * A Series or a DataFrame stays a frame, to be aligned by label. An Index or a list, which is copied
 * now, is an expression over rows of its own. Anything else is a constant.
 * @example const { inputs, verb } = operandsOf(other); return this.derive(verb(combine), ...inputs);
 */
export function operandsOf(...values: readonly unknown[]): Operands {
  const inputs: Labelled[] = [];
  const readers = values.map((value): ((frames: Frame[]) => Operand) => {
    if (value instanceof Labelled) {
      const place = inputs.push(value) - 1;
      return (frames) => (value instanceof NDFrame ? frames[place] : frames[place].index[0]);
    }
    const expr = isList(value) ? fromValues(value) : literal(value);
    return () => expr;
  });
  return {
    inputs,
    verb:
      (use) =>
      (frame, ...frames) =>
        use(frame, ...readers.map((read) => read(frames))),
  };
}
