import { cast, decategorize } from '../algebra/cast.js';
import { type Expr, rowsOf } from '../algebra/expr.js';
import { arithmetic, coalesce, compare, isna, logical, not } from '../algebra/functions.js';
import { unbox } from '../algebra/objects.js';
import { evidenceOf, inferTypes, shows } from '../algebra/operators/infer-types.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { literal, retype } from '../algebra/primitives.js';
import { refuseWhere } from '../algebra/refuse.js';
import { parsedNumbers } from '../algebra/text.js';
import type { Task } from '../engine/task.js';
import { read, readScalar } from '../planner/look.js';
import { FLOAT32, FLOAT64, isNumber, isNumeric, isTemporal, PLAIN, STR } from '../types/dtype.js';
import { countingBooleans, NUMBERS, SEEN, typeOfEvidence } from '../types/evidence.js';
import { holds } from '../types/infer.js';
import { holdsEverywhere } from './conform.js';

export type Errors = 'raise' | 'coerce';
export type Downcast = 'integer' | 'signed' | 'unsigned' | 'float';

const READABLE = NUMBERS | SEEN.boolean;
/** How far pandas lets a value move on its way to float32. */
const TOLERANCE = 5e-4;

function* numbersIn(cells: Expr, errors: Errors): Task<Expr> {
  const boxed = cells.type.kind === 'object';
  const text = boxed ? unbox(cells, STR) : cells;
  const ofText = evidenceOf(text, 'number');
  const evidence = boxed ? coalesce(ofText, evidenceOf(cells, 'object')) : ofText;
  const seen = ((yield* readScalar(inferTypes([evidence])[0])) as number) & READABLE;
  const type = seen === 0 ? FLOAT64 : typeOfEvidence(countingBooleans(seen));
  const parsed = parsedNumbers(text, type);
  const numbers = boxed ? coalesce(unbox(cells, type), parsed) : parsed;
  if (errors === 'coerce') return numbers;
  return refuseWhere(shows(evidence, ~(READABLE | SEEN.blank)), numbers, {
    message: "cannot read {} as a number. Pass { errors: 'coerce' } to make such cells missing.",
    culprit: cells,
  });
}

function* asFloat32(numbers: Expr): Task<Expr> {
  const narrow = cast(numbers, FLOAT32);
  const error = arithmetic('sub', cast(narrow, FLOAT64), numbers);
  const far = logical(
    'or',
    compare('gt', error, literal(TOLERANCE)),
    compare('lt', error, literal(-TOLERANCE)),
  );
  return (yield* holdsEverywhere(not(far))) ? narrow : numbers;
}

function* asNarrowest(numbers: Expr, kind: 'int' | 'uint'): Task<Expr> {
  if (numbers.type.kind === 'float') {
    const whole = compare('eq', arithmetic('mod', numbers, literal(1)), literal(0));
    if (!(yield* holdsEverywhere(logical('or', whole, isna(numbers))))) return numbers;
  }
  const { aggregate } = reductionOf(rowsOf(numbers));
  const ends = (yield* read([aggregate('min', [numbers]), aggregate('max', [numbers])])).flat();
  const types = ([8, 16, 32, 64] as const).map((bits) => PLAIN[`${kind}${bits}`]);
  return cast(numbers, types.find((type) => ends.every((end) => holds(type, end))) ?? numbers.type);
}

/** A single column as numbers, of the type that all its cells need. */
export function* toNumeric(
  column: Expr,
  errors: Errors,
  downcast: Downcast | null = null,
): Task<Expr> {
  let cells = decategorize(column);
  if (isTemporal(cells.type)) cells = retype(cells);
  else if (cells.type.kind === 'decimal') cells = cast(cells, FLOAT64);
  else if (!isNumeric(cells.type)) cells = yield* numbersIn(cells, errors);
  if (downcast === null || !isNumber(cells.type)) return cells;
  if (downcast === 'float') return yield* asFloat32(cells);
  return yield* asNarrowest(cells, downcast === 'unsigned' ? 'uint' : 'int');
}
