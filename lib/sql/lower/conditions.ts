// Conditions: taking them apart, guessing what they keep, and filtering by them.
import { allOf } from '../../algebra/functions.js';
import { type Column, connected, flattened, HAS, isCall, isMovable, type Term } from '../terms.js';
import { Evaluator } from './evaluator.js';
import type { Planning } from './planning.js';
import { filtered, type Relation } from './relation.js';

interface Holder {
  has(column: Column): boolean;
}

export function isOver(holder: Holder, { columns }: Term): boolean {
  for (const column of columns) if (!holder.has(column)) return false;
  return true;
}

/** Those that pass a test, and the others. */
export function divided<T>(items: readonly T[], test: (item: T) => boolean): [T[], T[]] {
  return [items.filter(test), items.filter((item) => !test(item))];
}

const branchesOf = (term: Term): Term[][] =>
  flattened('or', term).map((it) => flattened('and', it));

/** `(a and b) or (a and c)` is `a`, and `b or c`. Then `a` can be a join. */
export function factored(term: Term): Term[] {
  if (!isCall(term, 'or')) return [term];
  const branches = branchesOf(term);
  const sets = branches.map((branch) => new Set(branch));
  const common = new Set(branches[0].filter((it) => sets.every((set) => set.has(it))));
  if (common.size === 0) return [term];
  const rests = branches.map((branch) => branch.filter((it) => !common.has(it)));
  if (rests.some((rest) => rest.length === 0)) return [...common];
  return [
    ...common,
    connected(
      'or',
      rests.map((rest) => connected('and', rest)),
    ),
  ];
}

/** What an OR over several tables asks of one of them alone, if each of its branches asks something. */
export function impliedFor(holder: Holder, term: Term): Term[] {
  if (!isCall(term, 'or')) return [];
  const isOwn = (it: Term): boolean => isMovable(it) && it.columns.size > 0 && isOver(holder, it);
  const branches = branchesOf(term).map((branch) => branch.filter(isOwn));
  if (branches.some((branch) => branch.length === 0)) return [];
  return [
    connected(
      'or',
      branches.map((branch) => connected('and', branch)),
    ),
  ];
}

/** A guess at the share of rows that pass. */
function shareOf(term: Term, depth = 0): number {
  if (term.kind === 'subquery') return 0.1;
  if (term.kind !== 'call' || depth > 4) return 0.5;
  const shares = (): number[] => term.args.map((arg) => shareOf(arg, depth + 1));
  switch (term.fn) {
    case 'and':
      return shares().reduce((a, b) => a * b);
    case 'or':
      return shares().reduce((a, b) => a + b - a * b);
    case 'not':
      return 1 - shares()[0];
    case 'in':
      return Math.min(0.5, 0.05 * term.args.length);
    case '<>':
      return 0.9;
    default:
      return /^[<>]/.test(term.fn) ? 0.35 : 0.1;
  }
}

/** Plain conditions make one filter. Each that is costly or may fail comes after it, on what is left. */
export function restricted(
  relation: Relation,
  conditions: readonly Term[],
  planning: Planning,
): Relation {
  const [late, plain] = divided(conditions, ({ has }) => (has & (HAS.subquery | HAS.risk)) !== 0);
  const [correlated, others] = divided(late, ({ has }) => (has & HAS.correlation) !== 0);
  const steps = [plain, ...[...others, ...correlated].map((term) => [term])];
  return steps
    .filter((terms) => terms.length > 0)
    .reduce((input, terms) => {
      const on = new Evaluator(input, planning);
      const share = terms.reduce((product, term) => product * shareOf(term), 1);
      return filtered(input, allOf(terms.map((term) => on.truth(term).yes)), share);
    }, relation);
}
