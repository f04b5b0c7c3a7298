// Finding the types of `object` columns from their cells.
import type { Expr } from '../algebra/expr.js';
import { rowsOf } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { unbox } from '../algebra/objects.js';
import { evidenceOf, inferTypes } from '../algebra/operators/infer-types.js';
import { reductionOf } from '../algebra/operators/reduce.js';
import { sliceRun } from '../algebra/runs.js';
import type { Task } from '../engine/task.js';
import { DTypeError } from '../errors.js';
import { read } from '../planner/look.js';
import { type DType, datetime, FLOAT64, OBJECT } from '../types/dtype.js';
import { countingBooleans, describeEvidence, SEEN, typeOfEvidence } from '../types/evidence.js';
import { quote } from '../values/describe.js';
import type { Timestamp } from '../values/timestamp.js';

/** The type for a column's evidence; `position` is the column's among all the runs. */
type Choice = (evidence: number, position: number) => DType;

/** Times with a zone take that of the column's first cell. */
function* inOwnZones(run: Expr, types: readonly DType[]): Task<readonly DType[]> {
  const zoned = (type: DType) => type.kind === 'datetime' && type.tz !== null;
  if (!types.some(zoned)) return types;
  const [firsts] = yield* read([reductionOf(rowsOf(run)).aggregate('first', [run])]);
  return types.map((type, j) =>
    type.kind === 'datetime' && zoned(type)
      ? datetime(type.unit, (firsts[j] as Timestamp).tz)
      : type,
  );
}

/** A block is cut only where the type changes. */
function asTypes(run: Expr, types: readonly DType[]): Expr[] {
  const pieces: Expr[] = [];
  for (let start = 0, stop = 1; start < run.width; stop++) {
    if (types[stop]?.name === types[start].name) continue;
    const piece = sliceRun(run, start, stop - start);
    pieces.push(types[start] === OBJECT ? piece : unbox(piece, types[start]));
    start = stop;
  }
  return pieces;
}

/** It needs data only if some run is of objects. */
function* retyped(runs: readonly Expr[], choose: Choice): Task<readonly Expr[]> {
  const objects = runs.filter(({ type }) => type.kind === 'object');
  if (objects.length === 0) return runs;
  const evidence = (yield* read(
    inferTypes(objects.map((run) => evidenceOf(run, 'object'))),
  )).values();
  const result: Expr[][] = [];
  let first = 0;
  for (const run of runs) {
    const seen = run.type.kind === 'object' ? (evidence.next().value as number[]) : undefined;
    const types = seen?.map((bits, j) => choose(bits, first + j));
    result.push(types ? asTypes(run, yield* inOwnZones(run, types)) : [run]);
    first += run.width;
  }
  return result.flat();
}

/** Each `object` column as the one type that holds all its cells, if there is one. */
export function* inferObjects(frame: Frame): Task<Frame> {
  // Floats would round the integers that are too large for int64.
  const choose: Choice = (seen) =>
    seen & SEEN.huge && seen & SEEN.negative ? OBJECT : typeOfEvidence(seen);
  return { ...frame, columns: yield* retyped(frame.columns, choose) };
}

function realChoice(purpose: string, labelAt: (position: number) => unknown): Choice {
  return (seen, position) => {
    const type = seen === 0 ? FLOAT64 : typeOfEvidence(countingBooleans(seen));
    if (type !== OBJECT) return type;
    const label = labelAt(position);
    const where = label === null ? '' : `column ${quote(label)}: `;
    throw new DTypeError(
      `${where}${purpose} is not defined for a column of ${describeEvidence(seen)}`,
    );
  };
}

/**
 * Each `object` column as the type that its cells really have, for work such as `'sum'` or `'sorting'`
 * that needs one; a DTypeError if they have several. It needs data only if there is such a column.
 */
export function* withRealTypes(frame: Frame, purpose: string): Task<Frame> {
  const columns = yield* retyped(
    frame.columns,
    realChoice(purpose, (at) => frame.labels.at(at)),
  );
  return columns === frame.columns ? frame : { ...frame, columns };
}
