import { cast } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { unbox } from '../algebra/objects.js';
import { call } from '../algebra/primitives.js';
import { refuseLost } from '../algebra/refuse.js';
import { DTypeError } from '../errors.js';
import { FLOAT64, isNumeric } from '../types/dtype.js';
import { quote } from '../values/describe.js';

/**
 * A run as floats, whose computation fails on a cell that is not a finite number.
 * @param remedy What to do about a column that is not of numbers.
 */
export function finiteRun(model: string, run: Expr, names: readonly string[], remedy = ''): Expr {
  const { type } = run;
  const expected = `${model}: expected numbers in ${names[0]}${run.width > 1 ? ' and after' : ''}`;
  if (!isNumeric(type) && type.kind !== 'decimal' && type.kind !== 'object')
    throw new DTypeError(`${expected}, found ${type.name}. ${remedy}`.trim());
  const floats =
    type.kind === 'object'
      ? refuseLost(run, unbox(run, FLOAT64), { message: `${expected}, found {}`, dtype: true })
      : cast(run, FLOAT64);
  return call('finite', FLOAT64, [floats], { model, names });
}

/** The same, of all of a frame's runs. */
export function finiteFloats(method: string, { columns, labels }: Frame): Expr[] {
  const names = labels.values.map((it) => (it === null ? 'the data' : `column ${quote(it)}`));
  return columns.map((run) => finiteRun(method, run, names.splice(0, run.width)));
}
