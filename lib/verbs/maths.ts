// Functions of each number.

import { cast } from '../algebra/cast.js';
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { arithmetic, compare, ifElse, negate, unsupported } from '../algebra/functions.js';
import { box, unbox } from '../algebra/objects.js';
import { eachRun } from '../algebra/operators/map.js';
import { call, literal, retype } from '../algebra/primitives.js';
import { FLOAT64, isInteger, isNumber, isNumeric } from '../types/dtype.js';

/** A frame's numbers as float64, for a kernel that `purpose` names in an error. */
export function floatsOf(frame: Frame, purpose: string): Expr[] {
  return eachRun(frame, (run) => {
    const { kind } = run.type;
    if (isNumeric(run.type) || kind === 'decimal' || kind === 'object') return cast(run, FLOAT64);
    throw unsupported(purpose, run);
  });
}

function ofFloats(fn: string, run: Expr): Expr {
  return call(fn, run.type, [run]);
}

export function abs(run: Expr): Expr {
  const { type } = run;
  if (type.kind === 'timedelta') return retype(abs(retype(run)), type);
  if (type.kind === 'object') return cast(abs(cast(run, FLOAT64)), type);
  if (type.kind === 'decimal') return abs(cast(run, FLOAT64));
  if (!isNumeric(type)) throw unsupported('abs', run);
  if (type.kind === 'float') return ofFloats('abs', run);
  return type.kind === 'int' ? ifElse(compare('lt', run, literal(0)), negate(run), run) : run;
}

export function toWhole(fn: 'floor' | 'ceil', run: Expr): Expr {
  if (run.type.kind === 'decimal') return toWhole(fn, cast(run, FLOAT64));
  if (!isNumeric(run.type)) throw unsupported(fn, run);
  return run.type.kind === 'float' ? ofFloats(fn, run) : run;
}

export function sign(run: Expr): Expr {
  if (run.type.kind === 'decimal') return sign(cast(run, FLOAT64));
  if (!isNumber(run.type)) throw unsupported('sign', run);
  if (run.type.kind === 'float') return ofFloats('sign', run);
  return cast(ofFloats('sign', cast(run, FLOAT64)), run.type);
}

/** The most digits that a 64-bit integer can be rounded by, without being 0 or too large. */
const DIGITS = 18;

/** In integers throughout: a float would lose digits beyond 2^53. */
function roundInteger(run: Expr, digits: number): Expr {
  if (digits > DIGITS) return arithmetic('mul', run, literal(0));
  const unit = literal(10n ** BigInt(digits));
  const units = arithmetic('floordiv', run, unit);
  // An odd number of units tips a tie upwards.
  const excess = arithmetic(
    'add',
    arithmetic('mod', run, unit),
    arithmetic('mod', units, literal(2)),
  );
  const up = compare('gt', excess, literal(5n * 10n ** BigInt(digits - 1)));
  return arithmetic('mul', arithmetic('add', units, cast(up, units.type)), unit);
}

/** The cells that are fractions are rounded, and the others stay as they are. */
export function roundObjects(cells: Expr, decimals: number): Expr {
  const numbers = unbox(cells, FLOAT64);
  const rounded = round(numbers, decimals);
  return ifElse(
    compare('gt', abs(arithmetic('sub', rounded, numbers)), literal(0)),
    box(rounded),
    cells,
  );
}

/** Half to even. What is not a number stays as it is. */
export function round(run: Expr, decimals: number): Expr {
  if (run.type.kind === 'decimal') return round(cast(run, FLOAT64), decimals);
  if (run.type.kind === 'float') return call('round', run.type, [run], { decimals });
  return isInteger(run.type) && decimals < 0 ? roundInteger(run, -decimals) : run;
}
