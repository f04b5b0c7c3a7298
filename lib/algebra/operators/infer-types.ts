import type { Params } from '../../engine/stage.js';
import { BOOL, INT32, INT64 } from '../../types/dtype.js';
import { type Expr, rowsOf } from '../expr.js';
import { call, literal } from '../primitives.js';
import { reductionOf } from './reduce.js';

/** How cells are read: `object` cells as what they are, or text as numbers, times or durations. */
export type Reading = 'object' | 'number' | 'time' | 'duration';

/** Each cell's bits of `SEEN`. */
export function evidenceOf(cells: Expr, reading: Reading, params?: Params): Expr {
  return call(`${reading}Evidence`, INT32, [cells], params);
}

/** Whether a cell's evidence has any of `bits`; false for a missing cell. */
export function shows(evidence: Expr, bits: number): Expr {
  const wide = call('cast', INT64, [evidence], { type: 'int64' });
  return call('lt', BOOL, [literal(0), call('and', INT64, [wide, literal(bits)])]);
}

/**
 * Merges the evidence of each column's cells, in one pass over runs of the same rows. Each result has
 * one row, from which `typeOfEvidence` picks the column's type.
 */
export function inferTypes(evidence: readonly Expr[]): Expr[] {
  if (evidence.length === 0) return [];
  const { aggregate } = reductionOf(rowsOf(evidence[0]));
  return evidence.map((run) => aggregate('union', [run]));
}
