// SQL's rules for NULL cost extra work, which is left out where a plan shows that there is none.
import type { Expr } from '../../algebra/expr.js';
import { notna } from '../../algebra/functions.js';

const MOST_STEPS = 100;

/** The expressions whose missing cells are the only cause of its own; nothing if it has others. */
function causesOf(expr: Expr): readonly Expr[] | undefined {
  switch (expr.op) {
    case 'literal':
      return expr.value === null ? undefined : [];
    case 'stored':
      return expr.column?.nulls === 0 ? [] : undefined;
    case 'range':
    case 'fill':
    case 'retype':
    case 'carry':
    case 'gather':
      return [...expr.args, ...expr.from];
    case 'field':
      return expr.rows?.op === 'join' && expr.rows.keep ? [] : undefined;
    case 'whole':
      return expr.sink.kind === 'sort' || expr.sink.kind === 'group' ? [] : undefined;
    case 'aggregate':
      return expr.fn === 'count' ? [] : undefined;
    case 'call':
      // Floats can make a NaN.
      return expr.type.kind === 'int' && ['cast', 'add', 'sub', 'mul'].includes(expr.fn)
        ? expr.args
        : undefined;
    default:
      return undefined;
  }
}

export function mayBeMissing(expr: Expr): boolean {
  const reached = new Set([expr]);
  for (const next of reached) {
    const causes = causesOf(next);
    if (!causes || reached.size > MOST_STEPS) return true;
    for (const cause of causes) reached.add(cause);
  }
  return false;
}

/** The conditions for all of some cells to be present. */
export function presenceOf(exprs: readonly Expr[]): Expr[] {
  return exprs.filter(mayBeMissing).map(notna);
}
